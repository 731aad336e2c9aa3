import { ChangeSet, type Text } from "@codemirror/state";
import type { Options } from "irlens";
import { heldDraft, hold, randomId } from "./holds.ts";
import { previewOf } from "./preview.ts";
import { type Draft, deleteCopiesOf, parkDraft, unparkDraft, writeDraft } from "./store.ts";

/** Past this, the edits are merged into a new base text. */
const MAX_EDITED_CHARACTERS = 1 << 16;
const CHARACTERS_AROUND_AN_EDIT = 32;

export interface Content {
  text: Text;
  title: string;
  options: Options;
}

function fewEditsOf(changes: ChangeSet): Draft["edits"] | undefined {
  const edits: Draft["edits"] = [];
  let size = 0;
  changes.iterChanges((from, to, _from, _to, inserted) => {
    size += inserted.length + CHARACTERS_AROUND_AN_EDIT;
    if (size <= MAX_EDITED_CHARACTERS) edits.push({ from, to, insert: inserted.toString() });
  });
  return size <= MAX_EDITED_CHARACTERS ? edits : undefined;
}

/** Saves one text as it changes, one write at a time. It never writes over what another tab has written. */
export class DraftWriter {
  id: string;
  #saves: number;
  /** Undefined if the next write must store the whole text. */
  #sinceBase: ChangeSet | undefined;
  #unsaved: (Content & { savedAt: number }) | undefined;
  #writing: Promise<void> | undefined;

  constructor(stored?: Draft) {
    this.id = stored?.id ?? randomId();
    this.#saves = stored?.saves ?? 0;
  }

  /** Settles when this and all later content is stored. After a failure, the next call tries again. */
  save(content: Content, changes?: ChangeSet): Promise<void> {
    this.#unsaved = { ...content, savedAt: Date.now() };
    if (changes) this.#sinceBase = this.#sinceBase?.compose(changes);
    this.#writing ??= this.#writeAll();
    return this.#writing;
  }

  /** Returns whether the content is now safe from the page closing. */
  park(): boolean {
    return !this.#unsaved || parkDraft(this.#recordOf(this.#unsaved, []), this.#unsaved.text.toString());
  }

  #recordOf({ text, ...rest }: Content & { savedAt: number }, edits: Draft["edits"]): Draft {
    return { ...rest, id: this.id, saves: this.#saves + 1, edits, preview: previewOf(text) };
  }

  async #writeAll(): Promise<void> {
    try {
      while (this.#unsaved) await this.#write(this.#unsaved);
      unparkDraft(this.id);
    } catch (error) {
      this.#sinceBase = undefined;
      throw error;
    } finally {
      this.#writing = undefined;
    }
  }

  async #write(content: Content & { savedAt: number }): Promise<void> {
    const edits = this.#sinceBase && fewEditsOf(this.#sinceBase);
    if (!edits) this.#sinceBase = ChangeSet.empty(content.text.length);
    const draft = this.#recordOf(content, edits ?? []);
    const base = edits ? undefined : content.text.toString();
    const isNew = !this.#saves;
    if (!(await writeDraft(draft, base, isNew ? undefined : (stored) => stored?.saves === this.#saves)))
      return this.#moveToNewDraft();
    this.#saves++;
    if (this.#unsaved === content) this.#unsaved = undefined;
    // A copy that stays does no harm.
    if (isNew) deleteCopiesOf(draft, content.text).catch(() => {});
  }

  #moveToNewDraft(): void {
    const wasHeld = heldDraft() === this.id;
    [this.id, this.#saves, this.#sinceBase] = [randomId(), 0, undefined];
    if (wasHeld) hold(this.id);
  }
}
