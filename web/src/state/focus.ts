// What the cursor picks out of the report.
import { computed } from "@preact/signals";
import { cursor } from "../editor/editor.ts";
import { view } from "../engine/refresh.ts";

/** Undefined for a moment after the cursor has jumped. */
export const reportAtCursor = computed(() => {
  if (!view.value) return undefined;
  const { line } = cursor.value;
  const { report, atCursor, lines } = view.value;
  if (line === lines.distantCursor) return atCursor;
  // A line that has just been typed at the end counts as in view.
  return lines.first <= line && line <= lines.last + 1 ? report : undefined;
});

export const currentFunction = computed(() => {
  const { line } = cursor.value;
  const { report, atCursor } = view.value ?? {};
  const functions = [reportAtCursor.value, report, atCursor].flatMap((other) => other?.functions ?? []);
  return functions.find((other) => other.line <= line && line <= other.endLine);
});
