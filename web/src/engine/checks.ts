// Looks for findings once the facts are shown. The search has a worker of its own, so that no keystroke waits for it.
import { computed, effect, signal } from "@preact/signals";
import type { Check, Finding } from "irlens";
import { searcher } from "./aside.ts";
import { lineCount } from "./client.ts";
import { progress, revision, view } from "./refresh.ts";

const LINES_AT_A_TIME = 300;
/** Of a longer text only what is in view is checked, unless the list of findings is on show. */
const SHORT_TEXT_LINES = 2000;
/** A longer text is too much to copy after each edit, so it is checked only for that list. */
export const LONG_TEXT_LINES = 20_000;
const PAUSE_MILLISECONDS = 250;

interface Search extends Check {
  revision: number;
  lineCount: number;
  /** Of the text's stretches, which are counted from 0. */
  done: Set<number>;
  problem?: string;
}

const nothingYet = (revision: number): Search => ({
  revision,
  lineCount: lineCount(),
  done: new Set(),
  findings: [],
  promises: [],
  checked: [],
});

const latest = signal(nothingYet(-1));
const listsOnShow = signal(0);

const stretchOf = (line: number) => Math.floor((line - 1) / LINES_AT_A_TIME);
const stretchesBetween = (first: number, last: number) =>
  Array.from({ length: stretchOf(last) - stretchOf(first) + 1 }, (_, index) => stretchOf(first) + index);

/** What has been found in the text as it is now. */
export const checks = computed(() => {
  const found = latest.value.revision === revision.value ? latest.value : nothingYet(revision.value);
  return { ...found, isWhole: found.done.size > stretchOf(lineCount()) };
});

/** The last search stands in for the next for as long as no line has moved, so that lines keep their height. */
export const checksOnLines = computed(() => {
  const isStale = latest.value.revision !== revision.value;
  return isStale && latest.value.lineCount === lineCount() ? { ...latest.value, isStale } : checks.value;
});

/** For a list to call when it appears. Returns what it must call when it goes. */
export function wantAllChecks(): () => void {
  listsOnShow.value++;
  return () => listsOnShow.value--;
}

export const textsOf = (finding: Finding, baseUrl: string) => searcher.ask("finding", finding, baseUrl);

/** A function may be checked for several stretches: for each of its own, and for those of its callees. */
function joined(found: Search, stretch: number, more: Check): Search {
  const known = new Set(found.checked.map(({ line }) => line));
  const promised = new Set(found.promises.map(({ line }) => line));
  return {
    ...found,
    done: new Set([...found.done, stretch]),
    findings: found.findings.concat(more.findings.filter(({ functionLine }) => !known.has(functionLine))),
    promises: found.promises.concat(more.promises.filter(({ line }) => !promised.has(line))),
    checked: found.checked.concat(more.checked.filter(({ line }) => !known.has(line))),
  };
}

async function search(stretches: number[], isWanted: () => boolean): Promise<void> {
  for (const stretch of stretches) {
    if (!isWanted() || checks.peek().problem) return;
    if (checks.peek().done.has(stretch)) continue;
    const [asked, first] = [revision.peek(), stretch * LINES_AT_A_TIME + 1];
    const found = await searcher.ask("check", first, first + LINES_AT_A_TIME - 1).then(
      (more) => joined(checks.peek(), stretch, more),
      (error: Error) => ({ ...checks.peek(), problem: error.message }),
    );
    if (asked === revision.peek()) latest.value = found;
  }
}

export function keepChecking(): void {
  effect(() => {
    if (progress.value !== "done" || view.value?.revision !== revision.value) return;
    const { first, last } = view.value.lines;
    const wantsAll = lineCount() <= SHORT_TEXT_LINES || listsOnShow.value > 0;
    if (!wantsAll && lineCount() > LONG_TEXT_LINES) return;
    const inView = stretchesBetween(Math.min(first, lineCount()), Math.min(last, lineCount()));
    const stretches = wantsAll ? inView.concat(stretchesBetween(1, lineCount())) : inView;
    let isWanted = true;
    const timer = setTimeout(() => search(stretches, () => isWanted), PAUSE_MILLISECONDS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  });
}
