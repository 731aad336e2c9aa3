// Runs clang's IR for loops.c with a note in every block, and says how often each loop went round.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { run, scratch } from "../../support/irlens.js";

export const countsOf = (loop) =>
  [loop.tripCount, loop.maxTripCount, ...Object.values(loop.conditionalTripCount ?? {})].filter(Boolean);

const reached = (start, edgesOf, avoided) => {
  const seen = new Set([start]);
  for (const block of seen) for (const other of block === avoided ? [] : edgesOf(block)) seen.add(other);
  return seen;
};

/** A natural loop: the blocks that its header dominates and that lead back to it. */
function shapeOf(header, successors) {
  const blocks = [...successors.keys()];
  const outside = reached(blocks[0], (block) => successors.get(block), header);
  const inside = (block) => block === header || !outside.has(block);
  const predecessors = (block) => blocks.filter((other) => inside(other) && successors.get(other).includes(block));
  return { blocks: reached(header, predecessors), latches: new Set(predecessors(header)) };
}

function typeOfResult(instruction) {
  const cast = /^(?:trunc|zext|sext|ptrto\w+|fpto.i) .* to (\w+)/.exec(instruction);
  if (cast || instruction.startsWith("getelementptr")) return cast?.[1] ?? "ptr";
  return /\b(i\d+|ptr)\b/.exec(instruction.replace(/^select i1|range\(.*?\)/, ""))[1];
}

/** Adds the notes to one function. A stack slot is noted with what is stored to it. */
function instrument(text, holder, notes) {
  const names = new Set(holder.loops.flatMap(countsOf).flatMap((count) => count.match(/%[\w.-]+/g) ?? []));
  const [successors, homes] = [new Map(), new Map()];
  const noteOf = (meaning, bits) => `  call void @note(i32 ${notes.push(meaning) - 1}, i64 ${bits})`;
  const noteValue = (name, type, value = name) => {
    const wide = `%noted.${notes.length}`;
    const cast = type === "ptr" ? "ptrtoint" : type === "i64" ? "bitcast" : "zext";
    return [`  ${wide} = ${cast} ${type} ${value} to i64`, noteOf({ name, bits: Number(type.slice(1)) || 64 }, wide)];
  };
  const [header, ...body] = text.split("\n");
  const parameters = [...header.matchAll(/\b(i32|ptr) [^%]*(%\w+)/g)].filter(([, , name]) => names.has(name));
  let waiting = parameters.flatMap(([, type, name]) => noteValue(name, type));
  let block;
  const lines = body.flatMap((line) => {
    const label = /^([\w.-]+):/.exec(line);
    if (label) {
      block = `%${label[1]}`;
      successors.set(block, []);
      waiting.push(noteOf({ block, holder }, 0));
      return [line];
    }
    successors.get(block)?.push(...[...line.matchAll(/label (%[\w.-]+)/g)].map(([, target]) => target));
    const [, name, instruction] = /^ {2}(%[\w.-]+) = (.*)/.exec(line) ?? [];
    if (name) homes.set(name, block);
    const store = /^ {2}store (i\d+|ptr) (\S+), ptr (%[\w.-]+)/.exec(line);
    const after =
      names.has(name) && !instruction.startsWith("alloca") ? noteValue(name, typeOfResult(instruction)) : [];
    if (store && names.has(store[3]) && text.includes(`${store[3]} = alloca`))
      after.push(...noteValue(store[3], store[1], store[2]));
    if (instruction?.startsWith("phi ")) {
      waiting.push(...after);
      return [line];
    }
    const before = waiting;
    waiting = [];
    return [...before, line, ...after];
  });
  for (const loop of holder.loops) loop.shape = { ...shapeOf(loop.header, successors), homes };
  return [header, ...lines].join("\n");
}

/** Yields `{ holder, loop, trips, lookUp }` for each time that a loop was entered. */
export function* runsOfLoops(module, report) {
  const notes = [];
  const instrumented = module
    .replace(/^define .*?@(\w+)\(.*?^}/gms, (text, name) =>
      instrument(
        text,
        report.functions.find((holder) => holder.name === name),
        notes,
      ),
    )
    .replace(/^attributes (#\d+) = .*/gm, "attributes $1 = { nounwind }");
  const table = `@loops = constant [${report.functions.length} x ptr] [${report.functions.map(({ name }) => `ptr @${name}`)}]
@loop_count = constant i32 ${report.functions.length}
declare void @note(i32, i64)\n`;
  const [file, executable] = [join(scratch, "traced.ll"), join(scratch, "traced")];
  writeFileSync(file, instrumented + table);
  run("clang-22", [
    "-O0",
    "-w",
    "-fuse-ld=lld-22",
    file,
    join(import.meta.dirname, "driver.c"),
    "-lm",
    "-o",
    executable,
  ]);

  const values = new Map();
  const open = new Map();
  for (const line of run(executable, []).trim().split("\n")) {
    const [index, number] = line.split(" ");
    const { name, bits, block, holder } = notes[index];
    if (name) values.set(name, { bits, number: BigInt(number) });
    for (const loop of holder?.loops ?? []) {
      if (block === loop.header && !open.has(loop))
        open.set(loop, { holder, loop, trips: 0, onEntry: new Map(values) });
      const current = open.get(loop);
      if (current && loop.shape.latches.has(block)) current.trips++;
      if (!current || loop.shape.blocks.has(block)) continue;
      open.delete(loop);
      // Invariants that the loop itself computes are known only once it has run.
      const lookUp = (other) =>
        (loop.shape.blocks.has(loop.shape.homes.get(other)) ? values : current.onEntry).get(other);
      yield { ...current, lookUp };
    }
  }
}
