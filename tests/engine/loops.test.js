// The words for loops: causes, advice and formulas.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse, irlens } from "../support/irlens.js";

/** A counted loop over `%x` with one more phi, `%r`, whose next value is `%next`. */
const loopOf = (
  type,
  body,
  { start = "zeroinitializer", tail = "" } = {},
) => `define ${type} @f(ptr %a, i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %r = phi ${type} [ ${start}, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds ${type}, ptr %a, i32 %i
  %x = load ${type}, ptr %p
  ${body.join("\n  ")}
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done${tail}
done:
  ret ${type} %next
}
`;
const analysed = (text) => {
  const [{ recurrences, loops }] = analyse(text).functions;
  return { ...recurrences.find(({ name }) => name === "%r"), ...loops[0] };
};

test("a formula has the brackets that it needs, and like terms are collected", () => {
  const sum = (...body) =>
    analysed(loopOf("i32", [...body, "%next = add i32 %r, %t", "store i32 %r, ptr %p"])).closedForm;
  assert.equal(sum("%s = shl i32 %i, %k", "%t = add i32 %s, %i"), "{0,+,0,+,(1 << %k) + 1}");
  assert.equal(
    sum("%s = add i32 %i, %k", "%u = sub i32 %s, 1", "%v = add i32 %u, %k", "%t = add i32 %v, 1"),
    "{0,+,2*%k,+,1}",
  );
});

test("the text says that a count is signed", () =>
  assert.match(
    irlens(loopOf("i32", ["%next = add i32 %r, %x"])).stdout,
    /trip count max\(1, %n\) \(signed\); recurrences allow/,
  ));

test("a moving average is linear", () => {
  const { category, update, cause } = analysed(
    loopOf("float", ["%d = fsub float %x, %r", "%next = call float @llvm.fmuladd.f32(float %d, float 0.25, float %r)"]),
  );
  assert.deepEqual(
    [category, update, cause],
    ["linear", "%r = %r + 0.25*(%x - %r)", "`%next` uses the running value twice"],
  );
});

test("a maximum is seen through promotions, but only if both sides get the same one", () => {
  const kindWith = (ofX, ofR) =>
    analysed(
      loopOf("i8", [
        `%wx = ${ofX} i8 %x to i32`,
        `%wr = ${ofR} i8 %r to i32`,
        "%c = icmp sgt i32 %wx, %wr",
        "%next = select i1 %c, i8 %x, i8 %r",
      ]),
    ).kind;
  assert.deepEqual(
    [kindWith("zext", "zext"), kindWith("sext", "sext"), kindWith("zext", "sext")],
    ["UMax", "SMax", undefined],
  );
});

test("an FP counter needs reassoc", () => {
  const { category, ordered, fix, vectorising } = analysed(
    loopOf("float", ["store float %r, ptr %p", "%next = fadd float %r, 0.5"]),
  );
  assert.deepEqual([category, ordered, fix.flags, vectorising.verdict], ["induction", true, "reassoc", "blocked"]);
});

test("a loop whose metadata asks for vectors may reorder its sum", () => {
  const hinted = loopOf("float", ["%next = fadd float %r, %x"], { tail: ", !llvm.loop !0" });
  const verdictWith = (truth) =>
    analysed(`${hinted}!0 = distinct !{!0, !1}\n!1 = !{!"llvm.loop.vectorize.enable", i1 ${truth}}\n`).vectorising
      .verdict;
  assert.deepEqual([verdictWith(true), verdictWith(false)], ["allowed", "blocked"]);
});

test("no flags are offered where they would not be enough", () => {
  const { ordered, fix, blocksVectorising } = analysed(
    loopOf("float", ["%next = call float @llvm.fma.f32(float %x, float %x, float %r)"]),
  );
  assert.deepEqual([ordered, fix], [true, undefined]);
  assert.match(blocksVectorising, /does not take the call `%next`/);
});

test("a counter that steers thousands of branches is still named", () => {
  const tests = Array.from(
    { length: 3000 },
    (_, index) =>
      `b${index}:\n  %c${index} = call i1 @skip(ptr %p)\n  br i1 %c${index}, label %latch, label %b${index + 1}`,
  );
  const [{ recurrences }] = analyse(`declare i1 @skip(ptr)
define void @f(ptr %a) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %latch ]
  br label %b0
${tests.join("\n")}
b3000:
  br label %latch
latch:
  %next = getelementptr i8, ptr %p, i64 4
  br label %loop
}`).functions;
  assert.equal(recurrences[0].closedForm, "{%a,+,4}");
});

test("a vector of last indices is bounded by the trip count", () => {
  const kindWith = (mask) =>
    analyse(`define <2 x i16> @f(<2 x i1> %hit, i32 %n) {
entry:
  %end = and i32 %n, ${mask}
  br label %loop
loop:
  %at = phi <2 x i16> [ splat (i16 -32768), %entry ], [ %next, %loop ]
  %lanes = phi <2 x i16> [ <i16 0, i16 1>, %entry ], [ %lanes.next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %next = select <2 x i1> %hit, <2 x i16> %lanes, <2 x i16> %at
  %lanes.next = add <2 x i16> %lanes, splat (i16 2)
  %i.next = add nuw i32 %i, 2
  %stop = icmp eq i32 %i.next, %end
  br i1 %stop, label %done, label %loop
done:
  ret <2 x i16> %next
}`).functions[0].recurrences[0].kind;
  assert.deepEqual([kindWith(4094), kindWith(131070)], ["FindLastIVSMax", undefined]);
});
