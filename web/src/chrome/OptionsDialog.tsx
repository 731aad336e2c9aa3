import { analysisOptions, changeOptions } from "../state/options.ts";
import { theme } from "../state/preferences.ts";
import { isProjector, isQuiz } from "../state/view.ts";
import { Check, Section } from "../ui/controls.tsx";
import { OptionField } from "./OptionField.tsx";

export function DenormalsField() {
  return (
    <label class="field">
      <span>Denormal mode</span>
      <select
        value={analysisOptions.value.denormals ?? ""}
        onChange={(event) => changeOptions({ denormals: event.currentTarget.value })}
      >
        <option value="">as the IR says</option>
        {["ieee", "preserve-sign", "positive-zero", "dynamic"].map((mode) => (
          <option>{mode}</option>
        ))}
      </select>
    </label>
  );
}

export function ShaderField() {
  return (
    <OptionField
      label="Shader profile"
      placeholder="such as cs_6_6"
      value={analysisOptions.value.shader}
      toOptions={(shader) => ({ shader })}
    />
  );
}

export function OptionsDialog() {
  const options = analysisOptions.value;
  return (
    <>
      <Section title="Analysis">
        <Check
          label="Show LLVM's own answers"
          hint="downloads its analyses"
          checked={Boolean(options.llvm)}
          onChange={(llvm) => changeOptions({ llvm })}
        />
        <Check
          label="Quick pass only"
          hint="proves less"
          checked={Boolean(options.quick)}
          onChange={(quick) => changeOptions({ quick })}
        />
        <DenormalsField />
        <ShaderField />
      </Section>
      <Section title="AMDGPU library calls">
        <OptionField
          label="Use native"
          placeholder="all, or sin,cos"
          value={options.useNative}
          toOptions={(useNative) => ({ useNative })}
        />
        <Check
          label="Prelink"
          hint="allow functions that the module does not define"
          checked={Boolean(options.prelink)}
          onChange={(prelink) => changeOptions({ prelink })}
        />
      </Section>
      <Section title="Display">
        <Check
          label="Quiz"
          hint="hide each fact until it is revealed"
          checked={isQuiz.value}
          onChange={(on) => {
            isQuiz.value = on;
          }}
        />
        <Check
          label="Projector"
          hint="large text"
          checked={isProjector.value}
          onChange={(on) => {
            isProjector.value = on;
          }}
        />
        <label class="field">
          <span>Theme</span>
          <select
            value={theme.value}
            onChange={(event) => {
              theme.value = event.currentTarget.value;
            }}
          >
            <option value="">as the system</option>
            <option>light</option>
            <option>dark</option>
          </select>
        </label>
      </Section>
    </>
  );
}
