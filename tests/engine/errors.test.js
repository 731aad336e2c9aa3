// An error sits on the line that is wrong, and its advice mends it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse, functionOf, problemsOf, valueIn } from "../support/irlens.js";

const CLEAN = functionOf("%r = fmul float %x, %x");

const MISTAKES = {
  "a use that is not dominated": [
    functionOf("br i1 true, label %a, label %b\na:\n%y = fneg float %x\nbr label %b\nb:\n%r = fneg float %y"),
    7,
    /phi/,
  ],
  "a type mismatch": [functionOf("%r = fadd double %x, 1.0"), 2, /fpext|float/],
  "a missing terminator": [functionOf("%a = fneg float %x\nnext:\n%r = fneg float %a"), 2, /br/],
  "a phi without one of its predecessors": [
    functionOf("br i1 true, label %a, label %b\na:\nbr label %b\nb:\n%r = phi float [ %x, %a ]"),
    6,
    /./,
  ],
  "values numbered out of order": [functionOf("%5 = fneg float %x\n%2 = fneg float %x\n%r = fneg float %2"), 3, /./],
  "an integer for a float": [functionOf("%r = fadd float %x, 1"), 2, /1\.0/],
  "a missing operand": [functionOf("%a = fadd float %x,\n%r = fneg float %a"), 2, /operand/],
  "a missing bracket": [functionOf("%a = call float @g(float %x\n\n; remark\n%r = fneg float %a"), 2, /expected/],
  "a comma too many": [functionOf("%r = fneg float %x,"), 2, /comma/],
  "a name alone": [functionOf("%a =\n%r = fneg float %x"), 2, /opcode/],
  "a return without a type": [functionOf("ret %x\nnext:\n%r = fneg float %x"), 2, /carry their type/],
  "a slip in an attribute": [functionOf("%r = fneg float %x", "float nofpclas(nan) %x"), 1, /`nofpclass`/],
  "a return of another type": [
    functionOf("ret double 1.0\nnext:\n%r = fneg float %x"),
    2,
    /Convert/,
    /function's, `float`$/,
  ],
  "an undefined value": [functionOf("%r = fneg float %y"), 2, /./],
};

for (const [mistake, [text, line, advice, message = /./]] of Object.entries(MISTAKES))
  test(`explains ${mistake}, and keeps the other function`, () => {
    const report = analyse(text + CLEAN.replace("@f", "@g"));
    const [error] = problemsOf(report, "error");
    assert.equal(error.line, line);
    assert.match(error.suggestion, advice);
    assert.match(error.message, message);
    assert.ok(error.llvmMessage);
    assert.deepEqual(
      report.functions.map(({ skipped, values }) => [skipped, values.length]),
      [
        [true, 0],
        [undefined, 3],
      ],
    );
  });

const SOURCES = {
  C: ["#include <math.h>\nfloat f(float x) { return x * x; }\n", /clang /],
  "C++": ["template <class T> T f(T x) { return std::sqrt(x); }\n", /clang\+\+/],
  Rust: ["pub fn f(x: f32) -> f32 {\n    x * x\n}\n", /rustc/],
  HLSL: ["float4 main(float4 p : SV_Position) : SV_Target { return p; }\n", /dxc/],
  Julia: ["function f(x)\n    return x * x\nend\n", /code_llvm/],
  Python: ["def f(x):\n    return x * x\n", /Numba/],
  Zig: ["export fn f(x: f32) f32 {\n    return x * x;\n}\n", /zig /],
  CUDA: ["__global__ void f(float *x) { x[threadIdx.x] *= 2; }\n", /-x cuda/],
  assembly: ["f:\n\t.cfi_startproc\n\tmulss\t%xmm0, %xmm0\n\tretq\n", /emit-llvm/],
};

for (const [language, [text, command]] of Object.entries(SOURCES))
  test(`names pasted ${language}`, () => {
    const [error] = problemsOf(analyse(text), "error");
    assert.ok(error.message.includes(`like ${language}`), error.message);
    assert.match(error.suggestion, command);
  });

/** The wrong word, a text with it, and what the advice must put in its place. */
const RESPELLED = [
  ["0x3F800000", functionOf("%r = fadd float %x, 0x3F800000"), "1.000000e+00"],
  ["0x3C00", functionOf("%h = fneg half 0x3C00\n%r = fneg float %x"), "0xH3C00"],
  ["2", functionOf("%v = fadd <4 x float> zeroinitializer, 2\n%r = fneg float %x"), "splat (float 2.0)"],
  ["2.5", functionOf("%v = fadd <4 x float> zeroinitializer, 2.5\n%r = fneg float %x"), "splat (float 2.5)"],
  ["7", functionOf("%v = add <4 x i32> zeroinitializer, 7\n%r = fneg float %x"), "splat (i32 7)"],
  ["0xFF", functionOf("%v = add i32 1, 0xFF\n%r = fneg float %x"), "u0xFF"],
  ["1.0f", functionOf("%r = fadd float %x, 1.0f"), "1.0"],
  ["0.1f", functionOf("%r = fadd float 0.1f, %x"), "0x3FB99999A0000000"],
  ["int", functionOf("%r = fneg float %x", "float %x, int %n"), "i32"],
  ["f32", functionOf("%r = fneg f32 %x"), "float"],
  ["square", CLEAN.replace("@f", "square"), "@square"],
  ["sinf", functionOf("%r = call float sinf(float %x)"), "@sinf"],
];

for (const [wrong, text, right] of RESPELLED)
  test(`advises ${right} for ${wrong}`, () => {
    const [error] = problemsOf(analyse(text), "error");
    assert.ok(text.split("\n")[error.line - 1].startsWith(wrong, error.column - 1), JSON.stringify(error));
    assert.ok(error.suggestion.includes(`\`${right}\``), error.suggestion);
    assert.deepEqual(problemsOf(analyse(text.replace(wrong, right)), "error"), []);
  });

const TYPES = ["half", "bfloat", "float", "fp128", "ppc_fp128", "i8", "i32", "<2 x float>", "<2 x i16>"];

test("every conversion that is advised is valid", () => {
  const pairs = TYPES.flatMap((from) => TYPES.filter((to) => to !== from).map((to) => [from, to]));
  const module = (body) =>
    pairs
      .map(([from, to], index) => `define void @f${index}(${from} %x) {\n${body(to, index)}\n ret void\n}\n`)
      .join("");
  const advice = problemsOf(analyse(module((to) => `freeze ${to} %x`)), "error").map(({ suggestion }) =>
    [...suggestion.matchAll(/`([^`]* to [^`]*)`/g)].map(([, code]) => code),
  );
  assert.equal(advice.length, pairs.length);
  assert.equal(advice[0].length, 2);
  assert.deepEqual(problemsOf(analyse(module((_, index) => advice[index].join("\n"))), "error"), []);
});

test("an error's column is in the text as pasted, though a repair has moved it", () => {
  const text = `> \`\`\`\n> define float @f(float %x) {\n> \u200b %r = fadd float f0x3F800000, %y\n>   ret float %r\n> }\n> \`\`\`\n`;
  const [error] = problemsOf(analyse(text), "error");
  assert.deepEqual([error.line, error.column], [3, text.split("\n")[2].indexOf("%y") + 1]);
});

test("columns are right far along one line", () => {
  const text = Array.from(
    { length: 40 },
    (_, index) => `define float @"\u00e9\u{1F600}${index}"() { ret float %y }`,
  ).join(" ");
  const columns = problemsOf(analyse(text), "error").map(({ column }) => column - 1);
  assert.deepEqual(
    columns,
    [...text.matchAll(/%y/g)].map(({ index }) => index),
  );
});

test("no message holds an address, or a number of LLVM's own", () => {
  const texts = [
    `%0 = type { float }\n${functionOf("%a = load %0, ptr null\n%r = fneg float %a")}`,
    `${functionOf("%r = load float, ptr null, !range !7")}!7 = !{i32 0, i32 1}\n`,
    `${functionOf("%r = fadd float %x, %x, !fpmath !7")}!7 = distinct !{i32 0}\n`,
    "!llvm.module.flags = !{!7}\n!7 = distinct !{i32 1, !{}, i32 0}\n",
  ];
  for (const text of texts) {
    const errors = problemsOf(analyse(text), "error");
    assert.equal(errors.length, 1);
    assert.doesNotMatch(JSON.stringify(errors), /0x[0-9a-f]{5}|![0-6]\b|irlens/);
  }
});

test("a broken function costs only its own callees their callers' facts", () => {
  const callee = (name) => `define internal float @${name}(float %x) {\n  ret float %x\n}\n`;
  const caller = functionOf("%a = call float @kept(float 1.0)\n%r = call float @lost(float 1.0)");
  const broken = functionOf("%a = call float @lost(float %x)\n%r = fadd float %a").replace("@f", "@broken");
  const report = analyse(callee("kept") + callee("lost") + caller + broken);
  assert.deepEqual(
    ["kept", "lost"].map((name) => valueIn(report, "%x", name).classes.length),
    [1, 10],
  );
});

test("an error that may come from what the paste lacks is only a warning", () => {
  const report = analyse(
    functionOf("%id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr @parts)\n%r = fmul float %x, %x"),
  );
  assert.deepEqual([problemsOf(report, "error"), problemsOf(report, "warning").length], [[], 1]);
  assert.ok(!valueIn(report, "%r").classes.includes("nnorm"));
});
