// A function beside its earlier version: the verdict, what changed in the text, and what changed in the facts.
import { ask } from "../../engine/client.ts";
import { askPasses, hasPipeline } from "../../engine/passes.ts";
import { useAnswer } from "../../engine/use-answer.ts";
import { verdicts } from "../../engine/verdicts.ts";
import { ChangedFacts } from "./ChangedFacts.tsx";
import { TextDiff } from "./TextDiff.tsx";
import { Verdict } from "./Verdict.tsx";
import { VersionLine } from "./VersionLine.tsx";

export function Pair({ number }: { number: number }) {
  const { value: pair, problem } = useAnswer(String(number), () =>
    (hasPipeline.value ? askPasses : ask)("change", number),
  );
  if (!pair) return problem ? <p class="muted">Not compared: {problem}.</p> : null;
  return (
    <article>
      <h2>
        <code>@{pair.before}</code> <VersionLine line={pair.beforeLine} />
        {(pair.before !== pair.after || !hasPipeline.value) && " → "}
        {pair.before !== pair.after && <code>@{pair.after}</code>} <VersionLine line={pair.afterLine} />
      </h2>
      {number <= verdicts.value.list.length && <Verdict index={number - 1} />}
      <TextDiff pair={pair} />
      <ChangedFacts pair={pair} />
    </article>
  );
}
