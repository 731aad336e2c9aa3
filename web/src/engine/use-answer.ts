import { useEffect, useState } from "preact/hooks";
import { progress, revision } from "./refresh.ts";

export interface Answer<Value> {
  value?: Value;
  problem?: string;
}

/**
 * Asks the engine once the facts in view are in, and again when `key`, the text or the options change.
 * The last answer stays meanwhile, so that a panel does not blink while the user types.
 */
export function useAnswer<Value>(key: string | undefined, question: () => Promise<Value>): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({});
  const isSettled = progress.value === "done" || progress.value === "reading";
  useEffect(() => {
    if (key === undefined) return setAnswer({});
    if (!isSettled) return;
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const next = await question().then(
        (value) => ({ value }),
        (error: Error) => ({ problem: error.message }),
      );
      if (isCurrent) setAnswer(next);
    }, 60);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [key, isSettled, revision.value]);
  return answer;
}
