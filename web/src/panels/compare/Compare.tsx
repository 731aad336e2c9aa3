// Each function beside its earlier version: the verdict, what changed in the text, and what changed in the facts.
import type { Comparison } from "irlens";
import { useEffect } from "preact/hooks";
import { ask } from "../../engine/client.ts";
import { useAnswer } from "../../engine/use-answer.ts";
import { stopProving, verdicts, wantVerdicts } from "../../engine/verdicts.ts";
import { LineLink } from "../LineLink.tsx";
import { Quizzed } from "../Quizzed.tsx";
import { ChangedFacts } from "./ChangedFacts.tsx";
import { TextDiff } from "./TextDiff.tsx";
import { Verdict } from "./Verdict.tsx";

const MAX_PAIRS = 100;

function Pair({ pair }: { pair: Comparison }) {
  const index = verdicts.value.list.findIndex(({ afterLine }) => afterLine === pair.afterLine);
  return (
    <article>
      <h2>
        <code>@{pair.before}</code> <LineLink line={pair.beforeLine} /> → <code>@{pair.after}</code>{" "}
        <LineLink line={pair.afterLine} />
      </h2>
      {index >= 0 && <Verdict index={index} />}
      <TextDiff pair={pair} />
      <ChangedFacts pair={pair} />
    </article>
  );
}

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

export function Compare() {
  useEffect(wantVerdicts, []);
  const pairs = useAnswer("compare", () => ask("compare")).value;
  if (!pairs) return <p class="muted">Comparing…</p>;
  if (!pairs.length)
    return (
      <p class="muted">
        To learn whether a rewrite is right, paste two versions of a function: as <code>@src</code> and{" "}
        <code>@tgt</code>, or twice under one name, as in the output of <code>opt -print-after-all</code>.
      </p>
    );
  const wrong = new Set(
    verdicts.value.list.flatMap(({ verdict, afterLine }) => (verdict === "wrong" ? afterLine : [])),
  );
  const differs = (pair: Comparison) => pair.changes.length || wrong.has(pair.afterLine);
  const shown = pairs.length > MAX_PAIRS ? pairs.filter(differs).slice(0, MAX_PAIRS) : pairs;
  return (
    <Quizzed secret="compare" name="the comparison" question="Is the rewrite right, and which facts change?">
      <Progress />
      {shown.length < pairs.length && (
        <p class="muted">
          Of {pairs.length} pairs, these are the first {shown.length} that differ.
        </p>
      )}
      {shown.map((pair) => (
        <Pair pair={pair} />
      ))}
    </Quizzed>
  );
}
