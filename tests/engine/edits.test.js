import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { moduleOf, richProgram } from "../soundness/programs.js";
import { functionOf, loadWasm, SAMPLES } from "../support/irlens.js";
import { SHAPES } from "../support/shapes.js";

const irlens = await loadWasm();
const texts = [
  ...SAMPLES.map((file) => readFileSync(file, "utf8")),
  ...[9, 10, 13, 24, 31, 37].flatMap((seed) => Array(5).fill(moduleOf([richProgram(seed)], "plain"))),
];
const TYPED = ["", " ", "}", "{", "\n", "nnan ", "%", '"', ";", "1", " #0", "...", "define void @g() {", "ptr @f", "é"];

/** Each gives the lines that replace the one at `at`. */
const EDITS = [
  () => [],
  (lines, at) => [lines[at], ""],
  (lines, _at, other) => [lines[other % lines.length]],
  (lines, at, other) => [lines[at], lines[other % lines.length]],
  (lines, at) => [
    lines[at]
      .replace(/fadd|fmul/, "fsub")
      .replace(/\d\.0/, "4.0")
      .replace(/0x[34]/, "0xC"),
  ],
  (lines, at) => [lines[at].replace(/= (f\w+|call) /, "= $1 nnan ")],
  (lines, at, other) => {
    const column = other % (lines[at].length + 1);
    return (lines[at].slice(0, column) + TYPED[other % TYPED.length] + lines[at].slice(column + (other % 2))).split(
      "\n",
    );
  },
];

test("after any edits, the report is that of a fresh run", async () => {
  const step = fc.record({
    edit: fc.nat(EDITS.length - 1),
    at: fc.nat(),
    other: fc.nat(),
    undoes: fc.boolean(),
    looks: fc.boolean(),
  });
  const property = fc.property(
    fc.nat(texts.length - 1),
    fc.array(step, { minLength: 1, maxLength: 8 }),
    (index, steps) => {
      const lines = texts[index].split("\n");
      const document = irlens.open(texts[index]);
      function replace(at, count, replacement) {
        document.replaceLines(at + 1, count, replacement.join("\n"));
        return lines.splice(at, count, ...replacement);
      }
      function compare() {
        assert.equal(document.text(), lines.join("\n"));
        assert.deepEqual(document.report(), irlens.analyse(lines.join("\n")), lines.join("\n"));
      }
      for (const { edit, at: place, other, undoes, looks } of steps) {
        const at = place % lines.length;
        const edited = EDITS[edit](lines, at, other);
        const replacement = edited.length ? edited : [""];
        if (looks) document.view(at + 1, at + 5, { quick: other % 2 === 0 });
        const removed = replace(at, 1, replacement);
        if (!undoes || looks) compare();
        if (undoes) replace(at, replacement.length, removed);
      }
      compare();
      document.close();
    },
  );
  await fc.assert(property, {
    seed: Number(process.env.FIRST_SEED ?? 1),
    numRuns: Number(process.env.PROGRAMS ?? 1500),
  });
});

test("memory is flat over 10,000 edits, broken ones among them", async () => {
  const fresh = await loadWasm();
  const document = fresh.open(readFileSync(SAMPLES.find((file) => file.endsWith("welcome.ll"))));
  const edit = (count) => {
    for (let round = 0; round < count; round++) {
      document.replaceLines(13, 1, `  %unit = ${["fdiv", "fdi", "fmul"][round % 3]} float %level, ${round}.0`);
      document.view(1, 40);
    }
    return fresh.heapBytes();
  };
  const settled = edit(500);
  assert.equal(edit(10_000), settled);
});

test("a view of a long module proves less until it is read, and never changes the report", () => {
  const text = `define internal float @callee(float %x) {\n  ret float %x\n}\n${SHAPES.functions(5000)}\n${functionOf("%r = call float @callee(float 1.0)")}`;
  const document = irlens.open(text);
  const argument = () => document.view(1, 3).functions[0].values[0].classes;
  assert.equal(argument().length, 10);
  while (document.readMore() < 1);
  assert.deepEqual(argument(), ["pnorm"]);
  assert.deepEqual(document.report(), irlens.analyse(text));
});
