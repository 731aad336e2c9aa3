// Goes through the whole text while the engine is idle, since a report covers only the functions in view.
import { computed, effect, signal } from "@preact/signals";
import type { Diagnostic } from "irlens";
import { ask, lineCount } from "./client.ts";
import { progress, revision, view } from "./refresh.ts";
import type { Summary } from "./summaries.ts";

/** A longer text waits for a pause in typing and scrolling. */
const SHORT_TEXT_LINES = 1000;
/** A longer text takes seconds after each edit, so it is gone through only while a list of it is on show. */
const LONG_TEXT_LINES = 20_000;
const PAUSE_MILLISECONDS = 400;
const MILLISECONDS_BETWEEN_SHOWINGS = 250;

interface Survey {
  revision: number;
  lineCount: number;
  nextLine: number;
  functions: Summary[];
  diagnostics: Diagnostic[];
}

let underWay: Survey | undefined;
const latest = signal<Survey | undefined>();

const listsOnShow = signal(0);

/** For a list to call when it appears. Returns what it must call when it goes. */
export function wantSurvey(): () => void {
  listsOnShow.value++;
  return () => listsOnShow.value--;
}

const isWhole = ({ nextLine, lineCount }: Survey) => nextLine > lineCount;

/** The last survey stands in for the next one for as long as no line has moved, so that lists do not blink. */
export const survey = computed(() => {
  const found = view.value && latest.value?.lineCount === lineCount() ? latest.value : undefined;
  const { functions = [], diagnostics = [] } = found ?? {};
  return {
    functions,
    diagnostics,
    isWhole: found && isWhole(found),
    isCurrent: found?.revision === view.value?.revision,
  };
});

/** Errors come from the report alone, which has all of them and is never out of date for long. */
export const problems = computed(() => {
  const { diagnostics = [], functions = [] } = view.value?.report ?? {};
  const keyOf = ({ line, column, message }: Diagnostic) => `${line}:${column}:${message}`;
  const known = new Set(diagnostics.map(keyOf));
  const [first, last] = [functions[0]?.line ?? Infinity, functions.at(-1)?.endLine ?? 0];
  const elsewhere = survey.value.diagnostics.filter(
    (other) => other.severity !== "error" && (other.line < first || other.line > last) && !known.has(keyOf(other)),
  );
  return [...diagnostics, ...elsewhere];
});

async function goOn(isWanted: () => boolean): Promise<void> {
  if (underWay?.revision !== revision.peek())
    underWay = { revision: revision.peek(), lineCount: lineCount(), nextLine: 1, functions: [], diagnostics: [] };
  const found = underWay;
  let shownAt = -Infinity;
  while (!isWhole(found)) {
    const { summaries, diagnostics, nextLine } = await ask("survey", found.nextLine, found.lineCount);
    if (!isWanted()) return;
    for (const summary of summaries) {
      const previous = found.functions.at(-1);
      const isContinued = previous?.line === summary.line && previous.name === summary.name;
      if (isContinued) found.functions.pop();
      found.functions.push(isContinued ? { ...summary, found: previous.found.concat(summary.found) } : summary);
    }
    found.diagnostics.push(...diagnostics);
    found.nextLine = nextLine;
    const isDue = !survey.peek().isWhole && performance.now() - shownAt > MILLISECONDS_BETWEEN_SHOWINGS;
    if (!isDue && !isWhole(found)) continue;
    shownAt = performance.now();
    latest.value = { ...found, functions: [...found.functions] };
  }
}

export function keepSurveying(): void {
  effect(() => {
    if (!view.value) latest.value = undefined;
    if (progress.value !== "done" || view.value?.revision !== revision.value) return;
    if (lineCount() > LONG_TEXT_LINES && !listsOnShow.value) return;
    let isWanted = true;
    // The client reports a fault.
    const start = () => goOn(() => isWanted).catch(() => {});
    const timer = setTimeout(start, lineCount() > SHORT_TEXT_LINES ? PAUSE_MILLISECONDS : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  });
}
