// The uses and the definition of the name under the cursor, found by their spelling.
import type { EditorState, Range } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { view as latest } from "../engine/refresh.ts";
import { NAME } from "./language.ts";

const NEARBY_CHARACTERS = 2000;
const NEARBY_LINES = 300;

/** The match that touches a position, looking only nearby since a line may be huge. */
export function matchAt(state: EditorState, position: number, pattern: RegExp) {
  const line = state.doc.lineAt(position);
  const start = Math.max(line.from, position - NEARBY_CHARACTERS);
  const nearby = state.sliceDoc(start, Math.min(line.to, position + NEARBY_CHARACTERS));
  for (const match of nearby.matchAll(new RegExp(pattern, "g"))) {
    const from = start + match.index;
    if (from <= position && position <= from + match[0].length)
      return { from, to: from + match[0].length, text: match[0] };
  }
  return undefined;
}

function scopeOf(state: EditorState, name: string, line: number): [first: number, last: number] {
  const holder = latest.peek()?.report.functions.find((other) => other.line <= line && line <= other.endLine);
  return holder && name.startsWith("%")
    ? [holder.line, Math.min(holder.endLine, state.doc.lines)]
    : [1, state.doc.lines];
}

function columnsOf(text: string, name: string): number[] {
  if (!text.includes(name)) return [];
  return [...text.matchAll(new RegExp(NAME, "g"))].filter((match) => match[0] === name).map((match) => match.index);
}

function definingColumn(text: string, name: string): number | undefined {
  if (name.startsWith("%") && text.trimStart().startsWith(`${name.slice(1)}:`)) return text.indexOf(name.slice(1));
  return columnsOf(text, name).find(
    (column) =>
      /^\s*=/.test(text.slice(column + name.length)) ||
      (/^\s*(?:define|declare)\b/.test(text) && (name.startsWith("@") || /^%.*?[^\w.]?[,)]/.test(text.slice(column)))),
  );
}

function goToDefinition(view: EditorView, position: number): boolean {
  const { doc } = view.state;
  const name = matchAt(view.state, position, NAME)?.text;
  if (!name) return false;
  // A named type looks like a local, but is defined outside the function.
  for (const [first, last] of [scopeOf(view.state, name, doc.lineAt(position).number), [1, doc.lines] as const]) {
    let offset = doc.line(first).from;
    for (const text of doc.iterLines(first, last + 1)) {
      const column = definingColumn(text, name);
      if (column !== undefined) {
        view.dispatch({ selection: { anchor: offset + column }, scrollIntoView: true });
        return true;
      }
      offset += text.length + 1;
    }
  }
  return false;
}

const use = Decoration.mark({ class: "same-name" });

const highlightedUses = EditorView.decorations.compute(["selection", "doc"], (state) => {
  const { head, empty } = state.selection.main;
  const name = empty && matchAt(state, head, NAME)?.text;
  if (!name) return Decoration.none;
  const here = state.doc.lineAt(head).number;
  const [first, last] = scopeOf(state, name, here);
  const marks: Range<Decoration>[] = [];
  for (let number = Math.max(first, here - NEARBY_LINES); number <= Math.min(last, here + NEARBY_LINES); number++) {
    const { from, text } = state.doc.line(number);
    for (const column of columnsOf(text.slice(0, NEARBY_CHARACTERS), name))
      marks.push(use.range(from + column, from + column + name.length));
  }
  return Decoration.set(marks);
});

export const names = [
  highlightedUses,
  keymap.of(
    ["F12", "Mod-b"].map((key) => ({ key, run: (view) => goToDefinition(view, view.state.selection.main.head) })),
  ),
  EditorView.domEventHandlers({
    mousedown(event, view) {
      const position = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
      return position !== null && goToDefinition(view, position);
    },
  }),
];
