import type { Line, Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

const CHARACTERS_IN_FIRST_SCREEN = 1000;
const LINES_IN_FIRST_SCREEN = 15;
const MAX_TRIES = 8;

type Placement = Parameters<typeof EditorView.scrollIntoView>[1];

/** The editor guesses the heights of unseen lines. Long ones, such as tables, make it miss, so this tries until it hits. */
export function scrollTo(view: EditorView, position: number, placement: Placement, triesLeft = MAX_TRIES): void {
  view.dispatch({ effects: EditorView.scrollIntoView(position, placement) });
  const { doc, selection } = view.state;
  requestAnimationFrame(() => {
    if (!triesLeft || view.state.doc !== doc || !view.state.selection.eq(selection)) return;
    const [place, { top, bottom }] = [view.coordsAtPos(position), view.scrollDOM.getBoundingClientRect()];
    const lowest = placement?.y === "start" ? (top + bottom) / 2 : bottom;
    if (!place || place.bottom < top || place.top > lowest) scrollTo(view, position, placement, triesLeft - 1);
  });
}

/** What is on screen already stays about where it is. */
export function bringIntoView(view: EditorView, position: number): void {
  const [place, { top, bottom }] = [view.coordsAtPos(position), view.scrollDOM.getBoundingClientRect()];
  const isOnScreen = place && place.top >= top && place.bottom <= bottom;
  scrollTo(view, position, isOnScreen ? { yMargin: 48 } : { y: "start", yMargin: (bottom - top) / 4 });
}

/** The first of some lines that starts a function. */
export function firstFunction(doc: Text, lineCount = doc.lines): Line | undefined {
  let number = 1;
  for (const text of doc.iterLines(1, Math.min(lineCount, doc.lines) + 1)) {
    if (text.startsWith("define ")) return doc.line(number);
    number++;
  }
  return undefined;
}

/** A module starts with tables and ends in metadata, where there are no facts to see. */
export function scrollToFirstFunction(view: EditorView): void {
  const { number = 1, from = 0 } = firstFunction(view.state.doc) ?? {};
  const isFarDown = number > LINES_IN_FIRST_SCREEN || from > CHARACTERS_IN_FIRST_SCREEN;
  scrollTo(view, isFarDown ? from : 0, { y: "start", yMargin: 30 });
}

/** The first line of which at least half is on screen. */
export function topLine(view: EditorView): number {
  const height = view.scrollDOM.getBoundingClientRect().top - view.documentTop + view.defaultLineHeight / 2;
  return view.state.doc.lineAt(view.lineBlockAtHeight(height).from).number;
}
