// Sorts the engine's notes onto their lines. The words are all the engine's.
import type { Check, Note as EngineNote, Report, Rewrite, Trace } from "irlens";

/** Without its place, so that a note that only moves is not drawn again. */
export interface Note extends Pick<EngineNote, "layer" | "text" | "quiet" | "classes" | "range"> {
  kind: EngineNote["kind"] | "trace" | "born" | "born-at-extremes" | "promised" | "parting" | Rewrite["verdict"];
  tint?: number;
  /** What is said of these classes, on the same row. */
  remarks?: Note[];
}

/** A stale one is about the text as it was before the last edit. */
export type ShownCheck = Check & { isStale?: boolean };

/** `example` is the one among them whose runs are shown. */
export interface ShownVerdicts {
  list: Rewrite[];
  example?: Rewrite["example"];
  isStale: boolean;
}

const TINTS = 4;
const REMARKS: Note["kind"][] = ["makes", "sharper", "llvm", "promised"];

export const notesOf = (report: Report): EngineNote[] =>
  [...report.functions, report.shaderFlags].flatMap((holder) => holder?.notes ?? []);

export function tintsOf(report: Report): Map<{ line: number; chain: number[] }, number> {
  return new Map(
    notesOf(report).flatMap(({ line, group, chain = [] }) =>
      group === undefined ? [] : [[{ line, chain }, group % TINTS]],
    ),
  );
}

/** The weightiest confirmed finding of each line, and the facts that rest on an unproved promise. */
function notesOfCheck({ findings, promises, isStale }: ShownCheck): Map<number, Note[]> {
  const lines = new Map<number, Note[]>();
  for (const { line, status } of promises)
    if (status !== "proved") lines.set(line, [{ kind: "promised", text: "by promise" }]);
  const confirmed = findings.filter(({ status }) => status === "confirmed");
  for (const [line, own] of Map.groupBy(confirmed, ({ line }) => line)) {
    const ordinary = own.find((finding) => finding.ordinary);
    const note: Note = ordinary
      ? { kind: "born", text: ordinary.message.replaceAll("`", "") }
      : { kind: "born-at-extremes", text: `${own[0]?.kind === "inf" ? "inf" : "NaN"} for extreme inputs` };
    lines.set(line, [...(lines.get(line) ?? []), { ...note, quiet: isStale || undefined }]);
  }
  return lines;
}

function notesOfVerdicts({ list, example, isStale }: ShownVerdicts): [line: number, Note][] {
  const quiet = isStale || undefined;
  const notes = list.map(({ afterLine, verdict, summary }): [number, Note] => [
    afterLine,
    { kind: verdict, text: summary, quiet },
  ]);
  for (const { line, value, times } of example ? [...example.before.values, ...example.after.values] : [])
    notes.push([line, { kind: "trace", text: times > 1 ? `${value} at last` : value, quiet }]);
  if (example?.after.partingLine)
    notes.push([example.after.partingLine, { kind: "parting", text: "the runs part here", quiet }]);
  return notes;
}

export function notesByLine(
  report: Report,
  layers: readonly string[],
  { trace, check, verdicts }: { trace?: Trace; check?: ShownCheck; verdicts?: ShownVerdicts },
): Map<number, Note[]> {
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
  for (const [line, notes] of check && layers.includes("classes") ? notesOfCheck(check) : [])
    for (const note of notes)
      if (note.kind !== "promised" || lines.get(line)?.some(({ classes }) => classes)) add(line, note);
  for (const [line, note] of verdicts ? notesOfVerdicts(verdicts) : []) add(line, note);
  return lines;
}
