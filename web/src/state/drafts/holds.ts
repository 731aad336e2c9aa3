// Which drafts are on show in which tabs. Web Locks would not do: they need HTTPS, and a discarded tab loses its own.
import { browserStorage, tabStorage } from "../storage.ts";

const THIS_TABS_DRAFT = "irlens-draft";
const HOLDS = "irlens-hold:";

export const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** A duplicated tab copies the tab's storage, so only the page itself can be told apart. */
const pageId = randomId();
let held: string | undefined;

export const heldDraft = () => held;

/** The draft that this tab showed last, even before a reload. */
export const thisTabsDraft = () => tabStorage.get(THIS_TABS_DRAFT);

const holdsOn = (id: string) => browserStorage.keysFrom(`${HOLDS}${id}:`);
const ownKey = () => `${HOLDS}${held}:${pageId}`;

export function hold(id: string | undefined): void {
  if (held) browserStorage.remove(ownKey());
  held = id;
  if (!id) return;
  browserStorage.set(ownKey(), "");
  tabStorage.set(THIS_TABS_DRAFT, id);
}

/** A tab that crashes leaves its hold behind, which costs one spare copy of the draft. */
export const isHeldElsewhere = (id: string) => holdsOn(id).some((key) => !key.endsWith(`:${pageId}`));

export function dropHoldsOn(id: string): void {
  for (const key of holdsOn(id)) browserStorage.remove(key);
}

addEventListener("pagehide", () => held && browserStorage.remove(ownKey()));
addEventListener("pageshow", () => hold(held));
