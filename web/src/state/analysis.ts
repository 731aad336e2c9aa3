// Sends the options to the engine, and its answers to the editor.
import { computed, effect, untracked } from "@preact/signals";
import type { Report } from "irlens";
import { draw } from "../editor/editor.ts";
import { checksOnLines, keepChecking } from "../engine/checks.ts";
import { fault, llvmStatus, sendOptions } from "../engine/client.ts";
import { keepRunningPasses } from "../engine/passes.ts";
import { invalidate, revision, view } from "../engine/refresh.ts";
import { keepSurveying } from "../engine/survey.ts";
import { keepVerifying, verdicts } from "../engine/verdicts.ts";
import { analysisOptions } from "./options.ts";
import { reveal, revealed } from "./quiz.ts";
import { followRuns, shownExample, trace } from "./run.ts";
import { isQuiz, layers } from "./view.ts";

const NOTHING: Report = { schema: 1, functions: [], diagnostics: [] };

const hasLlvm = computed(() => llvmStatus.value === "ready");

export function startAnalysis(): void {
  effect(() => {
    sendOptions(analysisOptions.value);
    untracked(invalidate);
  });
  effect(() => {
    if (hasLlvm.value) untracked(() => invalidate({ isNewText: true }));
  });
  effect(() => {
    const report = fault.value ? NOTHING : view.value?.report;
    const [quiz, given] = [isQuiz.value, revealed.value];
    const isHidden = (line: number) => quiz && !given.has(line);
    const shown = {
      layers: layers.value,
      trace: trace.value,
      check: fault.value ? undefined : checksOnLines.value,
      verdicts:
        fault.value || verdicts.value.isOfPipeline ? undefined : { ...verdicts.value, example: shownExample.value },
      isHidden,
      reveal,
    };
    if (report && (fault.value || view.value?.revision === revision.peek()))
      untracked(() => draw({ ...shown, report }));
  });
  followRuns();
  keepSurveying();
  keepChecking();
  keepVerifying();
  keepRunningPasses();
}
