// What the user has chosen. All but the theme travels in links and drafts, as the engine's options.
import { batch, signal } from "@preact/signals";
import type { Options } from "irlens";
import { LAYERS, type Layer } from "../editor/layers.ts";
import { analysisOptions } from "./options.ts";

const ALL_LAYERS = Object.keys(LAYERS) as Layer[];

const TABS = ["inspector", "graph", "shader", "compare", "problems"] as const;
export type Tab = (typeof TABS)[number];

export const isEmbedded = new URLSearchParams(location.search).has("embed");

export const layers = signal(ALL_LAYERS);
export const tab = signal<Tab>("inspector");
export const isQuiz = signal(false);
export const isProjector = signal(false);

export function toggleLayer(layer: Layer): void {
  layers.value = ALL_LAYERS.filter((other) => layers.value.includes(other) !== (other === layer));
}

export function allSettings(): Options {
  const view: Record<string, string> = { layers: layers.value.join(",") };
  if (tab.value !== "inspector") view.tab = tab.value;
  if (isQuiz.value) view.quiz = "1";
  if (isProjector.value) view.projector = "1";
  return { ...analysisOptions.value, view };
}

export function adoptSettings({ view = {}, function: _function, timings: _timings, ...options }: Options): void {
  batch(() => {
    analysisOptions.value = options;
    layers.value = ALL_LAYERS.filter((layer) => view.layers?.split(",").includes(layer) ?? true);
    tab.value = TABS.find((name) => name === view.tab) ?? "inspector";
    isQuiz.value = Boolean(view.quiz);
    isProjector.value = Boolean(view.projector);
  });
}
