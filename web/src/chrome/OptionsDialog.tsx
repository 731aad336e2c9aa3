import { OPTIONS } from "../../../wasm/option-table.ts";
import { analysisOptions, changeOptions } from "../state/options.ts";
import { theme } from "../state/preferences.ts";
import { isProjector, isQuiz } from "../state/view.ts";
import { Check, Section } from "../ui/controls.tsx";
import { OptionField } from "./OptionField.tsx";

type Row = (typeof OPTIONS)[number];

function Control({ row: { key, form, label, hint, choices } }: { row: Row }) {
  const options = analysisOptions.value;
  if (form === "flag")
    return (
      <Check
        label={label}
        hint={hint}
        checked={Boolean(options[key])}
        onChange={(on) => changeOptions({ [key]: on })}
      />
    );
  if (form !== "text") return null;
  if (!choices.length)
    return (
      <OptionField label={label} placeholder={hint} value={options[key]} toOptions={(text) => ({ [key]: text })} />
    );
  return (
    <label class="field">
      <span>{label}</span>
      <select value={options[key] ?? ""} onChange={(event) => changeOptions({ [key]: event.currentTarget.value })}>
        <option value="">{hint}</option>
        {choices.map((choice) => (
          <option>{choice}</option>
        ))}
      </select>
    </label>
  );
}

function Controls({ where }: { where(row: Row): boolean }) {
  return (
    <>
      {OPTIONS.filter((row) => row.label && where(row)).map((row) => (
        <Control row={row} />
      ))}
    </>
  );
}

export const DenormalsField = () => <Controls where={({ key }) => key === "denormals"} />;
export const ShaderField = () => <Controls where={({ key }) => key === "shader"} />;

const GROUPS = [...new Set(OPTIONS.filter((row) => row.label).map((row) => row.group))];

export function OptionsDialog() {
  return (
    <>
      {GROUPS.map((title) => (
        <Section title={title}>
          <Controls where={({ group }) => group === title} />
        </Section>
      ))}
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
