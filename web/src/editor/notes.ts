// Sorts a report into what each line shows.
import type { FpClass, Recurrence, Report, Trace } from "irlens";
import type { Layer } from "./layers.ts";

export interface ClassesNote {
  layer: "classes";
  /** For an argument, which shares its line. */
  name?: string;
  classes: FpClass[];
  label: string;
  range?: string;
  makes?: string[];
  versusLlvm?: "more" | "less";
}

export interface ChipNote {
  layer: Exclude<Layer, "classes"> | "finding" | "operation" | "trace";
  text: string;
  /** A tint, or "quiet" for a chip of less weight. */
  tone?: number | "quiet";
}

export type Note = ClassesNote | ChipNote;

const TINTS = 4;
const MAX_ARGUMENTS_SHOWN = 4;
const CLASS_COUNT = 10;

export function tintsOf(report: Report): Map<Recurrence, number> {
  const tints = new Map<Recurrence, number>();
  for (const { recurrences } of report.functions)
    for (const [index, recurrence] of recurrences.entries())
      if (recurrence.category !== "unknown") tints.set(recurrence, index % TINTS);
  return tints;
}

function versusLlvm(ours: FpClass[], llvm: FpClass[] | undefined): ClassesNote["versusLlvm"] {
  if (!llvm) return undefined;
  if (ours.some((name) => !llvm.includes(name))) return "less";
  return ours.length < llvm.length ? "more" : undefined;
}

export function notesByLine(report: Report, layers: Layer[], trace: Trace | undefined): Map<number, Note[]> {
  const lines = new Map<number, Note[]>();
  const shows = (layer: Layer) => layers.includes(layer);
  function add(line: number, note: Note): void {
    const notes = lines.get(line) ?? [];
    lines.set(line, notes);
    notes.push(note);
  }

  for (const { line, value, times } of trace?.values ?? [])
    add(line, { layer: "trace", text: times > 1 ? `= ${value} (pass ${times})` : `= ${value}` });

  const tints = tintsOf(report);
  for (const { line, values, recurrences, shaderFlags, skipped } of report.functions) {
    if (skipped) add(line, { layer: "finding", text: "not analysed: see its error" });
    // Of many arguments, those about which something is known come first.
    const shownArguments = values
      .filter((value) => value.role === "argument" && value.classes)
      .sort(
        (left, right) => Number(left.classes?.length === CLASS_COUNT) - Number(right.classes?.length === CLASS_COUNT),
      )
      .slice(0, MAX_ARGUMENTS_SHOWN);
    for (const value of values) {
      const isArgument = value.role === "argument";
      if (shows("classes") && value.classes && (!isArgument || shownArguments.includes(value)))
        add(value.line, {
          layer: "classes",
          name: isArgument ? value.name : undefined,
          classes: value.classes,
          label: value.label ?? "",
          range: value.rangeLabel,
          makes: value.makes,
          versusLlvm: versusLlvm(value.classes, value.llvmClasses),
        });
      if (shows("classes") && value.finding) add(value.line, { layer: "finding", text: value.finding });
      if (shows("flags") && value.operation) add(value.line, { layer: "operation", text: value.operation });
      for (const text of (shows("flags") && value.sets) || []) add(value.line, { layer: "flags", text });
      for (const name of (shows("flags") && value.inherits) || [])
        add(value.line, { layer: "flags", text: `${name}, inherited`, tone: "quiet" });
      if (shows("libcall") && value.libcall)
        add(value.line, {
          layer: "libcall",
          text: value.libcall.label ?? "",
          tone: value.libcall.action === "none" ? "quiet" : undefined,
        });
    }
    for (const recurrence of shows("recurrence") ? recurrences : [])
      add(recurrence.line, {
        layer: "recurrence",
        text: `${recurrence.slotLine ? `${recurrence.name}: ` : ""}${recurrence.label}`,
        tone: tints.get(recurrence) ?? "quiet",
      });
    if (shows("flags") && shaderFlags?.names.length)
      add(line, { layer: "flags", text: `${shaderFlags.mask}: ${shaderFlags.names.join(", ")}`, tone: "quiet" });
    const folds = values.filter((value) => value.libcall && value.libcall.action !== "none");
    if (shows("libcall") && folds.length)
      add(line, {
        layer: "libcall",
        text: folds.length === 1 ? "1 call folds" : `${folds.length} calls fold`,
        tone: "quiet",
      });
  }
  for (const flag of (shows("flags") && report.shaderFlags?.flags) || [])
    for (const cause of flag.causes) if (cause.record) add(cause.line, { layer: "flags", text: flag.name });
  return lines;
}
