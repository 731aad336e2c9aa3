// The one editor: reports its changes to the engine and the page, and draws what they answer.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { type ChangeSet, EditorState, type Text } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import { batch, effect, untracked } from "@preact/signals";
import type { Edit, Report } from "irlens";
import { fault, sendEdit, sendOptions, sendText } from "../engine/client.ts";
import { invalidate, view as latest, revision, showLines } from "../engine/refresh.ts";
import { cursor, revealed, trace } from "../state/focus.ts";
import { analysisOptions } from "../state/options.ts";
import { isEmbedded, isQuiz, layers } from "../state/view.ts";
import { annotations, showReport } from "./annotations.tsx";
import { hoverHelp } from "./hover.tsx";
import { llvmLanguage, nameAt } from "./language.ts";
import { names } from "./names.ts";
import { pasting } from "./pasting.ts";
import { markProblems, positionOf } from "./problems.tsx";
import { scrollTo, scrollToFirstFunction } from "./scrolling.ts";

const NOTHING: Report = { schema: 1, functions: [], diagnostics: [] };
const MIN_CODE_COLUMNS = 40;

const editor = new EditorView({
  extensions: [EditorView.editable.of(false), EditorView.contentAttributes.of({ "aria-label": "LLVM IR" })],
});
let onEdit: (changes: ChangeSet) => void = () => {};
let codeColumns = MIN_CODE_COLUMNS;

function linesInView(): [number, number] {
  const { state, viewport } = editor;
  return [state.doc.lineAt(viewport.from).number, state.doc.lineAt(viewport.to).number];
}

/** The notes' column starts after the longest line of code seen. It only moves right, so that it is calm while scrolling. */
function placeNotes(): void {
  const [first, last] = linesInView();
  const { functions, shaderFlags } = latest.peek()?.report ?? NOTHING;
  const records = (shaderFlags?.notes ?? []).map(({ line }) => ({ line, endLine: line }));
  for (const { line, endLine } of [...functions, ...records])
    for (let number = Math.max(line, first); number <= Math.min(endLine, last); number++)
      codeColumns = Math.max(codeColumns, Math.ceil((editor.state.doc.line(number).length + 2) / 8) * 8);
  editor.scrollDOM.style.setProperty("--code-columns", String(codeColumns));
}

function trackCursor(state: EditorState): void {
  const { head } = state.selection.main;
  const line = state.doc.lineAt(head);
  // A click on a line's notes lands at its end, and means the line rather than its last operand.
  const name = head === line.to ? undefined : nameAt(state, head);
  cursor.value = { line: line.number, column: head - line.from + 1, name };
}

function textChanged(isNewText: boolean): void {
  if (isNewText) codeColumns = MIN_CODE_COLUMNS;
  batch(() => {
    invalidate({ isNewText });
    trace.value = undefined;
    if (revealed.value.size) revealed.value = new Set();
  });
}

function onUpdate(update: ViewUpdate): void {
  if (update.docChanged) {
    sendEdit(update.startState.doc, update.changes, update.state.doc);
    textChanged(Math.abs(update.state.doc.lines - update.startState.doc.lines) > 5);
    onEdit(update.changes);
  }
  if (update.docChanged || update.selectionSet) trackCursor(update.state);
  if (update.docChanged || update.viewportChanged) {
    placeNotes();
    showLines(...linesInView());
  }
}

const extensions = [
  lineNumbers(),
  lintGutter(),
  annotations,
  history(),
  highlightSpecialChars(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  placeholder("Paste LLVM IR here, or drop a .ll, .bc or .dxil file."),
  llvmLanguage,
  names,
  hoverHelp,
  pasting,
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
  EditorView.lineWrapping,
  EditorState.readOnly.of(isEmbedded),
  EditorView.contentAttributes.of({ "aria-label": "LLVM IR", tabindex: "0" }),
  // The page opens a dropped file as a whole, and binary ones too.
  EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
  EditorView.updateListener.of(onUpdate),
];

export const currentText = () => editor.state.doc;

/** Starts afresh: the undo history belongs to the text before. */
export function showText(doc: string | Text, { line, column }: { line: number; column: number }): void {
  const state = EditorState.create({ doc, extensions });
  editor.setState(state);
  sendText(state.doc);
  latest.value = undefined;
  textChanged(true);
  const anchor = positionOf(state.doc, line, column);
  editor.dispatch({ selection: { anchor } });
  if (anchor) scrollTo(editor, anchor, { yMargin: 120 });
  else scrollToFirstFunction(editor);
  placeNotes();
  showLines(...linesInView());
}

export function goTo(line: number, column = 1): void {
  const anchor = positionOf(currentText(), line, column);
  editor.dispatch({ selection: { anchor } });
  scrollTo(editor, anchor, { yMargin: 80 });
}

const asOneUndoStep = { annotations: isolateHistory.of("full"), userEvent: "input.fix" };

/** Edits are for the text of the latest report, so they are dropped if that has changed since. */
export function applyEdits(edits: Edit[]): void {
  if (latest.value?.revision !== revision.value) return;
  const at = (line: number, column: number) =>
    line > currentText().lines ? currentText().length : positionOf(currentText(), line, column);
  const changes = edits.map((edit) => ({
    from: at(edit.line, edit.column),
    to: at(edit.endLine, edit.endColumn),
    insert: edit.text,
  }));
  editor.dispatch({ changes, ...asOneUndoStep });
  editor.focus();
}

export function replaceText(text: string): void {
  const { line } = cursor.value;
  editor.dispatch({ changes: { from: 0, to: currentText().length, insert: text }, ...asOneUndoStep });
  goTo(line);
  editor.focus();
}

export function mountEditor(parent: HTMLElement, editHandler: typeof onEdit): void {
  onEdit = editHandler;
  parent.append(editor.dom);
  effect(() => {
    sendOptions(analysisOptions.value);
    untracked(invalidate);
  });
  effect(() => {
    const report = fault.value ? NOTHING : latest.value?.report;
    const [quiz, given] = [isQuiz.value, revealed.value];
    const shown = { layers: layers.value, trace: trace.value, isHidden: (line: number) => quiz && !given.has(line) };
    if (!report || (!fault.value && latest.value?.revision !== revision.peek())) return;
    placeNotes();
    untracked(() =>
      editor.dispatch(setDiagnostics(editor.state, markProblems(currentText(), report.diagnostics)), {
        effects: showReport.of({ ...shown, report, lines: linesInView() }),
      }),
    );
  });
}
