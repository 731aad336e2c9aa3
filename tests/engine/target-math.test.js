// Functions and instructions of GPUs, processors and front ends, under their own names.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse, irlens, parseNumber, problemsOf, valueIn } from "../support/irlens.js";

const V = "<4 x float>";
/** `%x` and each lane of `%v` lie in [1, 4]. */
const moduleWith = (type, call) => `define void @f(i2 %i, <4 x i2> %is) {
  %n = uitofp i2 %i to float
  %x = fadd float %n, 1.0
  %ns = uitofp <4 x i2> %is to ${V}
  %v = fadd ${V} %ns, splat (float 1.0)
  %r = call ${type} @${call}
  ret void
}
`;

// The true results reach both bounds, and the facts may be wider by the share that follows.
const CALLS = [
  ["float", "__nv_exp2f(float %x)", 2, 16, 1e-5],
  ["float", "__nv_rsqrtf(float %x)", 0.5, 1, 1e-5],
  ["float", "__nv_fast_expf(float %x)", Math.E, Math.E ** 4, 2e-3],
  ["float", "__ocml_fmax_f32(float %x, float 2.0)", 2, 4, 0],
  ["float", "j_exp2_815(float %x)", 2, 16, 1e-6],
  ["float", "llvm.nvvm.rcp.approx.ftz.f(float %x)", 0.25, 1, 2e-3],
  ["float", "llvm.nvvm.ex2.approx.f32(float %x)", 2, 16, 2e-3],
  ["float", "_Z5clampfff(float %x, float 2.0, float 3.0)", 2, 3, 0],
  ["float", "_Z3minff(float %x, float 3.0)", 1, 3, 0],
  ["float", "_Z3mixfff(float 2.0, float 4.0, float 0.5)", 3, 3, 1e-3],
  ["float", "_Z7degreesf(float %x)", 180 / Math.PI, 720 / Math.PI, 1e-5],
  ["float", "cabsf(float %x, float 0.0)", 1, 4, 1e-6],
  ["float", "logbf(float 8.0)", 3, 3, 0],
  [V, `llvm.x86.sse.min.ps(${V} %v, ${V} splat (float 3.0))`, 1, 3, 0],
  [V, `llvm.x86.sse.rsqrt.ps(${V} %v)`, 0.5, 1, 2e-3],
  [V, `llvm.x86.sse41.round.ps(${V} %v, i32 9)`, 1, 4, 0],
  [V, `llvm.x86.sse3.hadd.ps(${V} %v, ${V} %v)`, 2, 8, 0],
  [V, `llvm.aarch64.neon.frecpe.v4f32(${V} %v)`, 0.25, 1, 1e-2],
  [V, `llvm.aarch64.neon.fmaxnm.v4f32(${V} %v, ${V} splat (float 2.0))`, 2, 4, 0],
  ["float", `llvm.aarch64.neon.fmaxv.f32.v4f32(${V} %v)`, 1, 4, 0],
  [V, `llvm.vp.fmul.v4f32(${V} %v, ${V} %v, <4 x i1> splat (i1 true), i32 3)`, 1, 16, 0],
];

for (const [type, call, least, greatest, slack] of CALLS)
  test(call, () => {
    const report = analyse(moduleWith(type, call));
    assert.deepEqual(problemsOf(report, "error"), []);
    const { classes, range } = valueIn(report, "%r");
    const [low, high] = range.map(parseNumber);
    assert.deepEqual(classes, ["pnorm"]);
    assert.ok(
      low <= least && low >= least * (1 - slack) && high >= greatest && high <= greatest * (1 + slack),
      `${range}`,
    );
  });

test("products of lanes are summed in any order", () => {
  for (const [type, call] of [
    ["float", `llvm.dx.fdot.v4f32(${V} %v, ${V} %v)`],
    [V, `llvm.x86.sse41.dpps(${V} %v, ${V} %v, i8 -1)`],
  ]) {
    const { classes, range } = valueIn(analyse(moduleWith(type, call)), "%r");
    assert.ok(!classes.some((name) => /nan|inf|nnorm/.test(name)) && parseNumber(range[1]) >= 64);
  }
});

for (const call of [
  "mystery(float %x)",
  "llvm.nvvm.add.rz.f(float %x, float %x)",
  "__ocml_native_exp_f32(float %x)",
  "j_mine_3(float %x)",
])
  test(`${call} is said to be unknown`, () => {
    assert.match(irlens(moduleWith("float", call)).stdout, /%r = .*; unknown function/);
  });

test("OpenCL's clamp may give anything if its bounds are the wrong way round", () => {
  assert.equal(
    valueIn(analyse(moduleWith("float", "_Z5clampfff(float 1.0, float %x, float 2.0)")), "%r").classes.length,
    10,
  );
});

test("a predicated operation may be poison", () => {
  const text = moduleWith(V, `llvm.vp.fabs.v4f32(${V} splat (float 1.0), <4 x i1> zeroinitializer, i32 3)`);
  assert.equal(valueIn(analyse(text.replace("ret void", `%z = freeze ${V} %r\n  ret void`)), "%z").classes.length, 10);
});
