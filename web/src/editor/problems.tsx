import type { Diagnostic as Marked } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { Diagnostic } from "irlens";
import { render } from "preact";
import { ProblemText } from "../ui/ProblemText.tsx";

export function positionOf(doc: Text, line: number, column: number): number {
  const { from, to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return Math.min(from + Math.max(column - 1, 0), to);
}

/** A note marks only the gutter; the others also underline the word that they point at. */
export function markProblems(doc: Text, diagnostics: Diagnostic[]): Marked[] {
  return diagnostics.map((problem) => {
    return {
      from: positionOf(doc, problem.line, problem.column),
      to: positionOf(doc, problem.line, problem.endColumn ?? problem.column),
      severity: problem.severity === "note" ? "info" : problem.severity,
      message: problem.message,
      renderMessage() {
        const dom = document.createElement("div");
        render(<ProblemText problem={problem} />, dom);
        return dom;
      },
    };
  });
}
