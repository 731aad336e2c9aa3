// Keeps the pipeline's result fresh. LLVM's passes run in a worker of their own, so a crash or a hang costs nothing else.
import { computed, effect, signal } from "@preact/signals";
import type { PassStep, Report } from "irlens";
import { newAside } from "./aside.ts";
import { isRefusal, pipeline } from "./client.ts";
import { progress, revision } from "./refresh.ts";
import type { Lines, Questions } from "./worker.ts";

const HANG_MILLISECONDS = 30_000;
/** Work on an earlier text is given this long to end, since a new worker takes a while to start. */
const GRACE_MILLISECONDS = 1000;

export interface Result {
  revision: number;
  text: string;
  timeline: PassStep[];
  report: Report;
  lines: Lines;
}

export const hasPipeline = computed(() => Boolean(pipeline.value));
/** The last one stays while the next is made, and while the text has an error. */
export const result = signal<Result | undefined>();
export const passProblem = signal<string | undefined>();

const runner = newAside();
const linesInView = signal<Lines>({ first: 1, last: 100 });
const isEngineReady = computed(() => progress.value !== "loading");
let unanswered = 0;
let isRefreshing = false;

export function showResultLines(first: number, last: number): void {
  if (first !== linesInView.peek().first || last !== linesInView.peek().last) linesInView.value = { first, last };
}

export async function askPasses<Name extends keyof Questions>(name: Name, ...values: Parameters<Questions[Name]>) {
  const asked = { revision: revision.peek(), time: performance.now() };
  const watchdog = setInterval(() => {
    const isOutdated = asked.revision !== revision.peek();
    if (runner.isReady() && (isOutdated || performance.now() - asked.time > HANG_MILLISECONDS)) runner.stop();
  }, GRACE_MILLISECONDS);
  try {
    return await runner.ask(name, ...values);
  } catch (error) {
    if (isRefusal(error)) throw error;
    throw new Error(`LLVM's passes crashed, hung or could not be fetched (${(error as Error).message})`);
  } finally {
    clearInterval(watchdog);
  }
}

async function refresh(): Promise<void> {
  if (isRefreshing) return;
  isRefreshing = true;
  while (unanswered && hasPipeline.peek()) {
    unanswered = 0;
    const asked = { revision: revision.peek(), lines: linesInView.peek() };
    const outcome = await askPasses("result", asked.lines).catch((error: Error) => error);
    if (asked.revision !== revision.peek()) continue;
    passProblem.value = outcome instanceof Error ? outcome.message : undefined;
    if (!(outcome instanceof Error)) result.value = { ...outcome, ...asked };
  }
  isRefreshing = false;
}

export function keepRunningPasses(): void {
  effect(() => {
    if (!hasPipeline.value) [result.value, passProblem.value] = [undefined, undefined];
    else if (isEngineReady.value && revision.value && linesInView.value) {
      unanswered++;
      queueMicrotask(refresh);
    }
  });
}
