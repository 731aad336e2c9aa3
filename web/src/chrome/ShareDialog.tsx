import type { Excerpt } from "irlens";
import { useState } from "preact/hooks";
import { useAnswer } from "../engine/use-answer.ts";
import { currentFunction } from "../state/focus.ts";
import { isLoopback, prepareSharing } from "../state/sharing.ts";
import { Check, CopyButton, Details } from "../ui/controls.tsx";

const LIMITS = { Discord: 2000, Slack: 4000, GitHub: 65_536 };
const MAX_SHOWN_CHARACTERS = 100_000;
const MAX_CHANGES = 5;

function embedCode(link: string): string {
  const frame = Object.assign(document.createElement("iframe"), {
    src: link.replace("#", "?embed#"),
    title: "irlens",
    width: "100%",
    height: "480",
  });
  return frame.outerHTML;
}

function Size({ length }: { length: number }) {
  return (
    <p class="size">
      {length.toLocaleString("en")} characters:{" "}
      {Object.entries(LIMITS).map(([place, limit]) => (
        <span class={length <= limit ? "chip fits" : "chip too-long"} title={`up to ${limit.toLocaleString("en")}`}>
          {length <= limit ? "✓ fits" : "✕ too long for"} {place}
        </span>
      ))}
    </p>
  );
}

function Changes({ changes }: Pick<Excerpt, "changes">) {
  return (
    <div class="callout" role="alert">
      <p>Apart from the rest of the text, this function has other facts. The reader would see:</p>
      <ul>
        {changes.slice(0, MAX_CHANGES).map(({ line, before, after }) => (
          <li>
            on line {line}, <code>{after || "nothing"}</code> where you see <code>{before || "nothing"}</code>
          </li>
        ))}
        {changes.length > MAX_CHANGES && <li>changes on {changes.length - MAX_CHANGES} more lines</li>}
      </ul>
    </div>
  );
}

function Shared({ link, markdown, excerpt }: Awaited<ReturnType<typeof prepareSharing>>) {
  // The block holds the link, so it fits nowhere that the link does not.
  const mayFit = link.length <= LIMITS.GitHub;
  const block = useAnswer(mayFit ? "markdown" : undefined, markdown).value;
  const blockSize = block ? <Size length={block.length} /> : mayFit ? "Measuring…" : "Longer than the link.";
  return (
    <>
      {excerpt && excerpt.changes.length > 0 && <Changes changes={excerpt.changes} />}
      <label class="field wide">
        <span>
          The link holds {excerpt ? "this function" : "the text"}, your options and what you are looking at. Nothing is
          uploaded.
        </span>
        <input
          type="text"
          readOnly
          value={link.length > MAX_SHOWN_CHARACTERS ? "(too long to show)" : link}
          onFocus={(event) => event.currentTarget.select()}
        />
      </label>
      <Details
        rows={[
          ["Link", <Size length={link.length} />],
          ["Markdown", blockSize],
        ]}
      />
      {isLoopback(link) && (
        <p class="callout">
          Others cannot open this link, since it leads to your own computer. To publish the page, put{" "}
          <code>web/dist</code> on any static host or turn on the GitHub Pages workflow; <code>docs/hosting.md</code>{" "}
          has the steps.
        </p>
      )}
      <div class="row">
        <CopyButton label="Copy link" text={() => link} />
        <CopyButton label="Copy as Markdown" text={() => block ?? markdown()} />
        <CopyButton label="Copy embed code" text={() => embedCode(link)} />
      </div>
    </>
  );
}

/** Made anew for each choice, so that the whole text is never on offer under "This function only". */
function Sharing({ isOneFunction }: { isOneFunction: boolean }) {
  const { value, problem } = useAnswer("link", () => prepareSharing(isOneFunction));
  return value ? <Shared {...value} /> : <p role="status">{problem ?? "Making the link…"}</p>;
}

export function ShareDialog() {
  const [isOneFunction, setOneFunction] = useState(false);
  const name = currentFunction.value?.name;
  return (
    <>
      {name !== undefined && (
        <Check
          label="This function only"
          hint={`@${name}, and the code that its facts rest on`}
          checked={isOneFunction}
          onChange={setOneFunction}
        />
      )}
      <Sharing key={isOneFunction} isOneFunction={isOneFunction} />
    </>
  );
}
