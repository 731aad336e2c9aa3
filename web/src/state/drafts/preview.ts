// What a list of drafts shows of a text.
import type { Text } from "@codemirror/state";
import { ASIDE } from "../../editor/language.ts";
import { firstFunction } from "../../editor/scrolling.ts";

const LINES_SEARCHED = 2000;
const [SHOWN_LINES, SHOWN_COLUMNS] = [3, 120];

export interface Preview {
  /** The first function's name, or else the first line. */
  heading: string;
  excerpt: string;
  lineCount: number;
  length: number;
}

export function previewOf(text: Text): Preview {
  const header = firstFunction(text, LINES_SEARCHED);
  const first = header?.number ?? 1;
  const shown: string[] = [];
  for (const line of text.iterLines(first, Math.min(first + LINES_SEARCHED, text.lines + 1)))
    if (/\S/.test(line) && !ASIDE.test(line) && shown.push(line.slice(0, SHOWN_COLUMNS)) === SHOWN_LINES) break;
  const name = header && /@[^(]{1,80}/.exec(header.text)?.[0];
  return {
    heading: name ?? shown[0]?.trim() ?? "Blank lines",
    excerpt: shown.join("\n"),
    lineCount: text.lines,
    length: text.length,
  };
}
