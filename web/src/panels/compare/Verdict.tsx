import type { Mend, Rewrite } from "irlens";
import { applyEdits, goTo } from "../../editor/editor.ts";
import { hasPipeline } from "../../engine/passes.ts";
import { markdownOf, verdicts } from "../../engine/verdicts.ts";
import { analysisOptions, changeOptions } from "../../state/options.ts";
import { chosenRewrite, endRun, shownExample } from "../../state/run.ts";
import { publicAddress } from "../../state/sharing.ts";
import { CopyButton } from "../../ui/controls.tsx";
import { Prose } from "../../ui/Prose.tsx";

const MAX_EFFORT = 1000;
const HEADLINES: Record<Rewrite["verdict"], string> = { correct: "Correct", wrong: "Wrong", unknown: "Unknown" };

function apply({ edits, assumptions }: Mend): void {
  if (verdicts.value.isStale) return;
  if (edits.length) applyEdits(edits);
  else changeOptions({ assume: [...(analysisOptions.value.assume ?? []), ...assumptions] });
}

function Mends({ mends }: { mends: Mend[] }) {
  if (!mends.length) return null;
  return (
    <>
      <p>It is correct if you</p>
      <ul>
        {mends.map((mend) => (
          <li>
            <Prose text={mend.text} />{" "}
            {!hasPipeline.value && mend.edits.length + mend.assumptions.length > 0 && (
              <button type="button" class="line-link" onClick={() => apply(mend)}>
                apply
              </button>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}

export function Verdict({ index }: { index: number }) {
  const { list, isOver, isStale } = verdicts.value;
  const { verdict, message, example, mends, pastBudget, afterLine } = list[index] as Rewrite;
  const { effort = "1", assume = [] } = analysisOptions.value;
  function showRuns() {
    endRun();
    chosenRewrite.value = index;
    goTo(example?.after.partingLine ?? afterLine);
  }
  return (
    <div class={`verdict ${verdict}`} aria-busy={isStale}>
      <p>
        <strong>{HEADLINES[verdict]}:</strong> <Prose text={message} />
        {verdict === "correct" && assume.length > 0 && ", given what is assumed"}.{" "}
        {example && !hasPipeline.value && example !== shownExample.value && (
          <button type="button" class="line-link" onClick={showRuns}>
            show both runs
          </button>
        )}
        {pastBudget && isOver && Number(effort) < MAX_EFFORT && (
          <button
            type="button"
            class="line-link"
            onClick={() => changeOptions({ effort: String(Math.min(10 * Number(effort), MAX_EFFORT)) })}
          >
            try ten times as long
          </button>
        )}
      </p>
      <Mends mends={mends} />
      <CopyButton label="Copy as Markdown" text={async () => markdownOf(index, await publicAddress())} />
    </div>
  );
}
