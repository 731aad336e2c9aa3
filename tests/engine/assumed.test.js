// Places where the hopeful reading of IR is wrong. Each has a near miss, where the fact does hold.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse, functionOf, irlens, problemsOf, valueIn } from "../support/irlens.js";

function classesOf(text, ...options) {
  const report = analyse(text, ...options);
  assert.deepEqual(problemsOf(report, "error"), []);
  return valueIn(report, "%r", "f").classes;
}

/** `%r` may have the class in the text, and cannot once the replacement is made. */
const doubted = (title, name, text, [from, to], ...options) =>
  test(title, () => {
    assert.ok(classesOf(text, ...options).includes(name));
    assert.ok(!classesOf(text.replaceAll(from, to)).includes(name));
  });

const triple = (name) => `target triple = "${name}"\n`;
const POSITIVE = "float nofpclass(nan inf zero nsub nnorm) %x";
const TINY = (type) => `${type} nofpclass(nan inf zero norm nsub) %x`;
const FLUSHING = '"denormal-fp-math"="preserve-sign" ';

doubted(
  "a fused product is not rounded",
  "nnorm",
  functionOf(
    "%n = uitofp i4 %i to float\n%p = fmul contract float %n, 0x3FB1111120000000\n%r = fsub contract float 1.0, %p",
    "i4 %i",
  ),
  ["fsub contract", "fsub"],
);
doubted(
  "a test of a product says nothing exact of its fused copy",
  "nnorm",
  functionOf(
    "%p = fmul contract float %x, %y\n%c = fcmp oge float %p, 3.0\n%s = select i1 %c, float %p, float 3.0\n%r = fsub contract float %s, 3.0",
    "float %x, float %y",
  ),
  ["fmul contract", "fmul"],
);
doubted(
  "a product is fused into a callee that may be inlined",
  "nnorm",
  `define float @rest(float %p) #0 {\n  %d = fsub contract float 1.0, %p\n  ret float %d\n}\nattributes #0 = { nounwind }\n${functionOf("%n = uitofp i4 %i to float\n%p = fmul contract float %n, 0x3FB1111120000000\n%r = call float @rest(float %p)", "i4 %i")}`,
  ["fmul contract", "fmul"],
);
doubted(
  "regrouping brings back what a large term absorbed",
  "pnorm",
  functionOf(
    "%n = uitofp i4 %i to float\n%a = fadd reassoc nsz float %n, 0x4300000000000000\n%r = fadd reassoc nsz float %a, 0xC300000000000000",
    "i4 %i",
  ),
  ["reassoc nsz ", ""],
);
doubted("a reciprocal may overflow", "pinf", functionOf("%r = fdiv arcp float %x, %x", POSITIVE), ["arcp ", ""]);
doubted("a rough root may flush", "pzero", functionOf("%r = call afn float @llvm.sqrt.f32(float %x)", POSITIVE), [
  "afn ",
  "",
]);
doubted(
  "AMDGPU computes llvm.pow by a logarithm",
  "qnan",
  triple("amdgcn-amd-amdhsa") + functionOf("%r = call float @llvm.pow.f32(float -3.0, float 2.0)"),
  ["amdgcn-amd-amdhsa", "aarch64"],
);

doubted(
  "a triple brings its layout",
  "nnorm",
  triple("aarch64-linux-gnu") +
    functionOf(
      "%s = alloca { i32, i64, float }\n%a = getelementptr i8, ptr %s, i32 16\nstore float 1.0, ptr %a\n%b = getelementptr { i32, i64, float }, ptr %s, i32 0, i32 2\nstore float -1.0, ptr %b\n%r = load float, ptr %a",
    ),
  ["i32 16", "i32 4"],
);
const overwritten = (layout, stored) =>
  `target datalayout = "${layout}"\n${functionOf(`%s = alloca [16 x float]\n%a = getelementptr float, ptr %s, i32 3\nstore float 1.0, ptr %a\nstore ${stored}, ptr %s\n%r = load float, ptr %a`)}`;
doubted("a pointer may be wider than 64 bits", "pzero", overwritten("e-p7:160:256", "ptr addrspace(7) null"), [
  "160:256",
  "64:64",
]);
doubted("a vector of long doubles has all its lanes", "pzero", overwritten("e", "<2 x x86_fp80> zeroinitializer"), [
  "<2 x",
  "<1 x",
]);
doubted(
  "a 16-bit index wraps",
  "nnorm",
  `${triple("msp430")}@t = constant [2 x float] [float -1.0, float 1.0]\n${functionOf("%i = select i1 %c, i32 16384, i32 1\n%a = getelementptr float, ptr @t, i32 %i\n%r = load float, ptr %a", "i1 %c")}`,
  ["msp430", "riscv32"],
);
const fastQuotient = functionOf("%r = fdiv nnan float %x, %x");
doubted("a call to dx.op makes a paste DXIL", "qnan", `${fastQuotient}declare i32 @dx.op.threadId.i32(i32, i32)\n`, [
  "dx.op.",
  "my.",
]);
doubted(
  "a shader model makes a paste DXIL",
  "qnan",
  `${fastQuotient}!dx.shaderModel = !{!0}\n!0 = !{!"cs", i32 6, i32 0}\n`,
  ["dx.", "my."],
);
doubted("a profile makes a paste DXIL", "qnan", fastQuotient, ["", ""], "--shader=cs_6_0");
doubted(
  "OpenCL's names mean nothing on a processor",
  "nnorm",
  `${triple("aarch64")}declare float @_Z3expf(float)\n${functionOf("%r = call float @_Z3expf(float %x)")}`,
  ["aarch64", "spirv64"],
);

doubted(
  "uitofp nneg may be poison",
  "nnorm",
  functionOf("%u = uitofp nneg i8 %i to float\n%r = freeze float %u", "i8 noundef %i"),
  ["nneg ", ""],
);
doubted(
  "a call's argument may be poison",
  "nnorm",
  functionOf("%a = call float @llvm.fabs.f32(float nofpclass(inf) %x)\n%r = freeze float %a", "float noundef %x"),
  ["nofpclass(inf) ", ""],
);
doubted(
  "a callee may be given poison by its caller's attribute",
  "nnorm",
  `define float @size(float %v) {\n  %a = call float @llvm.fabs.f32(float %v)\n  %z = freeze float %a\n  ret float %z\n}\n${functionOf("%n = uitofp i8 %i to float\n%r = call float @size(float nofpclass(zero) %n)", "i8 noundef %i")}`,
  ["nofpclass(zero) ", ""],
);
const aroundCall = (call) => functionOf(`%s = alloca float\nstore float 2.0, ptr %s\n${call}\n%r = load float, ptr %s`);
doubted(
  "a pointer in a bundle escapes",
  "nnorm",
  `declare void @g()\n${aroundCall('call void @g() [ "state"(i32 1, ptr %s) ]')}`,
  [", ptr %s)", ")"],
);
doubted("a call may return twice", "nnorm", `declare i32 @mark()\n${aroundCall("call i32 @mark() returns_twice")}`, [
  " returns_twice",
  "",
]);
doubted("setjmp returns twice without its attributes", "nnorm", aroundCall("call i32 @setjmp(ptr null)"), [
  "setjmp",
  "other",
]);
const INTERPOSING = '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"SemanticInterposition", i32 1}\n';
doubted(
  "a function may be interposed",
  "nnorm",
  `define default float @two() {\n  ret float 2.0\n}\n${functionOf("%r = call float @two()")}${INTERPOSING}`,
  ["default", "dso_local"],
);
doubted(
  "a table may be interposed",
  "nnorm",
  `@two = default constant float 2.0\n${functionOf("%r = load float, ptr @two")}${INTERPOSING}`,
  ["default", "dso_local"],
);
doubted(
  "the stack starts as undef",
  "nnorm",
  functionOf(
    "%s = alloca [8 x float]\n%b = select i1 %c, ptr %s, ptr %p\n%v = load float, ptr %b\n%r = fmul float %v, %v",
    "i1 %c, ptr %p",
  ),
  ["ptr %s, ptr %p", "ptr %p, ptr %p"],
);

const wide = (type, body, parameters = "") =>
  `define ${type} @f(${parameters}) ${FLUSHING}{\n  ${body}\n  ret ${type} %r\n}\n`;
doubted(
  "a wide power of zero has a pole",
  "pinf",
  wide("fp128", "%r = call fp128 @llvm.pow.f128(fp128 0xL0, fp128 %y)", "fp128 nofpclass(nan inf zero psub pnorm) %y"),
  ["psub pnorm", "nsub nnorm"],
);
doubted(
  "ppc_fp128 has the subnormals of double",
  "psub",
  wide("ppc_fp128", "%r = fpext double %x to ppc_fp128", TINY("double")),
  ["ppc_fp128", "fp128"],
);
doubted(
  "canonicalize may keep a half's subnormal",
  "psub",
  wide("half", "%r = call half @llvm.canonicalize(half %x)", TINY("half")),
  ["half", "float"],
);
doubted(
  "bfloat is flushed as float is",
  "pzero",
  wide("bfloat", "%r = fadd bfloat %x, %x", TINY("bfloat")).replace("fp-math", "fp-math-f32"),
  ["bfloat", "half"],
);
test("LLVM folds amdgcn.rcp without flushing, and the hardware flushes", () => {
  assert.deepEqual(classesOf(functionOf("%r = call float @llvm.amdgcn.rcp.f32(float 0x47E8000000000000)")), [
    "pzero",
    "psub",
  ]);
});

test("a loop has no trip count if it can be entered again behind its back", () => {
  const loop = (entry, after, edge = "") =>
    `define void @f(i1 %c) {\nentry:\n  ${entry}\nloop:\n  %i = phi i8 [ 0, %entry ], [ %n, %loop ]${edge}\n  %n = add nsw i8 %i, 1\n  %t = icmp slt i8 %n, 5\n  br i1 %t, label %loop, label %after\nafter:\n  ${after}\n}\n`;
  const hasCount = (text) => /trip count|times/.test(irlens(text).stdout);
  assert.ok(hasCount(loop("br label %loop", "ret void")));
  assert.ok(!hasCount(loop("br i1 %c, label %after, label %loop", "br label %loop", ", [ -50, %after ]")));
  assert.ok(!hasCount(loop("call i32 @setjmp(ptr null)\n  br label %loop", "ret void")));
});

test("a 32-bit x86 triple gets a note on excess precision, unless SSE2 is asked for", () => {
  const notes = (text) => problemsOf(analyse(text), "note").filter((note) => note.message.includes("x87"));
  const text = triple("i686-linux-gnu") + functionOf("%r = fadd float %x, %x");
  assert.deepEqual(
    notes(text).map((note) => note.line),
    [1],
  );
  assert.deepEqual(notes(`${text}attributes #0 = { "target-features"="+sse,+sse2" }\n`), []);
});

const UNDEFINED = {
  "its value breaks noundef nofpclass": "%r = call noundef nofpclass(inf) float @huge()",
  "a noundef argument is poison": "%r = call float @llvm.fabs.f32(float noundef nofpclass(zero) 0.0)",
  "it divides by zero or poison": "%q = udiv i32 7, 0\n%r = uitofp i32 %q to float",
  "the condition never holds": "call void @llvm.assume(i1 false)\n%r = fneg float %x",
};
for (const [reason, body] of Object.entries(UNDEFINED))
  test(`a line that is reached says that it is undefined: ${reason}`, () => {
    const text = `define float @huge() {\n  ret float 0x7FF0000000000000\n}\n${functionOf(body)}`;
    const line = irlens(text).stdout.split("\n")[4];
    assert.match(line, new RegExp(`always undefined behaviour: ${reason}`));
    assert.doesNotMatch(line, /never reached/);
  });

test("a call that never returns is reached all the same", () => {
  const text = `define float @stop() {\n  unreachable\n}\n${functionOf("%r = call float @stop()")}`;
  assert.match(irlens(text).stdout, /@stop\(\) +; never returns\n +ret float %r +; never reached/);
});

test("lgamma and lround are known by their names in libm", () => {
  assert.deepEqual(
    classesOf(
      functionOf("%n = uitofp i8 %i to float\n%a = fadd float %n, 3.0\n%r = call float @lgammaf(float %a)", "i8 %i"),
    ),
    ["pnorm"],
  );
  const rounded = functionOf(
    "%a = select i1 %c, float 2.5, float 6.25\n%n = call i64 @lroundf(float %a)\n%r = sitofp i64 %n to float",
    "i1 %c",
  );
  assert.deepEqual(valueIn(analyse(rounded), "%r").range.map(Number), [3, 6]);
});
