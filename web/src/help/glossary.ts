import type { Word } from "irlens";
import { CLASSES } from "./classes.ts";
import { CLASS_GROUPS, INTRINSICS, KEYWORDS } from "./terms.ts";

const byWord = (entries: Record<string, string>) =>
  new Map(Object.entries(entries).flatMap(([words, help]) => words.split(" ").map((word) => [word, help] as const)));

const keywords = byWord(KEYWORDS);
const intrinsics = byWord(INTRINSICS);
const classes = new Map([...byWord(CLASS_GROUPS), ...CLASSES.map(({ name, help }) => [name, help] as const)]);

export function helpFor({ kind, text, value }: Word): string | undefined {
  if (kind === "class") return classes.get(text);
  if (kind !== "intrinsic") return value ?? keywords.get(text);
  const parts = text.split(".").slice(1);
  return intrinsics.get(parts.slice(0, 2).join(".")) ?? intrinsics.get(parts[0] ?? "");
}
