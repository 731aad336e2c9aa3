import { OptionField } from "../../chrome/OptionField.tsx";
import { hasPipeline } from "../../engine/passes.ts";
import { analysisOptions, changeOptions } from "../../state/options.ts";

const PIPELINES = {
  "Build SSA form": "mem2reg",
  "Clean up": "sroa,early-cse,instcombine,simplifycfg",
  "Optimise loops": "sroa,instcombine,simplifycfg,loop-rotate,licm,indvars,instcombine,simplifycfg",
  "Vectorise by 4": "sroa,simplifycfg,loop-rotate,instcombine,loop-vectorize<4>,instcombine,simplifycfg",
};

const PASSES = `mem2reg sroa instsimplify instcombine early-cse gvn sccp simplifycfg reassociate adce loop-simplify
  loop-rotate licm indvars loop-vectorize<4>`.split(/\s+/);

export function PipelinePicker() {
  const { passes = "" } = analysisOptions.value;
  function pick({ currentTarget }: { currentTarget: HTMLSelectElement }) {
    const { value } = currentTarget;
    currentTarget.value = "";
    changeOptions({ passes: value.startsWith("=") ? value.slice(1) : [passes, value].filter(Boolean).join(",") });
  }
  return (
    <div class="pipeline">
      <OptionField
        label="Run LLVM's passes"
        placeholder="sroa,instcombine"
        value={passes}
        toOptions={(text) => ({ passes: text })}
      />
      <select aria-label="Pick passes" onChange={pick}>
        <option value="">Pick…</option>
        <optgroup label="A pipeline">
          {Object.entries(PIPELINES).map(([name, pipeline]) => (
            <option value={`=${pipeline}`}>{name}</option>
          ))}
        </optgroup>
        <optgroup label="One more pass">
          {PASSES.map((name) => (
            <option>{name}</option>
          ))}
        </optgroup>
      </select>
      {hasPipeline.value && <small class="muted">They run with no target's cost model.</small>}
    </div>
  );
}
