import type { Options } from "irlens";
import { useState } from "preact/hooks";
import { ask } from "../engine/client.ts";
import { changeOptions } from "../state/options.ts";

interface Props {
  label: string;
  placeholder: string;
  value: string | undefined;
  toOptions(text: string): Options;
}

/** A text field for an option, which takes effect once the engine accepts it. */
export function OptionField({ label, placeholder, value = "", toOptions }: Props) {
  const [refused, setRefused] = useState<{ text: string; problem: string }>();
  async function submit(text: string) {
    const options = toOptions(text.trim());
    try {
      await ask("checkOptions", options);
      changeOptions(options);
      setRefused(undefined);
    } catch (error) {
      setRefused({ text, problem: (error as Error).message });
    }
  }
  return (
    <label class="field">
      <span>{label}</span>
      <input
        key={value}
        type="text"
        spellcheck={false}
        placeholder={placeholder}
        defaultValue={value}
        aria-invalid={Boolean(refused)}
        onChange={(event) => submit(event.currentTarget.value)}
      />
      {refused && (
        <small class="refused" role="alert">
          {refused.problem}
        </small>
      )}
    </label>
  );
}
