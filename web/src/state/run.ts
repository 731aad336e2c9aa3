// Owns the run whose values are shown on their lines. It keeps what was asked for and asks again when an option
// changes, so that a run never outlives what it rests on.
import { computed, effect, signal } from "@preact/signals";
import type { Trace } from "irlens";
import { searcher } from "../engine/aside.ts";
import { ask } from "../engine/client.ts";
import { revision } from "../engine/refresh.ts";
import { verdicts } from "../engine/verdicts.ts";
import { analysisOptions } from "./options.ts";
import type { ViewRecord } from "./view.ts";

/** Typed inputs for the function at a line, or the witness that a value there can have a class. */
export type RunRequest = { line: number } & ({ inputs: string } | { value: string; class: string });

export const runRequest = signal<RunRequest | undefined>();
export const runOutcome = signal<{ trace?: Trace; problem?: string }>({});
export const trace = computed(() => runOutcome.value.trace);

/** The index of the rewrite whose two runs are asked for. Otherwise they are those of the first that is wrong. */
export const chosenRewrite = signal<number | undefined>();
export const shownExample = computed(() => {
  const { list, isOfPipeline } = verdicts.value;
  const shown = list[chosenRewrite.value ?? -1] ?? list.find(({ verdict }) => verdict === "wrong");
  return runRequest.value || isOfPipeline ? undefined : shown?.example;
});

export function endRun(): void {
  runRequest.value = undefined;
  chosenRewrite.value = undefined;
}

async function perform(request: RunRequest): Promise<Trace | undefined> {
  const { line } = request;
  if ("class" in request)
    return (await searcher.ask("explain", { line, value: request.value })).witnesses.find(
      (witness) => witness.class === request.class,
    );
  const run = await ask("run", { line }, request.inputs);
  if (run.ruledOut && analysisOptions.peek().assume?.length) {
    const inputs = run.inputs.map(({ name, value }) => `${name} = ${value}`).join(", ");
    throw new Error(`What is assumed rules out a run with ${inputs}.`);
  }
  return run;
}

export function followRuns(): void {
  effect(() => {
    const [request, asked] = [runRequest.value, revision.value];
    if (runOutcome.peek().trace || runOutcome.peek().problem) runOutcome.value = {};
    if (!request) return;
    perform(request)
      .then(
        (trace) => ({ trace }),
        (error: Error) => ({ problem: error.message }),
      )
      .then((outcome) => {
        if (request === runRequest.peek() && asked === revision.peek()) runOutcome.value = outcome;
      });
  });
}

export const shownRun = () => trace.peek() && runRequest.peek();

export function runRecord(request: RunRequest | undefined): ViewRecord {
  if (!request) return {};
  return "class" in request
    ? { witness: `${request.line}:${request.class}:${request.value}` }
    : { run: `${request.line}:${request.inputs}` };
}

export function adoptRun({ run = "", witness = "" }: ViewRecord): void {
  chosenRewrite.value = undefined;
  const [, runLine, inputs = ""] = /^(\d{1,9}):(.*)/.exec(run) ?? [];
  const [, witnessLine, name = "", value = ""] = /^(\d{1,9}):(\w+):(.+)/.exec(witness) ?? [];
  if (runLine) runRequest.value = { line: Number(runLine), inputs };
  else runRequest.value = witnessLine ? { line: Number(witnessLine), class: name, value } : undefined;
}
