// Folds debug records out of sight. The text keeps them, and a run of them opens when the cursor or an edit gets there.
import {
  type EditorSelection,
  type EditorState,
  type Range,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import { type Command, Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { DEBUG_RECORD } from "./language.ts";

const fold = Decoration.replace({ block: true });
const toggle = StateEffect.define();

/** Each run of records among the lines that touch a range. */
function runsIn(doc: Text, from = 0, to = doc.length): Range<Decoration>[] {
  const runs: [from: number, to: number][] = [];
  const first = doc.lineAt(from);
  let start = first.from;
  for (const text of doc.iterLines(first.number, doc.lineAt(to).number + 1)) {
    if (DEBUG_RECORD.test(text)) {
      const previous = runs.at(-1);
      if (previous?.[1] === start - 1) previous[1] = start + text.length;
      else runs.push([start, start + text.length]);
    }
    start += text.length + 1;
  }
  return runs.map((run) => fold.range(...run));
}

const openBetween = (folds: DecorationSet, from: number, to: number) =>
  folds.update({ filter: (start, end) => end < from || start > to, filterFrom: from, filterTo: to });

const openAt = (folds: DecorationSet, { main: { head } }: EditorSelection) => openBetween(folds, head, head);

function allFolded({ doc, selection }: EditorState) {
  const runs = runsIn(doc);
  return { areAny: runs.length > 0, areShown: false, folds: openAt(Decoration.set(runs), selection) };
}

export const debugRecords = StateField.define({
  create: allFolded,
  update(before, transaction) {
    const { changes, effects, newDoc, newSelection } = transaction;
    if (effects.some((effect) => effect.is(toggle)))
      return before.areShown ? allFolded(transaction.state) : { ...before, areShown: true, folds: Decoration.none };
    if (!transaction.docChanged && !transaction.selection) return before;
    let { areAny, areShown, folds } = before;
    changes.iterChangedRanges((from, to) => {
      if (to - from === changes.length) [areAny, areShown, folds] = [false, false, Decoration.none];
      else folds = openBetween(folds, from, to);
    });
    folds = folds.map(changes);
    changes.iterChangedRanges((_from, _to, from, to) => {
      const runs = runsIn(newDoc, from, to);
      areAny ||= runs.length > 0;
      if (!areShown) folds = folds.update({ add: runs });
    });
    return { areAny, areShown, folds: openAt(folds, newSelection) };
  },
  provide: (field) => EditorView.decorations.from(field, ({ folds }) => folds),
});

export function debugRecordsAre(state: EditorState): "absent" | "folded" | "shown" {
  const { areAny, areShown } = state.field(debugRecords);
  return !areAny ? "absent" : areShown ? "shown" : "folded";
}

export const toggleDebugRecords: Command = (view) => {
  view.dispatch({ effects: toggle.of(null) });
  return true;
};
