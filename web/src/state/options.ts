// The options that the facts rest on.
import { signal } from "@preact/signals";
import type { Options } from "irlens";

export const analysisOptions = signal<Options>({});

export function changeOptions(changes: Options): void {
  analysisOptions.value = { ...analysisOptions.value, ...changes };
}

/** The start of the assumption about every input of every function that has none of its own. */
export const ALL_INPUTS = "*:*=";
