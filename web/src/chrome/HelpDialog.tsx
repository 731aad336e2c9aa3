import { ask } from "../engine/client.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { CLASSES } from "../help/classes.ts";
import { Details, Section } from "../ui/controls.tsx";
import { NumberLine } from "../ui/NumberLine.tsx";

export function HelpDialog() {
  const about = useAnswer("about", () => ask("about")).value;
  return (
    <>
      <Section title="The number line">
        <p>
          Each floating-point value gets ten cells. An empty cell is proven impossible; a filled one is not. △ marks a
          line where NaN or an infinity may first arise, and a red note one where an input shows that it does. A dashed
          outline means that the fact holds only by a fast-math promise.
        </p>
        <ul class="plain legend">
          {CLASSES.map(({ name, help }) => (
            <li>
              <NumberLine classes={[name]} /> <code>{name}</code> <span>{help}</span>
            </li>
          ))}
        </ul>
      </Section>
      <Section title="Keys">
        <Details
          rows={[
            ["F1, or hover", "Help on a word; a hex float as a decimal"],
            ["F12, Ctrl-click", "Go to the definition"],
            ["F8", "Next problem"],
            ["Ctrl-F", "Search"],
            ["Tab", "From the editor to the inspector"],
          ]}
        />
      </Section>
      <p class="muted">
        {about && `irlens ${about.version} reads IR with LLVM ${about.llvmVersion}. `}It runs in your browser, and no IR
        leaves it. <a href="licenses.txt">Licences</a>
      </p>
    </>
  );
}
