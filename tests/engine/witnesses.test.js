// A witness is a run that can really happen.
import assert from "node:assert/strict";
import { test } from "node:test";
import { functionOf, irlens } from "../support/irlens.js";

const explain = (text, subject = "f:%r") => JSON.parse(irlens(text, "--json", `--explain=${subject}`).stdout);
const witnessed = (text, subject) => explain(text, subject).witnesses.map((witness) => witness.class);
const resultOf = (text) => JSON.parse(irlens(text, "--json", "--run=f:").stdout).values.at(-1).value;

test("a byval argument is a copy", () => {
  const callee =
    "define float @swap(ptr byval([2 x float]) %c) {\n  %v = load float, ptr %c\n  store float -1.0, ptr %c\n  ret float %v\n}\n";
  const body =
    "%s = alloca [2 x float]\nstore float 3.0, ptr %s\n%a = call float @swap(ptr byval([2 x float]) %s)\n%b = load float, ptr %s\n%r = fadd float %a, %b";
  assert.equal(resultOf(callee + functionOf(body, "")), "6.0");
});

for (const [call, stored, expected] of [
  ["frexpf(float 48.0, ptr %s)", "i32", "6.0"],
  ["modff(float 2.5, ptr %s)", "float", "2.0"],
  ["_Z6sincosfPf(float 0.0, ptr %s)", "float", "1.0"],
])
  test(`${call} writes through its pointer`, () => {
    const convert = stored === "i32" ? "sitofp i32 %v to float" : "fmul float %v, 1.0";
    const body = `%s = alloca i32\nstore i32 0, ptr %s\ncall float @${call}\n%v = load ${stored}, ptr %s\n%r = ${convert}`;
    assert.equal(resultOf(functionOf(body, "")), expected);
  });

const quotient = "%r = fdiv float %x, %x";
const UNDEFINED_RUNS = {
  "returns poison as noundef": functionOf(quotient).replace("define", "define noundef nofpclass(nan)"),
  "passes poison as noundef": functionOf(`${quotient}\ncall void @g(float noundef nofpclass(nan) %r)`),
  "stores past the end of an alloca": functionOf(
    `${quotient}\n%s = alloca [2 x i8]\n%c = fcmp uno float %r, 0.0\n%i = select i1 %c, i32 2, i32 1\n%a = getelementptr i8, ptr %s, i32 %i\nstore i8 0, ptr %a`,
  ),
  "branches on undef": functionOf(
    `${quotient}\n%c = fcmp uno float %r, 0.0\n%u = select i1 %c, i1 undef, i1 true\nbr i1 %u, label %end, label %end\nend:`,
  ),
};
for (const [way, text] of Object.entries(UNDEFINED_RUNS))
  test(`a run that ${way} is no witness`, () => assert.deepEqual(witnessed(text), ["pnorm"]));

test("an internal function gets only the inputs that its callers give it", () => {
  const callee =
    "define internal float @part(float %a, ptr %p) {\n  %b = load float, ptr %p\n  %r = fdiv float %a, %b\n  ret float %r\n}\n";
  const body =
    "%s = alloca float\nstore float 5.0, ptr %s\ncall float @part(float 0.0, ptr %s)\nstore float 0.0, ptr %s\n%r = call float @part(float 7.0, ptr %s)";
  const { witnesses } = explain(callee + functionOf(body), "part:%r");
  assert.deepEqual(
    witnesses.map((witness) => [witness.class, ...witness.inputs.map((input) => input.value)]),
    [
      ["pzero", "0.0", "5.0"],
      ["pinf", "7.0", "0.0"],
    ],
  );
  assert.ok(witnessed(callee.replace("internal ", "") + functionOf(body), "part:%r").includes("qnan"));
});

test("a 32-bit pointer leaves its neighbour alone, and its bits are not made up", () => {
  const body = (offset) =>
    `%s = alloca [2 x float]\n%a = getelementptr i8, ptr %s, i32 4\nstore volatile float 2.0, ptr %a\nstore ptr %s, ptr %s\n%back = load ptr, ptr %s\n%b = getelementptr i8, ptr %back, i32 ${offset}\n%r = load float, ptr %b`;
  const text = (offset) => `target triple = "wasm32"\n${functionOf(body(offset), "")}`;
  assert.equal(resultOf(text(4)), "2.0");
  assert.equal(resultOf(text(0)), "?");
});

for (const [call, origin] of [
  ["llvm.pow.f32(float 0.0, float -2.0)", "a pole"],
  ["llvm.pow.f32(float 16.0, float 40.0)", "overflow"],
  ["tgammaf(float -0.0)", "a pole"],
  ["llvm.amdgcn.rcp.f32(float 0.0)", "division by zero"],
])
  test(`the infinity of ${call} comes from ${origin}`, () => {
    assert.deepEqual(
      explain(functionOf(`%r = call float @${call}`)).infOrigins.map((step) => step.text),
      [`\`%r\`: ${origin}`],
    );
  });
