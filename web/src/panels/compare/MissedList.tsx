// The optimisations that LLVM's passes miss. They are sought only on request, since that may take seconds.
import type { Missed } from "irlens";
import { useState } from "preact/hooks";
import { askPasses } from "../../engine/passes.ts";
import { revision } from "../../engine/refresh.ts";
import { CopyButton, Section } from "../../ui/controls.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { LineLink } from "../LineLink.tsx";

function Entry({ missed }: { missed: Missed }) {
  const { line, message, count, pair, reduced, verdict, verdictMessage } = missed;
  return (
    <li>
      <p>
        <LineLink line={line} /> <Prose text={message} />
        {count > 1 && `; ${count} places have this pattern`}.
      </p>
      <details>
        <summary>
          {reduced ? "As a small rewrite" : "As a rewrite of the whole function"}{" "}
          <span class={`chip ${verdict}`}>{verdict}</span>
        </summary>
        <pre class="diff">{pair}</pre>
        <p class="muted">
          {verdict === "correct" ? "Correct" : "The facts show it, but the prover leaves it open"}:{" "}
          <Prose text={verdictMessage} />.
        </p>
        <CopyButton label="Copy the pair" text={() => pair} />
      </details>
    </li>
  );
}

export function MissedList() {
  const [search, setSearch] = useState<{ revision: number; list?: Missed[]; problem?: string }>();
  async function seek() {
    const asked = { revision: revision.value };
    setSearch(asked);
    const outcome = await askPasses("missed").then(
      (list) => ({ list }),
      (error: Error) => ({ problem: error.message }),
    );
    if (asked.revision === revision.value) setSearch({ ...asked, ...outcome });
  }
  if (search?.revision !== revision.value)
    return (
      <p>
        <button type="button" class="line-link" onClick={seek}>
          Find optimisations that LLVM misses
        </button>
      </p>
    );
  const { list, problem } = search;
  return (
    <Section title="Missed optimisations">
      <p class="muted" role="status" hidden={Boolean(list?.length)}>
        {problem
          ? `No search: ${problem}.`
          : list
            ? "LLVM's passes leave no compare, clamp or fabs that irlens knows to be needless."
            : "Searching…"}
      </p>
      <ol class="plain findings">
        {list?.map((missed) => (
          <Entry missed={missed} />
        ))}
      </ol>
    </Section>
  );
}
