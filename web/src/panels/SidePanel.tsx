import { computed } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { cursor } from "../editor/editor.ts";
import { checks } from "../engine/checks.ts";
import { problems } from "../engine/survey.ts";
import { verdicts } from "../engine/verdicts.ts";
import { isQuiz, type Tab, tab } from "../state/view.ts";
import { Compare } from "./compare/Compare.tsx";
import { Findings } from "./Findings.tsx";
import { Graph } from "./graph/Graph.tsx";
import { Inspector } from "./Inspector.tsx";
import { Problems } from "./Problems.tsx";
import { Shader } from "./Shader.tsx";
import { Splitter } from "./Splitter.tsx";

const PANELS: Record<Tab, [label: string, panel: FunctionComponent]> = {
  inspector: ["Inspector", Inspector],
  findings: ["Findings", Findings],
  graph: ["Graph", Graph],
  shader: ["Shader", Shader],
  compare: ["Compare", Compare],
  problems: ["Problems", Problems],
};
const TABS = Object.keys(PANELS) as Tab[];

const counts = computed(
  (): Partial<Record<Tab, number>> => ({
    problems: problems.value.length,
    compare: isQuiz.value ? 0 : verdicts.value.list.filter(({ verdict }) => verdict === "wrong").length,
    findings: isQuiz.value ? 0 : checks.value.findings.filter(({ status }) => status === "confirmed").length,
  }),
);
/** The panel starts from its top whenever this changes. */
const subject = computed(() => (tab.value === "inspector" ? cursor.value.line : tab.value));

function moveBetweenTabs(event: KeyboardEvent): void {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step) return;
  tab.value = TABS.at((TABS.indexOf(tab.value) + step) % TABS.length) ?? tab.value;
  document.getElementById(`tab-${tab.value}`)?.focus();
}

export function SidePanel() {
  const [, Panel] = PANELS[tab.value];
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void scroller.current?.scrollTo(0, 0), [subject.value]);
  return (
    <aside aria-label="Details">
      <Splitter />
      <div role="tablist" onKeyDown={moveBetweenTabs}>
        {TABS.map((name) => (
          <button
            type="button"
            role="tab"
            id={`tab-${name}`}
            aria-selected={tab.value === name}
            tabIndex={tab.value === name ? 0 : -1}
            onClick={() => {
              tab.value = name;
            }}
          >
            {PANELS[name][0]}
            {Boolean(counts.value[name]) && <span class="count">{counts.value[name]}</span>}
          </button>
        ))}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div ref={scroller} role="tabpanel" aria-labelledby={`tab-${tab.value}`} tabIndex={0}>
        <Panel />
      </div>
    </aside>
  );
}
