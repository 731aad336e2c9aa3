// The one editor: keeps the engine's text in step with its own, and draws what it is given.
import { defaultKeymap, history, historyKeymap, isolateHistory, redoDepth, undoDepth } from "@codemirror/commands";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { type ChangeSet, EditorState, type Text } from "@codemirror/state";
import {
  type Command,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import { batch, signal } from "@preact/signals";
import type { Edit } from "irlens";
import { sendEdit, sendText } from "../engine/client.ts";
import { invalidate, view as latest, revision, showLines } from "../engine/refresh.ts";
import { annotations, type Shown, showReport } from "./annotations.tsx";
import { debugRecords, debugRecordsAre } from "./debug-records.ts";
import { hoverHelp } from "./hover.tsx";
import { ASIDE, llvmLanguage, nameAt } from "./language.ts";
import { names } from "./names.ts";
import { hasChosenPlace, isReplacement, offeredChange, pasting } from "./pasting.ts";
import { markProblems, positionOf } from "./problems.tsx";
import { bringIntoView, scrollTo, scrollToFirstFunction, topLine } from "./scrolling.ts";

export interface Host {
  isReadOnly: boolean;
  onEdit(changes: ChangeSet, isReplacement: boolean): void;
}

/** `top` is the first line on screen. It is known only of a place that the user has been at. */
export interface Place {
  line: number;
  column: number;
  top?: number;
}

/** `name` is the `%name` that the cursor touches. */
export const cursor = signal<{ line: number; column: number; name?: string }>({ line: 1, column: 1 });
export const canUndo = signal(false);
export const canRedo = signal(false);
export const debugRecordState = signal<ReturnType<typeof debugRecordsAre>>("absent");

const MIN_CODE_COLUMNS = 40;

const editor = new EditorView({
  extensions: [EditorView.editable.of(false), EditorView.contentAttributes.of({ "aria-label": "LLVM IR" })],
});
let host: Host;
let codeColumns = MIN_CODE_COLUMNS;

function linesInView(): [number, number] {
  const { state, viewport } = editor;
  return [state.doc.lineAt(viewport.from).number, state.doc.lineAt(viewport.to).number];
}

/** The notes' column starts after the longest line of code seen. It only moves right, so that it is calm while scrolling. */
function placeNotes(): void {
  const [first, last] = linesInView();
  const { functions = [], shaderFlags } = latest.peek()?.report ?? {};
  const records = (shaderFlags?.notes ?? []).map(({ line }) => ({ line, endLine: line }));
  for (const { line, endLine } of [...functions, ...records])
    for (let number = Math.max(line, first); number <= Math.min(endLine, last); number++) {
      const { text } = editor.state.doc.line(number);
      if (!ASIDE.test(text)) codeColumns = Math.max(codeColumns, Math.ceil((text.length + 2) / 8) * 8);
    }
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
  invalidate({ isNewText });
}

function trackTools(state: EditorState): void {
  canUndo.value = undoDepth(state) > 0;
  canRedo.value = redoDepth(state) > 0;
  debugRecordState.value = debugRecordsAre(state);
}

function onUpdate({ startState, state, changes, transactions, docChanged, selectionSet, viewportChanged }: ViewUpdate) {
  batch(() => {
    if (docChanged || selectionSet) trackCursor(state);
    trackTools(state);
    if (!docChanged) return;
    sendEdit(startState.doc, changes, state.doc);
    textChanged(Math.abs(state.doc.lines - startState.doc.lines) > 5);
    host.onEdit(changes, transactions.some(isReplacement));
  });
  if (docChanged || viewportChanged) placeNotes();
  if (docChanged || viewportChanged || selectionSet) showLines(...linesInView(), cursor.peek().line);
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
  debugRecords,
  names,
  hoverHelp,
  pasting,
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
  EditorView.lineWrapping,
  search({ scrollToMatch: (match) => EditorView.scrollIntoView(match, { y: "center" }) }),
  EditorView.cursorScrollMargin.of({ x: 5, y: 48 }),
  EditorView.contentAttributes.of({ "aria-label": "LLVM IR", tabindex: "0" }),
  // The page opens a dropped file as a whole, and binary ones too.
  EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
  EditorView.updateListener.of(onUpdate),
];

export const currentText = () => editor.state.doc;

export const currentPlace = (): Place => ({ ...cursor.peek(), top: topLine(editor) });

/** Starts afresh: the undo history belongs to the text before. */
export function showText(source: string | Text, { line, column, top }: Place): void {
  const doc = typeof source === "string" ? EditorState.create().toText(source) : source;
  const anchor = positionOf(doc, line, column);
  const settings = [EditorState.readOnly.of(host.isReadOnly), hasChosenPlace.init(() => Boolean(top))];
  editor.setState(EditorState.create({ doc, selection: { anchor }, extensions: [settings, extensions] }));
  sendText(doc);
  batch(() => {
    latest.value = undefined;
    textChanged(true);
    trackCursor(editor.state);
    trackTools(editor.state);
  });
  if (top) scrollTo(editor, positionOf(doc, top, 1), { y: "start", yMargin: 0 });
  else if (anchor) scrollTo(editor, anchor, { yMargin: 120 });
  else scrollToFirstFunction(editor);
  placeNotes();
  showLines(...linesInView(), cursor.peek().line);
  // In a frame, taking the focus would scroll the page around it.
  if (!host.isReadOnly) editor.focus();
}

export function goTo(line: number, column = 1): void {
  const anchor = positionOf(currentText(), line, column);
  editor.dispatch({ selection: { anchor } });
  bringIntoView(editor, anchor);
}

const asOneUndoStep = {
  annotations: isolateHistory.of("full"),
  effects: offeredChange.of(null),
  userEvent: "input.fix",
};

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

/** A command that opens a panel takes the focus on to that. */
export function perform(command: Command): void {
  editor.focus();
  command(editor);
}

/** The report must be for the text as it is now. */
export function draw(shown: Shown): void {
  placeNotes();
  editor.dispatch(setDiagnostics(editor.state, markProblems(currentText(), shown.report.diagnostics)), {
    effects: showReport.of({ ...shown, lines: linesInView() }),
  });
}

export function mountEditor(parent: HTMLElement, givenHost: Host): void {
  host = givenHost;
  parent.append(editor.dom);
}
