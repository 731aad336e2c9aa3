// The kinds of notes, each of which can be turned off.
export const LAYERS = { classes: "Classes", recurrence: "Recurrences", flags: "Shader flags", libcall: "Libcalls" };
export type Layer = keyof typeof LAYERS;
