// Where the editor's text comes from and goes to: addresses, lessons, files and drafts.
import type { ChangeSet, Text } from "@codemirror/state";
import { batch, computed, signal } from "@preact/signals";
import type { Options } from "irlens";
import { currentText, showText } from "../editor/editor.ts";
import { replacesEverything } from "../editor/pasting.ts";
import { ask } from "../engine/client.ts";
import { LESSONS, type Lesson, WELCOME } from "../lessons/lessons.ts";
import { DraftWriter, listDrafts, readDraft, thisTabsDraft } from "./drafts.ts";
import { currentFunction } from "./focus.ts";
import { notices, notify } from "./notices.ts";
import { analysisOptions } from "./options.ts";
import { adoptSettings, allSettings, isEmbedded, isProjector, isQuiz } from "./view.ts";

const MAX_FILE_BYTES = 64 << 20;

export const lesson = signal<Lesson | undefined>();

/** Undefined until the user makes the text their own, by changing it. */
let writer: DraftWriter | undefined;
let title: string | undefined;
/** A lesson's options must not outlive its text. */
let isLessonText = false;
let openings = 0;
let hasOpened = false;

export const currentDraftId = () => writer?.id;

function save(changes?: ChangeSet): void {
  const name = currentFunction.peek()?.name;
  writer
    ?.save({ text: currentText(), title: title ?? (name ? `@${name}` : "Untitled"), options: allSettings() }, changes)
    .catch((error: Error) =>
      notify({ kind: "error", text: `Your draft could not be saved, so keep a copy of it: ${error.message}` }),
    );
}

const clearAddress = () => history.replaceState(null, "", location.pathname + location.search);

export function textEdited(changes: ChangeSet): void {
  if (!writer) clearAddress();
  if (replacesEverything(changes)) {
    if (isLessonText) analysisOptions.value = {};
    [lesson.value, title, isLessonText] = [undefined, undefined, false];
  }
  writer ??= new DraftWriter();
  save(changes);
}

function show(text: string | Text, options: Options, source: { title?: string; lesson?: Lesson } = {}): void {
  openings++;
  writer = undefined;
  title = source.title;
  isLessonText = Boolean(source.lesson);
  batch(() => {
    notices.value = notices.value.filter((notice) => notice.action);
    lesson.value = source.lesson;
    adoptSettings(options);
  });
  const [line, column] = options.view?.value?.split(":").map(Number) ?? [];
  showText(text, { line: line || 1, column: column || 1 });
}

/** A class goes from one lesson to the next with its quiz and its text size. */
function showLesson(chosen: Lesson): void {
  const view = { quiz: isQuiz.value ? "1" : "", projector: isProjector.value ? "1" : "", ...chosen.options?.view };
  const line = chosen.text.split("\n").findIndex((text) => text.includes(chosen.focus)) + 1;
  show(
    chosen.text,
    { ...chosen.options, view: { ...view, value: `${line}:1` } },
    { title: chosen.title, lesson: chosen },
  );
}

export async function openDraft(id: string): Promise<boolean> {
  const found = await readDraft(id);
  if (!found) return false;
  show(found.text, found.draft.options, { title: found.draft.title });
  writer = new DraftWriter(found.draft);
  clearAddress();
  return true;
}

export function openBlank(): void {
  show("", {});
  clearAddress();
}

export async function openFile(file: File): Promise<void> {
  try {
    if (file.size > MAX_FILE_BYTES) throw new Error("it is larger than the 64 MiB that irlens reads");
    const text = await ask("decodeFile", new Uint8Array(await file.arrayBuffer()));
    show(text, {}, { title: file.name });
    clearAddress();
    writer = new DraftWriter();
    save();
  } catch (error) {
    notify({ kind: "error", text: `${file.name} could not be opened: ${(error as Error).message}` });
  }
}

async function openLink(address: string): Promise<void> {
  const asked = ++openings;
  const [content, about] = await Promise.all([ask("readLink", address), ask("about")]);
  const isUnderstood = await ask("checkOptions", content.options).then(
    () => true,
    () => false,
  );
  if (asked !== openings) return;
  show(content.text, isUnderstood ? content.options : { view: content.options.view });
  if (!isUnderstood)
    notify({ kind: "error", text: "This link has options that this irlens cannot use; it is shown without them." });
  if (content.version && content.version !== about.version)
    notify({
      kind: "info",
      text: `This link was made by irlens ${content.version}. This is ${about.version}, so some facts may differ.`,
    });
}

/** Returns false if the address names nothing that opens. */
async function openAddress(): Promise<boolean> {
  if (location.hash.length <= 1) return false;
  const lessonId = new URLSearchParams(location.hash.slice(1)).get("lesson");
  const named = LESSONS.find((other) => other.id === lessonId);
  try {
    if (named) showLesson(named);
    else if (lessonId !== null) throw new Error("there is no lesson of that name");
    else await openLink(location.hash);
    return true;
  } catch (error) {
    if (!hasOpened) await openLastDraft();
    notify({ kind: "error", text: `The link could not be opened: ${(error as Error).message}.` });
    return true;
  }
}

/** A new tab starts from the newest draft, but its edits make a draft of its own. */
async function openLastDraft(): Promise<void> {
  try {
    if (!isEmbedded && (await openDraft(thisTabsDraft() ?? ""))) return;
    const [newest] = isEmbedded ? [] : await listDrafts();
    if (newest && (await openDraft(newest.id))) {
      writer = undefined;
      return;
    }
  } catch (error) {
    notify({
      kind: "error",
      text: `Your drafts could not be read: ${(error as Error).message}`,
      action: { label: "Reload", run: () => location.reload() },
    });
  }
  showLesson(WELCOME);
}

export async function openFirstDocument(): Promise<void> {
  if (!(await openAddress())) await openLastDraft();
  hasOpened = true;
  addEventListener("hashchange", async () => (await openAddress()) || openLastDraft());
  const settings = computed(() => JSON.stringify(allSettings()));
  let saved = settings.value;
  settings.subscribe((latest) => {
    if (latest !== saved) save();
    saved = latest;
  });
}
