// What sits above the editor: faults, notices, the lesson, and whatever changes the facts' meaning.
import type { Options } from "irlens";
import { goTo } from "../editor/editor.ts";
import { fault, llvmStatus } from "../engine/client.ts";
import { invalidate, view } from "../engine/refresh.ts";
import { LESSONS, type Lesson } from "../lessons/lessons.ts";
import { lesson } from "../state/document.ts";
import { dismiss, notices } from "../state/notices.ts";
import { ALL_INPUTS, analysisOptions, changeOptions } from "../state/options.ts";
import { hideAll, revealed } from "../state/quiz.ts";
import { endRun, trace } from "../state/run.ts";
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
  const { assume = [], noAlias, denormals, shader, useNative, prelink, quick } = analysisOptions.value;
  const active: [string | false | undefined, Options][] = [
    ...assume.map((text): [string, Options] => [
      text.startsWith(ALL_INPUTS) ? `inputs: ${text.slice(ALL_INPUTS.length)}` : `@${text}`,
      { assume: assume.filter((other) => other !== text) },
    ]),
    [noAlias && "no aliasing", { noAlias: false }],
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
      {run !== undefined && <Removable text={`a run with ${run || "no inputs"}`} remove={endRun} />}
      {isQuiz.value && (
        <Removable
          text="quiz"
          remove={() => {
            isQuiz.value = false;
          }}
        />
      )}
      {revealed.value.size > 0 && (
        <button type="button" class="link" onClick={hideAll}>
          Hide the answers again
        </button>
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
            <button type="button" class="link" onClick={() => goTo(first.line, first.column)}>
              <strong>Error on line {first.line}:</strong>
            </button>{" "}
            <Prose text={first.message} />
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

function retryLlvm(): void {
  llvmStatus.value = "absent";
  invalidate();
}

export function Banners() {
  return (
    <>
      {fault.value && (
        <div class="banner error" role="alert">
          <p>The engine {fault.value}. Your text is safe, and the engine restarts with your next edit.</p>
          <button type="button" onClick={() => invalidate()}>
            Restart now
          </button>
        </div>
      )}
      {llvmStatus.value === "failed" && (
        <div class="banner" role="alert">
          <p>LLVM's own analyses could not be loaded, perhaps because you are offline. The facts here are irlens's.</p>
          <button type="button" onClick={retryLlvm}>
            Try again
          </button>
        </div>
      )}
      {notices.value.map((notice) => (
        <div key={notice.topic} class={`banner ${notice.kind}`} role="alert">
          <p>{notice.text}</p>
          {notice.action && (
            <button type="button" onClick={notice.action.run}>
              {notice.action.label}
            </button>
          )}
          <button type="button" class="bare" aria-label="Dismiss" onClick={() => dismiss(notice.topic)}>
            ✕
          </button>
        </div>
      ))}
      {lesson.value && <LessonCard shown={lesson.value} />}
      <Assumptions />
    </>
  );
}
