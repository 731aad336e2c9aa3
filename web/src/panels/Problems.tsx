import { useEffect } from "preact/hooks";
import { problems as found, survey, wantSurvey } from "../engine/survey.ts";
import { ProblemText } from "../ui/ProblemText.tsx";
import { LineLink } from "./LineLink.tsx";

const MAX_LISTED = 200;
const ORDER = ["error", "warning", "note"];

export function Problems() {
  useEffect(wantSurvey, []);
  const problems = found.value.toSorted(
    (left, right) => ORDER.indexOf(left.severity) - ORDER.indexOf(right.severity) || left.line - right.line,
  );
  if (!problems.length && !survey.value.isWhole) return <p class="muted">Still reading…</p>;
  if (!problems.length)
    return <p class="muted">No problems. Errors, and each repair that a paste needed, are listed here.</p>;
  return (
    <ul class="plain problems">
      {problems.slice(0, MAX_LISTED).map((problem) => (
        <li class={problem.severity}>
          <strong>{problem.severity}</strong> <LineLink line={problem.line} column={problem.column} />
          <ProblemText problem={problem} />
        </li>
      ))}
      {problems.length > MAX_LISTED && <li class="muted">More are marked beside their lines.</li>}
    </ul>
  );
}
