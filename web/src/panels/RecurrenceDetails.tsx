import type { Fix, Loop, Mention, Recurrence } from "irlens";
import type { ComponentChildren } from "preact";
import { applyEdits } from "../editor/editor.ts";
import { isEmbedded } from "../state/view.ts";
import { Details } from "../ui/controls.tsx";
import { Prose } from "../ui/Prose.tsx";
import { LineLink } from "./LineLink.tsx";
import { VectoriserAnswer } from "./VectoriserAnswer.tsx";

const CATEGORIES: Record<Recurrence["category"], string> = {
  induction: "It grows by the same step in each iteration.",
  reduction: "It gathers one value from each iteration, and only the final result is used.",
  "fixed-order": "It holds a value from an earlier iteration.",
  polynomial: "Its step itself grows, so it is a polynomial in the iteration's number.",
  geometric: "It is scaled by the same factor in each iteration.",
  scan: "It gathers like a reduction, but the loop also uses the partial results.",
  linear: "Each iteration scales it and adds something.",
  unknown: "It fits no kind of recurrence.",
};

const IDIOMS: Record<NonNullable<Recurrence["idiom"]>, string> = {
  kahan: "With its partner it is a Kahan sum: one holds the sum, and the other what rounding has lost.",
  argmin: "With its partner it finds the least value and where that is.",
  argmax: "With its partner it finds the greatest value and where that is.",
};

const code = (text: string | undefined) => text && <code>{text}</code>;
const mention = (value: Mention | undefined) =>
  value && (
    <>
      {code(value.name)} <LineLink line={value.line} />
    </>
  );

function tripRows(loop: Loop | undefined): [string, ComponentChildren][] {
  const { tripCount, maxTripCount, conditionalTripCount, signed } = loop ?? {};
  const count = tripCount ?? maxTripCount ?? conditionalTripCount?.count;
  return [
    [
      maxTripCount ? "Iterations, at most" : "Iterations",
      count && (
        <>
          {code(count)}
          {conditionalTripCount && <> if {code(conditionalTripCount.condition)}</>}
          {signed && <span class="muted"> with values read as signed</span>}
        </>
      ),
    ],
  ];
}

function OfferedFix({ fix }: { fix: Fix }) {
  return (
    <>
      <p>
        <Prose text={`The fix is \`${fix.flags}\`. ${fix.effect}`} />
      </p>
      {fix.edits && !isEmbedded && (
        <button type="button" class="primary" onClick={() => applyEdits(fix.edits ?? [])}>
          Add {fix.flags}
        </button>
      )}
    </>
  );
}

const asSentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

/** `showsFix` is false where a recurrence on the same line offers it already. */
export function LoopDetails({ loop, showsFix }: { loop: Loop; showsFix: boolean }) {
  const { part, vectorising } = loop;
  const { verdict, summary, reason, blockers, fix } = vectorising;
  return (
    <article>
      <h2>
        Loop <code>{loop.header}</code> <small>{part?.role}</small>
      </h2>
      <div class={verdict === "blocked" ? "callout" : undefined}>
        <p>
          <strong>{asSentence(summary)}</strong> <Prose text={asSentence(reason)} />
        </p>
        {fix && showsFix && <OfferedFix fix={fix} />}
      </div>
      <Details
        rows={[
          ...tripRows(loop),
          ["In the way", blockers.length > 0 && blockers.slice(0, 20).map((blocker) => <>{mention(blocker)} </>)],
          ["Main body", part && part.mainLine !== loop.line && <LineLink line={part.mainLine} />],
          ["Depth", loop.depth],
        ]}
      />
      {!part && <VectoriserAnswer loop={loop} />}
    </article>
  );
}

function llvmVerdict({ llvm, llvmObstacle, llvmAnswer }: Recurrence, loop?: Loop): string {
  if (loop?.part?.lanes) return asSentence(loop.vectorising.summary);
  if (llvmAnswer)
    return `Its own analysis says: ${[llvmAnswer.category, llvmAnswer.kind, llvmAnswer.ordered && "ordered"].filter(Boolean).join(", ")}.`;
  return llvm
    ? "Recognises it as written."
    : `Does not recognise it as written${llvmObstacle ? `: ${llvmObstacle}` : ""}.`;
}

export function RecurrenceDetails({ recurrence, loop }: { recurrence: Recurrence; loop?: Loop }) {
  const { name, label, category, cause, blamed, fix, idiom, blocksVectorising } = recurrence;
  const why =
    recurrence.ordered || idiom === "kahan"
      ? "Why it must stay in order:"
      : category === "reduction"
        ? "Why it is no plain reduction:"
        : "Why it is no reduction:";
  const isObstacleNew =
    blocksVectorising && ![cause, recurrence.llvmObstacle].some((text) => text?.startsWith(blocksVectorising));
  return (
    <article>
      <h2>
        <code>{name}</code> <small>{label}</small>
      </h2>
      <p>
        {idiom
          ? IDIOMS[idiom]
          : category === "reduction" && cause && !recurrence.ordered
            ? "LLVM calls it a reduction."
            : CATEGORIES[category]}
      </p>
      {(cause || fix || isObstacleNew) && (
        <div class="callout">
          {cause && (
            <p>
              <strong>{why}</strong> <Prose text={cause} /> {blamed && <LineLink line={blamed.line} />}
            </p>
          )}
          {isObstacleNew && (
            <p>
              <strong>Why it blocks vectorising:</strong> <Prose text={blocksVectorising} />
            </p>
          )}
          {fix && <OfferedFix fix={fix} />}
        </div>
      )}
      <Details
        rows={[
          ["Partner", mention(recurrence.partner)],
          ["Start", code(recurrence.start)],
          ["Step", code(recurrence.step)],
          ["Closed form", code(recurrence.closedForm)],
          ["Update", code(recurrence.update)],
          ["Identity", code(recurrence.identity)],
          ["Common flags", code(recurrence.flags)],
          ["Fits in", code(recurrence.narrowedType)],
          [
            "Chain",
            recurrence.chain.length > 0 && recurrence.chain.slice(0, 20).map((line) => <LineLink line={line} />),
          ],
          ["Result", mention(recurrence.exit)],
          ["Stored", mention(recurrence.store)],
          ["Ordered by", mention(recurrence.orderedBy)],
          ...tripRows(loop),
          ["LLVM 22", <Prose text={llvmVerdict(recurrence, loop)} />],
        ]}
      />
    </article>
  );
}
