// A row for each pass of a pipeline or a dump. Those that changed nothing are folded together.
import type { PassStep, Rewrite } from "irlens";
import { useState } from "preact/hooks";
import { verdicts } from "../../engine/verdicts.ts";
import { Prose } from "../../ui/Prose.tsx";
import { Pair } from "./Pair.tsx";

const MAX_ROWS = 400;
const MAX_PAIRS_IN_ROW = 20;
const MAX_FLAGS = 4;

const isQuiet = ({ rewrites, remarks, putOff }: PassStep) => !rewrites.length && !remarks.length && !putOff;
const isWrong = (number: number) => verdicts.value.list[number - 1]?.verdict === "wrong";

function flagWords(rewrites: Rewrite[]): string {
  const words = rewrites
    .flatMap(({ flags }) => flags)
    .flatMap(({ name, added, dropped }) => [
      added && `added \`${added}\` to \`${name}\``,
      dropped && `dropped \`${dropped}\` from \`${name}\``,
    ])
    .filter(Boolean);
  return (
    words.slice(0, MAX_FLAGS).join(", ") + (words.length > MAX_FLAGS ? `, and ${words.length - MAX_FLAGS} more` : "")
  );
}

function Step({ step, startsOpen }: { step: PassStep; startsOpen: boolean }) {
  const [chosen, choose] = useState<boolean>();
  const isOpen = chosen ?? startsOpen;
  const checked = step.rewrites.flatMap((number) => verdicts.value.list[number - 1] ?? []);
  const worst = (["wrong", "unknown", "correct"] as const).find((kind) =>
    checked.some(({ verdict }) => verdict === kind),
  );
  const isSettled = worst === "wrong" || checked.length === step.rewrites.length;
  const shown = step.rewrites.toSorted((a, b) => Number(isWrong(b)) - Number(isWrong(a))).slice(0, MAX_PAIRS_IN_ROW);
  return (
    <details open={isOpen} onToggle={({ currentTarget: { open } }) => open !== isOpen && choose(open)}>
      <summary>
        {step.pass} {isSettled && worst && <span class={`chip ${worst}`}>{worst}</span>}
        {step.putOff && <small>checked with a later pass</small>}{" "}
        <small>
          <Prose text={flagWords(checked)} />
        </small>
      </summary>
      {step.putOff && <p class="muted">It printed only its loop, and has changed more than that.</p>}
      {step.remarks.map(({ function: name, loop, message }) => (
        <p>
          <code>
            {name} {loop}
          </code>{" "}
          <q>{message}</q>
        </p>
      ))}
      {isOpen && shown.map((number) => <Pair key={number} number={number} />)}
      {shown.length < step.rewrites.length && (
        <p class="muted">And {step.rewrites.length - shown.length} more functions.</p>
      )}
    </details>
  );
}

function QuietSteps({ steps }: { steps: PassStep[] }) {
  if (steps[0]?.start) return <p class="quiet">First shown after {steps[0].pass}</p>;
  const names = [...new Set(steps.map(({ pass }) => pass))].join(", ");
  return steps.length > 1 ? (
    <details class="quiet">
      <summary>{steps.length} passes changed no function</summary>
      <p>{names}</p>
    </details>
  ) : (
    <p class="quiet">{names} changed no function</p>
  );
}

export function Timeline({ steps }: { steps: PassStep[] }) {
  const rows: PassStep[][] = [];
  for (const step of steps) {
    const last = rows.at(-1);
    if (isQuiet(step) && last?.[0] && isQuiet(last[0]) && !step.start && !last[0].start) last.push(step);
    else rows.push([step]);
  }
  const firstWrong = steps.find(({ rewrites }) => rewrites.some(isWrong));
  const blame = verdicts.value.list[(firstWrong?.rewrites.find(isWrong) ?? 0) - 1]?.blame;
  const busy = steps.filter((step) => !isQuiet(step));
  return (
    <>
      {blame && (
        <p class="callout alarm">
          <strong>The first wrong step:</strong> <Prose text={blame} />.
        </p>
      )}
      <ol class="plain timeline">
        {rows.map((row, index) => {
          const [step] = row as [PassStep];
          if (index >= MAX_ROWS && step !== firstWrong) return null;
          return (
            <li key={`${index} ${step.pass}`}>
              {isQuiet(step) ? (
                <QuietSteps steps={row} />
              ) : (
                <Step step={step} startsOpen={step === firstWrong || busy.length === 1} />
              )}
            </li>
          );
        })}
      </ol>
      {rows.length > MAX_ROWS && <p class="muted">And {rows.length - MAX_ROWS} more rows.</p>}
    </>
  );
}
