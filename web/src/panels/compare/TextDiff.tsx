import { diffArrays } from "diff";
import type { Comparison } from "irlens";
import { useMemo } from "preact/hooks";
import { withoutPredecessors } from "../../editor/language.ts";

const MAX_EDITS = 400;
const CONTEXT_LINES = 1;

/** Leaves out what differs without meaning anything: the numbers that each pass hands out afresh, and comments. */
const likeness = (line: string) => line.replace(/\s;[^"]*$|(?<=^|[%!#])\d+\b/g, "").trim();

const linesOf = (text = "") =>
  withoutPredecessors(text)
    .split("\n")
    .filter((line) => line.trim());

/** The header counts as unchanged if only the name differs. Undefined if there are too many changes to be of use. */
function rowsOf(pair: Comparison) {
  const before = linesOf(pair.beforeText);
  const after = linesOf(pair.afterText);
  const keys = before.map((line, index) => likeness(index ? line : line.replace(`@${pair.before}`, `@${pair.after}`)));
  const parts = diffArrays(keys, after.map(likeness), { maxEditLength: MAX_EDITS });
  const rows = parts?.flatMap(({ added, removed, count }) => {
    const [old, recent] = [before.splice(0, added ? 0 : count), after.splice(0, removed ? 0 : count)];
    return (removed ? old : recent).map((text) => ({ text, sign: added ? "+" : removed ? "−" : " " }));
  });
  const isNearChange = (index: number) =>
    rows?.slice(Math.max(index - CONTEXT_LINES, 0), index + CONTEXT_LINES + 1).some(({ sign }) => sign !== " ");
  return rows?.flatMap((row, index) =>
    isNearChange(index) ? row : isNearChange(index - 1) && index > 0 ? { text: "⋯", sign: " " } : [],
  );
}

export function TextDiff({ pair }: { pair: Comparison }) {
  const rows = useMemo(() => rowsOf(pair), [pair]);
  if (!rows?.length)
    return <p class="muted">{rows ? "The lines differ at most in their numbering." : "Most lines differ."}</p>;
  return (
    <pre class="diff">
      {rows.map(({ text, sign }) => {
        const Row = sign === "+" ? "ins" : sign === "−" ? "del" : "span";
        return (
          <Row>
            {sign} {text.trim()}
          </Row>
        );
      })}
    </pre>
  );
}
