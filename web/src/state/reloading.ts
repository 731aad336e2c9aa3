// Carries what is on screen over a reload. The text itself comes back from the address or from the tab's draft.
import { currentPlace } from "../editor/editor.ts";
import { currentView } from "./document.ts";
import { heldDraft } from "./drafts/holds.ts";
import { runRecord, shownRun } from "./run.ts";
import { tabStorage } from "./storage.ts";
import { adoptView, isEmbedded, type ViewRecord } from "./view.ts";

const KEY = "irlens-view";

interface Left {
  origin: string;
  view: ViewRecord;
}

/** An address may be megabytes long; a link ends in its checksum. */
const originOf = (draftId: string | undefined) => draftId ?? `${location.hash.length} ${location.hash.slice(-200)}`;

// Frames of one site share the tab's storage.
let left: Left | undefined = isEmbedded ? undefined : JSON.parse(tabStorage.get(KEY) ?? "null");

/** For the first text that opens: its view as it was left, if it is the same text. */
export function viewBeforeReload(draftId: string | undefined): ViewRecord | undefined {
  const { origin, view } = left ?? {};
  left = undefined;
  if (view) adoptView(view);
  return origin === originOf(draftId) ? view : undefined;
}

export function rememberViewOnLeaving(): void {
  function remember(): void {
    const view = { ...currentView(), ...runRecord(shownRun()), top: String(currentPlace().top) };
    tabStorage.set(KEY, JSON.stringify({ origin: originOf(heldDraft()), view } satisfies Left));
  }
  if (isEmbedded) return;
  addEventListener("pagehide", remember);
  // A hidden tab may be discarded without another event.
  document.addEventListener("visibilitychange", () => document.hidden && remember());
}
