// What sits above the editor: faults, notices, the lesson, and whatever changes the facts' meaning.
import type { Options } from "irlens";
import { fault } from "../engine/client.ts";
import { invalidate, view } from "../engine/refresh.ts";
import { LESSONS, type Lesson } from "../lessons/lessons.ts";
import { lesson } from "../state/documents.ts";
import { trace } from "../state/focus.ts";
import { dismiss, notices } from "../state/notices.ts";
import { analysisOptions, changeOptions } from "../state/options.ts";
import { isEmbedded, isQuiz, tab } from "../state/view.ts";
import { Prose } from "../ui/Prose.tsx";

function LessonCard({ shown }: { shown: Lesson }) {
  const next = LESSONS[LESSONS.indexOf(shown) + 1];
  return (
    <div class="banner lesson">
      <p>
        <strong>{shown.title}.</strong> {!isQuiz.value && <Prose text={shown.says} />}
      </p>
      {next && !isEmbedded && <a href={`#lesson=${next.id}`}>Next lesson</a>}
      <button
        type="button"
        class="bare"
        aria-label="Hide the lesson's text"
        onClick={() => {
          lesson.value = undefined;
        }}
      >
        ✕
      </button>
    </div>
  );
}

function Removable({ text, remove }: { text: string; remove(): void }) {
  return (
    <button type="button" class="assumption" aria-label={`Remove: ${text}`} onClick={remove}>
      {text} ✕
    </button>
  );
}

function Assumptions() {
  const { assume = [], denormals, shader, useNative, prelink, quick } = analysisOptions.value;
  const active: [string | false | undefined, Options][] = [
    ...assume.map((text): [string, Options] => [`@${text}`, { assume: assume.filter((other) => other !== text) }]),
    [denormals && `denormals: ${denormals}`, { denormals: "" }],
    [shader && `shader: ${shader}`, { shader: "" }],
    [useNative && `native: ${useNative}`, { useNative: "" }],
    [prelink && "prelink", { prelink: false }],
    [quick && "quick pass only", { quick: false }],
  ];
  const run = trace.value?.inputs.map(({ name, value }) => `${name} = ${value}`).join(", ");
  if (!active.some(([text]) => text) && run === undefined && !isQuiz.value) return null;
  return (
    <div class="banner assumptions">
      <span>In effect:</span>
      {active.map(([text, removal]) => text && <Removable text={text} remove={() => changeOptions(removal)} />)}
      {run !== undefined && (
        <Removable
          text={`a run with ${run || "no inputs"}`}
          remove={() => {
            trace.value = undefined;
          }}
        />
      )}
      {isQuiz.value && (
        <Removable
          text="quiz"
          remove={() => {
            isQuiz.value = false;
          }}
        />
      )}
    </div>
  );
}

/** Below the editor, so that an error that comes and goes while typing does not move the text. */
export function ErrorSummary() {
  const errors = view.value?.report.diagnostics.filter(({ severity }) => severity === "error") ?? [];
  const [first] = errors;
  return (
    <div role="status">
      {first && tab.value !== "problems" && (
        <div class="banner error">
          <p>
            <strong>Error on line {first.line}:</strong> <Prose text={first.message} />
          </p>
          <button
            type="button"
            onClick={() => {
              tab.value = "problems";
            }}
          >
            {errors.length > 1 ? `All ${errors.length} errors` : "Details"}
          </button>
        </div>
      )}
    </div>
  );
}

export function Banners() {
  return (
    <>
      {fault.value && (
        <div class="banner error" role="alert">
          <p>The engine stopped ({fault.value}). Your text is safe, and the engine restarts with your next edit.</p>
          <button type="button" onClick={() => invalidate()}>
            Restart now
          </button>
        </div>
      )}
      {notices.value.map((notice) => (
        <div key={notice.text} class={`banner ${notice.kind}`} role="alert">
          <p>{notice.text}</p>
          {notice.action && (
            <button type="button" onClick={notice.action.run}>
              {notice.action.label}
            </button>
          )}
          <button type="button" class="bare" aria-label="Dismiss" onClick={() => dismiss(notice)}>
            ✕
          </button>
        </div>
      ))}
      {lesson.value && <LessonCard shown={lesson.value} />}
      <Assumptions />
    </>
  );
}
