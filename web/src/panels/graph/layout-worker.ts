// Lays out a control-flow graph, which takes too long for the main thread and must not hold up the engine.
import { Graph, layout } from "@dagrejs/dagre";
import { expose } from "comlink";

export interface Point {
  x: number;
  y: number;
}

export interface Box {
  id: number;
  width: number;
  height: number;
}

export interface Arrow {
  from: number;
  to: number;
  label: string;
  isBack: boolean;
}

const SELF_LOOP_REACH = 22;
const LABEL_CHARACTER_WIDTH = 7;

/** Dagre keeps room beside a block for its edge to itself, but routes that edge far outside the drawing. */
function selfLoop({ x, y, width }: Box & Point, label: string) {
  const [side, far] = [x + width / 2, x + width / 2 + SELF_LOOP_REACH];
  const corners = [
    [side, y + 9],
    [far, y + 9],
    [far, y - 9],
    [side, y - 9],
  ] as const;
  return { x: far + 4 + (label.length * LABEL_CHARACTER_WIDTH) / 2, y, points: corners.map(([x, y]) => ({ x, y })) };
}

function layOut(boxes: Box[], arrows: Arrow[]) {
  const graph = new Graph({ multigraph: true }).setGraph({
    nodesep: 14,
    edgesep: 8,
    ranksep: 40,
    marginx: 8,
    marginy: 8,
  });
  for (const { id, width, height } of boxes) graph.setNode(String(id), { width, height });
  for (const [index, { from, to, label }] of arrows.entries()) {
    const width = label.length * LABEL_CHARACTER_WIDTH + (from === to ? SELF_LOOP_REACH : 0);
    graph.setEdge(String(from), String(to), { width, height: 12, labelpos: "c" }, String(index));
  }
  layout(graph);
  const routed = arrows.map((arrow, index) => ({
    ...arrow,
    ...(arrow.from === arrow.to
      ? selfLoop(graph.node(String(arrow.from)) as Box & Point, arrow.label)
      : (graph.edge(String(arrow.from), String(arrow.to), String(index)) as Point & { points: Point[] })),
  }));
  const labelEnds = routed.map(({ x, label }) => x + (label.length * LABEL_CHARACTER_WIDTH) / 2);
  return {
    width: Math.max(Number(graph.graph().width), ...labelEnds.filter(Number.isFinite)),
    height: Number(graph.graph().height),
    boxes: boxes.map((box) => ({ ...box, ...(graph.node(String(box.id)) as Point) })),
    arrows: routed,
  };
}

export type LayOut = typeof layOut;

expose(layOut);
