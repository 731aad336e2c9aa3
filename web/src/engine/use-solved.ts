import type { Explanation } from "irlens";
import { useEffect, useState } from "preact/hooks";
import { searcher } from "./aside.ts";
import { LONG_TEXT_LINES } from "./checks.ts";
import { lineCount } from "./client.ts";

const PAUSE_MILLISECONDS = 200;

/** The classes that a search leaves open go to the solver, which no keystroke waits for. */
export function useSolved(hasty: Explanation | undefined, line: number): Explanation | undefined {
  const [solved, setSolved] = useState<{ hasty: Explanation; whole: Explanation }>();
  useEffect(() => {
    if (!hasty?.classes || hasty.classes.length === hasty.witnesses.length || lineCount() > LONG_TEXT_LINES) return;
    const solve = async () => {
      const { witnesses, disproved } = await searcher.ask("explain", { value: hasty.name, line });
      setSolved({ hasty, whole: { ...hasty, witnesses, disproved } });
    };
    const timer = setTimeout(() => solve().catch(() => {}), PAUSE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [hasty]);
  return solved && solved.hasty === hasty ? solved.whole : hasty;
}
