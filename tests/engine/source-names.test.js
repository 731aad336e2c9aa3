// What an explanation says of a value's place in the source.
import assert from "node:assert/strict";
import { test } from "node:test";
import { functionOf, irlens, loadWasm, run } from "../support/irlens.js";

const engine = await loadWasm();
function explain(text, value) {
  const document = engine.open(text);
  const explanation = document.explain({ function: "f", value });
  document.close();
  return explanation;
}
const chainOf = ({ source = [] }) => source.map((place) => `${place.function} ${place.file}:${place.line}`);

const SOURCE = `#line 1 "shade.c"
static float halve(float whole) {
  { float half = whole / 3; return half; }
}
float f(float light) {
  return halve(light) + light;
}`;
const compiled = (level) =>
  run("clang-22", ["-xc", "-S", "-emit-llvm", "-g", level, "-", "-o", "-"], { input: SOURCE });

test("an inlined value has its variable and each call", () => {
  const text = compiled("-O2");
  const [, name] = text.match(/(%\d+) = fdiv/);
  assert.equal(explain(text, name).variable, "half");
  assert.deepEqual(chainOf(explain(text, name)), ["halve shade.c:2", "f shade.c:5"]);
  assert.match(
    irlens(text, `--explain=f:${name}`).stdout,
    /`half` in the source\n.*from shade.c:2, in halve\n.*inlined at shade.c:5, in f\n/,
  );
});

test("without optimisation, an argument and its loads have their slot's variable", () => {
  const text = compiled("-O0");
  const [, load] = text.match(/(%\d+) = load float/);
  const [, sum] = text.match(/(%\d+) = fadd/);
  assert.deepEqual(
    ["%0", load, sum].map((name) => explain(text, name).variable),
    ["light", "light", undefined],
  );
  assert.deepEqual(chainOf(explain(text, sum)), ["f shade.c:5"]);
});

test("Julia's comments open and close inlined calls", () => {
  const text = functionOf(`%none = fneg float %x
;  @ a.jl:3 within \`f\`
; ┌ @ b.jl:4 within \`+\` @ c.jl:5
; │┌ @ d.jl:6 within \`g\`
%deep = fneg float %x
; │└
%middle = fneg float %x
; └
%r = fneg float %x`);
  const whole = ["g d.jl:6", "+ c.jl:5", "+ b.jl:4", "f a.jl:3"];
  for (const [name, skipped] of Object.entries({ "%deep": 0, "%middle": 1, "%r": 3, "%none": 4 }))
    assert.deepEqual(chainOf(explain(text, name)), whole.slice(skipped));
});
