// Source files that the user has dropped on the page, whose lines the IR's debug info points to. They are not saved.
import { signal } from "@preact/signals";
import type { SourceLine } from "irlens";
import { currentText } from "../editor/editor.ts";

const linesByName = signal(new Map<string, string[]>());

/** Whether the IR on screen names this file as one of its sources, in debug info or in Julia's comments. */
export function isSourceOfText(name: string): boolean {
  const text = currentText().toString();
  return (
    !/\.(ll|bc)$/.test(name) &&
    [`"${name}"`, `/${name}"`, `/${name}:`, ` ${name}:`].some((mention) => text.includes(mention))
  );
}

export function keepSource(name: string, text: string): void {
  linesByName.value = new Map(linesByName.value).set(name, text.split("\n"));
}

export const baseName = (file: string) => file.split(/[/\\]/).at(-1) ?? file;

export const textOfLine = ({ file, line = 0, text }: SourceLine) =>
  (text ?? linesByName.value.get(baseName(file))?.[line - 1])?.trim();
