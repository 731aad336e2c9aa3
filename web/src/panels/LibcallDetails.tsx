import type { Libcall } from "irlens";
import { applyEdits, replaceText } from "../editor/editor.ts";
import { ask } from "../engine/client.ts";
import { revision } from "../engine/refresh.ts";
import { isEmbedded } from "../state/view.ts";
import { Details } from "../ui/controls.tsx";
import { Prose } from "../ui/Prose.tsx";

async function applyAllFolds(): Promise<void> {
  const asked = revision.value;
  const text = await ask("rewritten");
  if (asked === revision.value) replaceText(text);
}

const prose = (text: string | undefined) => text && <Prose text={text} />;

export function LibcallDetails({ libcall }: { libcall: Libcall }) {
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
      {libcall.action !== "none" && !isEmbedded && (
        <div class="row">
          {libcall.edits && (
            <button type="button" class="primary" onClick={() => applyEdits(libcall.edits ?? [])}>
              Apply this fold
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
