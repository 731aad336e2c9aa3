// A whole module that is pasted over the text: takes it in quickly, and shows its code.
import type { ChangeSet, EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { announceText } from "../engine/client.ts";
import { scrollToFirstFunction } from "./scrolling.ts";

const LONG_PASTE = 1 << 17;

export function replacesEverything(changes: ChangeSet): boolean {
  let isKept = false;
  changes.iterGaps(() => {
    isKept = true;
  });
  return !isKept;
}

const showPastedCode = EditorView.updateListener.of(({ view, transactions, changes }) => {
  if (transactions.some((transaction) => transaction.isUserEvent("input.paste")) && replacesEverything(changes))
    scrollToFirstFunction(view);
});

/** The editor takes longer over a long paste than the engine does, so they work on it side by side. */
function announceLongPaste(pasted: string, { selection, doc }: EditorState): string {
  if (pasted.length < LONG_PASTE || selection.main.to - selection.main.from !== doc.length) return pasted;
  // The editor would do this too, and the engine must have the same text.
  const text = pasted.replace(/\r\n?/g, "\n");
  announceText(text);
  return text;
}

export const pasting = [showPastedCode, EditorView.clipboardInputFilter.of(announceLongPaste)];
