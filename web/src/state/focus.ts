// What the cursor picks out of the report.
import { computed } from "@preact/signals";
import { cursor } from "../editor/editor.ts";
import { view } from "../engine/refresh.ts";

/** Undefined for a moment after the cursor has jumped. */
export const reportAtCursor = computed(() => {
  if (!view.value) return undefined;
  const { line } = cursor.value;
  const { report, atCursor, lines } = view.value;
  return line === lines.distantCursor ? atCursor : lines.first <= line && line <= lines.last + 1 ? report : undefined;
});

export const currentFunction = computed(() => {
  const { line } = cursor.value;
  const { report, atCursor } = view.value ?? {};
  const functions = [reportAtCursor.value, report, atCursor].flatMap((other) => other?.functions ?? []);
  return functions.find((other) => other.line <= line && line <= other.endLine);
});
