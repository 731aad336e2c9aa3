// The versions of each function: those that the text holds, or those that LLVM's passes make of it.
import { useEffect } from "preact/hooks";
import { ask } from "../../engine/client.ts";
import { hasPipeline, result } from "../../engine/passes.ts";
import { useAnswer } from "../../engine/use-answer.ts";
import { stopProving, verdicts, wantVerdicts } from "../../engine/verdicts.ts";
import { isEmbedded } from "../../state/view.ts";
import { Quizzed } from "../Quizzed.tsx";
import { MissedList } from "./MissedList.tsx";
import { Pair } from "./Pair.tsx";
import { PipelinePicker } from "./PipelinePicker.tsx";
import { Timeline } from "./Timeline.tsx";

const MAX_PAIRS = 100;

function Progress() {
  const { count = 0, list, inHand, isOver, isStale, problem } = verdicts.value;
  const inHandName = list[inHand ?? -1]?.after;
  const isBusy = !isOver && !isStale && (list.length < count || list[inHand ?? -1]?.pastBudget);
  return (
    <p class="muted" role="status" hidden={!isBusy && !problem}>
      {problem && `The check ended early: ${problem}.`}
      {isBusy && (
        <>
          <progress aria-label="Verdicts" value={inHandName ? undefined : list.length} max={count} />{" "}
          {inHandName ? `The solver is at work on @${inHandName}…` : `Checking ${list.length + 1} of ${count}…`}{" "}
          <button type="button" class="line-link" onClick={stopProving}>
            stop
          </button>
        </>
      )}
    </p>
  );
}

function Pairs({ numbers }: { numbers: number[] }) {
  const shown = numbers.filter(
    (number, index) => index < MAX_PAIRS || verdicts.value.list[number - 1]?.verdict === "wrong",
  );
  return (
    <>
      {shown.length < numbers.length && (
        <p class="muted">
          Of {numbers.length} pairs, these are the first {MAX_PAIRS} and those found wrong.
        </p>
      )}
      {shown.map((number) => (
        <Pair key={number} number={number} />
      ))}
    </>
  );
}

export function Compare() {
  useEffect(wantVerdicts, []);
  const own = useAnswer(hasPipeline.value ? undefined : "versions", () => ask("versions")).value;
  const steps = (hasPipeline.value ? result.value?.timeline : own?.timeline) ?? [];
  const inSteps = new Set(steps.flatMap(({ rewrites }) => rewrites));
  const others = Array.from({ length: own?.count ?? 0 }, (_, index) => index + 1).filter(
    (number) => !inSteps.has(number),
  );
  const hasVersions = steps.length + others.length > 0;
  const picker = !isEmbedded && <PipelinePicker />;
  return (
    <>
      {(hasPipeline.value || (own && !hasVersions)) && picker}
      {!hasPipeline.value && !own && <p class="muted">Comparing…</p>}
      {own && !hasVersions && (
        <p class="muted">
          Or paste two versions of a function, to learn whether a rewrite is right: as <code>@src</code> and{" "}
          <code>@tgt</code>, or as the output of <code>opt -print-after-all</code>.
        </p>
      )}
      {hasVersions && (
        <Quizzed secret="compare" name="the comparison" question="Is the rewrite right, and which facts change?">
          <Progress />
          {steps.length > 0 && <Timeline steps={steps} />}
          <Pairs numbers={others} />
        </Quizzed>
      )}
      {own && hasVersions && picker}
      {!isEmbedded && (own || hasPipeline.value) && <MissedList />}
    </>
  );
}
