import type { Comparison } from "irlens";
import { ask } from "../engine/client.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { wordsFor } from "../help/classes.ts";
import { Details } from "../ui/controls.tsx";
import { LineLink } from "./LineLink.tsx";
import { Quizzed } from "./Quizzed.tsx";

const MAX_PAIRS = 100;

function Pair({ pair }: { pair: Comparison }) {
  return (
    <article>
      <h2>
        <code>@{pair.before}</code> <LineLink line={pair.beforeLine} /> → <code>@{pair.after}</code>{" "}
        <LineLink line={pair.afterLine} />
      </h2>
      {!pair.changes.length && <p class="muted">The same facts.</p>}
      {pair.changes.map((change) => (
        <section>
          <p>
            <code>{change.name}</code> <LineLink line={change.line} />
          </p>
          <Details
            rows={[
              ["Before", change.before || "none"],
              ["After", change.after || "none"],
              ["+ Gained", change.gained.length > 0 && <span class="gained">never {wordsFor(change.gained)}</span>],
              ["− Lost", change.lost.length > 0 && <span class="refused">never {wordsFor(change.lost)}</span>],
            ]}
          />
        </section>
      ))}
    </article>
  );
}

export function Compare() {
  const pairs = useAnswer("compare", () => ask("compare")).value;
  if (!pairs) return <p class="muted">Comparing…</p>;
  if (!pairs.length)
    return (
      <p class="muted">
        To see the facts gained and lost, paste two versions of a function: twice under one name, as in the output of{" "}
        <code>opt -print-after-all</code>, or as <code>@src</code> and <code>@tgt</code>.
      </p>
    );
  const shown = pairs.length > MAX_PAIRS ? pairs.filter((pair) => pair.changes.length).slice(0, MAX_PAIRS) : pairs;
  return (
    <Quizzed secret="compare" name="the comparison" question="Which facts are gained, and which are lost?">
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
