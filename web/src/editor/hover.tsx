// Help on the word under the pointer, or under the cursor with F1.
import { activateHover, closeHoverTooltips, hoverTooltip, keymap } from "@codemirror/view";
import { render } from "preact";
import { helpFor } from "../help/glossary.ts";
import { Prose } from "../ui/Prose.tsx";
import { matchAt } from "./names.ts";

const WORD = /[%@!]?[-\w$.]+/;

export const hoverHelp = [
  hoverTooltip(
    (view, position) => {
      const word = matchAt(view.state, position, WORD);
      const before = word && view.state.sliceDoc(view.state.doc.lineAt(position).from, word.from).slice(-200);
      const help = word && helpFor(word.text, before ?? "");
      if (!help) return null;
      const dom = Object.assign(document.createElement("div"), { className: "help", role: "tooltip" });
      render(<Prose text={`\`${word.text}\`: ${help}`} />, dom);
      return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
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
