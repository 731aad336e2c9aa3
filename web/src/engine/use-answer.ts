import { useEffect, useRef, useState } from "preact/hooks";
import { progress, revision } from "./refresh.ts";

/** Lets a moving cursor come to rest. A panel's first question does not wait. */
const PAUSE_MILLISECONDS = 60;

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
  const hasAsked = useRef(false);
  const isSettled = progress.value === "done" || progress.value === "reading";
  useEffect(() => {
    if (key === undefined) return setAnswer({});
    if (!isSettled) return;
    let isCurrent = true;
    const timer = setTimeout(
      async () => {
        const next = await question().then(
          (value) => ({ value }),
          (error: Error) => ({ problem: error.message }),
        );
        if (isCurrent) setAnswer(next);
      },
      hasAsked.current ? PAUSE_MILLISECONDS : 0,
    );
    hasAsked.current = true;
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [key, isSettled, revision.value]);
  return answer;
}
