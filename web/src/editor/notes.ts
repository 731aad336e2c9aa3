// Sorts the engine's notes onto their lines. The words are all the engine's.
import type { Note as EngineNote, Report, Trace } from "irlens";

/** Without its place, so that a note that only moves is not drawn again. */
export interface Note extends Pick<EngineNote, "layer" | "text" | "quiet" | "classes" | "range"> {
  kind: EngineNote["kind"] | "trace";
  tint?: number;
  /** What is said of these classes, on the same row. */
  remarks?: Note[];
}

const TINTS = 4;
const REMARKS: Note["kind"][] = ["makes", "sharper", "llvm"];

export const notesOf = (report: Report): EngineNote[] =>
  [...report.functions, report.shaderFlags].flatMap((holder) => holder?.notes ?? []);

export function tintsOf(report: Report): Map<{ line: number; chain: number[] }, number> {
  return new Map(
    notesOf(report).flatMap(({ line, group, chain = [] }) =>
      group === undefined ? [] : [[{ line, chain }, group % TINTS]],
    ),
  );
}

export function notesByLine(report: Report, layers: readonly string[], trace: Trace | undefined): Map<number, Note[]> {
  const lines = new Map<number, Note[]>();
  function add(line: number, note: Note): void {
    const notes = lines.get(line) ?? [];
    lines.set(line, notes);
    const remarked = REMARKS.includes(note.kind) ? notes.findLast((other) => other.classes) : undefined;
    if (remarked) remarked.remarks = [...(remarked.remarks ?? []), note];
    else notes.push(note);
  }

  for (const { line, label } of trace?.values ?? []) add(line, { kind: "trace", text: label });
  for (const { line, group, chain: _chain, ...note } of notesOf(report))
    if (!note.layer || layers.includes(note.layer))
      add(line, { ...note, tint: group === undefined ? undefined : group % TINTS });
  return lines;
}
