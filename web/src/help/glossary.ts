import { CLASSES } from "./classes.ts";
import { CLASS_GROUPS, INTRINSICS, KEYWORDS } from "./terms.ts";

const byWord = (entries: Record<string, string>) =>
  new Map(Object.entries(entries).flatMap(([words, help]) => words.split(" ").map((word) => [word, help] as const)));

const keywords = byWord(KEYWORDS);
const intrinsics = byWord(INTRINSICS);
const classes = new Map([...byWord(CLASS_GROUPS), ...CLASSES.map(({ name, help }) => [name, help] as const)]);

/** LLVM writes a float's bits as those of the equal double; LLVM 23 writes its own after `f0x`. */
export function hexFloatValue(word: string, before: string): number | undefined {
  const [, prefix, digits = ""] = /^(0x[HR]?|f0x)([\dA-Fa-f]{1,16})$/.exec(word) ?? [];
  if (!prefix) return undefined;
  const bits = new DataView(new ArrayBuffer(8));
  bits.setBigUint64(0, BigInt(`0x${prefix === "0x" ? digits : digits.padEnd(16, "0")}`));
  if (prefix === "0x" || digits.length > 8) return bits.getFloat64(0);
  const isHalf = prefix === "0xH" || (prefix === "f0x" && digits.length <= 4 && !before.includes("bfloat"));
  return isHalf ? bits.getFloat16(0) : bits.getFloat32(0);
}

/** `before` is the text ahead of the word on its line. */
export function helpFor(word: string, before: string): string | undefined {
  const number = hexFloatValue(word, before);
  if (number !== undefined) return Object.is(number, -0) ? "-0" : String(number);
  if (/nofpclass\([^)]*$/.test(before)) return classes.get(word);
  if (!word.startsWith("@llvm.")) return keywords.get(word);
  const parts = word.split(".").slice(1);
  return intrinsics.get(parts.slice(0, 2).join(".")) ?? intrinsics.get(parts[0] ?? "");
}
