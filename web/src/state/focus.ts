// What the user is looking at: the cursor, and what it picks out of the report.
import { computed, signal } from "@preact/signals";
import type { Trace } from "irlens";
import { view } from "../engine/refresh.ts";

/** `name` is the `%name` that the cursor touches. */
export const cursor = signal<{ line: number; column: number; name?: string }>({ line: 1, column: 1 });

/** A run whose values are shown on their lines. */
export const trace = signal<Trace | undefined>();

/** The lines whose facts a quiz has given away. */
export const revealed = signal<ReadonlySet<number>>(new Set());

export function reveal(line: number): void {
  revealed.value = new Set([...revealed.value, line]);
}

export const currentFunction = computed(() => {
  const { line } = cursor.value;
  return view.value?.report.functions.find((other) => other.line <= line && line <= other.endLine);
});
