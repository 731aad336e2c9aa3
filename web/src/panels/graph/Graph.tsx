// The current function's control-flow graph. It follows the cursor, and a block moves the cursor.
import { useMemo, useState } from "preact/hooks";
import { cursor, goTo } from "../../editor/editor.ts";
import { ask } from "../../engine/client.ts";
import { useAnswer } from "../../engine/use-answer.ts";
import { currentFunction } from "../../state/focus.ts";
import { hide, isHidden, reveal } from "../../state/quiz.ts";
import { isQuiz } from "../../state/view.ts";
import { layOut, MAX_BLOCKS, type Node, sketch } from "./drawing.ts";
import type { Box, Point } from "./layout-worker.ts";
import { Zoomable } from "./Zoomable.tsx";

function pathThrough(points: Point[]): string {
  const curves = points.slice(1, -1).map((point, index) => {
    const next = points[index + 2] ?? point;
    const share = index === points.length - 3 ? 1 : 0.5;
    return `Q${point.x},${point.y} ${point.x + (next.x - point.x) * share},${point.y + (next.y - point.y) * share}`;
  });
  return `M${points[0]?.x},${points[0]?.y} ${curves.join(" ")}`;
}

function NodeBox({ box, node, isCurrent }: { box: Box & Point; node: Node; isCurrent: boolean }) {
  return (
    <button
      type="button"
      class={`block ${node.look}`}
      style={{
        left: `${box.x - box.width / 2}px`,
        top: `${box.y - box.height / 2}px`,
        width: `${box.width}px`,
        height: `${box.height}px`,
      }}
      aria-current={isCurrent}
      onClick={() => goTo(node.block.line)}
    >
      {node.rows.join("\n")}
    </button>
  );
}

function Drawing({
  drawing: { width, height, boxes, arrows, nodes },
}: {
  drawing: Awaited<ReturnType<typeof layOut>>;
}) {
  const { line } = cursor.value;
  const current = nodes.findIndex(({ block, look }) => look !== "stub" && block.line <= line && line <= block.endLine);
  return (
    <Zoomable width={width} height={height} focus={boxes[Math.max(current, 0)]}>
      <svg width={width} height={height} aria-hidden="true">
        <marker id="arrowhead" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0,0 8,4 0,8z" />
        </marker>
        {arrows.map((arrow) => (
          <g class={arrow.isBack ? "arrow back" : "arrow"}>
            <path d={pathThrough(arrow.points)} marker-end="url(#arrowhead)" />
            <text x={arrow.x} y={arrow.y + 4}>
              {arrow.label}
            </text>
          </g>
        ))}
      </svg>
      {boxes.map((box) => (
        <NodeBox key={box.id} box={box} node={nodes[box.id] as Node} isCurrent={box.id === current} />
      ))}
    </Zoomable>
  );
}

export function Graph() {
  const holder = currentFunction.value;
  const [attempts, setAttempts] = useState(0);
  const outline = useAnswer(holder && String(holder.line), () => ask("outline", { line: holder?.line }));
  const blocks = outline.value?.blocks ?? [];
  const current = Math.max(
    0,
    blocks.findLastIndex((block) => block.line <= cursor.value.line),
  );
  const first = current - (current % MAX_BLOCKS);
  const tellsFacts = !isHidden("graph");
  const sketched = useMemo(() => sketch(blocks, first, tellsFacts), [outline.value, first, tellsFacts]);
  const key = useMemo(() => JSON.stringify(sketched), [sketched]);
  const drawing = useAnswer(outline.value && `${attempts} ${key}`, async () => ({
    ...(await layOut(sketched)),
    tellsFacts,
  }));
  if (!holder || outline.problem)
    return <p class="muted">{outline.problem ?? "Put the cursor in a function to see its control-flow graph."}</p>;
  return (
    <div class="graph-panel">
      <h2>
        <code>@{holder.name}</code>
      </h2>
      {blocks.length > MAX_BLOCKS && (
        <p class="muted">
          Blocks {first + 1} to {Math.min(first + MAX_BLOCKS, blocks.length)} of {blocks.length}, around the cursor.
        </p>
      )}
      {isQuiz.value && (
        <p>
          <button type="button" onClick={() => (tellsFacts ? hide : reveal)("graph")}>
            {tellsFacts ? "Hide" : "Reveal"} the blocks' facts
          </button>
        </p>
      )}
      {drawing.problem && (
        <p role="alert">
          {drawing.problem}{" "}
          <button type="button" onClick={() => setAttempts(attempts + 1)}>
            Try again
          </button>
        </p>
      )}
      {drawing.value?.tellsFacts === tellsFacts && <Drawing key={holder.name} drawing={drawing.value} />}
    </div>
  );
}
