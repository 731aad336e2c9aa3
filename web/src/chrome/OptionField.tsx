import type { Options } from "irlens";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ask } from "../engine/client.ts";
import { changeOptions } from "../state/options.ts";
import { Prose } from "../ui/Prose.tsx";

interface Props {
  label: string;
  placeholder: string;
  value: string | undefined;
  toOptions(text: string): Options;
  /** Rejects a well-formed text that is of no use. */
  check?(text: string): Promise<void>;
}

/** A text field for an option, which takes effect once the engine accepts it. */
export function OptionField({ label, placeholder, value = "", toOptions, check }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [problem, setProblem] = useState<string>();
  // Only a change of the option may write over what is being typed.
  useLayoutEffect(() => {
    if (input.current) input.current.value = value;
    setProblem(undefined);
  }, [value]);
  async function submit(text: string) {
    const options = toOptions(text);
    try {
      await ask("checkOptions", options);
      if (text) await check?.(text);
      changeOptions(options);
      setProblem(undefined);
    } catch (error) {
      setProblem((error as Error).message);
    }
  }
  return (
    <label class="field">
      <span>{label}</span>
      <input
        ref={input}
        type="text"
        spellcheck={false}
        placeholder={placeholder}
        aria-invalid={Boolean(problem)}
        onChange={(event) => submit(event.currentTarget.value.trim())}
      />
      {problem && (
        <small class="refused" role="alert">
          <Prose text={problem} />
        </small>
      )}
    </label>
  );
}
