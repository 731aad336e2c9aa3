// What LLVM's own vectoriser says of a loop. It is asked only on request, since that fetches the passes.
import { signal } from "@preact/signals";
import type { Loop } from "irlens";
import { askPasses } from "../engine/passes.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { TRIAL_WIDTH } from "../engine/vectoriser.ts";
import { currentFunction } from "../state/focus.ts";
import { Details } from "../ui/controls.tsx";

const isWanted = signal(false);

const isSuccess = (remarks: string[]) => remarks.some((remark) => remark.startsWith("vectorized loop"));

/** A refusal with a cause is followed by one without. */
const quoted = (remarks: string[]) =>
  remarks.length
    ? remarks.filter((remark, index) => !index || remark !== "loop not vectorized").map((remark) => <q>{remark}</q>)
    : "Nothing: it looks only at innermost loops.";

export function VectoriserAnswer({ loop: { header, vectorising } }: { loop: Loop }) {
  const name = currentFunction.value?.name ?? "";
  const { fix } = vectorising;
  const { value, problem } = useAnswer(isWanted.value ? `${name} ${header}` : undefined, async () => ({
    header,
    ...(await askPasses("vectorise", { function: name, header, edits: fix?.edits })),
  }));
  if (!isWanted.value)
    return (
      <button type="button" class="line-link" onClick={() => (isWanted.value = true)}>
        Ask LLVM's vectoriser
      </button>
    );
  if (value?.header !== header) return <p class="muted">{problem ?? "Asking LLVM's vectoriser…"}</p>;
  const { asWritten, withFix } = value;
  return (
    <div class="remarks">
      <Details
        rows={[
          ["LLVM says", quoted(asWritten)],
          [
            `With ${fix?.flags}`,
            withFix && !isSuccess(asWritten) && (
              <>
                <strong>{isSuccess(withFix) ? "The fix works." : "The fix is not enough."}</strong> {quoted(withFix)}
              </>
            ),
          ],
        ]}
      />
      <p class="muted">At width {TRIAL_WIDTH}, with no target's cost model.</p>
    </div>
  );
}
