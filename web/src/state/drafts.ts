// Drafts in IndexedDB. A draft is a base text and the edits since, so that a keystroke in a huge module writes little.
import { ChangeSet, Text } from "@codemirror/state";
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Options } from "irlens";

const MAX_EDITED_CHARACTERS = 1 << 16;
const LONG_PASTE_DELAY = 300;
const THIS_TABS_DRAFT = "irlens-draft";

export interface Draft {
  id: string;
  title: string;
  savedAt: number;
  /** Counts the saves, which tells a tab that another has written the draft. */
  saves: number;
  options: Options;
  /** In the base text's UTF-16 offsets. */
  edits: { from: number; to: number; insert: string }[];
}

interface Content {
  text: Text;
  title: string;
  options: Options;
}

interface Schema extends DBSchema {
  drafts: { key: string; value: Draft };
  texts: { key: string; value: string };
}

let opened: Promise<IDBPDatabase<Schema>> | undefined;

function database() {
  opened ??= openDB<Schema>("irlens", 1, {
    upgrade(created) {
      created.createObjectStore("drafts", { keyPath: "id" });
      created.createObjectStore("texts");
    },
  });
  return opened;
}

/** Saves one text as it changes. It writes only to a draft that no other tab has written since. */
export class DraftWriter {
  #saved: Pick<Draft, "id" | "saves"> | undefined;
  #sinceBase: ChangeSet | undefined;
  /** What is still to be written. One write runs at a time, since it may change which draft is ours. */
  #latest: Content | undefined;
  #isWriting = false;
  #isLongPaste = false;

  constructor(saved?: Draft) {
    this.#saved = saved;
  }

  get id(): string | undefined {
    return this.#saved?.id;
  }

  async save(content: Content, changes?: ChangeSet): Promise<void> {
    this.#latest = content;
    if (changes) this.#sinceBase = this.#sinceBase?.compose(changes);
    this.#isLongPaste ||= Boolean(changes && changes.newLength - changes.length > MAX_EDITED_CHARACTERS);
    if (this.#isWriting) return;
    this.#isWriting = true;
    try {
      while (this.#latest) await this.#write();
    } finally {
      this.#isWriting = false;
    }
  }

  async #write(): Promise<void> {
    // Storing a long paste would hold up its first facts.
    if (this.#isLongPaste) await new Promise((resolve) => setTimeout(resolve, LONG_PASTE_DELAY));
    this.#isLongPaste = false;
    const transaction = (await database()).transaction(["drafts", "texts"], "readwrite");
    const stored = await transaction.objectStore("drafts").get(this.#saved?.id ?? "");
    const own = stored?.saves === this.#saved?.saves ? stored : undefined;
    // Later saves may have been asked for meanwhile, and their changes are already counted.
    const { text, title, options } = this.#latest as Content;
    this.#latest = undefined;
    const id = own?.id ?? crypto.getRandomValues(new Uint32Array(3)).join("-");
    let edits: Draft["edits"] = [];
    let edited = 0;
    this.#sinceBase?.iterChanges((from, to, _from, _to, inserted) => {
      edited += inserted.length + 32;
      if (edited <= MAX_EDITED_CHARACTERS) edits.push({ from, to, insert: inserted.toString() });
    });
    const writes: Promise<unknown>[] = [transaction.done];
    if (!own || !this.#sinceBase || edited > MAX_EDITED_CHARACTERS) {
      edits = [];
      this.#sinceBase = ChangeSet.empty(text.length);
      writes.push(transaction.objectStore("texts").put(text.toString(), id));
    }
    this.#saved = { id, saves: (own?.saves ?? 0) + 1 };
    writes.push(transaction.objectStore("drafts").put({ ...this.#saved, title, savedAt: Date.now(), options, edits }));
    transaction.commit();
    sessionStorage.setItem(THIS_TABS_DRAFT, id);
    await Promise.all(writes);
  }
}

/** Newest first. */
export async function listDrafts(): Promise<Draft[]> {
  return (await (await database()).getAll("drafts")).sort((left, right) => right.savedAt - left.savedAt);
}

export async function readDraft(id: string): Promise<{ draft: Draft; text: Text } | undefined> {
  const transaction = (await database()).transaction(["drafts", "texts"]);
  const [draft, base] = await Promise.all([
    transaction.objectStore("drafts").get(id),
    transaction.objectStore("texts").get(id),
  ]);
  if (!draft || base === undefined) return undefined;
  return { draft, text: ChangeSet.of(draft.edits, base.length).apply(Text.of(base.split("\n"))) };
}

export async function deleteDraft(id: string): Promise<void> {
  const transaction = (await database()).transaction(["drafts", "texts"], "readwrite");
  await Promise.all([transaction.objectStore("drafts").delete(id), transaction.objectStore("texts").delete(id)]);
}

export const thisTabsDraft = () => sessionStorage.getItem(THIS_TABS_DRAFT);
