// Checks each function against its earlier version: first all of them in haste, then in full those that need it.
import { computed, effect, signal } from "@preact/signals";
import type { Rewrite } from "irlens";
import { newAside } from "./aside.ts";
import { LONG_TEXT_LINES } from "./checks.ts";
import { ask, lineCount } from "./client.ts";
import { hasPipeline } from "./passes.ts";
import { progress, revision, view } from "./refresh.ts";

export const MAX_VERDICTS = 300;
/** Until the prover's own worker has started, the first verdicts on so short a text come from the editor's. */
const SHORT_TEXT_LINES = 200;
const PAUSE_MILLISECONDS = 200;

interface Verdicts {
  revision: number;
  lineCount: number;
  /** Undefined until the pairs have been counted. */
  count?: number;
  list: Rewrite[];
  /** The index of the pair that is being checked in full. */
  inHand?: number;
  /** Then the lines are those of each step's module, and not the editor's. */
  isOfPipeline?: boolean;
  isOver?: boolean;
  problem?: string;
}

const prover = newAside();
const nothingYet = (): Verdicts => ({
  revision: revision.peek(),
  lineCount: lineCount(),
  list: [],
  isOfPipeline: hasPipeline.peek(),
});
const latest = signal<Verdicts>({ revision: -1, lineCount: 0, list: [] });
const listsOnShow = signal(0);
const isWanted = computed(
  () =>
    progress.value !== "loading" &&
    view.value?.revision === revision.value &&
    ((lineCount() <= LONG_TEXT_LINES && !hasPipeline.value) || listsOnShow.value > 0),
);
/** The questions that the prover has not answered yet. It is at work on the first. */
const unanswered: Promise<unknown>[] = [];

/** The last verdicts stand in for the next for as long as no line has moved, so that nothing blinks. */
export const verdicts = computed(() => {
  const isStale = latest.value.revision !== revision.value;
  return isStale && (latest.value.lineCount !== lineCount() || latest.value.isOfPipeline || hasPipeline.value)
    ? { ...nothingYet(), isStale }
    : { ...latest.value, isStale };
});

/** For a list to call when it appears. Returns what it must call when it goes. */
export function wantVerdicts(): () => void {
  listsOnShow.value++;
  return () => listsOnShow.value--;
}

export const stopProving = () => unanswered.length > 0 && prover.stop();

export const markdownOf = async (index: number, baseUrl: string) =>
  (await prover.ask("verdict", index + 1, { baseUrl })).markdown ?? "";

const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));

function watched<Answer>(asked: Promise<Answer>): Promise<Answer> {
  unanswered.push(asked);
  return asked.finally(() => unanswered.shift());
}

const verdictAside = (index: number, hasty: boolean) => watched(prover.ask("verdict", index + 1, { hasty }));

async function checkAll(found: Verdicts): Promise<void> {
  const isCurrent = () => found.revision === revision.peek();
  function publish(news: Partial<Verdicts>): void {
    Object.assign(found, news);
    if (isCurrent()) latest.value = { ...found };
  }
  try {
    const borrows = () => !found.isOfPipeline && !prover.isReady() && lineCount() <= SHORT_TEXT_LINES;
    const [count, first] = borrows()
      ? await ask("firstVerdict")
      : [await (found.isOfPipeline ? watched(prover.ask("countRewrites")) : ask("countRewrites"))];
    found.count = count;
    if (first) publish({ list: [first] });
    for (let index = found.list.length; index < Math.min(count, MAX_VERDICTS) && isCurrent(); index++) {
      const verdict = await (borrows() ? ask("verdict", index + 1, { hasty: true }) : verdictAside(index, true));
      publish({ list: [...found.list, verdict] });
    }
    if (found.count) await pause();
    for (const [index, { verdict, pastBudget }] of found.list.entries()) {
      if (!isCurrent() || !(verdict === "wrong" || pastBudget)) continue;
      publish({ inHand: index });
      publish({ list: found.list.with(index, await verdictAside(index, false)) });
    }
    publish({ inHand: undefined, isOver: true });
  } catch (error) {
    publish({ inHand: undefined, isOver: true, problem: (error as Error).message });
  }
}

export function keepVerifying(): void {
  let started = -1;
  effect(() => {
    if (!isWanted.value || started === revision.value) return;
    started = revision.value;
    // Work on an earlier text is given a moment to end, since a new worker takes longer to start.
    const [outdated] = unanswered;
    if (outdated) pause().then(() => unanswered[0] === outdated && prover.stop());
    checkAll(nothingYet());
  });
}
