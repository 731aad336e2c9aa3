// A whole module that is pasted over the text: takes it in quickly, and shows its code.
import { type ChangeSet, Text } from "@codemirror/state";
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
function pasteLongText({ clipboardData }: ClipboardEvent, view: EditorView): boolean {
  const { selection, doc, readOnly } = view.state;
  if (readOnly || selection.main.to - selection.main.from !== doc.length) return false;
  const pasted = clipboardData?.getData("text/plain") ?? "";
  if (pasted.length < LONG_PASTE) return false;
  const text = pasted.includes("\r") ? pasted.replace(/\r\n?/g, "\n") : pasted;
  announceText(text);
  view.dispatch(view.state.replaceSelection(Text.of(text.split("\n"))), { userEvent: "input.paste" });
  return true;
}

export const pasting = [showPastedCode, EditorView.domEventHandlers({ paste: pasteLongText })];
