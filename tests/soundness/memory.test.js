// Programs that move numbers between pointers that may alias, in loops and through callees. A model runs each on
// memory that keeps to the assumptions, and every number that it loads must be within that load's fact.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse, parseNumber, problemsOf } from "../support/irlens.js";
import { Random } from "../support/random.js";
import { seeds } from "./execute.js";

const POINTERS = ["%p", "%q"];

function stepsOf(random, depth, counter) {
  return Array.from({ length: random.between(1, 4) }, () => {
    const id = counter.next++;
    const kind = random.pick([
      "load",
      "load",
      "load",
      "store",
      "copy",
      "chosen",
      ...(depth < 2 ? ["call", "call", "loop", "if"] : []),
    ]);
    const places = [0, 1].map(() => ({ pointer: random.between(0, 1), index: random.pick([0, 0, 1, 2]) }));
    const body = ["call", "loop", "if"].includes(kind) ? stepsOf(random, depth + 1, counter) : undefined;
    return { id, kind, places, body };
  });
}

function linesOf({ id, kind, places, body }, callees) {
  const [first, second] = places.map((_, side) => `ptr %at${id}.${side}`);
  const addresses = places.map(
    ({ pointer, index }, side) => `%at${id}.${side} = getelementptr float, ptr ${POINTERS[pointer]}, i64 ${index}`,
  );
  if (kind === "load") return [...addresses, `%v${id} = load float, ${first}`];
  if (kind === "store") return [...addresses, `store float ${100 + id}.0, ${first}`];
  if (kind === "copy") return [...addresses, `call void @llvm.memcpy.p0.p0.i64(${first}, ${second}, i64 4, i1 false)`];
  const choice = `%if${id} = freeze i1 poison`;
  if (kind === "chosen")
    return [
      ...addresses,
      choice,
      `%either${id} = select i1 %if${id}, ${first}, ${second}`,
      `%v${id} = load float, ptr %either${id}`,
    ];
  if (kind === "if")
    return [
      ...addresses,
      `${choice}\nbr label %fork${id}\nfork${id}:\nbr i1 %if${id}, label %then${id}, label %join${id}\nthen${id}:`,
      ...body.flatMap((step) => linesOf(step, callees)),
      `br label %end${id}\nend${id}:\nbr label %join${id}\njoin${id}:`,
      `%either${id} = phi ptr [ %at${id}.0, %end${id} ], [ %at${id}.1, %fork${id} ]`,
      `%v${id} = load float, ptr %either${id}`,
    ];
  if (kind === "call") {
    callees.push(definitionOf(`internal void @callee${id}`, body, callees));
    return [...addresses, `call void @callee${id}(${first}, ${second})`];
  }
  return [
    `br label %loop${id}\nloop${id}:`,
    ...body.flatMap((step) => linesOf(step, callees)),
    `%again${id} = freeze i1 poison\nbr i1 %again${id}, label %loop${id}, label %after${id}\nafter${id}:`,
  ];
}

const definitionOf = (head, steps, callees) =>
  [`define ${head}(ptr %p, ptr %q) {`, ...steps.flatMap((step) => linesOf(step, callees)), "ret void\n}\n"].join("\n");

/** Returns false if a callee's pointers are into one object. */
function execute(steps, pointers, memory, seen, random) {
  let isApart = true;
  for (const { id, kind, places, body } of steps) {
    const [first, second] = places.map(({ pointer, index }) => pointers[pointer] + index);
    if (kind === "load") seen.push([`%v${id}`, memory[first]]);
    const isTaken = random.pick([false, true]);
    if (kind === "if" && isTaken) isApart = execute(body, pointers, memory, seen, random) && isApart;
    if (kind === "if" || kind === "chosen") seen.push([`%v${id}`, memory[isTaken ? first : second]]);
    if (kind === "store") memory[first] = 100 + id;
    if (kind === "copy") memory[first] = memory[second];
    if (kind === "call")
      isApart = execute(body, [first, second], memory, seen, random) && isApart && Math.abs(first - second) > 8;
    for (let round = 0; kind === "loop" && round < 3; round++)
      isApart = execute(body, pointers, memory, seen, random) && isApart;
  }
  return isApart;
}

for (const isWithoutAliasing of [false, true])
  test(`loads hold what is ${isWithoutAliasing ? "stored or assumed, without aliasing" : "stored or assumed"}`, () => {
    const counter = { next: 0 };
    const programs = seeds(0, Number(process.env.PROGRAMS ?? 600)).map((seed) => stepsOf(new Random(seed), 0, counter));
    const callees = [];
    const text =
      programs.map((steps, index) => definitionOf(`void @f${index}`, steps, callees)).join("") + callees.join("");
    const assumptions = programs.flatMap((_, index) => [
      `--assume=f${index}:%p[*]=[1,2]`,
      `--assume=f${index}:%q[+4]=[2,3]`,
    ]);
    const declared = `${text}declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)\n`;
    const report = analyse(declared, ...assumptions, ...(isWithoutAliasing ? ["--no-alias"] : []));
    assert.deepEqual(problemsOf(report, "error"), []);
    const ranges = new Map(
      report.functions.flatMap(({ values }) => values).map(({ name, range }) => [name, range?.map(parseNumber)]),
    );
    let bounded = 0;
    const random = new Random(1);
    for (const [index, steps] of programs.entries())
      for (const q of isWithoutAliasing ? [32, 32, 32, 32] : [6, 7, 8, 9, 10, 32]) {
        const memory = Array.from({ length: 48 }, (_, at) => (at === q + 1 ? (q < 32 ? 2 : 3) : at < 24 ? 1 : -7));
        const seen = [];
        if (!execute(steps, [8, q], memory, seen, random) && isWithoutAliasing) continue;
        for (const [name, value] of seen) {
          const [least, greatest] = ranges.get(name) ?? [-Infinity, Infinity];
          assert.ok(least <= value && value <= greatest, `program ${index}, %q at ${q}: ${name} is ${value}`);
          bounded += greatest <= 3;
        }
      }
    assert.ok(bounded > programs.length / 4, `only ${bounded} loads are bounded`);
  });

test("a loop that updates an array in place loads what was assumed only ahead of its stores", () => {
  const loops = seeds(0, 600).map((seed) => {
    const random = new Random(seed);
    const accessOf = (_, index) => ({
      name: `${seed}.${index}`,
      isStore: random.pick([false, true]),
      offset: random.pick([0, 0, 1, -1]),
    });
    return {
      step: random.pick([1, 2, 3, 4, -1, -2]),
      rounds: random.pick([1, 1, 2]),
      accesses: Array.from({ length: 3 }, accessOf),
    };
  });
  const accessLines = ({ name, isStore, offset }) => [
    `%base${name} = getelementptr inbounds float, ptr %p, i64 %i`,
    `%at${name} = getelementptr inbounds float, ptr %base${name}, i64 ${offset}`,
    isStore ? `store float 9.0, ptr %at${name}` : `%v${name} = load float, ptr %at${name}`,
  ];
  const definitions = loops.map(
    ({ step, rounds, accesses }, index) => `define void @f${index}(ptr %p, i64 %n) {
entry:
br label %outer
outer:
br label %loop
loop:
%i = phi i64 [ 20, %outer ], [ %next, %loop ]
${accesses.flatMap(accessLines).join("\n")}
%next = add nsw i64 %i, ${step}
%done = icmp eq i64 %next, %n
br i1 %done, label %after, label %loop
after:
${rounds > 1 ? "%again = freeze i1 poison\nbr i1 %again, label %outer, label %end\nend:" : ""}
ret void
}
`,
  );
  const report = analyse(definitions.join(""), "--assume=*:%p[*]=1");
  assert.deepEqual(problemsOf(report, "error"), []);
  let bounded = 0;
  for (const [index, { step, rounds, accesses }] of loops.entries()) {
    const memory = Array(48).fill(1);
    for (let iteration = 0; iteration < 4 * rounds; iteration++)
      for (const { name, isStore, offset } of accesses) {
        const at = 20 + (iteration % 4) * step + offset;
        if (isStore) memory[at] = 9;
        else if (report.functions[index].values.find((value) => value.name === `%v${name}`).range?.join() === "1,1") {
          assert.equal(memory[at], 1, `%v${name}`);
          bounded += accesses.some((other) => other.isStore);
        }
      }
  }
  assert.ok(bounded > 100, `only ${bounded} loads are bounded`);
});
