// Owns this tab's draft. A draft that two tabs show is written by neither: the first to edit goes on in a copy.
import type { ChangeSet } from "@codemirror/state";
import { dismiss, notify } from "../notices.ts";
import { hold, isHeldElsewhere } from "./holds.ts";
import type { Draft } from "./store.ts";
import { type Content, DraftWriter } from "./writer.ts";

const SAVING = "saving";

let writer: DraftWriter | undefined;
const unfinished = new Set<DraftWriter>();

/** What is saved from now on goes to this draft, or else to a new one. */
export function switchDraft(stored?: Draft): void {
  writer = stored && new DraftWriter(stored);
  hold(writer?.id);
}

export async function saveDraft(content: Content, changes?: ChangeSet): Promise<void> {
  if (!writer || isHeldElsewhere(writer.id)) {
    writer = new DraftWriter();
    hold(writer.id);
  }
  const saving = writer;
  unfinished.add(saving);
  try {
    await saving.save(content, changes);
    unfinished.delete(saving);
    dismiss(SAVING);
  } catch (error) {
    const text = `Your draft could not be saved, so keep a copy of it: ${(error as Error).message}`;
    notify({ topic: SAVING, kind: "error", text });
  }
}

const parkUnfinished = () => [...unfinished].map((other) => other.park()).every(Boolean);

// Only a text that is too long to park makes the browser ask. Phones leave a page without `beforeunload`.
addEventListener("beforeunload", (event) => parkUnfinished() || event.preventDefault());
addEventListener("pagehide", parkUnfinished);
