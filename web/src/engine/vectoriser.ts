// Asks LLVM's vectoriser about one loop. It runs in the worker.
import type { Edit, Irlens } from "irlens";

export const TRIAL_WIDTH = 4;

export interface LoopQuestion {
  function: string;
  header: string;
  /** Of a fix that is to be tried too. */
  edits?: Edit[];
}

function edited(text: string, edits: Edit[]): string {
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const at = (line: number, column: number) => (starts[line - 1] ?? text.length) + column - 1;
  return edits
    .toSorted((a, b) => at(b.line, b.column) - at(a.line, a.column))
    .reduce(
      (rest, edit) =>
        rest.slice(0, at(edit.line, edit.column)) + edit.text + rest.slice(at(edit.endLine, edit.endColumn)),
      text,
    );
}

const bare = (name: string) => name.replace(/^[@%]?"?|"$/g, "");

function remarksOn(irlens: Irlens, text: string, loop: LoopQuestion): string[] {
  const input = irlens.open(text, { passes: `loop-vectorize<${TRIAL_WIDTH}>` });
  try {
    const output = input.runPasses();
    const remarks = output.timeline().flatMap((step) => step.remarks);
    output.close();
    return remarks
      .filter((remark) => bare(remark.function) === loop.function && bare(remark.loop) === bare(loop.header))
      .map(({ message }) => message);
  } finally {
    input.close();
  }
}

export const askVectoriser = (irlens: Irlens, text: string, loop: LoopQuestion) => ({
  asWritten: remarksOn(irlens, text, loop),
  withFix: loop.edits && remarksOn(irlens, edited(text, loop.edits), loop),
});
