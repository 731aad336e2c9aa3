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

/** A module of four functions. Each slot is a line, and lists what that line can be. */
const SLOTS = [
  ["", 'target triple = "amdgcn-amd-amdhsa"', 'target datalayout = "E"'],
  ["%pair = type { float, i32 }", "%pair = type { float, i64 }", ""],
  ["constant float 1.0", "constant float -2.0", "global float 1.0", "constant float", "constant ptr @b"]
    .map((rest) => `@table = ${rest}`)
    .concat("", "@other = alias float (float), ptr @c"),
  ["", "nofpclass(nan)", "nofpclass("].map((promise) => `declare ${promise} float @sinf(float)`).concat(""),
  ...["a", "b", "c", "d"].flatMap((name) => [
    ["", "internal ", "weak ", "nofpclass(inf) "]
      .map((prefix) => `define ${prefix}float @${name}(float %x) {`)
      .concat(
        `define internal float @${name}(float nofpclass(nan) %x) #0 {`,
        `define float @${name}(float %x, i32 %extra) {`,
        `define float @${name}(float %x {`,
        "define float @sinf(float %x) {",
        "define float @a(float %x) {",
      ),
    ["@a", "@b", "@c", "@d", "@sinf"]
      .flatMap((callee) => ["%x", "2.0"].map((argument) => `call float ${callee}(float ${argument})`))
      .concat("load float, ptr @table", "fmul float %x, %x", "fmul float", "extractvalue %pair zeroinitializer, 0")
      .map((instruction) => `  %y = ${instruction}`),
    ["  ret float %y", "  ret float 1.0"],
    ["}"],
  ]),
  ["", "!llvm.module.flags = !{!0}"],
  ['!0 = !{i32 1, !"entry", ptr @d}', '!0 = !{i32 1, !"entry", i32 0}'],
  ['"denormal-fp-math"="preserve-sign"', "nobuiltin"].map((attribute) => `attributes #0 = { ${attribute} }`),
];

test("after edits to callees, headers, globals and attributes, the report is that of a fresh run", async () => {
  const step = fc.record({ slot: fc.nat(SLOTS.length - 1), choice: fc.nat(), looks: fc.nat(2) });
  const start = fc.array(fc.nat(), { minLength: SLOTS.length, maxLength: SLOTS.length });
  const property = fc.property(start, fc.array(step, { minLength: 5, maxLength: 20 }), (choices, steps) => {
    // The first choices of a slot are valid, and only a valid module lets facts flow into callees.
    const lines = SLOTS.map((slot, index) => slot[choices[index] % Math.min(slot.length, slot.length > 9 ? 12 : 2)]);
    const document = irlens.open(lines.join("\n"));
    for (const { slot, choice, looks } of steps) {
      lines[slot] = SLOTS[slot][choice % SLOTS[slot].length];
      document.replaceLines(slot + 1, 1, lines[slot]);
      if (looks === 1) document.view(slot + 1, slot + 2, { quick: choice % 2 === 0 });
      if (looks) assert.deepEqual(document.report(), irlens.analyse(lines.join("\n")), lines.join("\n"));
    }
    document.close();
  });
  await fc.assert(property, {
    seed: Number(process.env.FIRST_SEED ?? 1),
    numRuns: Number(process.env.PROGRAMS ?? 500),
  });
});

test("memory is flat over 10,000 edits, broken ones among them", async () => {
  const fresh = await loadWasm();
  const document = fresh.open(readFileSync(SAMPLES.find((file) => file.endsWith("welcome.ll"))));
  const edit = (count) => {
    for (let round = 0; round < count; round++) {
      document.replaceLines(13, 1, `  %unit = ${["fdiv", "fdi", "fmul"][round % 3]} float %level, ${round}.0`);
      if (round % 10 === 0) document.replaceLines(1, 1, `; ${round}`);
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
