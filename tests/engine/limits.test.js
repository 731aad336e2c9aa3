import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse, functionOf, loadWasm, problemsOf } from "../support/irlens.js";
import { SHAPES } from "../support/shapes.js";

const chain = (count, link) => Array.from({ length: count }, (_, index) => link(index)).join("\n");
const nested = (depth) =>
  functionOf(`%p = alloca ${"[1 x ".repeat(depth)}float${"]".repeat(depth)}\n%r = fneg float %x`);
const types = (count) =>
  `${chain(count, (i) => `%t${i} = type { %t${i + 1} }`)}\n%t${count} = type { float }\n${functionOf("%p = alloca %t0\n%r = fneg float %x")}`;
const nodes = (count) => `!dx.resources = !{!0}\n${chain(count, (i) => `!${i} = !{!${i + 1}}`)}\n!${count} = !{}\n`;
const lanes = (count) => functionOf(`%v = fneg <${count} x float> splat (float 1.0)\n%r = fneg float %x`);

const LIMITS = [
  ["nesting", nested(190), nested(100_000), /200/],
  ["a chain of types", types(990), types(100_000), /1,?000/],
  ["a chain of metadata", nodes(990), nodes(100_000), /1,?000/],
  ["vector lanes", lanes(65_536), lanes(2_000_000_000), /65,?536/],
  ["instructions", "", functionOf(`${"fence acquire\n".repeat(1_000_001)}%r = fneg float %x`), /million|1,?000,?000/],
  ["size", "", Buffer.alloc((64 << 20) + 1, "\n"), /64 MiB/],
];

for (const [limit, within, beyond, message] of LIMITS)
  test(`the limit on ${limit}`, async () => {
    for (const report of [analyse, (await loadWasm()).analyse]) {
      assert.deepEqual(problemsOf(report(within), "error"), []);
      assert.match(problemsOf(report(beyond), "error")[0].message, message);
    }
  });

// The wasm stack is small, so a recursion that follows the input would overflow it.
for (const [shape, make] of Object.entries(SHAPES))
  test(`no recursion follows ${shape}`, async () => {
    const document = (await loadWasm()).open(make(20_000));
    const report = document.report();
    assert.deepEqual(problemsOf(report, "error"), []);
    assert.ok(document.explain({ function: report.functions[0].name, value: "ret" }).classes.length > 0);
  });
