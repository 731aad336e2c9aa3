// Drafts in IndexedDB. A draft is a base text and the edits since, so that a keystroke in a huge module writes little.
import { ChangeSet, Text } from "@codemirror/state";
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Options } from "irlens";
import { browserStorage } from "../storage.ts";
import { dropHoldsOn, isHeldElsewhere } from "./holds.ts";
import { type Preview, previewOf } from "./preview.ts";

const PARKED = "irlens-parked:";

export interface Draft {
  id: string;
  /** The file's or the lesson's, if it began as one. */
  title: string;
  savedAt: number;
  /** Counts the saves, which tells a tab that another has written the draft. */
  saves: number;
  options: Options;
  /** In the base text's UTF-16 offsets. */
  edits: { from: number; to: number; insert: string }[];
  preview: Preview;
}

/** irlens 0.1.0 stored no preview, and this for want of a title. */
type StoredDraft = Omit<Draft, "preview"> & Partial<Draft>;
const NO_TITLE = "Untitled";

interface Schema extends DBSchema {
  drafts: { key: string; value: StoredDraft };
  texts: { key: string; value: string };
}

let opened: Promise<IDBPDatabase<Schema>> | undefined;

async function transact<Mode extends IDBTransactionMode>(mode: Mode) {
  opened ??= openDB<Schema>("irlens", 1, {
    upgrade(created) {
      created.createObjectStore("drafts", { keyPath: "id" });
      created.createObjectStore("texts");
    },
    terminated() {
      opened = undefined;
    },
  });
  const database = await opened.catch((error) => {
    opened = undefined;
    throw error;
  });
  const transaction = database.transaction(["drafts", "texts"], mode);
  // Each request reports the failure too.
  transaction.done.catch(() => {});
  return { transaction, drafts: transaction.objectStore("drafts"), texts: transaction.objectStore("texts") };
}

/** Writes nothing, and returns false, unless `mayReplace` allows it. `base` is needed unless the stored one stays. */
export async function writeDraft(
  draft: Draft,
  base: string | undefined,
  mayReplace?: (stored: StoredDraft | undefined) => boolean,
): Promise<boolean> {
  const { transaction, drafts, texts } = await transact("readwrite");
  if (mayReplace && !mayReplace(await drafts.get(draft.id))) return false;
  const writes = [base === undefined || texts.put(base, draft.id), drafts.put(draft), transaction.done];
  transaction.commit();
  await Promise.all(writes);
  return true;
}

/** For a page that is closing, and cannot wait for the database. Returns whether there was room. */
export const parkDraft = (draft: Draft, text: string) =>
  browserStorage.set(PARKED + draft.id, JSON.stringify({ draft, text }));

export const unparkDraft = (id: string) => browserStorage.remove(PARKED + id);

async function takeInParkedDrafts(): Promise<void> {
  for (const key of browserStorage.keysFrom(PARKED)) {
    const { draft, text }: { draft?: Draft; text?: string } = JSON.parse(browserStorage.get(key) ?? "{}");
    if (draft) await writeDraft(draft, text, (stored) => !stored || stored.savedAt <= draft.savedAt);
    browserStorage.remove(key);
  }
}

async function read(id: string): Promise<{ draft: Draft; text: Text } | undefined> {
  const { drafts, texts } = await transact("readonly");
  const [stored, base] = await Promise.all([drafts.get(id), texts.get(id)]);
  if (!stored || base === undefined) return undefined;
  const text = ChangeSet.of(stored.edits, base.length).apply(Text.of(base.split("\n")));
  return { draft: { ...stored, title: stored.title === NO_TITLE ? "" : stored.title, preview: previewOf(text) }, text };
}

export async function readDraft(id: string): ReturnType<typeof read> {
  await takeInParkedDrafts();
  return read(id);
}

const allDrafts = async () => (await transact("readonly")).drafts.getAll();

/** Those that have any text, newest first. */
export async function listDrafts(): Promise<Draft[]> {
  await takeInParkedDrafts();
  const drafts: Draft[] = [];
  for (const stored of await allDrafts()) {
    const draft = stored.preview ? (stored as Draft) : (await read(stored.id))?.draft;
    if (draft?.preview.length) drafts.push(draft);
  }
  return drafts.sort((left, right) => right.savedAt - left.savedAt);
}

export async function deleteDraft(id: string): Promise<void> {
  const { transaction, drafts, texts } = await transact("readwrite");
  await Promise.all([drafts.delete(id), texts.delete(id), transaction.done]);
  dropHoldsOn(id);
}

/** Opening a file again, or pasting the same module, must not add to the list. */
export async function deleteCopiesOf(draft: Draft, text: Text): Promise<void> {
  const meaningOf = ({ options }: StoredDraft) => JSON.stringify({ ...options, view: undefined });
  for (const other of await allDrafts()) {
    const isAlike =
      other.id !== draft.id &&
      other.savedAt <= draft.savedAt &&
      other.preview?.length === text.length &&
      (!other.title || other.title === draft.title) &&
      meaningOf(other) === meaningOf(draft);
    if (isAlike && (await read(other.id))?.text.eq(text) && !isHeldElsewhere(other.id)) await deleteDraft(other.id);
  }
}
