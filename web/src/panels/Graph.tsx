// The current function's control-flow graph. It follows the cursor, and a block moves the cursor.
import { type Remote, wrap } from "comlink";
import type { Block } from "irlens";
import { useEffect, useRef } from "preact/hooks";
import { goTo } from "../editor/editor.ts";
import { ask } from "../engine/client.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { currentFunction, cursor } from "../state/focus.ts";
import { isQuiz } from "../state/view.ts";
import type { Box, LayOut, Point } from "./layout-worker.ts";

/** Layout time grows faster than the graph, so a large one is drawn a stretch at a time. */
const MAX_BLOCKS = 120;
const [ROW_HEIGHT, CHARACTER_WIDTH, MAX_ROW_LENGTH, MAX_ROWS] = [16, 6.7, 40, 6];

let layOut: Remote<LayOut> | undefined;

function rowsOf(block: Block): string[] {
  const role = !block.reached
    ? " (never runs)"
    : block.loopDepth
      ? ` ↻${block.loopDepth > 1 ? block.loopDepth : ""}`
      : "";
  return [block.name + role, ...(isQuiz.peek() ? [] : block.recurrences)]
    .slice(0, MAX_ROWS)
    .map((row) => (row.length > MAX_ROW_LENGTH ? `${row.slice(0, MAX_ROW_LENGTH - 1)}…` : row));
}

async function draw(blocks: Block[], first: number) {
  const isShown = (id: number) => id >= first && id < first + MAX_BLOCKS;
  const shown = [...blocks.entries()].filter(([id]) => isShown(id));
  const boxes = shown.map(([id, block]) => {
    const rows = rowsOf(block);
    return {
      id,
      width: Math.max(...rows.map((row) => row.length)) * CHARACTER_WIDTH + 20,
      height: rows.length * ROW_HEIGHT + 12,
    };
  });
  const arrows = shown.flatMap(([from, { successors }]) =>
    [...new Map(successors.map((edge) => [edge.block, edge])).values()]
      .filter((edge) => isShown(edge.block))
      .map((edge) => ({
        from,
        to: edge.block,
        label: edge.when === undefined ? "" : String(edge.when),
        isBack: Boolean(edge.back),
      })),
  );
  layOut ??= wrap<LayOut>(new Worker(new URL("./layout-worker.ts", import.meta.url), { type: "module" }));
  return { ...(await layOut(boxes, arrows)), blocks };
}

function pathThrough(points: Point[]): string {
  const curves = points.slice(1, -1).map((point, index) => {
    const next = points[index + 2] ?? point;
    const share = index === points.length - 3 ? 1 : 0.5;
    return `Q${point.x},${point.y} ${point.x + (next.x - point.x) * share},${point.y + (next.y - point.y) * share}`;
  });
  return `M${points[0]?.x},${points[0]?.y} ${curves.join(" ")}`;
}

function BlockBox({ box, block }: { box: Box & Point; block: Block }) {
  const element = useRef<HTMLButtonElement>(null);
  const isCurrent = block.line <= cursor.value.line && cursor.value.line <= block.endLine;
  useEffect(() => {
    if (isCurrent) element.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [isCurrent]);
  return (
    <button
      ref={element}
      type="button"
      class={`block ${block.loopDepth ? "in-loop" : ""} ${block.reached ? "" : "dead"}`}
      style={{
        left: `${box.x - box.width / 2}px`,
        top: `${box.y - box.height / 2}px`,
        width: `${box.width}px`,
        height: `${box.height}px`,
      }}
      aria-current={isCurrent}
      onClick={() => goTo(block.line)}
    >
      {rowsOf(block).join("\n")}
    </button>
  );
}

export function Graph() {
  const holder = currentFunction.value;
  const outline = useAnswer(holder && String(holder.line), () => ask("outline", { line: holder?.line }));
  const blocks = outline.value?.blocks ?? [];
  const current = Math.max(
    0,
    blocks.findLastIndex((block) => block.line <= cursor.value.line),
  );
  const first = current - (current % MAX_BLOCKS);
  const drawing = useAnswer(
    outline.value && `${first} ${JSON.stringify(blocks.slice(first, first + MAX_BLOCKS))}`,
    () => draw(blocks, first),
  ).value;
  if (!holder || outline.problem)
    return <p class="muted">{outline.problem ?? "Put the cursor in a function to see its control-flow graph."}</p>;
  return (
    <>
      <h2>
        <code>@{holder.name}</code> <small>↻ in a loop · dashed: back edge</small>
      </h2>
      {blocks.length > MAX_BLOCKS && (
        <p class="muted">
          Blocks {first + 1} to {Math.min(first + MAX_BLOCKS, blocks.length)} of {blocks.length}, around the cursor.
        </p>
      )}
      {drawing && (
        <div class="graph" style={{ width: `${drawing.width}px`, height: `${drawing.height}px` }}>
          <svg width={drawing.width} height={drawing.height} aria-hidden="true">
            <marker id="arrowhead" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
              <path d="M0,0 8,4 0,8z" />
            </marker>
            {drawing.arrows.map((arrow) => (
              <g class={arrow.isBack ? "arrow back" : "arrow"}>
                <path d={pathThrough(arrow.points)} marker-end="url(#arrowhead)" />
                <text x={arrow.x} y={arrow.y + 4}>
                  {arrow.label}
                </text>
              </g>
            ))}
          </svg>
          {drawing.boxes.map((box) => {
            const block = drawing.blocks[box.id];
            return block && <BlockBox key={box.id} box={box} block={block} />;
          })}
        </div>
      )}
    </>
  );
}
