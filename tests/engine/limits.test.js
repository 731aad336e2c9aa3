import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse, functionOf, loadWasm, problemsOf } from "../support/irlens.js";
import { CROSSED_SHAPES, SHAPES } from "../support/shapes.js";

const chain = (count, link) => Array.from({ length: count }, (_, index) => link(index)).join("\n");
const nested = (depth) =>
  functionOf(`%p = alloca ${"[1 x ".repeat(depth)}float${"]".repeat(depth)}\n%r = fneg float %x`);
const types = (count) =>
  `${chain(count, (i) => `%t${i} = type { %t${i + 1} }`)}\n%t${count} = type { float }\n${functionOf("%p = alloca %t0\n%r = fneg float %x")}`;
const nodes = (count) => `!dx.resources = !{!0}\n${chain(count, (i) => `!${i} = !{!${i + 1}}`)}\n!${count} = !{}\n`;
const lanes = (count) => functionOf(`%v = fneg <${count} x float> splat (float 1.0)\n%r = fneg float %x`);
const digits = (count) => functionOf(`%n = add i99999 1, ${"9".repeat(count)}\n%r = fneg float %x`);

const LIMITS = [
  ["nesting", nested(190), nested(100_000), /200/],
  ["a chain of types", types(990), types(100_000), /1,?000/],
  ["a chain of metadata", nodes(990), nodes(100_000), /1,?000/],
  ["vector lanes", lanes(65_536), lanes(2_000_000_000), /65,?536/],
  ["instructions", "", functionOf(`${"fence acquire\n".repeat(1_000_001)}%r = fneg float %x`), /million|1,?000,?000/],
  ["digits", digits(10_000), digits(1_000_000), /10,?000/],
  ["size", "", Buffer.alloc((64 << 20) + 1, "\n"), /64 MiB/],
];

for (const [limit, within, beyond, message] of LIMITS)
  test(`the limit on ${limit}`, async () => {
    for (const report of [analyse, (await loadWasm()).analyse]) {
      assert.deepEqual(problemsOf(report(within), "error"), []);
      assert.match(problemsOf(report(beyond), "error")[0].message, message);
    }
  });

test("LLVM's own analyses are left out of a long function, with a note", () => {
  const [within, beyond] = [4999, 5000].map((size) => analyse(SHAPES.instructions(size), "--llvm"));
  assert.deepEqual(
    [within, beyond].map(({ functions }) => "llvmClasses" in functions[0].values[1]),
    [true, false],
  );
  assert.match(beyond.diagnostics[0].message, /5,?000/);
});

// Memory shows growth as well as time does, and is the same on every run.
for (const [shape, make] of Object.entries(CROSSED_SHAPES))
  test(`memory grows linearly with ${shape}`, async () => {
    const irlens = await loadWasm();
    irlens.analyse(make(4000), { prelink: true });
    assert.ok(irlens.heapBytes() < 64 << 20, `${irlens.heapBytes() >> 20} MB`);
  });

// The wasm stack is small, so a recursion that follows the input would overflow it.
for (const [shape, make] of Object.entries(SHAPES))
  test(`no recursion follows ${shape}`, async () => {
    const document = (await loadWasm()).open(make(20_000));
    const report = document.report();
    assert.deepEqual(problemsOf(report, "error"), []);
    assert.ok(document.explain({ function: report.functions[0].name, value: "ret" }).classes.length > 0);
  });
