// Draws a report over the text. Until the next one comes, the last one moves along with the edits.
import { type Range, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, WidgetType } from "@codemirror/view";
import type { Report, Trace } from "irlens";
import { render } from "preact";
import { LineNotes } from "./LineNotes.tsx";
import type { Layer } from "./layers.ts";
import { type Note, notesByLine, type ShownCheck, type ShownVerdicts, tintsOf } from "./notes.ts";

const MAX_LOOP_BARS = 4;
const LINES_BEYOND_VIEW = 200;

export interface Shown {
  report: Report;
  layers: Layer[];
  trace?: Trace;
  check?: ShownCheck;
  verdicts?: ShownVerdicts;
  isHidden(line: number): boolean;
  reveal(line: number): void;
}

type ShownOnLines = Shown & { lines: [first: number, last: number] };

class NotesWidget extends WidgetType {
  readonly key: string;

  constructor(
    readonly notes: Note[],
    readonly hiddenLine: number | undefined,
    readonly reveal: Shown["reveal"],
  ) {
    super();
    this.key = JSON.stringify(hiddenLine ?? notes);
  }

  override eq(other: NotesWidget): boolean {
    return this.key === other.key;
  }

  override toDOM(): HTMLElement {
    const dom = Object.assign(document.createElement("span"), { className: "notes" });
    const { hiddenLine, reveal } = this;
    render(<LineNotes notes={this.notes} onReveal={hiddenLine ? () => reveal(hiddenLine) : undefined} />, dom);
    return dom;
  }

  override ignoreEvent(): boolean {
    return false;
  }

  /** Keeps the caret, and the editor's idea of where the line ends, beside the text. */
  override coordsAt(dom: HTMLElement) {
    return dom.previousElementSibling?.getBoundingClientRect() ?? null;
  }
}

class LoopBars extends GutterMarker {
  constructor(readonly depth: number) {
    super();
    this.elementClass = `loop-depth-${Math.min(depth, MAX_LOOP_BARS)}`;
  }

  override eq(other: LoopBars): boolean {
    return this.depth === other.depth;
  }
}

function decorate(doc: Text, { report, layers, isHidden, reveal, ...extras }: Shown) {
  const ranges: Range<Decoration>[] = [];
  for (const [line, notes] of notesByLine(report, layers, extras)) {
    if (line > doc.lines) continue;
    const widget = new NotesWidget(notes, isHidden(line) ? line : undefined, reveal);
    ranges.push(Decoration.widget({ widget, side: 1 }).range(doc.line(line).to));
  }
  const tinted = new Map<number, number>();
  for (const [recurrence, tint] of layers.includes("recurrence") ? tintsOf(report) : [])
    for (const line of isHidden(recurrence.line) ? [] : [recurrence.line, ...recurrence.chain]) tinted.set(line, tint);
  for (const [line, tint] of tinted)
    if (line <= doc.lines) ranges.push(Decoration.line({ class: `chain tone-${tint}` }).range(doc.line(line).from));
  return Decoration.set(ranges, true);
}

function loopBars(doc: Text, { report, layers, lines }: ShownOnLines) {
  const depths = new Map<number, number>();
  const [top, bottom] = [lines[0] - LINES_BEYOND_VIEW, Math.min(lines[1] + LINES_BEYOND_VIEW, doc.lines)];
  for (const { extent = [], depth } of layers.includes("recurrence")
    ? report.functions.flatMap(({ loops }) => loops)
    : [])
    for (const [first, last] of extent)
      for (let line = Math.max(first, top); line <= Math.min(last, bottom); line++)
        depths.set(line, Math.max(depth, depths.get(line) ?? 0));
  return RangeSet.of(
    [...depths].map(([line, depth]) => new LoopBars(depth).range(doc.line(line).from)),
    true,
  );
}

export const showReport = StateEffect.define<ShownOnLines>();

export const annotations = StateField.define({
  create: () => ({ decorations: Decoration.none, bars: RangeSet.empty as RangeSet<LoopBars> }),
  update(drawn, { effects, changes, newDoc }) {
    const shown = effects.find((effect) => effect.is(showReport))?.value;
    if (shown) return { decorations: decorate(newDoc, shown), bars: loopBars(newDoc, shown) };
    return changes.empty ? drawn : { decorations: drawn.decorations.map(changes), bars: drawn.bars.map(changes) };
  },
  provide: (field) => [
    EditorView.decorations.from(field, (drawn) => drawn.decorations),
    gutter({ class: "loop-gutter", markers: (view) => view.state.field(field).bars }),
  ],
});
