import { registerSW } from "virtual:pwa-register";
import { effect } from "@preact/signals";
import { render } from "preact";
import { Banners, ErrorSummary } from "./chrome/Banners.tsx";
import { EditorTools } from "./chrome/EditorTools.tsx";
import { Toolbar } from "./chrome/Toolbar.tsx";
import { mountEditor } from "./editor/editor.ts";
import { progress } from "./engine/refresh.ts";
import { ResultPane } from "./panels/ResultPane.tsx";
import { SidePanel } from "./panels/SidePanel.tsx";
import { startAnalysis } from "./state/analysis.ts";
import { textEdited } from "./state/document.ts";
import { notify } from "./state/notices.ts";
import { openFile, openFirstDocument } from "./state/opening.ts";
import { panelShare, theme } from "./state/preferences.ts";
import { isEmbedded, isProjector } from "./state/view.ts";
import "./styles/theme.css";
import "./styles/chrome.css";
import "./styles/editor.css";
import "./styles/annotations.css";
import "./styles/panels.css";
import "./styles/graph.css";
import "./styles/small-screens.css";

function App() {
  return (
    <>
      <Toolbar />
      <main>
        <Banners />
        <div class="panes">
          <div id="editor" />
          <ResultPane />
        </div>
        <ErrorSummary />
        <EditorTools />
      </main>
      <SidePanel />
    </>
  );
}

function acceptDroppedFiles(): void {
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (file) event.preventDefault();
    if (file && !isEmbedded) openFile(file);
  });
}

/** Waits for the first facts, so that filling the offline cache does not compete with them. */
function goOffline(): void {
  const stop = effect(() => {
    if (progress.value !== "done") return;
    queueMicrotask(stop);
    const update = registerSW({
      onNeedRefresh: () =>
        notify({
          topic: "update",
          kind: "info",
          text: "A newer irlens is ready.",
          action: { label: "Reload", run: () => update() },
        }),
    });
  });
}

function followDisplaySettings(): void {
  effect(() => {
    const { style, classList } = document.documentElement;
    style.colorScheme = theme.value;
    style.setProperty("--panel-share", panelShare.value && `${panelShare.value}%`);
    classList.toggle("projector", isProjector.value && !isEmbedded);
  });
}

const element = (id: string) => document.getElementById(id) as HTMLElement;

render(<App />, element("app"));
mountEditor(element("editor"), { isReadOnly: isEmbedded, onEdit: textEdited });
startAnalysis();
openFirstDocument();
acceptDroppedFiles();
goOffline();
followDisplaySettings();
