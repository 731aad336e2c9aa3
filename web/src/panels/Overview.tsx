// The functions of the text, each with what was found in it.
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { goTo } from "../editor/editor.ts";
import type { Found, Summary } from "../engine/summaries.ts";
import { survey, wantSurvey } from "../engine/survey.ts";
import { isQuiz } from "../state/view.ts";

const MAX_FUNCTIONS = 100;
const MAX_KINDS_FOUND = 8;

const WEIGHTIEST_FIRST: Found["kind"][] = ["makes", "recurrence", "flags", "libcall", "finding"];

const query = signal("");

function FunctionEntry({ summary: { name, line, endLine, skipped, found } }: { summary: Summary }) {
  const ordered = WEIGHTIEST_FIRST.flatMap((wanted) => found.filter(({ kind }) => kind === wanted));
  const kinds = isQuiz.value ? [] : [...Map.groupBy(ordered, ({ text }) => text)];
  return (
    <div class="function-entry">
      <button type="button" class="link" onClick={() => goTo(line)}>
        <code>@{name}</code>
      </button>{" "}
      <small>
        lines {line}–{endLine}
      </small>
      <p>
        {skipped && <span class="chip failed">has an error</span>}
        {kinds.slice(0, MAX_KINDS_FOUND).map(([text, [first, ...others]]) => (
          <button type="button" class={`chip ${first?.kind}`} onClick={() => goTo(first?.line ?? line)}>
            {text}
            {others.length > 0 && ` ×${others.length + 1}`}
          </button>
        ))}
        {kinds.length > MAX_KINDS_FOUND && <small>and {kinds.length - MAX_KINDS_FOUND} more</small>}
      </p>
    </div>
  );
}

/** The entry of the function that starts on a line. */
export function OverviewOf({ line }: { line: number }) {
  useEffect(wantSurvey, []);
  const summary = survey.value.functions.find((other) => other.line === line);
  return summary ? <FunctionEntry summary={summary} /> : null;
}

export function Overview() {
  useEffect(wantSurvey, []);
  const { functions, isWhole, isCurrent } = survey.value;
  const wanted = query.value.trim().toLowerCase();
  const isWanted = (text: string) => text.toLowerCase().includes(wanted);
  const matches = functions.filter(
    ({ name, found }) => isWanted(`@${name}`) || (!isQuiz.value && found.some(({ text }) => isWanted(text))),
  );
  if (isWhole && !functions.length)
    return <p class="muted">There is no function yet. Paste LLVM IR, or choose one of the examples.</p>;
  return (
    <div class="overview">
      <h2>
        Functions <small>{isWhole && isCurrent ? functions.length.toLocaleString("en") : "still reading…"}</small>
      </h2>
      <p class="muted">Put the cursor on a line that has a note, to see why it holds.</p>
      {(functions.length > 1 || wanted) && (
        <input
          type="search"
          spellcheck={false}
          aria-label="Find a function"
          placeholder="Find by name, or by NaN, reduction…"
          value={query.value}
          onInput={(event) => {
            query.value = event.currentTarget.value;
          }}
        />
      )}
      <ul class="plain">
        {matches.slice(0, MAX_FUNCTIONS).map((summary) => (
          <li key={summary.line}>
            <FunctionEntry summary={summary} />
          </li>
        ))}
      </ul>
      {isWhole && !matches.length && <p class="muted">No function matches.</p>}
      {matches.length > MAX_FUNCTIONS && (
        <p class="muted">Search to reach the other {(matches.length - MAX_FUNCTIONS).toLocaleString("en")}.</p>
      )}
    </div>
  );
}
