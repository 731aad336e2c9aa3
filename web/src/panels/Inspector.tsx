// Everything about the line under the cursor.
import type { FunctionReport, Value } from "irlens";
import { useState } from "preact/hooks";
import { cursor } from "../editor/editor.ts";
import { ask } from "../engine/client.ts";
import { view } from "../engine/refresh.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { useSolved } from "../engine/use-solved.ts";
import { currentFunction, reportAtCursor } from "../state/focus.ts";
import { Section } from "../ui/controls.tsx";
import { Prose } from "../ui/Prose.tsx";
import { FindingsOnLine } from "./Findings.tsx";
import { LibcallDetails } from "./LibcallDetails.tsx";
import { Overview, OverviewOf } from "./Overview.tsx";
import { Quizzed } from "./Quizzed.tsx";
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
    own?.role === "return" ? "ret" : (own?.classes || own?.finding) && own.name,
  ];
  const { value: hasty } = useAnswer(`${line} ${candidates}`, async () => {
    for (const value of candidates) {
      const found = value && (await ask("explain", { value, line }, { hasty: true }).catch(() => undefined));
      if (found && (found.classes || !own?.classes)) return found;
    }
    return undefined;
  });
  const explanation = useSolved(hasty, line);
  const recurrences = holder.recurrences.filter((other) => other.line === line || other.chain.includes(line));
  const loop = holder.loops.find((other) => other.line === line);
  const isEmpty = !explanation && !rows.length && !recurrences.length && !loop;
  return (
    <>
      {isEmpty && (
        <>
          <OverviewOf line={holder.line} />
          <p class="muted">Nothing to say about this line. Try one with a note beside it, or an operand.</p>
        </>
      )}
      <FindingsOnLine line={line} />
      {recurrences.map((recurrence) => (
        <RecurrenceDetails
          recurrence={recurrence}
          loop={holder.loops.find((other) => other.line === recurrence.loop)}
        />
      ))}
      {loop && <LoopDetails loop={loop} showsFix={!recurrences.some(({ fix }) => fix)} />}
      {own?.libcall && <LibcallDetails libcall={own.libcall} line={line} />}
      <FlagsOnLine line={line} row={own} />
      {own?.finding && own.finding !== explanation?.summary && (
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
      <WhatIf holder={holder} selected={explanation?.name} />
    </>
  );
}

function AboutLine() {
  const { line } = cursor.value;
  const holder = currentFunction.value;
  if (!holder) return <FlagsOnLine line={line} />;
  if (holder.skipped)
    return <p class="callout">This function is not analysed, because of an error. The Problems tab says which.</p>;
  return <InFunction holder={holder} rows={holder.values.filter((row) => row.line === line)} />;
}

export function Inspector() {
  const { line } = cursor.value;
  // The overview stays until the cursor next moves.
  const [browsingAt, browseAt] = useState<typeof cursor.value>();
  const setsFlag = view.value?.report.shaderFlags?.flags.some(({ causes }) =>
    causes.some((cause) => cause.line === line),
  );
  const holder = currentFunction.value;
  if (!holder && !reportAtCursor.value) return null;
  // A paste leaves the cursor after its last function, or on that one's closing brace.
  const isInCode = holder && (line < holder.endLine || holder.values.some((row) => row.line === line));
  if (browsingAt === cursor.value || !(isInCode || setsFlag)) return <Overview />;
  return (
    <>
      <button type="button" class="line-link to-overview" onClick={() => browseAt(cursor.value)}>
        ‹ All functions
      </button>
      <Quizzed secret={line} name={`line ${line}`} question={`What can be known about line ${line}?`}>
        <AboutLine />
      </Quizzed>
    </>
  );
}
