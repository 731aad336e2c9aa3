// A value's classes: why the others are impossible, and which of these really happen.
import type { Explanation, FpClass, Step, Value } from "irlens";
import { llvmStatus } from "../engine/client.ts";
import { CLASSES, wordsFor } from "../help/classes.ts";
import { analysisOptions, changeOptions } from "../state/options.ts";
import { runRequest } from "../state/run.ts";
import { baseName } from "../state/sources.ts";
import { CopyButton, Section } from "../ui/controls.tsx";
import { NumberLine } from "../ui/NumberLine.tsx";
import { Prose } from "../ui/Prose.tsx";
import { LineLink } from "./LineLink.tsx";
import { SourceText } from "./SourceText.tsx";

function Steps({ steps }: { steps: Step[] }) {
  return (
    <ul class="plain steps">
      {steps.map(({ line, depth, text }) => (
        <li style={{ marginLeft: `${Math.min(depth, 6) * 0.7}em` }}>
          <Prose text={text} /> <LineLink line={line} />
        </li>
      ))}
    </ul>
  );
}

const ORIGINS_AT_FIRST = 4;

function Origins({ title, steps }: { title: string; steps: Step[] }) {
  if (!steps.length) return null;
  return (
    <Section title={title}>
      <Steps steps={steps.slice(0, ORIGINS_AT_FIRST)} />
      {steps.length > ORIGINS_AT_FIRST && (
        <details>
          <summary>{steps.length - ORIGINS_AT_FIRST} more</summary>
          <Steps steps={steps.slice(ORIGINS_AT_FIRST)} />
        </details>
      )}
    </Section>
  );
}

function ClassGrid({ classes, witnessed }: { classes: FpClass[]; witnessed: FpClass[] }) {
  return (
    <>
      <ul class="plain class-grid">
        {CLASSES.map(({ name, symbol, words, help }) => {
          const [mark, state] = witnessed.includes(name)
            ? ["●", "happens"]
            : classes.includes(name)
              ? ["?", "not ruled out"]
              : ["", "impossible"];
          return (
            <li
              class={`${name} ${state.replaceAll(" ", "-")}`}
              title={`${words} (${name}): ${state}. ${help}`}
              aria-label={`${words}: ${state}`}
            >
              <span class="cell">{mark}</span>
              {name.endsWith("nan") ? `${symbol}NaN` : symbol}
            </li>
          );
        })}
      </ul>
      <p class="muted key">● happens for some input · ? not ruled out · empty: impossible</p>
    </>
  );
}

function Witness({ of, witness }: { of: Explanation; witness: Explanation["witnesses"][number] }) {
  const inputs = witness.inputs.map(({ name, sourceName, value }) => `${sourceName ?? name} = ${value}`).join(", ");
  const words = wordsFor([witness.class]);
  return (
    <li>
      <strong>{words}</strong>{" "}
      {inputs ? (
        <>
          when <code>{inputs}</code>
        </>
      ) : (
        "always"
      )}{" "}
      <button
        type="button"
        class="line-link"
        title={`Show each value on the way to ${words}`}
        onClick={() => {
          runRequest.value = { line: of.useLine ?? of.line, value: of.name, class: witness.class };
        }}
      >
        {witness.end === "stopped" ? `show run, followed to line ${witness.endLine}` : "show run"}
      </button>
    </li>
  );
}

function LlvmAnswer({ explanation }: { explanation: Explanation }) {
  const { llvm, witnesses } = explanation;
  if (!analysisOptions.value.llvm)
    return (
      <button type="button" onClick={() => changeOptions({ llvm: true })}>
        Compare with LLVM
      </button>
    );
  if (llvmStatus.value !== "ready")
    return <p class="muted">{llvmStatus.value === "failed" ? "It could not be loaded." : "Loading…"}</p>;
  if (!llvm) return <p class="muted">LLVM answers for a value where it is defined.</p>;
  return (
    <>
      <p>
        <NumberLine classes={llvm.classes} /> from <code>computeKnownFPClass</code>
      </p>
      {llvm.contradicted.length > 0 && (
        <div class={llvm.excuse ? "callout" : "callout alarm"}>
          <p>
            {!llvm.excuse && <strong>A possible LLVM bug. </strong>}LLVM says never {wordsFor(llvm.contradicted)}, but
            there is a witness. <Prose text={llvm.excuse ?? ""} />
          </p>
          <ul class="plain steps">
            {witnesses.map(
              (witness) => llvm.contradicted.includes(witness.class) && <Witness of={explanation} witness={witness} />,
            )}
          </ul>
        </div>
      )}
      {llvm.missed.length > 0 && (
        <p>
          <strong>Sharper than LLVM.</strong> irlens also rules out {wordsFor(llvm.missed)}.
        </p>
      )}
      {llvm.reproducer && <CopyButton label="Copy a reproducer for opt" text={() => llvm.reproducer ?? ""} />}
    </>
  );
}

function Remarks({ row }: { row: Value }) {
  const remarks = [
    row.freeFlags && `\`${row.freeFlags}\` could be added here for free.`,
    row.undef && "It may be `undef`, and so differ from one use to the next.",
    row.licenses && `The facts leave room for the other formulas that \`${row.licenses}\` allows.`,
  ];
  return (
    <>
      {row.parts?.map((classes, index) => (
        <p class="part">
          <NumberLine classes={classes} /> part {index}
        </p>
      ))}
      {remarks.map(
        (remark) =>
          remark && (
            <p>
              <Prose text={remark} />
            </p>
          ),
      )}
    </>
  );
}

function Source({ of: { variable, source = [] } }: { of: Explanation }) {
  if (!variable && !source.length) return null;
  return (
    <ul class="plain muted" aria-label="In the source">
      {variable && (
        <li>
          <code>{variable}</code> in the source
        </li>
      )}
      {source.map((place, index) => (
        <li title={place.file}>
          {index ? "inlined at" : "from"} {baseName(place.file)}
          {place.line && `:${place.line}`}
          {place.function && `, in ${place.function}`}
          <SourceText of={place} />
        </li>
      ))}
    </ul>
  );
}

export function ValueDetails({ explanation, row }: { explanation: Explanation; row?: Value }) {
  const { name, type, line, useLine, summary, classes, reasons, nanOrigins, infOrigins, witnesses } = explanation;
  const witnessed = witnesses.map((witness) => witness.class);
  const { disproved = [] } = explanation;
  const possible = classes?.filter((other) => !disproved.includes(other)) ?? [];
  const unwitnessed = possible.filter((other) => !witnessed.includes(other));
  const isContradicted = Boolean(explanation.llvm?.contradicted.length);
  const llvmAnswer = classes && (
    <Section title="LLVM's answer">
      <LlvmAnswer explanation={explanation} />
    </Section>
  );
  return (
    <article>
      <h2>
        <code>{name === "ret" ? "returned value" : name}</code>{" "}
        <small>
          {type}, {useLine ? "as used on" : "on"} <LineLink line={useLine ?? line} />
        </small>
      </h2>
      <Source of={explanation} />
      <p class="summary">{summary}</p>
      {classes && <ClassGrid classes={possible} witnessed={witnessed} />}
      {row && <Remarks row={row} />}
      {isContradicted && llvmAnswer}
      <Origins title="NaN can come from" steps={nanOrigins} />
      <Origins title="An infinity can come from" steps={infOrigins} />
      {classes && classes.length > 0 && (
        <Section title="Can happen">
          <ul class="plain steps">
            {witnesses.map((witness) => (
              <Witness of={explanation} witness={witness} />
            ))}
          </ul>
          {disproved.length > 0 && <p class="muted">The solver rules out: {wordsFor(disproved)}.</p>}
          {unwitnessed.length > 0 && (
            <p class="muted">Not ruled out, but no input was found for: {wordsFor(unwitnessed)}.</p>
          )}
        </Section>
      )}
      {reasons.length > 0 && (
        <Section title="Why not">
          {reasons.map(({ headline, steps }, index) => (
            <details key={`${name} ${headline}`} open={index === 0}>
              <summary>{headline}</summary>
              <Steps steps={steps} />
            </details>
          ))}
        </Section>
      )}
      {!isContradicted && llvmAnswer}
    </article>
  );
}
