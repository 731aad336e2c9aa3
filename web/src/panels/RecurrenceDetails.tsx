import type { Loop, Mention, Recurrence } from "irlens";
import { applyEdits } from "../editor/editor.ts";
import { isEmbedded } from "../state/view.ts";
import { Details } from "../ui/controls.tsx";
import { Prose } from "../ui/Prose.tsx";
import { LineLink } from "./LineLink.tsx";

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

const code = (text: string | undefined) => text && <code>{text}</code>;
const mention = (value: Mention | undefined) =>
  value && (
    <>
      {code(value.name)} <LineLink line={value.line} />
    </>
  );

function tripRows(loop: Loop | undefined): [string, ReturnType<typeof code>][] {
  return [
    ["Iterations", code(loop?.tripCount)],
    ["Iterations, at most", code(loop?.maxTripCount)],
  ];
}

export function LoopDetails({ loop }: { loop: Loop }) {
  return (
    <article>
      <h2>
        Loop <code>{loop.header}</code>
      </h2>
      <Details rows={[["Depth", loop.depth], ...tripRows(loop)]} />
    </article>
  );
}

function llvmVerdict({ llvm, llvmObstacle, llvmAnswer }: Recurrence): string {
  if (llvmAnswer)
    return `Its own analysis says: ${[llvmAnswer.category, llvmAnswer.kind, llvmAnswer.ordered && "ordered"].filter(Boolean).join(", ")}.`;
  return llvm
    ? "Recognises it as written."
    : `Does not recognise it as written${llvmObstacle ? `: ${llvmObstacle}` : ""}.`;
}

export function RecurrenceDetails({ recurrence, loop }: { recurrence: Recurrence; loop?: Loop }) {
  const { name, label, category, cause, blamed, fix } = recurrence;
  return (
    <article>
      <h2>
        <code>{name}</code> <small>{label}</small>
      </h2>
      <p>{CATEGORIES[category]}</p>
      {cause && (
        <div class="callout">
          <p>
            <strong>{category === "reduction" ? "Why it must stay in order:" : "Why it is no reduction:"}</strong>{" "}
            <Prose text={cause} /> {blamed && <LineLink line={blamed.line} />}
          </p>
          {fix && (
            <p>
              <Prose text={`The fix is \`${fix.flags}\`. ${fix.effect}`} />
            </p>
          )}
          {fix?.edits && !isEmbedded && (
            <button type="button" class="primary" onClick={() => applyEdits(fix.edits ?? [])}>
              Add {fix.flags}
            </button>
          )}
        </div>
      )}
      <Details
        rows={[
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
          ["LLVM 22", <Prose text={llvmVerdict(recurrence)} />],
        ]}
      />
    </article>
  );
}
