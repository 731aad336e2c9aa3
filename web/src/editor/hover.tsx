// Help on the word under the pointer, or under the cursor with F1.
import { activateHover, closeHoverTooltips, hoverTooltip, keymap } from "@codemirror/view";
import { render } from "preact";
import { helpFor } from "../help/glossary.ts";
import { Prose } from "../ui/Prose.tsx";
import { rangeOf, wordAt } from "./names.ts";

export const hoverHelp = [
  hoverTooltip(
    async (view, position) => {
      const word = await wordAt(view, position);
      const help = word && helpFor(word);
      if (!help) return null;
      const dom = Object.assign(document.createElement("div"), { className: "help", role: "tooltip" });
      render(<Prose text={`\`${word.text}\`: ${help}`} />, dom);
      const { from, to } = rangeOf(view.state.doc, word.span);
      return { pos: from, end: to, above: true, create: () => ({ dom }) };
    },
    { hideOnChange: true },
  ),
  keymap.of([
    {
      key: "F1",
      run(view) {
        activateHover(view, view.state.selection.main.head, 1, {
          until: (change) => change.docChanged || !!change.selection,
        });
        return true;
      },
    },
    {
      key: "Escape",
      run(view) {
        view.dispatch({ effects: closeHoverTooltips });
        return false;
      },
    },
  ]),
];
