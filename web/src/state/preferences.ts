import { signal } from "@preact/signals";

/** "light", "dark", or empty to follow the system. */
export const theme = signal("");
