// Turns a stretch of a function's blocks into boxes and arrows, and has them laid out.
import { wrap } from "comlink";
import type { Block } from "irlens";
import type { Arrow, Box, LayOut } from "./layout-worker.ts";

/** Layout time grows faster than the graph, so a large one is drawn a stretch at a time. */
export const MAX_BLOCKS = 120;
const [ROW_HEIGHT, CHARACTER_WIDTH, MAX_ROW_LENGTH, MAX_ROWS, MAX_LABEL_LENGTH] = [16, 6.7, 40, 6, 20];

export interface Node {
  rows: string[];
  /** For a stub, the first of the blocks outside the stretch that it stands for. */
  block: Block;
  look: "plain" | "in-loop" | "dead" | "stub";
}

type Edge = Block["successors"][number];

const cut = (text: string, length: number) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

/** That a block never runs, and what its recurrences are, would give a quiz away. */
function nodeOf(block: Block, tellsFacts: boolean): Node {
  const look = tellsFacts && !block.reached ? "dead" : block.loopDepth ? "in-loop" : "plain";
  const role = { dead: " (never runs)", "in-loop": ` ↻${block.loopDepth > 1 ? block.loopDepth : ""}`, plain: "" }[look];
  const rows = [block.name + role, ...(tellsFacts ? block.recurrences : [])];
  return { block, look, rows: rows.slice(0, MAX_ROWS).map((row) => cut(row, MAX_ROW_LENGTH)) };
}

function stubOf(direction: "from" | "to", others: Block[]): Node {
  const [block, ...more] = [...new Set(others)] as [Block];
  const row = `${direction} ${cut(block.name, MAX_ROW_LENGTH)}${more.length ? ` and ${more.length} more` : ""}`;
  return { block, look: "stub", rows: [row] };
}

function arrowOf(from: number, to: number, edges: Edge[]): Arrow {
  const conditions = edges.flatMap((edge) => edge.case ?? edge.when ?? []);
  return { from, to, label: cut(conditions.join(", "), MAX_LABEL_LENGTH), isBack: edges.every(({ back }) => back) };
}

/** The edges that leave a block for outside the stretch end in one stub, and those that come in start from another. */
export function sketch(blocks: Block[], first: number, tellsFacts: boolean): { nodes: Node[]; arrows: Arrow[] } {
  const shown = blocks.slice(first, first + MAX_BLOCKS);
  const isShown = (id: number) => id >= first && id < first + shown.length;
  const nodes = shown.map((block) => nodeOf(block, tellsFacts));
  const arrows: Arrow[] = [];
  for (const [from, { successors }] of shown.entries())
    for (const [to, edges] of Map.groupBy(successors, ({ block }) => (isShown(block) ? block - first : undefined))) {
      const targets = edges.map(({ block }) => blocks[block] as Block);
      arrows.push(arrowOf(from, to ?? nodes.push(stubOf("to", targets)) - 1, edges));
    }
  const entering = blocks.flatMap((source, id) =>
    isShown(id) ? [] : source.successors.filter(({ block }) => isShown(block)).map((edge) => ({ ...edge, source })),
  );
  for (const [to, edges] of Map.groupBy(entering, ({ block }) => block - first)) {
    const sources = edges.map(({ source }) => source);
    const arrow = arrowOf(nodes.push(stubOf("from", sources)) - 1, to, edges);
    arrows.push(new Set(sources).size > 1 ? { ...arrow, label: "" } : arrow);
  }
  return { nodes, arrows };
}

let layOutInWorker: ((boxes: Box[], arrows: Arrow[]) => Promise<ReturnType<LayOut>>) | undefined;

function startWorker(): NonNullable<typeof layOutInWorker> {
  const worker = new Worker(new URL("./layout-worker.ts", import.meta.url), { type: "module" });
  const remote = wrap<LayOut>(worker);
  const lost = Promise.withResolvers<never>();
  worker.addEventListener("error", () => {
    layOutInWorker = undefined;
    lost.reject(new Error("The code that draws graphs could not be loaded, perhaps because you are offline."));
  });
  return (boxes, arrows) => Promise.race([remote(boxes, arrows), lost.promise]);
}

export async function layOut({ nodes, arrows }: ReturnType<typeof sketch>) {
  const boxes = nodes.map(({ rows }, id) => ({
    id,
    width: Math.max(...rows.map((row) => row.length)) * CHARACTER_WIDTH + 20,
    height: rows.length * ROW_HEIGHT + 12,
  }));
  layOutInWorker ??= startWorker();
  return { ...(await layOutInWorker(boxes, arrows)), nodes };
}
