// Everything about the line under the cursor.
import type { FunctionReport, Value } from "irlens";
import { ask } from "../engine/client.ts";
import { view } from "../engine/refresh.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { currentFunction, cursor, reveal, revealed } from "../state/focus.ts";
import { isQuiz } from "../state/view.ts";
import { Section } from "../ui/controls.tsx";
import { Prose } from "../ui/Prose.tsx";
import { LibcallDetails } from "./LibcallDetails.tsx";
import { LoopDetails, RecurrenceDetails } from "./RecurrenceDetails.tsx";
import { FlagMeaning } from "./Shader.tsx";
import { ValueDetails } from "./ValueDetails.tsx";
import { WhatIf } from "./WhatIf.tsx";

function FlagsOnLine({ line, row }: { line: number; row?: Value }) {
  const flags = view.value?.report.shaderFlags?.flags ?? [];
  return (
    <>
      {flags.map((flag) => {
        const reason = flag.causes.find((cause) => cause.line === line)?.reason;
        if (!reason && !row?.sets?.includes(flag.name) && !row?.inherits?.includes(flag.name)) return null;
        return (
          <Section title={`Shader flag ${flag.name}`}>
            <p>
              <Prose
                text={
                  reason ??
                  (row?.inherits?.includes(flag.name)
                    ? "The function that this calls sets it."
                    : "This instruction sets it.")
                }
              />
            </p>
            <FlagMeaning flag={flag} />
          </Section>
        );
      })}
    </>
  );
}

function InFunction({ holder, rows }: { holder: FunctionReport; rows: Value[] }) {
  const { line, name } = cursor.value;
  const own = rows.find((row) => row.classes) ?? rows[0];
  const candidates = [
    name?.startsWith("%") ? name : undefined,
    own?.role === "return" ? "ret" : own?.classes && own.name,
  ];
  const { value: explanation } = useAnswer(`${line} ${candidates}`, async () => {
    for (const value of candidates) {
      const found = value && (await ask("explain", { value, line }).catch(() => undefined));
      if (found && (found.classes || !own?.classes)) return found;
    }
    return undefined;
  });
  const recurrences = holder.recurrences.filter((other) => other.line === line || other.chain.includes(line));
  const loop = holder.loops.find((other) => other.line === line);
  const isEmpty = !explanation && !rows.length && !recurrences.length && !loop;
  return (
    <>
      {isEmpty && <p class="muted">Nothing to say about this line. Try one with a note beside it, or an operand.</p>}
      {recurrences.map((recurrence) => (
        <RecurrenceDetails
          recurrence={recurrence}
          loop={holder.loops.find((other) => other.line === recurrence.loop)}
        />
      ))}
      {loop && <LoopDetails loop={loop} />}
      {own?.libcall && <LibcallDetails libcall={own.libcall} />}
      <FlagsOnLine line={line} row={own} />
      {own?.finding && (
        <p class="callout">
          <Prose text={`This line: ${own.finding}.`} />
        </p>
      )}
      {explanation && (
        <ValueDetails
          explanation={explanation}
          row={
            explanation.useLine
              ? undefined
              : holder.values.find((row) => row.line === explanation.line && (row.name ?? "ret") === explanation.name)
          }
        />
      )}
      <WhatIf holder={holder} />
    </>
  );
}

export function Inspector() {
  const { line } = cursor.value;
  const holder = currentFunction.value;
  if (isQuiz.value && !revealed.value.has(line))
    return (
      <>
        <p>What can be known about line {line}? Make a guess first.</p>
        <button type="button" class="primary" onClick={() => reveal(line)}>
          Reveal line {line}
        </button>
      </>
    );
  if (holder?.skipped)
    return <p class="callout">This function is not analysed, because of an error. The Problems tab says which.</p>;
  if (holder) return <InFunction holder={holder} rows={holder.values.filter((row) => row.line === line)} />;
  return (
    <>
      <FlagsOnLine line={line} />
      <p class="muted">Put the cursor on a line of a function to see what is known about it, and why.</p>
    </>
  );
}
