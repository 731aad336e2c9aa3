// Where a text comes from: addresses, lessons, files and drafts.
import { ask, isRefusal } from "../engine/client.ts";
import { LESSONS, type Lesson, WELCOME } from "../lessons/lessons.ts";
import { clearAddress, keepAsDraft, type Source, showDocument } from "./document.ts";
import { thisTabsDraft } from "./drafts/holds.ts";
import { listDrafts, readDraft } from "./drafts/store.ts";
import { dismiss, notify } from "./notices.ts";
import { rememberViewOnLeaving, viewBeforeReload } from "./reloading.ts";
import { isSourceOfText, keepSource } from "./sources.ts";
import { isEmbedded } from "./view.ts";

const MAX_FILE_BYTES = 64 << 20;
const [OPENING, VERSION] = ["opening", "version"];

/** Counts the texts shown, so that a slow link does not open over a later choice. */
let openings = 0;

const complain = (text: string) => notify({ topic: OPENING, kind: "error", text });

function show(source: Source): void {
  openings++;
  dismiss(OPENING, VERSION);
  const view = viewBeforeReload(source.draft?.id) ?? source.options.view;
  showDocument({ ...source, options: { ...source.options, view } });
}

function showLesson({ id, title, text, focus, options }: Lesson): void {
  const line = text.split("\n").findIndex((other) => other.includes(focus)) + 1;
  show({ text, title, options: { ...options, view: { ...options?.view, lesson: id, value: `${line}:1` } } });
}

async function showDraft(id: string | undefined): Promise<boolean> {
  const found = id && (await readDraft(id));
  if (found) show({ ...found, title: found.draft.title, options: found.draft.options });
  return Boolean(found);
}

export async function openDraft(id: string): Promise<void> {
  try {
    if (!(await showDraft(id))) throw new Error("it has been deleted");
    clearAddress();
  } catch (error) {
    complain(`The draft could not be opened: ${(error as Error).message}.`);
  }
}

export function openBlank(): void {
  show({ text: "", options: {} });
  keepAsDraft();
}

export async function openFile(file: File): Promise<void> {
  try {
    if (file.size > MAX_FILE_BYTES) throw new Error("it is larger than the 64 MiB that irlens reads");
    const text = await ask("decodeFile", new Uint8Array(await file.arrayBuffer()));
    if (isSourceOfText(file.name)) {
      keepSource(file.name, text);
      notify({
        topic: "source",
        kind: "info",
        text: `The lines of ${file.name} now show in the inspector and the findings.`,
      });
      return;
    }
    show({ text, title: file.name, options: {} });
    keepAsDraft();
  } catch (error) {
    complain(`${file.name} could not be opened: ${(error as Error).message}.`);
  }
}

async function openLink(address: string): Promise<void> {
  const asked = ++openings;
  const [{ text, options, version }, about] = await Promise.all([ask("readLink", address), ask("about")]);
  const isUnderstood = await ask("checkOptions", options).then(
    () => true,
    (error) => (isRefusal(error) ? false : Promise.reject(error)),
  );
  if (asked !== openings) return;
  show({ text, options: isUnderstood ? options : { view: options.view } });
  if (!isUnderstood) complain("This link has options that this irlens cannot use; it is shown without them.");
  if (version && version !== about.version)
    notify({
      topic: VERSION,
      kind: "info",
      text: `This link was made by irlens ${version}. This is ${about.version}, so some facts may differ.`,
    });
}

/** A new tab starts from the newest draft. */
async function openLastDraft(): Promise<void> {
  try {
    if (!isEmbedded && ((await showDraft(thisTabsDraft())) || (await showDraft((await listDrafts())[0]?.id)))) return;
    showLesson(WELCOME);
  } catch (error) {
    showLesson(WELCOME);
    complain(`Your drafts could not be read: ${(error as Error).message}`);
  }
}

async function openAddress(hasText: boolean): Promise<void> {
  if (location.hash.length <= 1) return openLastDraft();
  // A sentence may leave its punctuation behind.
  const lessonId = new URLSearchParams(location.hash.slice(1)).get("lesson")?.replace(/[^a-z\d]+$/i, "");
  const named = LESSONS.find(({ id }) => id === lessonId);
  try {
    if (named) showLesson(named);
    else if (lessonId !== undefined) throw new Error("there is no lesson of that name");
    else await openLink(location.hash);
  } catch (error) {
    if (!hasText) await openLastDraft();
    complain(`The link could not be opened: ${(error as Error).message}.`);
  }
}

export async function openFirstDocument(): Promise<void> {
  addEventListener("hashchange", () => openAddress(true));
  await openAddress(false);
  rememberViewOnLeaving();
}
