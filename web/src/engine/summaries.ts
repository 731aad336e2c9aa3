// In the worker: boils the reports on a stretch of lines down to what an overview and a list of problems need.
import type { Diagnostic, FunctionReport, IrlensDocument } from "irlens";

const LINES_AT_A_TIME = 300;
/** A keystroke may have to wait this long. */
const MILLISECONDS_AT_A_TIME = 4;

export interface Found {
  kind: "makes" | "finding" | "recurrence" | "flags" | "libcall";
  text: string;
  line: number;
}

export interface Summary extends Pick<FunctionReport, "name" | "line" | "endLine" | "skipped"> {
  found: Found[];
}

function* foundIn({ values, recurrences }: FunctionReport): Generator<Found> {
  for (const { line, makes = [], finding, sets = [], inherits = [], libcall } of values) {
    for (const made of makes) yield { kind: "makes", text: made === "nan" ? "may make NaN" : "may make inf", line };
    if (finding) yield { kind: "finding", text: finding, line };
    for (const text of [...sets, ...inherits]) yield { kind: "flags", text, line };
    if (libcall && libcall.action !== "none") yield { kind: "libcall", text: `${libcall.function} folds`, line };
  }
  for (const { line, category, ordered } of recurrences)
    if (category !== "unknown") yield { kind: "recurrence", text: ordered ? `ordered ${category}` : category, line };
}

/** A function that goes on past `nextLine` has another summary in the next stretch. */
export function surveyFrom(document: IrlensDocument, firstLine: number, lineCount: number) {
  const stretch = { summaries: [] as Summary[], diagnostics: [] as Diagnostic[], nextLine: firstLine };
  const deadline = performance.now() + MILLISECONDS_AT_A_TIME;
  do {
    const first = stretch.nextLine;
    stretch.nextLine += LINES_AT_A_TIME;
    const isInside = ({ line }: { line: number }) => first <= line && line < stretch.nextLine;
    const report = document.view(first, stretch.nextLine - 1);
    for (const holder of report.functions) {
      const { name, line, endLine, skipped } = holder;
      if (endLine >= first)
        stretch.summaries.push({ name, line, endLine, skipped, found: [...foundIn(holder)].filter(isInside) });
    }
    stretch.diagnostics.push(...report.diagnostics.filter(isInside));
  } while (stretch.nextLine <= lineCount && performance.now() < deadline);
  return stretch;
}
