// Help on the word under the pointer, or under the cursor with F1.
import { StateEffect, StateField } from "@codemirror/state";
import { closeHoverTooltips, type EditorView, hoverTooltip, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import { render } from "preact";
import { helpFor } from "../help/glossary.ts";
import { Prose } from "../ui/Prose.tsx";
import { rangeOf, wordAt } from "./names.ts";

async function helpAt(view: EditorView, position: number): Promise<Tooltip | null> {
  const word = await wordAt(view, position);
  const help = word && helpFor(word);
  if (!help) return null;
  const dom = Object.assign(document.createElement("div"), { className: "help", role: "tooltip" });
  render(<Prose text={`\`${word.text}\`: ${help}`} />, dom);
  const { from, to } = rangeOf(view.state.doc, word.span);
  return { pos: from, end: to, above: true, create: () => ({ dom }) };
}

const showHelp = StateEffect.define<Tooltip | null>();

// Not a hover: CodeMirror drops one that is still awaited whenever the view is updated, as by new facts.
const helpAtCursor = StateField.define<Tooltip | null>({
  create: () => null,
  update(shown, { effects, docChanged, selection }) {
    const effect = effects.find((each) => each.is(showHelp));
    return effect ? effect.value : docChanged || selection ? null : shown;
  },
  provide: (field) => showTooltip.from(field),
});

export const hoverHelp = [
  hoverTooltip(helpAt, { hideOnChange: true }),
  helpAtCursor,
  keymap.of([
    {
      key: "F1",
      run(view) {
        const { selection } = view.state;
        helpAt(view, selection.main.head).then((help) => {
          if (view.state.selection.eq(selection)) view.dispatch({ effects: [closeHoverTooltips, showHelp.of(help)] });
        });
        return true;
      },
    },
    {
      key: "Escape",
      run(view) {
        view.dispatch({ effects: [closeHoverTooltips, showHelp.of(null)] });
        return false;
      },
    },
  ]),
];
