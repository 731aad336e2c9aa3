// The uses and the definition of the name under the cursor, as the engine finds them.
import { type EditorState, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { Span, Word } from "irlens";
import { ask } from "../engine/client.ts";
import { positionOf } from "./problems.tsx";

/** Lets a moving cursor come to rest, and an edit's facts be asked for first. */
const PAUSE_MILLISECONDS = 60;

export const rangeOf = (doc: Text, { line, column, endLine, endColumn }: Span) => ({
  from: positionOf(doc, line, column),
  to: positionOf(doc, endLine, endColumn),
});

/** Nothing if the text has changed by the time of the answer. A fault of the engine is reported elsewhere. */
export async function wordAt(view: EditorView, position: number): Promise<Word | undefined> {
  const { doc } = view.state;
  const line = doc.lineAt(position);
  const word = await ask("wordAt", line.number, position - line.from + 1).catch(() => undefined);
  return view.state.doc === doc ? word : undefined;
}

function goToDefinition(view: EditorView, position: number): true {
  wordAt(view, position).then((word) => {
    if (word?.definition)
      view.dispatch({ selection: { anchor: rangeOf(view.state.doc, word.definition).from }, scrollIntoView: true });
  });
  return true;
}

const mention = Decoration.mark({ class: "same-name" });
const showMentions = StateEffect.define<DecorationSet>();

const mentions = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, docChanged }) =>
    effects.find((effect) => effect.is(showMentions))?.value ?? (docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
});

async function markMentions(view: EditorView, { selection, doc }: EditorState): Promise<void> {
  const word = selection.main.empty ? await wordAt(view, selection.main.head) : undefined;
  const marks = (word?.mentions ?? []).map((span) => rangeOf(doc, span)).map(({ from, to }) => mention.range(from, to));
  if (view.state.selection.eq(selection) && (marks.length || view.state.field(mentions).size))
    view.dispatch({ effects: showMentions.of(Decoration.set(marks)) });
}

const followCursor = ViewPlugin.define((view) => {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return {
    update({ selectionSet, docChanged }: ViewUpdate) {
      if (!selectionSet && !docChanged) return;
      clearTimeout(timer);
      timer = setTimeout(() => markMentions(view, view.state), PAUSE_MILLISECONDS);
    },
    destroy: () => clearTimeout(timer),
  };
});

export const names = [
  mentions,
  followCursor,
  keymap.of(
    ["F12", "Mod-b"].map((key) => ({ key, run: (view) => goToDefinition(view, view.state.selection.main.head) })),
  ),
  EditorView.domEventHandlers({
    mousedown(event, view) {
      const position = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
      // The click still places the cursor, which then moves on if there is a definition.
      if (position !== null) goToDefinition(view, position);
    },
  }),
];
