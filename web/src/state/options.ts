// The options that the facts rest on.
import { signal } from "@preact/signals";
import type { Options } from "irlens";

export const analysisOptions = signal<Options>({});

export function changeOptions(changes: Options): void {
  analysisOptions.value = { ...analysisOptions.value, ...changes };
}
