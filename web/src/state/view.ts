// Owns the view settings: how the facts are shown. Changing one changes no fact, and saves no draft.
import { batch, signal } from "@preact/signals";
import type { Options } from "irlens";
import { LAYERS, type Layer } from "../editor/layers.ts";

/** The page's part of a link's or a draft's options. */
export type ViewRecord = NonNullable<Options["view"]>;

const ALL_LAYERS = Object.keys(LAYERS) as Layer[];
/** Advice fits most lines, and would drown their facts. */
const USUAL_LAYERS: Layer[] = ALL_LAYERS.filter((layer) => layer !== "advice");

const TABS = ["inspector", "findings", "graph", "shader", "compare", "problems"] as const;
export type Tab = (typeof TABS)[number];

export const isEmbedded = new URLSearchParams(location.search).has("embed");

export const layers = signal(USUAL_LAYERS);
export const tab = signal<Tab>("inspector");
export const isQuiz = signal(false);
export const isProjector = signal(false);

export function toggleLayer(layer: Layer): void {
  layers.value = ALL_LAYERS.filter((other) => layers.value.includes(other) !== (other === layer));
}

export function viewSettings(): ViewRecord {
  return { layers: layers.value.join(","), ...(tab.value !== "inspector" && { tab: tab.value }) };
}

/** These belong to the lecture and not to a text, so they last until they are turned off. */
export function classroomModes(): ViewRecord {
  return { ...(isQuiz.value && { quiz: "1" }), ...(isProjector.value && { projector: "1" }) };
}

export function adoptView(view: ViewRecord): void {
  batch(() => {
    layers.value = ALL_LAYERS.filter((layer) => (view.layers?.split(",") ?? USUAL_LAYERS).includes(layer));
    tab.value = TABS.find((name) => name === view.tab) ?? "inspector";
    isQuiz.value ||= Boolean(view.quiz);
    isProjector.value ||= Boolean(view.projector);
  });
}
