// Facts that reach through order, loops and memory. Each has a near miss, where the class does occur.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse, functionOf, irlens, problemsOf, valueIn } from "../support/irlens.js";

function classesOf(text) {
  const report = analyse(text);
  assert.deepEqual(problemsOf(report, "error"), []);
  return valueIn(report, "%r", "f").classes;
}

/** `%r` never has the class, but may once the replacement is made. Its explanation has the reason. */
const proved = (title, name, text, [from, to], reason) =>
  test(title, () => {
    assert.ok(!classesOf(text).includes(name));
    assert.ok(classesOf(text.replace(from, to)).includes(name));
    if (reason) assert.match(irlens(text, "--explain=f:%r").stdout, reason);
  });

const FINITE = "float noundef nofpclass(nan inf) %x, float noundef nofpclass(nan inf) %y";
const ofFinite = (body) => functionOf(body, FINITE);
const call = (name, ...operands) => `call float @llvm.${name}.f32(${operands.map((one) => `float ${one}`)})`;

proved(
  "a guarded difference",
  "nnorm",
  ofFinite(
    "%c = fcmp ole float %y, %x\nbr i1 %c, label %yes, label %no\nno:\nret float 1.0\nyes:\n%r = fsub float %x, %y",
  ),
  ["ole", "une"],
  /here `%x` is never below `%y`/,
);
proved(
  "a difference from a maximum that branches made",
  "pnorm",
  ofFinite(
    "%c = fcmp ogt float %x, %y\nbr i1 %c, label %a, label %b\na:\nbr label %j\nb:\nbr label %j\nj:\n%m = phi float [ %x, %a ], [ %y, %b ]\n%r = fsub float %y, %m",
  ),
  ["ogt", "olt"],
);
proved(
  "order says nothing of a subnormal that may be flushed",
  "pzero",
  functionOf(
    "%c = fcmp ogt float %x, %y\n%d = fsub float %x, %y\n%r = select i1 %c, float %d, float 1.0",
    FINITE,
    '"denormal-fp-math"="ieee" ',
  ),
  ["ieee", "preserve-sign"],
);
proved(
  "a spread is at most the maximum",
  "nnorm",
  ofFinite(
    `%a = ${call("fabs", "%x")}\n%b = ${call("fabs", "%y")}\n%hi = ${call("maxnum", "%a", "%b")}\n%lo = ${call("minnum", "%a", "%b")}\n%d = fsub float %hi, %lo\n%q = fdiv float %d, %hi\n%r = fsub float 1.0, %q`,
  ),
  ["%d, %hi", "%d, %lo"],
  /never larger in size/,
);
proved(
  "a component is at most the length",
  "nnorm",
  ofFinite(
    `%a = fmul float %x, %x\n%s = ${call("fmuladd", "%y", "%y", "%a")}\n%t = fadd float %s, 0x3E00000000000000\n%l = ${call("sqrt", "%t")}\n%q = fdiv float %y, %l\n%r = fsub float 1.0, %q`,
  ),
  ["0x3E00000000000000", "0.0"],
);

const loopOf = (body, trips) =>
  functionOf(
    `br label %loop\nloop:\n%i = phi i64 [ 0, %0 ], [ %n, %loop ]\n%s = phi float [ 0.0, %0 ], [ %r, %loop ]\n%at = getelementptr i8, ptr %p, i64 %i\n%b = load i8, ptr %at\n%v = uitofp i8 %b to float\n${body}\n%n = add i64 %i, 1\n%c = icmp ne i64 %n, ${trips}\nbr i1 %c, label %loop, label %end\nend:`,
    "ptr %p, i64 %count, i1 %on",
  );
proved(
  "a guarded sum stops growing",
  "pinf",
  loopOf(
    "%a = fadd float %s, %v\n%g = select i1 %on, float %a, float %s\n%h = fadd float %g, %v\n%r = fmul float %h, 1.0",
    "%count",
  ).replace("[ %r,", "[ %h,"),
  ["fadd float %g", "fmul float %g"],
);
proved(
  "a filter stays between its inputs",
  "nnorm",
  loopOf(`%d = fsub float %v, %s\n%r = ${call("fmuladd", "%d", "0.25", "%s")}`, "%count"),
  ["0.25", "1.25"],
  /a share of the way/,
);

const reloaded = (between) =>
  functionOf(
    `%s = alloca [4 x i8]\n%a = load float, ptr %p\n%c = fcmp ogt float %a, 0.0\nbr i1 %c, label %yes, label %no\nno:\nret float 1.0\nyes:\n${between}\n%r = load float, ptr %p`,
    "ptr %p, ptr %q",
  );
proved(
  "a store to a neighbour keeps a tested field",
  "nnorm",
  reloaded("%n = getelementptr i8, ptr %p, i32 4\nstore i8 0, ptr %n"),
  ["i32 4", "i32 3"],
  /loads `%a` again/,
);
proved("a store to the stack keeps it too", "nnorm", reloaded("store i8 0, ptr %s"), ["i8 0, ptr %s", "i8 0, ptr %q"]);
proved("an atomic load may bring another thread's store", "nnorm", reloaded("load i8, ptr %q"), [
  "load i8, ptr %q",
  "load atomic i8, ptr %q acquire, align 1",
]);
proved(
  "a store later in a loop comes before the next load",
  "nnorm",
  functionOf(
    "store float 1.0, ptr %p\nbr label %loop\nloop:\n%r = load float, ptr %p\n%n = getelementptr float, ptr %p, i32 1\nstore float -1.0, ptr %n\nbr i1 %c, label %loop, label %end\nend:",
    "ptr %p, i1 %c",
  ),
  ["ptr %n\n", "ptr %p\n"],
);
proved(
  "memset fills an array",
  "nnorm",
  functionOf(
    "%s = alloca [8 x float]\ncall void @llvm.memset.p0.i32(ptr %s, i8 0, i32 32, i1 false)\n%a = getelementptr float, ptr %s, i32 %i\n%r = load float, ptr %a",
    "i32 %i",
  ),
  ["i32 32", "i32 28"],
);
proved(
  "an out-parameter is the last thing stored",
  "nnorm",
  `define void @set(ptr %a, ptr %b) {\n  store float -1.0, ptr %b\n  store float 1.0, ptr %a\n  ret void\n}\n${functionOf("call void @set(ptr %p, ptr %q)\n%r = load float, ptr %p", "ptr %p, ptr %q")}`,
  ["  ret void", "  store float -1.0, ptr %b\n  ret void"],
  /loads 1.0 again/,
);
proved(
  "a load with a range does not speak for one without",
  "pzero",
  functionOf(
    "%a = load i8, ptr %p, !range !{i8 1, i8 5}, !noundef !{}\n%b = load i8, ptr %p\n%r = uitofp i8 %b to float",
    "ptr %p",
  ),
  [", !noundef !{}", ""],
);
proved(
  "a noalias argument is apart from the others",
  "nnorm",
  functionOf("store float 1.0, ptr %p\nstore float -1.0, ptr %q\n%r = load float, ptr %p", "ptr noalias %p, ptr %q"),
  ["noalias ", ""],
);
proved(
  "but not from a pointer that may be made from it",
  "nnorm",
  functionOf(
    "%s = select i1 %c, ptr %p, ptr %q\nstore float 1.0, ptr %p\nstore float -1.0, ptr %q\n%r = load float, ptr %p",
    "ptr noalias %p, ptr %q, i1 %c",
  ),
  ["-1.0, ptr %q", "-1.0, ptr %s"],
);

const MAXIMUM = `define ptr @max(ptr %a, ptr %b) {
  %x = load float, ptr %a
  %y = load float, ptr %b
  %c = fcmp olt float %x, %y
  br i1 %c, label %second, label %end
second:
  br label %end
end:
  %p = phi ptr [ %a, %0 ], [ %b, %second ]
  ret ptr %p
}
`;
proved(
  "a maximum that returns a reference",
  "nnorm",
  MAXIMUM +
    functionOf(
      "%a = alloca float\n%b = alloca float\nstore float 0.0, ptr %a\nstore float %x, ptr %b\n%p = call ptr @max(ptr %a, ptr %b)\n%r = load float, ptr %p",
    ),
  ["olt", "ogt"],
  /of `@max`/,
);
proved(
  "a callee's stack is fresh in each call",
  "nnorm",
  `define float @keep(i1 %c) {\n  %s = alloca [2 x float]\n  store float 1.0, ptr %s\n  br i1 %c, label %a, label %b\na:\n  store float 2.0, ptr %s\n  br label %b\nb:\n  %v = load float, ptr %s\n  call void @show(ptr %s)\n  ret float %v\n}\ndeclare void @show(ptr)\n${functionOf("br label %loop\nloop:\n%r = call float @keep(i1 %c)\nbr i1 %c, label %loop, label %end\nend:", "i1 %c")}`,
  ["  store float 1.0, ptr %s\n", ""],
);
proved(
  "a callee writes only its copy of an argument by value",
  "nnorm",
  `define void @spoil(ptr byval(float) %a) {\n  store float -1.0, ptr %a\n  ret void\n}\n${functionOf("store float 1.0, ptr %p\ncall void @spoil(ptr byval(float) %p)\n%r = load float, ptr %p", "ptr %p")}`,
  [/byval\(float\)/g, ""],
);
proved(
  "two floats that are passed as a vector",
  "nnorm",
  functionOf(
    "%s = alloca [2 x float]\nstore <2 x float> <float -1.0, float 1.0>, ptr %s\n%a = getelementptr float, ptr %s, i32 1\n%r = load float, ptr %a",
  ),
  ["i32 1", "i32 0"],
);
proved(
  "a guard speaks for a computation that is repeated",
  "nnorm",
  functionOf(
    "%s = alloca float\nstore float %x, ptr %s\n%a = fmul float %x, %y\n%c = fcmp ogt float %a, 0.0\nbr i1 %c, label %yes, label %no\nno:\nret float 1.0\nyes:\n%b = fmul float %x, %y\n%r = fadd float %b, 0.0",
    "float %x, float %y",
  ),
  [/fmul/g, "fmul reassoc"],
);
const UNWRITTEN = `@gain = internal global float 2.0\n${functionOf("%r = load float, ptr @gain")}`;
for (const [how, addition] of [
  ["a store", "define void @g() {\n  store float -1.0, ptr @gain\n  ret void\n}"],
  ["a call", "declare void @h(ptr)\ndefine void @g() {\n  call void @h(ptr @gain)\n  ret void\n}"],
  ["an integer", "define i64 @g() {\n  ret i64 ptrtoint (ptr @gain to i64)\n}"],
  ["another global", "@address = global ptr @gain"],
  ["what the paste lacks", "define void @g() {\n  call void @missing()\n  ret void\n}"],
])
  proved(
    `a static variable is a constant unless ${how} may reach it`,
    "nnorm",
    UNWRITTEN,
    [/$/, addition],
    /nothing writes/,
  );
proved(
  "one lane of a product may be a square",
  "nnorm",
  functionOf(
    "%s = shufflevector <2 x float> %v, <2 x float> poison, <2 x i32> <i32 1, i32 1>\n%p = fmul <2 x float> %s, %v\n%r = extractelement <2 x float> %p, i32 1",
    "<2 x float> %v",
  ),
  ["%p, i32 1", "%p, i32 0"],
);
proved(
  "a join's phis come from one edge",
  "pzero",
  functionOf(
    "br i1 %c, label %a, label %j\na:\nbr label %j\nj:\n%lo = phi float [ 1.0, %0 ], [ 2.0, %a ]\n%hi = phi float [ 2.0, %0 ], [ 3.0, %a ]\n%r = fsub float %hi, %lo",
    "i1 %c",
  ),
  ["[ 3.0,", "[ 2.0,"],
);
proved(
  "a masked load gives a table's lanes or those that it is passed",
  "nnorm",
  `@t = constant [2 x float] [float 1.0, float 2.0]\ndeclare <2 x float> @llvm.masked.load.v2f32.p0(ptr, <2 x i1>, <2 x float>)\n${functionOf("%v = call <2 x float> @llvm.masked.load.v2f32.p0(ptr @t, <2 x i1> %m, <2 x float> splat (float 3.0))\n%r = extractelement <2 x float> %v, i32 0", "<2 x i1> %m")}`,
  ["float 3.0", "float -3.0"],
);

const shuffled = (value) => `call float @llvm.nvvm.shfl.sync.bfly.f32(i32 -1, float ${value}, i32 1, i32 31)`;
proved(
  "a shuffle gives another thread's value",
  "nnorm",
  functionOf(`%a = ${call("fabs", "%x")}\n%r = ${shuffled("%a")}`),
  ["float %a,", "float %x,"],
  /the threads at this call/,
);
test("which need not be this thread's", () => {
  assert.ok(classesOf(functionOf(`%o = ${shuffled("%x")}\n%r = fmul float %x, %o`)).includes("nnorm"));
  const callee = `define float @other(float %v) {\n  %o = ${shuffled("%v")}\n${"  fadd float %v, %v\n".repeat(14)}  ret float %o\n}\n`;
  assert.ok(
    classesOf(callee + functionOf("%o = call float @other(float %x)\n%r = fmul float %x, %o")).includes("nnorm"),
  );
});
proved(
  "a wave's sum of small values is finite",
  "pinf",
  functionOf(
    "%a = uitofp i8 %n to float\n%r = call float @dx.op.waveActiveOp.f32(i32 119, float %a, i8 0, i8 0)",
    "i8 %n",
  ),
  ["i8 0, i8 0", "i8 1, i8 0"],
);
