// Experiments on the current function: assumptions about its arguments, and runs with typed inputs.
import type { FunctionReport, Trace } from "irlens";
import { useState } from "preact/hooks";
import { OptionField } from "../chrome/OptionField.tsx";
import { DenormalsField } from "../chrome/OptionsDialog.tsx";
import { ask } from "../engine/client.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { trace } from "../state/focus.ts";
import { analysisOptions } from "../state/options.ts";
import { Section } from "../ui/controls.tsx";

const MAX_ARGUMENTS = 12;

function AssumptionField({ functionName, name, integer }: { functionName: string; name: string; integer: boolean }) {
  const prefix = `${functionName}:${name}=`;
  const all = analysisOptions.value.assume ?? [];
  const others = all.filter((assumption) => !assumption.startsWith(prefix));
  return (
    <OptionField
      label={`Assume ${name} is`}
      placeholder={integer ? "such as [0,100]" : "such as [0,1] or finite"}
      value={all.find((assumption) => assumption.startsWith(prefix))?.slice(prefix.length)}
      toOptions={(text) => ({ assume: text ? [...others, prefix + text] : others })}
    />
  );
}

const ENDINGS: Record<Trace["end"], string> = {
  returned: "Returned on line",
  stopped: "Could not be followed past line",
  undefined: "Undefined behaviour on line",
};

function Run({ line, names }: { line: number; names: string[] }) {
  const [problem, setProblem] = useState<string>();
  async function run(event: SubmitEvent) {
    event.preventDefault();
    const inputs = String(new FormData(event.currentTarget as HTMLFormElement).get("inputs"));
    try {
      trace.value = await ask("run", { line }, inputs);
      setProblem(undefined);
    } catch (error) {
      setProblem((error as Error).message);
    }
  }
  return (
    <form onSubmit={run}>
      <div class="run">
        <label class="field">
          <span>Run with</span>
          <input type="text" name="inputs" spellcheck={false} placeholder={names.join(", ")} />
        </label>
        <button type="submit">Run</button>
      </div>
      <p role="status" class={problem ? "refused" : "muted"}>
        {problem ?? (trace.value && `${ENDINGS[trace.value.end]} ${trace.value.endLine}.`)}
      </p>
    </form>
  );
}

export function WhatIf({ holder: { name, line } }: { holder: FunctionReport }) {
  const outline = useAnswer(`${name} ${line}`, () => ask("outline", { line })).value;
  const numbers = outline?.arguments.filter((argument) => argument.number).slice(0, MAX_ARGUMENTS) ?? [];
  return (
    <Section title="What if">
      {numbers.map((argument) => (
        <AssumptionField
          key={`${name} ${argument.name}`}
          functionName={name}
          name={argument.name}
          integer={argument.integer}
        />
      ))}
      <DenormalsField />
      <Run line={line} names={numbers.map((argument) => argument.name)} />
    </Section>
  );
}
