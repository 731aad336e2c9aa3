import type { Text } from "@codemirror/state";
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

function firstFunction(doc: Text): number {
  let [number, position] = [1, 0];
  for (const line of doc.iterLines()) {
    if (line.startsWith("define "))
      return number > LINES_IN_FIRST_SCREEN || position > CHARACTERS_IN_FIRST_SCREEN ? position : 0;
    [number, position] = [number + 1, position + line.length + 1];
  }
  return 0;
}

/** A module starts with tables and ends in metadata, where there are no facts to see. */
export function scrollToFirstFunction(view: EditorView): void {
  scrollTo(view, firstFunction(view.state.doc), { y: "start", yMargin: 30 });
}
