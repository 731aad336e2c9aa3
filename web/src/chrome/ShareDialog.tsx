import { useState } from "preact/hooks";
import { ask } from "../engine/client.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { currentView } from "../state/document.ts";
import { currentFunction } from "../state/focus.ts";
import { Check, CopyButton } from "../ui/controls.tsx";

const LIMITS = [
  ["Discord", 2000],
  ["Slack", 4000],
  ["GitHub", 65_536],
] as const;
const MAX_SHOWN_CHARACTERS = 100_000;

const isLoopback = (url: string) =>
  /^(?:(?:.*\.)?localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(URL.parse(url)?.hostname ?? "");

/** This page's own address, unless that is private and the build names a public one. */
async function publicAddress(): Promise<string> {
  const [own, built] = [location.origin + location.pathname, (await ask("about")).baseUrl];
  return isLoopback(own) && !isLoopback(built) ? built : own;
}

function embedCode(link: string): string {
  const frame = Object.assign(document.createElement("iframe"), {
    src: link.replace("#", "?embed#"),
    title: "irlens",
    width: "100%",
    height: "480",
  });
  return frame.outerHTML;
}

export function ShareDialog() {
  const [isOneFunction, setOneFunction] = useState(false);
  const name = currentFunction.value?.name;
  async function share(form: "link" | "markdown") {
    const part = { view: currentView(), function: isOneFunction ? name : undefined };
    return ask("share", form, await publicAddress(), part);
  }
  const { value: link, problem } = useAnswer(String(isOneFunction), () => share("link"));
  if (link === undefined) return <p role="status">{problem ?? "Making the link…"}</p>;
  return (
    <>
      <label class="field wide">
        <span>The link holds the text, your options and the selected value. Nothing is uploaded.</span>
        <input
          type="text"
          readOnly
          value={link.length > MAX_SHOWN_CHARACTERS ? "(too long to show)" : link}
          onFocus={(event) => event.currentTarget.select()}
        />
      </label>
      <p>
        {link.length.toLocaleString("en")} characters:{" "}
        {LIMITS.map(([place, limit]) => (
          <span
            class={link.length <= limit ? "chip fits" : "chip too-long"}
            title={`up to ${limit.toLocaleString("en")}`}
          >
            {link.length <= limit ? "✓ fits" : "✕ too long for"} {place}
          </span>
        ))}
      </p>
      {name && (
        <Check
          label="This function only"
          hint={`@${name}, with the declarations that it needs`}
          checked={isOneFunction}
          onChange={setOneFunction}
        />
      )}
      {isLoopback(link) && (
        <p class="callout">
          Others cannot open this link, since it leads to your own computer. To publish the page, put{" "}
          <code>web/dist</code> on any static host or turn on the GitHub Pages workflow; <code>docs/hosting.md</code>{" "}
          has the steps.
        </p>
      )}
      <div class="row">
        <CopyButton label="Copy link" text={() => link} />
        <CopyButton label="Copy as Markdown" text={() => share("markdown")} />
        <CopyButton label="Copy embed code" text={() => embedCode(link)} />
      </div>
    </>
  );
}
