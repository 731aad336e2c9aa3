// The module's shader flags with their causes, and a decoder for masks from elsewhere.

import { signal } from "@preact/signals";
import type { DecodedMask, Flag } from "irlens";
import { useState } from "preact/hooks";
import { ShaderField } from "../chrome/OptionsDialog.tsx";
import { goTo } from "../editor/editor.ts";
import { ask } from "../engine/client.ts";
import { view } from "../engine/refresh.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { Details, Section } from "../ui/controls.tsx";
import { Prose } from "../ui/Prose.tsx";
import { LineLink } from "./LineLink.tsx";
import { Quizzed } from "./Quizzed.tsx";

const MAX_LISTED_RESOURCES = 100;

export function FlagMeaning({ flag }: { flag: Flag }) {
  return (
    <p class="muted">
      <Prose text={flag.meaning} /> Bit {flag.bit}; shader model {flag.shaderModel} or later.
    </p>
  );
}

function MaskDetails({ mask }: { mask: DecodedMask }) {
  const agrees = mask.declared && !mask.undeclared?.length && !mask.uncaused?.length;
  return (
    <Details
      rows={[
        ["Mask", <code>{mask.mask}</code>],
        ["SFI0 features", <code>{mask.features}</code>],
        [
          "Declared",
          mask.declared && (
            <>
              <code>{mask.declared}</code> {agrees ? "✓ the same" : "✕ differs"}
            </>
          ),
        ],
        ["Needed, not declared", mask.undeclared?.join(", ")],
        ["Declared, not needed", mask.uncaused?.join(", ")],
      ]}
    />
  );
}

function FlagEntry({ flag, module }: { flag: Flag; module: DecodedMask }) {
  const [chosen, setChosen] = useState<number>();
  // An edit may have taken the chosen cause away.
  const index = chosen !== undefined && chosen < flag.causes.length ? chosen : undefined;
  const cause = flag.causes[index ?? 0];
  function step() {
    const next = index === undefined ? 0 : (index + 1) % flag.causes.length;
    setChosen(next);
    goTo(flag.causes[next]?.line ?? 1);
  }
  return (
    <li>
      <button type="button" class="chip flags" disabled={!cause} onClick={step}>
        {flag.name}
        {cause && " ▸"}
      </button>{" "}
      <small>
        {flag.copied
          ? "copied from the declared mask: it cannot be derived"
          : `${flag.causes.length} ${flag.causes.length === 1 ? "cause" : "causes"}`}
      </small>{" "}
      {module.undeclared?.includes(flag.name) && <strong class="refused">✕ needed, not declared</strong>}
      {module.uncaused?.includes(flag.name) && <strong class="refused">✕ declared, not needed</strong>}
      <p role="status">
        {cause && (
          <Prose
            text={`${index === undefined ? "" : `${index + 1} of ${flag.causes.length}, `}line ${cause.line}: ${cause.reason}`}
          />
        )}
      </p>
      <FlagMeaning flag={flag} />
    </li>
  );
}

/** Outlives the panel, which goes when another tab is chosen. */
const decoderText = signal("");

function Decoder() {
  const text = decoderText.value;
  const { value: decoded, problem } = useAnswer(text || undefined, () => ask("decodeMask", text));
  return (
    <Section title="Decode a mask">
      <label class="field wide">
        <span>A mask, or a validator's message</span>
        <input
          type="text"
          spellcheck={false}
          placeholder="declared=1056768, actual=1048576"
          value={text}
          onInput={(event) => {
            decoderText.value = event.currentTarget.value;
          }}
        />
      </label>
      <div role="status">
        {problem && <p class="refused">{problem}</p>}
        {decoded && <p>{decoded.names.join(", ") || "No flags."}</p>}
        {decoded && <MaskDetails mask={decoded} />}
      </div>
    </Section>
  );
}

export function Shader() {
  const module = view.value?.report.shaderFlags;
  return (
    <>
      <h2>Shader flags</h2>
      {module ? (
        <Quizzed secret="shader" name="the flags" question="Which flags does this shader need?">
          <MaskDetails mask={module} />
          <p class="muted">
            By the rules of {module.rules.toUpperCase()}
            {module.validator && `, for validator ${module.validator}`}. Choose a flag to step through its causes.
          </p>
          <ul class="plain flag-list">
            {module.flags.map((flag) => (
              <FlagEntry key={flag.name} flag={flag} module={module} />
            ))}
          </ul>
          {module.resources.length > 0 && (
            <Section title="Resources">
              <ul class="plain">
                {module.resources.slice(0, MAX_LISTED_RESOURCES).map(({ declaration, line }) => (
                  <li>
                    <code>{declaration}</code> <LineLink line={line} />
                  </li>
                ))}
              </ul>
              {module.resources.length > MAX_LISTED_RESOURCES && (
                <p class="muted">And {module.resources.length - MAX_LISTED_RESOURCES} more.</p>
              )}
            </Section>
          )}
        </Quizzed>
      ) : (
        <p class="muted">This module is not a shader. Give a profile to treat it as one.</p>
      )}
      <ShaderField />
      <Decoder />
    </>
  );
}
