// Experiments on the current function: assumptions about its inputs, and runs with typed inputs.
import type { FunctionReport, Trace } from "irlens";
import { OptionField } from "../chrome/OptionField.tsx";
import { DenormalsField } from "../chrome/OptionsDialog.tsx";
import { ask } from "../engine/client.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { ALL_INPUTS, analysisOptions, changeOptions } from "../state/options.ts";
import { runOutcome, runRequest } from "../state/run.ts";
import { Section } from "../ui/controls.tsx";

const MAX_ARGUMENTS = 12;

function AssumptionField({ holder, name, integer }: { holder: FunctionReport; name: string; integer: boolean }) {
  const prefix = `${holder.name}:${name}=`;
  const all = analysisOptions.value.assume ?? [];
  const others = all.filter((assumption) => !assumption.startsWith(prefix));
  return (
    <OptionField
      label={`Assume ${name} is`}
      placeholder={integer ? "such as >0 or [0,100]" : "such as (0,1] or not nan"}
      value={all.find((assumption) => assumption.startsWith(prefix))?.slice(prefix.length)}
      toOptions={(text) => ({ assume: text ? [...others, prefix + text] : others })}
      check={(text) => ask("checkAssumption", holder.line, prefix + text)}
    />
  );
}

const INPUT_SETS = new Map([
  ["", "anything"],
  ["finite", "finite"],
  ["[-1e6,1e6]", "within ±1e6"],
]);

function InputsField() {
  const all = analysisOptions.value.assume ?? [];
  const others = all.filter((assumption) => !assumption.startsWith(ALL_INPUTS));
  const current = all.findLast((assumption) => assumption.startsWith(ALL_INPUTS))?.slice(ALL_INPUTS.length) ?? "";
  return (
    <label class="field">
      <span>Other inputs are</span>
      <select
        value={current}
        onChange={({ currentTarget: { value } }) =>
          changeOptions({ assume: value ? [...others, ALL_INPUTS + value] : others })
        }
      >
        {[...new Set([...INPUT_SETS.keys(), current])].map((set) => (
          <option value={set}>{INPUT_SETS.get(set) ?? set}</option>
        ))}
      </select>
    </label>
  );
}

const ENDINGS: Record<Trace["end"], string> = {
  returned: "Returned on line",
  stopped: "Could not be followed past line",
  undefined: "Undefined behaviour on line",
};

function describeEnd({ end, endLine, ruledOut }: Trace): string {
  const caveat = ruledOut
    ? " The function's attributes or callers rule out these inputs, so the facts leave them out."
    : "";
  return `${ENDINGS[end]} ${endLine}.${caveat}`;
}

function Run({ holder: { line, endLine }, names }: { holder: FunctionReport; names: string[] }) {
  const request = runRequest.value;
  const isHere = request && line <= request.line && request.line <= endLine;
  const { trace, problem } = isHere ? runOutcome.value : {};
  function run(event: SubmitEvent) {
    event.preventDefault();
    runRequest.value = { line, inputs: String(new FormData(event.currentTarget as HTMLFormElement).get("inputs")) };
  }
  return (
    <form onSubmit={run}>
      <div class="run">
        <label class="field">
          <span>Run with</span>
          <input
            type="text"
            name="inputs"
            spellcheck={false}
            placeholder={names.join(", ")}
            defaultValue={isHere && "inputs" in request ? request.inputs : ""}
          />
        </label>
        <button type="submit">Run</button>
      </div>
      <p role="status" class={problem ? "refused" : "muted"}>
        {problem ?? (trace && describeEnd(trace))}
      </p>
    </form>
  );
}

/** `selected` names the value that the inspector is about. */
export function WhatIf({ holder, selected }: { holder: FunctionReport; selected?: string }) {
  const { name, line } = holder;
  const outline = useAnswer(`${name} ${line}`, () => ask("outline", { line })).value;
  const numbers = outline?.arguments.filter((argument) => argument.number).slice(0, MAX_ARGUMENTS) ?? [];
  const places = outline?.places.filter((place) => place.memory || place.name === selected) ?? [];
  return (
    <Section title="What if">
      {[...numbers, ...places.slice(-MAX_ARGUMENTS)].map((place) => (
        <AssumptionField key={`${name} ${place.name}`} holder={holder} name={place.name} integer={place.integer} />
      ))}
      <InputsField />
      <DenormalsField />
      <Run key={name} holder={holder} names={numbers.map((argument) => argument.name)} />
    </Section>
  );
}
