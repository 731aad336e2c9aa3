// Pipelines, dumps and their timelines.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { analyse, functionOf, irlens, loadWasm, ROOT, valueIn } from "../support/irlens.js";
import { assertFits } from "../support/schema.js";

const engine = await loadWasm();
await engine.loadPasses();

const lesson = (name) => readFileSync(join(ROOT, `web/src/lessons/${name}.ll`), "utf8");
const DOUBLED = functionOf("%n = fneg float %x\n%m = fneg float %n\n%r = fmul float %m, %m");
const banner = (words) => `; *** IR Dump ${words} ***\n`;
const ratio = (flag) => functionOf(`%r = fdiv ${flag} float %x, %x`);
const verdictsOf = (text, ...more) =>
  analyse(text, "--verify", ...more).rewrites.map(({ pass, verdict }) => [pass, verdict]);

test("the result has its facts, and each step that changes a function has a verdict", () => {
  assert.match(irlens(DOUBLED, "--passes=instcombine").stdout, /%r = fmul float %x, %x +; >= 0 or NaN/);
  const report = analyse(DOUBLED, "--passes=sroa,instcombine,gvn", "--verify");
  assertFits("report", report);
  assert.deepEqual(
    report.timeline.map(({ pass, rewrites }) => [pass, rewrites]),
    [
      ["SROAPass", []],
      ["InstCombinePass", [1]],
      ["GVNPass", []],
    ],
  );
  assert.deepEqual([report.rewrites[0].pass, report.rewrites[0].verdict], ["InstCombinePass", "correct"]);
  assert.deepEqual(engine.analyse(DOUBLED, { passes: "sroa,instcombine,gvn", verify: true }), report);
});

test("a pipeline may be written as for opt, and a wrong one is refused", () => {
  const passesOf = (passes) => engine.analyse(DOUBLED, { passes }).timeline.map(({ pass }) => pass);
  assert.deepEqual(passesOf("opt -passes='function(sroa, loop-mssa(licm))' -S"), ["SROAPass", "LICMPass"]);
  for (const [passes, message] of [
    ["inline", /no such pass; there are mem2reg sroa/],
    ["gvn<pre>", /only loop-vectorize/],
    ["loop-vectorize<3>", /the width is 2, 4/],
    ["loop-vectorize<4", /the width is 2, 4/],
    ["gvn,".repeat(65), /at most 64/],
  ])
    assert.throws(() => passesOf(passes), message);
});

test("a paste that needs repairs gives the same result as clean IR", () => {
  const resultOf = (text) => analyse(text, "--passes=instcombine").ir;
  const expected = resultOf(DOUBLED);
  for (const text of [
    `See:\n\`\`\`llvm\n${DOUBLED}\`\`\`\n`,
    `\ufeff${DOUBLED.replaceAll("\n", "\r\n")}`,
    DOUBLED.replace("%m, %m", "%m, %m, !dbg !7"),
    `${banner("After A on f")}${ratio("")}${banner("After B on f")}${DOUBLED}`,
  ])
    assert.equal(resultOf(text), expected);
  assert.match(
    resultOf(DOUBLED.replace("ret", "call void @missing()\n  ret")),
    /fmul float %x, %x\n {2}call void @missing/,
  );
});

test("what passes cannot take is refused with the cause", () => {
  const broken = irlens(functionOf("%r = fneg float %y %"), "--passes=gvn");
  assert.equal(broken.status, 1);
  assert.match(broken.stderr, /<stdin>:\d+:\d+: error: .*only on a text without errors/s);
  assert.match(irlens("%r = fneg float %x\n", "--passes=gvn").stderr, /passes need a whole function/);
});

test("passes skip one optnone function, but not all of clang -O0", () => {
  const slow = DOUBLED.replace(") {", ") noinline optnone {");
  assert.doesNotMatch(analyse(slow, "--passes=instcombine").ir, /fneg/);
  assert.equal(analyse(slow + DOUBLED.replace("@f", "@g"), "--passes=instcombine").ir.match(/fneg/g).length, 2);
});

test("assumptions on inputs outlast the passes, and those on instructions do not", () => {
  const text = `; irlens: assume %0=[1,2]
define float @f(float %0, float %1) {
  %3 = fneg float %0
  %4 = fmul float %0, %0
  %5 = fneg float %1
  %6 = fadd float %4, %5
  ret float %6
}`;
  const report = analyse(text, "--passes=adce", "--assume=f:%4=[1,2]");
  assert.deepEqual(valueIn(report, "%3").range, ["1", "4"]);
  assert.equal(valueIn(report, "%4").classes.length, 10);
});

test("the vectoriser's remark is its own, and a width is no leave to reorder a sum", () => {
  const remarkOn = (text) => analyse(text, "--passes=loop-vectorize<4>").timeline[0].remarks[0];
  const sum = lesson("vectorised-sum");
  assert.deepEqual(remarkOn(sum), {
    function: "@sum",
    loop: "%loop",
    message: "vectorized loop (vectorization width: 4, interleaved count: 1)",
  });
  assert.match(remarkOn(sum.replace("reassoc ", "")).message, /cannot prove it is safe to reorder/);
  assert.match(irlens(sum, "--passes=loop-vectorize<4>").stderr, /note: LoopVectorizePass, of the loop at `%loop`/);
});

test("a dump blames the pass that broke it, and folds those that changed nothing", () => {
  const dump = [
    ["A", ""],
    ["B", ""],
    ["C", "nnan"],
    ["D", "nnan"],
    ["E", ""],
  ]
    .map(([pass, flag]) => banner(`After ${pass} on f`) + ratio(flag))
    .join("");
  assert.deepEqual(verdictsOf(dump), [
    ["C", "wrong"],
    ["E", "correct"],
  ]);
  assert.deepEqual(
    analyse(dump, "--verify").rewrites.flatMap(({ flags }) => flags),
    [
      { name: "%r", added: "nnan" },
      { name: "%r", dropped: "nnan" },
    ],
  );
  const { status, stdout } = irlens(dump, "--verify");
  assert.equal(status, 3);
  assert.match(stdout, /the first wrong step: C added `nnan` to `%r`, which 0\.0 \/ 0\.0 breaks\n$/);
});

test("what is printed before a pass is the work of the one before", () => {
  assert.deepEqual(verdictsOf(banner("Before A on f") + ratio("") + banner("Before B on f") + ratio("nnan")), [
    ["A", "wrong"],
  ]);
  const both = [
    ["Before A", ""],
    ["After A", ""],
    ["Before B", ""],
    ["After B", "nnan"],
  ];
  assert.deepEqual(verdictsOf(both.map(([words, flag]) => banner(`${words} on f`) + ratio(flag)).join("")), [
    ["B", "wrong"],
  ]);
});

test("a loop pass is blamed for its own loop, or together with the next if that cannot be spliced", () => {
  const sum = lesson("vectorised-sum").replace("reassoc ", "");
  const broken = sum.replace("fadd", "fadd ninf");
  const loopOf = (text) => `\n; Preheader:\n${text.slice(text.indexOf("entry:"), text.lastIndexOf("}"))}`;
  const dumpWith = (loop) =>
    `${banner("After A on sum")}${sum}${banner("After L on loop %loop in function sum")}${loop}${banner("After B on sum")}${broken}`;
  const [spliced, ...others] = analyse(dumpWith(loopOf(broken)), "--verify").rewrites;
  assert.deepEqual([spliced.pass, spliced.verdict, others], ["L", "wrong", []]);
  const line =
    dumpWith(loopOf(broken))
      .split("\n")
      .findIndex((other) => other.includes("ninf")) + 1;
  assert.equal(spliced.example.after.partingLine, line);
  assert.deepEqual(verdictsOf(dumpWith(loopOf(broken).replaceAll("done", "exit"))), [["L or B", "wrong"]]);
});

test("a pass over the module is not blamed for what it may know of callers", () => {
  const dump = (scope) =>
    (banner("After A on f") + ratio("") + banner(`After B on ${scope}`) + ratio("nnan")).replaceAll(
      "define",
      "define internal",
    );
  assert.deepEqual([verdictsOf(dump("[module]")), verdictsOf(dump("f"))], [[["B", "unknown"]], [["B", "wrong"]]]);
});

test("a pass is not blamed for other functions that it prints, nor the inliner for emptying a dead one", () => {
  const start = banner("After A on f") + ratio("");
  const deleted = banner("After L on loop %loop in function g (invalidated)");
  const emptied = "define linkonce_odr float @f(float %x) {\n  unreachable\n}\n";
  assert.deepEqual(verdictsOf(start + deleted + ratio("nnan")), [["an earlier pass", "wrong"]]);
  assert.deepEqual(verdictsOf(start + deleted + emptied), [["an earlier pass", "unknown"]]);
});

test("a library's function stays known when dumps declare it in several ways, unless one may forbid that", () => {
  const root = functionOf("%r = call float @fabsf(float %x)");
  const isKnown = (second) =>
    !valueIn(
      analyse(`declare float @fabsf(float)\n${root}${banner("After A on [module]")}${second}\n`),
      "%r",
    ).classes.includes("ninf");
  assert.deepEqual(
    [
      "declare float @fabsf(float) nounwind",
      "declare float @fabsf(float) nobuiltin",
      "declare float @fabsf(float) #0\nattributes #0 = { nobuiltin }",
      "define float @fabsf(float %x) {\n  ret float %x\n}",
    ].map(isKnown),
    [true, false, false, false],
  );
});

const scaled = (limit) =>
  functionOf(
    `%a = uitofp i8 %n to float\n%h = fmul float %a, 0.5\n%c = fcmp ogt float %h, ${limit}\n%r = select i1 %c, float %x, float %h`,
    "i8 %n, float %x",
  );

test("a missed optimisation changes code that is there, and rests on no assumption", () => {
  const [missed, ...others] = analyse(scaled("200.0"), "--missed");
  assertFits("missed", missed);
  assert.deepEqual(
    [missed.kind, missed.line, missed.verdict, missed.reduced, others],
    ["compare", 4, "correct", true, []],
  );
  assert.deepEqual(analyse(scaled("100.0"), "--missed", "--assume=f:%n=[0,9]"), []);
  const byCallee = scaled("200.0").replace("uitofp i8 %n to float", "call float @g(i8 %n)");
  assert.deepEqual(
    analyse(`${byCallee}define float @g(i8 %n) {\n  %a = uitofp i8 %n to float\n  ret float %a\n}`, "--missed"),
    [],
  );
  assert.deepEqual(analyse(scaled("0x7FF0000000000000"), "--missed"), []);
  assert.match(
    irlens(scaled("200.0"), "--missed").stdout,
    /^<stdin>:4:1: missed in @f: `%c` is always false\n; correct: /,
  );
});

test("a compare that is always false has its reasons", () => {
  const [{ headline, steps }] = analyse(scaled("200.0"), "--explain=f:%c").reasons;
  assert.deepEqual([headline, steps.map(({ line }) => line)], ["always false", [4, 3, 2]]);
});
