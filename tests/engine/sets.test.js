// Sets of values, as users write them in assumptions and as irlens words them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { functionOf, loadWasm, problemsOf, valueIn } from "../support/irlens.js";

const irlens = await loadWasm();
const COPY = functionOf("%r = fneg float %x");
const CONVERSION = functionOf("%r = sitofp i8 %x to float", "i8 %x");

/** What the page shows beside a line. */
function wordsOn(line, text, set) {
  const document = irlens.open(text, { assume: set ? [`f:%x=${set}`] : [] });
  const note = document.view(line, line).functions[0].notes.find((other) => other.line === line && other.classes);
  document.close();
  return [note.text.replace("%x: ", ""), note.range].filter(Boolean).join(" ");
}

test("an assumption is a number, bounds, classes, or what a value is not", () => {
  for (const [set, words] of [
    [">0", "not NaN, > 0"],
    [">= 0", "not NaN, >= 0"],
    ["(0,1]", "finite, > 0 [1.401e-45, 1]"],
    ["[1, 2)", "finite, > 0 [1, 2)"],
    [">1 and <2", "finite, > 0 (1, 2)"],
    [">=1,<=2", "finite, > 0 [1, 2]"],
    ["not nan", "not NaN"],
    ["not NaN, not inf", "finite"],
    ["finite, <0", "finite, < 0"],
    ["1.5", "= 1.5"],
    ["-0.5 or NaN", "= -0.5 or NaN"],
    ["-0", "= -0"],
    ["0", "zero"],
    ["[1,2],nan", "finite and > 0, or NaN [1, 2]"],
    ["pzero,pnorm", "finite, >= 0"],
    ["finite and <= 0, or NaN", "finite and <= 0, or NaN"],
    ["not subnormal and not -inf", "never subnormal or -inf"],
    ["not psub, not -0, not snan", "never -0, positive subnormal or sNaN"],
  ])
    assert.equal(wordsOn(1, COPY, set), words, set);
});

test("a one-sided bound on an integer is signed", () => {
  for (const [set, range] of [
    [">0", "1,127"],
    ["<0", "-128,-1"],
    ["(1,5)", "2,4"],
    [">=2.5", "3,127"],
    ["7", "7,7"],
  ])
    assert.equal(valueIn(irlens.analyse(CONVERSION, { assume: [`f:%x=${set}`] }), "%r").range.join(), range, set);
});

test("a set that is malformed, ambiguous or surely empty is refused", () => {
  for (const set of ["", "big", "1.5x", "[2,1]", ">2,<1", "[0,1", "not", "not 1", "not nan, inf", "<0 or >1", "nan or"])
    assert.throws(() => irlens.analyse(COPY, { assume: [`f:%x=${set}`] }), /an assumption looks like/, set);
});

test("an assumption that says nothing new, or allows nothing, is ignored with a warning", () => {
  for (const [text, set, why] of [
    [COPY, "number,nan", /nothing else anyway/],
    [functionOf("%r = fneg float %x", "float nofpclass(nan) %x"), "not nan", /nothing else anyway/],
    [functionOf("%r = fneg float %x", "float nofpclass(nan) %x"), "nan", /no such value/],
    [COPY, "(1,1)", /no such value/],
    [CONVERSION, "[0,1000]", /nothing else anyway/],
    [CONVERSION, "1.5", /no such value/],
    [CONVERSION, "finite", /no classes/],
  ]) {
    const report = irlens.analyse(text, { assume: [`f:%x=${set}`] });
    assert.match(problemsOf(report, "warning")[0].message, why, set);
    assert.deepEqual(report.functions, irlens.analyse(text).functions, set);
  }
});

test("a quoted name may hold what a set does", () => {
  const text = functionOf('%r = fneg float %"a=b"', 'float %"a=b"');
  assert.deepEqual(valueIn(irlens.analyse(text, { assume: ['f:%"a=b"=>=2'] }), "%r").range, ["-inf", "-2"]);
});

test("a run says whether its inputs are ruled out", () => {
  const document = irlens.open(COPY, { assume: ["f:%x=>0"] });
  assert.deepEqual(
    ["1", "0", "nan"].map((inputs) => document.run({ function: "f" }, inputs).ruledOut),
    [undefined, true, true],
  );
  document.close();
});
