// A whole module that is pasted over the text: tells it from an edit, takes it in quickly, and shows its code.
import { invertedEffects } from "@codemirror/commands";
import { type EditorState, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { announceText } from "../engine/client.ts";
import { scrollToFirstFunction } from "./scrolling.ts";

const LONG_PASTE = 1 << 17;
/** A selection by mouse often misses a line or two. */
const SHARE_LEFT_BY_REPLACEMENT = 1 / 4;
/** Below this, taking out most of the text is only the mending of a word. */
const MIN_REPLACED_CHARACTERS = 12;

/** Marks a change that irlens offered, and its undoing. However much it rewrites, the text is still the same one. */
export const offeredChange = StateEffect.define();
const offeredChangesIn = ({ effects }: Transaction) => effects.filter((effect) => effect.is(offeredChange));

/** Whether another text takes the place of the old one. */
export function isReplacement(transaction: Transaction): boolean {
  const { changes } = transaction;
  let kept = 0;
  changes.iterGaps((_from, _to, length) => {
    kept += length;
  });
  return (
    kept < changes.length * SHARE_LEFT_BY_REPLACEMENT &&
    changes.length - kept >= MIN_REPLACED_CHARACTERS &&
    !offeredChangesIn(transaction).length
  );
}

/** Until the user puts the cursor somewhere, they have chosen no place for a paste, so it is for the whole text. */
export const hasChosenPlace = StateField.define({
  create: () => false,
  update: (hasChosen, { selection, docChanged }) => hasChosen || docChanged || Boolean(selection),
});

const pasteOverUntouchedText = EditorView.domEventHandlers({
  // A click on the cursor's own place would otherwise make no transaction.
  mouseup(_event, view) {
    if (!view.state.field(hasChosenPlace)) view.dispatch({ selection: view.state.selection });
  },
  paste({ clipboardData }, view) {
    if (!view.state.field(hasChosenPlace) && clipboardData?.types.includes("text/plain"))
      view.dispatch({ selection: { anchor: 0, head: view.state.doc.length } });
  },
});

const showPastedCode = EditorView.updateListener.of(({ view, transactions }) => {
  const isWholePaste = (transaction: Transaction) =>
    transaction.isUserEvent("input.paste") &&
    (transaction.changes.length < MIN_REPLACED_CHARACTERS || isReplacement(transaction));
  if (transactions.some(isWholePaste)) scrollToFirstFunction(view);
});

/** The editor takes longer over a long paste than the engine does, so they work on it side by side. */
function announceLongPaste(pasted: string, { selection, doc }: EditorState): string {
  if (pasted.length < LONG_PASTE || selection.main.to - selection.main.from !== doc.length) return pasted;
  // The editor would do this too, and the engine must have the same text.
  const text = pasted.replace(/\r\n?/g, "\n");
  announceText(text);
  return text;
}

export const pasting = [
  hasChosenPlace,
  pasteOverUntouchedText,
  showPastedCode,
  invertedEffects.of(offeredChangesIn),
  EditorView.clipboardInputFilter.of(announceLongPaste),
];
