// The kinds of notes, each of which can be turned off.
import type { Note } from "irlens";

export type Layer = NonNullable<Note["layer"]>;

export const LAYERS: Record<Layer, string> = {
  classes: "Classes",
  recurrence: "Recurrences",
  flags: "Shader flags",
  libcall: "Libcalls",
  advice: "Advice",
};
