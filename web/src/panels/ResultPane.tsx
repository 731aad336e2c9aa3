// What the pipeline makes of the text, with its facts, beside the editor.
import { EditorState } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { effect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { annotations, showReport } from "../editor/annotations.tsx";
import { debugRecords } from "../editor/debug-records.ts";
import { replaceText } from "../editor/editor.ts";
import { llvmLanguage, withoutPredecessors } from "../editor/language.ts";
import { askPasses, hasPipeline, passProblem, result, showResultLines } from "../engine/passes.ts";
import { revision } from "../engine/refresh.ts";
import { analysisOptions, changeOptions } from "../state/options.ts";
import { isEmbedded, isQuiz, layers } from "../state/view.ts";

const extensions = [
  lineNumbers(),
  annotations,
  llvmLanguage,
  debugRecords,
  EditorState.readOnly.of(true),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "The result of the passes", tabindex: "0" }),
  EditorView.updateListener.of(({ view: { viewport }, state: { doc }, viewportChanged }) => {
    if (viewportChanged) showResultLines(doc.lineAt(viewport.from).number, doc.lineAt(viewport.to).number + 50);
  }),
];

/** Only what differs is replaced, so that the pane keeps its place. */
function changeTo(before: string, after: string) {
  let [from, kept] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (from < shorter && before[from] === after[from]) from++;
  while (kept < shorter - from && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { from, to: before.length - kept, insert: after.slice(from, after.length - kept) };
}

function ResultText() {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const view = new EditorView({ extensions, parent: holder.current ?? undefined });
    const stop = effect(() => {
      if (!result.value) return;
      const { report, lines } = result.value;
      const text = withoutPredecessors(result.value.text);
      const shown = { report, layers: isQuiz.value ? [] : layers.value, isHidden: () => false, reveal() {} };
      const old = view.state.doc.toString();
      view.dispatch({
        changes: old === text ? [] : changeTo(old, text),
        effects: showReport.of({ ...shown, lines: [lines.first, lines.last] }),
      });
    });
    return () => {
      stop();
      view.destroy();
    };
  }, []);
  return <div id="result" ref={holder} aria-busy={Boolean(passProblem.value)} />;
}

/** The assumptions come along, though their comments are gone, but for those on instructions. */
async function takeResult(): Promise<void> {
  const { assume, noAlias } = await askPasses("assumedOfResult");
  if (result.value?.revision !== revision.value) return;
  replaceText(result.value.text);
  changeOptions({ passes: "", assume, noAlias });
}

export function ResultPane() {
  if (!hasPipeline.value) return null;
  return (
    <section class="result" aria-label="After the passes">
      <header>
        <p role="status">
          {passProblem.value ? (
            <span class="refused">No result: {passProblem.value}.</span>
          ) : (
            <>
              {result.value ? "After" : "Fetching LLVM's passes for"} <code>{analysisOptions.value.passes}</code>
            </>
          )}
        </p>
        {!isEmbedded && (
          <button type="button" disabled={!result.value || Boolean(passProblem.value)} onClick={takeResult}>
            Use as the text
          </button>
        )}
        <button
          type="button"
          class="bare"
          aria-label="Stop running passes"
          onClick={() => changeOptions({ passes: "" })}
        >
          ✕
        </button>
      </header>
      <ResultText />
    </section>
  );
}
