// The strip below the editor, for what a keyboard does with shortcuts and a phone cannot.
import { redo, undo } from "@codemirror/commands";
import { openSearchPanel } from "@codemirror/search";
import { toggleDebugRecords } from "../editor/debug-records.ts";
import { canRedo, canUndo, debugRecordState, perform } from "../editor/editor.ts";
import { llvmStatus } from "../engine/client.ts";
import { progress } from "../engine/refresh.ts";
import { isEmbedded, tab } from "../state/view.ts";

const PROGRESS = { loading: "Loading the engine…", quick: "Analysing…", reading: "Analysing…", done: "" };

function Progress() {
  return (
    <span class="progress" data-progress={progress.value}>
      {llvmStatus.value === "loading" ? "Loading LLVM's analyses…" : PROGRESS[progress.value]}
    </span>
  );
}

export function EditorTools() {
  return (
    <div class="editor-tools">
      {!isEmbedded && (
        <>
          <button type="button" class="bare" disabled={!canUndo.value} onClick={() => perform(undo)}>
            Undo
          </button>
          <button type="button" class="bare" disabled={!canRedo.value} onClick={() => perform(redo)}>
            Redo
          </button>
        </>
      )}
      <button type="button" class="bare" onClick={() => perform(openSearchPanel)}>
        Search
      </button>
      {!isEmbedded && (
        <button type="button" class="bare" onClick={() => (tab.value = "compare")}>
          Run passes
        </button>
      )}
      {debugRecordState.value !== "absent" && (
        <button type="button" class="bare" onClick={() => perform(toggleDebugRecords)}>
          {debugRecordState.value === "folded" ? "Show" : "Fold"} debug records
        </button>
      )}
      <Progress />
    </div>
  );
}
