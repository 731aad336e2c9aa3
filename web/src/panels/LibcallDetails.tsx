import type { Libcall } from "irlens";
import { applyEdits, replaceText } from "../editor/editor.ts";
import { ask } from "../engine/client.ts";
import { revision } from "../engine/refresh.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { analysisOptions } from "../state/options.ts";
import { isEmbedded } from "../state/view.ts";
import { Details } from "../ui/controls.tsx";
import { Prose } from "../ui/Prose.tsx";

async function applyAllFolds(): Promise<void> {
  const asked = revision.value;
  const text = await ask("rewritten");
  if (asked === revision.value) replaceText(text);
}

const prose = (text: string | undefined) => text && <Prose text={text} />;

export function LibcallDetails({ libcall, line }: { libcall: Libcall; line: number }) {
  const { assume, denormals } = analysisOptions.value;
  const isAnyAssumed = libcall.action !== "none" && Boolean(assume?.length || denormals);
  // The fold cannot be applied until this is known for the very line and text.
  const key = `${line} ${revision.value}`;
  const checked = useAnswer(isAnyAssumed ? key : undefined, async () => ({
    key,
    rests: await ask("foldRestsOnAssumptions", line),
  })).value;
  const isChecked = !isAnyAssumed || checked?.key === key;
  const restsOnAssumptions = isAnyAssumed && checked?.rests;
  return (
    <article>
      <h2>
        <code>{libcall.function}</code> <small>{libcall.label}</small>
      </h2>
      {libcall.replacement && <pre>{libcall.replacement}</pre>}
      <Details
        rows={[
          ["Gives up", prose(libcall.cost)],
          [libcall.action === "none" ? "Why it stays" : "Note", prose(libcall.hint)],
          ["LLVM 22", prose(libcall.llvm)],
        ]}
      />
      {restsOnAssumptions && (
        <p class="callout">
          This fold rests on what you assume, which the IR does not say. Applying it changes what the function does for
          other inputs, so “Apply all folds” leaves it out.
        </p>
      )}
      {libcall.action !== "none" && !isEmbedded && (
        <div class="row">
          {libcall.edits && (
            <button
              type="button"
              class={restsOnAssumptions ? "" : "primary"}
              disabled={!isChecked}
              onClick={() => applyEdits(libcall.edits ?? [])}
            >
              {restsOnAssumptions ? "Apply anyway" : "Apply this fold"}
            </button>
          )}
          <button type="button" onClick={applyAllFolds}>
            Apply all folds
          </button>
        </div>
      )}
    </article>
  );
}
