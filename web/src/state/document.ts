// Owns the text that is open: where it came from, and when it becomes the user's own draft.
import type { ChangeSet, Text } from "@codemirror/state";
import { batch, signal } from "@preact/signals";
import type { Options } from "irlens";
import { currentText, cursor, showText } from "../editor/editor.ts";
import { LESSONS, type Lesson } from "../lessons/lessons.ts";
import { saveDraft, switchDraft } from "./drafts/drafts.ts";
import type { Draft } from "./drafts/store.ts";
import { analysisOptions } from "./options.ts";
import { hideAll } from "./quiz.ts";
import { adoptRun, endRun } from "./run.ts";
import { adoptView, classroomModes, isEmbedded, type ViewRecord, viewSettings } from "./view.ts";

export interface Source {
  text: string | Text;
  options: Options;
  title?: string;
  draft?: Draft;
}

/** The lesson whose words are shown above the text. */
export const lesson = signal<Lesson | undefined>();

let title = "";
/** A lesson's options must not outlive its text. */
let isLessonText = false;
/** Any others are the user's doing. */
let openedOptions = analysisOptions.peek();

/** The part of what is on screen that a draft keeps. */
function lastingView(): ViewRecord {
  const { line, column } = cursor.peek();
  const shown = lesson.peek();
  return { ...viewSettings(), value: `${line}:${column}`, ...(shown && { lesson: shown.id }) };
}

/** All that is on screen beside the text, its options and a run. */
export const currentView = (): ViewRecord => ({ ...lastingView(), ...classroomModes() });

export function clearAddress(): void {
  if (location.href.includes("#")) history.replaceState(null, "", location.pathname + location.search);
}

/** From here on, the address would lead to something else than what is on screen. */
export function keepAsDraft(changes?: ChangeSet): void {
  if (isEmbedded) return;
  clearAddress();
  saveDraft({ text: currentText(), title, options: { ...analysisOptions.peek(), view: lastingView() } }, changes);
}

function adoptOptions(options: Options): void {
  openedOptions = options;
  analysisOptions.value = options;
}

export function textEdited(changes: ChangeSet, isReplacement: boolean): void {
  endRun();
  hideAll();
  if (isReplacement) {
    switchDraft();
    if (isLessonText) adoptOptions({});
    [lesson.value, title, isLessonText] = [undefined, "", false];
  }
  keepAsDraft(changes);
}

export function showDocument(source: Source): void {
  const { view = {}, function: _function, timings: _timings, ...options } = source.options;
  const [line, column] = view.value?.split(":").map((number) => Number.parseInt(number, 10)) ?? [];
  switchDraft(source.draft);
  title = source.title ?? "";
  isLessonText = Boolean(view.lesson);
  batch(() => {
    lesson.value = LESSONS.find(({ id }) => id === view.lesson);
    adoptOptions(options);
    adoptView(view);
    adoptRun(view);
    hideAll();
    showText(source.text, { line: line || 1, column: column || 1, top: Number.parseInt(view.top ?? "", 10) });
  });
}

analysisOptions.subscribe((options) => {
  if (options !== openedOptions) keepAsDraft();
});
