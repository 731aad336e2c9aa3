// The engine remembers answers across functions. What it finds in one must not depend on what else it has seen.
import assert from "node:assert/strict";
import { test } from "node:test";
import { moduleOf, richProgram } from "../soundness/programs.js";
import { analyse, loadWasm, valueIn } from "../support/irlens.js";

const irlens = await loadWasm();

const PLAIN = {
  type: "float",
  flags: "",
  second: "%y",
  tolerance: "",
  predicate: "olt",
  promise: "",
  range: "0, 8",
  attributes: "",
  table: "@low",
  passed: "0.0",
  rounding: "tonearest",
};
const VARIANTS = [
  {},
  { type: "double" },
  ...["nnan", "ninf", "nsz", "afn"].map((flags) => ({ flags })),
  { second: "%x" },
  { tolerance: ", !fpmath !{float 2.5}" },
  { predicate: "ult" },
  { predicate: "ogt" },
  { promise: "nofpclass(nan)" },
  { promise: "nofpclass(inf)" },
  { range: "1, 8" },
  { range: "0, 4" },
  { attributes: '"denormal-fp-math"="preserve-sign,ieee"' },
  { attributes: '"denormal-fp-math"="ieee,preserve-sign"' },
  { attributes: '"denormal-fp-math-f32"="positive-zero"' },
  { attributes: '"no-signed-zeros-fp-math"="true"' },
  { table: "@high" },
  { passed: "2.0" },
  { rounding: "downward" },
];

function variant(changes, index) {
  const { type, flags, second, tolerance, predicate, promise, range, attributes, table, passed, rounding } = {
    ...PLAIN,
    ...changes,
  };
  return `define ${promise} ${type} @f${index}(${type} %x, ${type} %y, i32 range(i32 ${range}) %n) ${attributes} {
  %product = fmul ${flags} ${type} %x, ${second}
  %count = uitofp i32 %n to ${type}
  %quotient = fdiv ${flags} ${type} %count, 3.0${tolerance}
  %test = fcmp ${predicate} ${type} %x, 1.0
  %chosen = select i1 %test, ${type} %x, ${type} 1.0
  %tiny = call float @llvm.canonicalize.f32(float 0xB6A0000000000000)
  %loaded = load float, ptr ${table}
  %called = call float @twice(float ${passed})
  %rounded = call float @llvm.experimental.constrained.fsub.f32(float 1.0, float 1.0, metadata !"round.${rounding}", metadata !"fpexcept.ignore")
  ret ${type} %product
}`;
}

test("functions that differ in one detail do not get each other's facts", () => {
  const text = `@low = constant float 1.0
@high = constant float 8.0
define float @twice(float %x) {
  %r = fadd float %x, %x
  ret float %r
}
${VARIANTS.map(variant).join("\n")}`;
  const together = analyse(text, "--quick").functions;
  for (const found of together)
    assert.deepEqual(irlens.analyse(text, { quick: true, function: found.name }).functions, [found]);
  const [, plain, ...others] = together.map(({ values }) =>
    JSON.stringify(values.map(({ classes, range }) => [classes, range])),
  );
  others.forEach((facts, index) => {
    assert.notEqual(facts, plain, `${JSON.stringify(VARIANTS[index + 1])} changes nothing, so it tests nothing`);
  });
});

test("a function has the same facts alone as among hundreds", () => {
  const programs = Array.from({ length: 300 }, (_, seed) => richProgram(seed + 1));
  const factsIn = ({ functions }) => functions.flatMap(({ values }) => values.map(({ line: _line, ...rest }) => rest));
  const together = factsIn(analyse(moduleOf(programs, "plain")));
  assert.ok(together.length > 3000);
  assert.deepEqual(
    together,
    programs.flatMap((program) => factsIn(irlens.analyse(moduleOf([program], "plain")))),
  );
});

test("a numbered struct is one type in every function, however they are read", () => {
  const document = irlens.open(`%0 = type { float, i32 }
define %0 @pair() {
  ret %0 { float 1.0, i32 2 }
}
define float @f() {
  %pair = call %0 @pair()
  %r = extractvalue %0 %pair, 0
  ret float %r
}`);
  const view = document.view(6, 8);
  assert.deepEqual(valueIn(view, "%r").range, ["1", "1"]);
  assert.equal(valueIn(view, "%pair").type, "%0");
});
