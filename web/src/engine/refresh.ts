// Keeps the report on the lines in view fresh: quick facts at once, then deep ones, then the rest's errors.
import { batch, signal } from "@preact/signals";
import type { Report } from "irlens";
import { askTimed, fault } from "./client.ts";

/** Below this, asking twice would only make the facts flicker. */
const CHEAP_MILLISECONDS = 6;
const PAUSE_MILLISECONDS = 150;

/** Counts changes to the text and the options. An answer to an earlier revision is dropped. */
export const revision = signal(0);
export const view = signal<{ report: Report; revision: number } | undefined>();
export const progress = signal<"loading" | "quick" | "reading" | "done">("loading");

let lines: [first: number, last: number] = [1, 100];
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

async function show(quick: boolean): Promise<number> {
  const asked = revision.peek();
  const { answer, milliseconds } = await askTimed("view", ...lines, quick);
  if (asked === revision.peek()) {
    performance.mark("irlens:answer", { detail: { milliseconds, functions: answer.functions.length } });
    batch(() => {
      view.value = { report: answer, revision: asked };
      progress.value = quick ? "quick" : "reading";
      fault.value = undefined;
    });
    performance.clearMarks("irlens:answer");
  }
  return milliseconds;
}

async function refresh(isCurrent: () => boolean): Promise<void> {
  if (!isDeepCheap) {
    await show(true);
    if (isCurrent()) await pause();
    if (!isCurrent()) return;
  }
  isDeepCheap = (await show(false)) < CHEAP_MILLISECONDS;
  let rounds = 0;
  while (isCurrent() && (await askTimed("readMore")).answer < 1) rounds++;
  if (isCurrent() && rounds) await show(false);
  if (isCurrent()) progress.value = "done";
}

async function keepFresh(): Promise<void> {
  wanted++;
  interruptPause();
  if (isRunning) return;
  isRunning = true;
  for (let served = 0; served !== wanted && revision.peek() !== faultyRevision; ) {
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

export function showLines(first: number, last: number): void {
  if (first === lines[0] && last === lines[1]) return;
  if (first > lines[1] || last < lines[0]) isDeepCheap = false;
  lines = [first, last];
  queueMicrotask(keepFresh);
}
