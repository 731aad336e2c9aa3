// Keeps the report on the lines in view fresh: quick facts at once, then deep ones, then the rest's errors.
import { batch, signal } from "@preact/signals";
import type { Report } from "irlens";
import { askTimed, fault } from "./client.ts";
import type { Lines } from "./worker.ts";

/** Below this, asking twice would only make the facts flicker. */
const CHEAP_MILLISECONDS = 6;
const PAUSE_MILLISECONDS = 150;

/** Counts changes to the text and the options. An answer to an earlier revision is dropped. */
export const revision = signal(0);
/** `atCursor` is a report of its own when the cursor has been scrolled out of view. */
export const view = signal<{ report: Report; atCursor?: Report; lines: Lines; revision: number } | undefined>();
export const progress = signal<"loading" | "quick" | "reading" | "done">("loading");

let lines: Lines = { first: 1, last: 100 };
let wanted = 0;
let isRunning = false;
let isDeepCheap = false;
let faultyRevision = -1;
let interruptPause = () => {};

function pause(): Promise<void> {
  return new Promise((resolve) => {
    interruptPause = resolve;
    setTimeout(resolve, PAUSE_MILLISECONDS);
  });
}

/** With `onlyIfNew`, an answer that equals the last one is not drawn again. */
async function show(quick: boolean, { onlyIfNew = false } = {}): Promise<number> {
  const asked = { lines, revision: revision.peek() };
  const { answer, milliseconds } = await askTimed("view", lines, quick);
  const next = { ...answer, ...asked };
  if (asked.revision !== revision.peek() || (onlyIfNew && JSON.stringify(next) === JSON.stringify(view.peek())))
    return milliseconds;
  performance.mark("irlens:answer", { detail: { milliseconds, functions: answer.report.functions.length } });
  batch(() => {
    view.value = next;
    progress.value = quick ? "quick" : "reading";
    fault.value = undefined;
  });
  performance.clearMarks("irlens:answer");
  return milliseconds;
}

async function refresh(isCurrent: () => boolean): Promise<void> {
  if (!isDeepCheap) {
    await show(true);
    if (isCurrent()) await pause();
    if (!isCurrent()) return;
  }
  isDeepCheap = (await show(false)) < CHEAP_MILLISECONDS;
  while (isCurrent() && (await askTimed("readMore")).answer < 1);
  // Even the last round of reading may have found an error.
  if (isCurrent()) await show(false, { onlyIfNew: true });
  if (isCurrent()) progress.value = "done";
}

async function keepFresh(): Promise<void> {
  wanted++;
  interruptPause();
  if (isRunning) return;
  isRunning = true;
  for (let served = 0; served !== wanted && revision.peek() !== faultyRevision;) {
    served = wanted;
    const attempted = revision.peek();
    await refresh(() => served === wanted).catch(() => {
      faultyRevision = attempted;
    });
  }
  isRunning = false;
}

/** Call after the text or the options change, and to try again after a fault. */
export function invalidate({ isNewText = false } = {}): void {
  if (isNewText) isDeepCheap = false;
  batch(() => {
    revision.value++;
    if (progress.peek() !== "loading") progress.value = "quick";
  });
  // The editor reports its new viewport in the same task.
  queueMicrotask(keepFresh);
}

export function showLines(first: number, last: number, cursorLine: number): void {
  const distantCursor = cursorLine < first || cursorLine > last ? cursorLine : undefined;
  if (first === lines.first && last === lines.last && distantCursor === lines.distantCursor) return;
  if (first > lines.last || last < lines.first) isDeepCheap = false;
  lines = { first, last, distantCursor };
  queueMicrotask(keepFresh);
}
