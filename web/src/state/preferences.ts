// What belongs to this browser, and travels with no text.
import { effect, signal } from "@preact/signals";
import { browserStorage } from "./storage.ts";
import { isEmbedded } from "./view.ts";

function remembered(key: string) {
  const preference = signal(isEmbedded ? "" : (browserStorage.get(key) ?? ""));
  if (!isEmbedded) effect(() => void browserStorage.set(key, preference.value));
  return preference;
}

/** "light", "dark", or empty to follow the system. */
export const theme = remembered("irlens-theme");
/** The side panel's share of the window in percent, or empty for the usual one. */
export const panelShare = remembered("irlens-panel");
