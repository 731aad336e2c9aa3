// Each repair: the results land on the pasted line, a note says what was done, and no fact is made false.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse, functionOf, irlens, problemsOf, run, valueIn } from "../support/irlens.js";

const SQUARE = "%r = fmul float %x, %x";
const CLEAN = functionOf(SQUARE);
const eachLine = (change) => CLEAN.trimEnd().split("\n").map(change).join("\n");
const before = (lines, parameters) => functionOf(`${lines}\n${SQUARE}`, parameters);

const REPAIRED = {
  "a Markdown fence with prose": `Why is this not folded?\n\n\`\`\`llvm\n${CLEAN}\`\`\`\nThanks!`,
  "inline code": `\`${SQUARE}\`\n`,
  "a comment in C's style": before("// squared; see below"),
  "Julia's address spaces on missing names": before(
    "%box = call nonnull {} addrspace(10)* @box(float %x)\nstore {} addrspace(10)* %box, {} addrspace(10)** @root\n%a = load float, ptr addrspace(3) @shared\ncall addrspace(1) void @far()",
  ),
  "a tilde fence": `~~~\n${CLEAN}~~~\n`,
  "a quoted mail": eachLine((line) => `> ${line}`),
  "line numbers": eachLine((line, index) => `${String(index + 98).padStart(4)}  ${line}`),
  "line numbers with bars": eachLine((line, index) => `${index + 1} | ${line}`),
  "a diff": `--- a/f.ll\n+++ b/f.ll\n@@ -1,4 +1,4 @@\n${eachLine((line) => (line.includes("fmul") ? `-  %r = fneg float %x\n+${line}` : ` ${line}`))}\n`,
  "a pass dump": `*** IR Dump After InstCombinePass on f ***\n${CLEAN}`,
  "a demangled name": CLEAN.replace("@f(", "@ns::square<float>(float const&)("),
  "no-break spaces": CLEAN.replaceAll(" ", "\u00a0"),
  "curly quotes and a minus sign": functionOf(
    `%a = fadd float %x, \u22121.0\n${SQUARE}`,
    "float %x",
    "\u201cframe-pointer\u201d=\u201call\u201d ",
  ),
  "a ligature": CLEAN.replaceAll("fl", "\ufb02").replace("fi", "\ufb01"),
  "bare instructions": `${SQUARE}\n`,
  "a loop's blocks": `loop:\n  %x = phi float [ 1.0, %entry ], [ %r, %loop ]\n  ${SQUARE}\n  br i1 %more, label %loop, label %exit\n`,
  "a missing end": `define float @f(float %x) {\n  ${SQUARE}\n`,
  "elided lines": `define float @f(float %x) {\n  ...\n  ${SQUARE}\n  ...\n}\n`,
  "a missing attribute group": functionOf(SQUARE, "float %x", "#3 "),
  "a missing type": before("%q = getelementptr %struct.S, ptr %p, i64 0, i32 2", "float %x, ptr %p"),
  "a missing global and callee": before("%a = load float, ptr @g\ncall void @h(float %a)"),
  "loads from before LLVM 3.7": before(
    "%q = getelementptr inbounds float* %p, i64 1\n%a = load float* %q",
    "float %x, float* %p",
  ),
  "a removed constant expression": `@g = global i32 0\n${before("%a = add i64 1, mul (i64 ptrtoint (ptr @g to i64), i64 3)\n%b = select i1 icmp eq (ptr @g, ptr null), i32 1, i32 2")}`,
  "LLVM 23's literals": before("%a = fadd float f0x3DCCCCCD, +inf\n%b = fadd float 3.140000e+00, 0x1.8p3"),
  "LLVM 23's flags on conversions": before("%a = sitofp nsz i32 1 to float"),
  "LLVM 23's denormal attribute": functionOf(SQUARE, "float %x", "denormal_fpenv(preservesign) "),
  "a newer attribute on a parameter and a call": before(
    "call void @g(ptr wellbehaved(4) null) neverspins",
    "float hasnopadding %x",
  ),
  "a remark in a function": functionOf(`${SQUARE}  (this one)\n^^^^\n%a = fneg float %x # negate`),
  "a global of a missing type": `@g = global %struct.S zeroinitializer\n%T = type { %struct.S }\ndeclare void @h(ptr byval(%T))\n${before("call void @h(ptr byval(%T) @g)")}`,
  "missing module flags": `${CLEAN}!llvm.module.flags = !{!0, !1}\n`,
  "a listing among prose": `Look at this.\nIt is short.\n${eachLine((line, index) => `${index + 1}: ${line}`)}\nWhy?\nThanks.`,
  "an Alive2 transcript": `----------------------------------------\ndefine float @src(float %x) {\n#0:\n  %a = fabs float %x\n  ${SQUARE}\n  ret float %r\n}\nTransformation seems to be correct!\n`,
};

function assertSquareFound(report, text) {
  assert.deepEqual(problemsOf(report, "error"), []);
  const { line, classes } = valueIn(report, "%r");
  assert.equal(line, text.split(/\r\n|\r|\n/).findIndex((other) => /%r\s=\sfmul/.test(other)) + 1);
  assert.ok(classes.includes("pnorm") && !classes.includes("nnorm"));
}

for (const [form, text] of Object.entries(REPAIRED))
  test(`repairs ${form}`, () => {
    const report = analyse(text);
    assertSquareFound(report, text);
    assert.ok(report.diagnostics.length > 0);
  });

test("missing metadata that no analysis reads needs no repair", () => {
  const text = functionOf(`%a = load float, ptr %p, !tbaa !7\n${SQUARE}, !dbg !12`, "float %x, ptr %p");
  assertSquareFound(analyse(text), text);
});

const SAVED = {
  "CRLF and a byte-order mark": Buffer.from(`\ufeff${CLEAN.replaceAll("\n", "\r\n")}`),
  "carriage returns alone": Buffer.from(CLEAN.replaceAll("\n", "\r")),
  "UTF-16": Buffer.from(`\ufeff${CLEAN}`, "utf16le"),
  "big-endian UTF-16": Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16(),
  "a Latin-1 comment": Buffer.from(CLEAN.replace("{", "{ ; caf\u00e9"), "latin1"),
  "tabs and no final line break": Buffer.from(CLEAN.replaceAll("  ", "\t").trimEnd()),
};

for (const [form, bytes] of Object.entries(SAVED))
  test(`reads a file with ${form}`, () => assert.deepEqual(analyse(bytes).functions, analyse(CLEAN).functions));

test("bitcode and DXIL containers are shown as text, and damaged ones get an error", () => {
  const bitcode = run("llvm-as-22", [], { input: Buffer.from(CLEAN), encoding: "buffer" });
  const words = (...numbers) => Buffer.from(new Uint32Array(numbers).buffer);
  const part = Buffer.concat([
    words(0x60, (bitcode.length + 24) / 4),
    Buffer.from("DXIL"),
    words(0x100, 16, bitcode.length),
    bitcode,
  ]);
  const container = Buffer.concat([
    Buffer.from("DXBC"),
    Buffer.alloc(16),
    words(1, part.length + 44, 1, 36),
    Buffer.from("DXIL"),
    words(part.length),
    part,
  ]);
  for (const bytes of [bitcode, container]) {
    assert.match(irlens(bytes).stdout, /%r = fmul float %x, %x +; >= 0 or NaN/);
    assert.equal(problemsOf(analyse(bytes.subarray(0, 90)), "error").length, 1);
  }
});

test("valid IR is never altered, whatever its strings and comments hold", () => {
  const text = `@s = constant [9 x i8] c"\`\`\`...> 1"\n; \`\`\`\n; *** IR Dump After ***\n; @@ -1 +1 @@\n${CLEAN}`;
  assert.deepEqual(analyse(text).diagnostics, []);
  assert.equal(irlens(text, "--rewrite").stdout, text);
});

test("what a paste lacks is unknown", () => {
  const classesOf = (text) => valueIn(analyse(text), "%r").classes;
  const slot = (gap) => functionOf(`%p = alloca float\nstore float 1.0, ptr %p\n${gap}\n%r = load float, ptr %p`);
  assert.deepEqual([classesOf(slot("")).length, classesOf(slot("...")).length], [1, 10]);
  const ratio = (attributes) => functionOf("%r = fdiv float %x, %x", "float nofpclass(nan inf zero) %x", attributes);
  assert.deepEqual([classesOf(ratio("")), classesOf(ratio("#0 "))], [["pnorm"], ["qnan", "pnorm"]]);
});

const FABS = "  %a = call float @llvm.fabs.f32(float %x)";
const USE = "  %r = fadd float %a, 1.0";
const HEADER = "define float @f(float %x) {";
const fenced = (...blocks) => blocks.map((block) => `Here:\n\`\`\`llvm\n${block}\n\`\`\`\n`).join("");
const hunks = (context) => `@@ -1,2 +1,2 @@\n ${HEADER}\n+${FABS}\n@@ -20,1 +20,1 @@ ${context}\n+${USE}\n`;
const CALLEE = `define float @g(float %x) {\n${FABS}\n  ret float %a\n}`;
const CALLER = `${HEADER}\n  %a = call float @g(float %x)\n${USE}\n  ret float %r\n}`;
const asFile = (name, text) => `+++ b/${name}\n@@ -0,0 +1,9 @@\n${text.replace(/^/gm, "+")}\n`;

const JOINED = {
  "lines with a blank one between": [`${FABS}\n\n${USE}`, true],
  "lines with an elision between": [`${FABS}\n...\n${USE}`, true],
  "paragraphs that define one name": [`${FABS}\n  %b = fneg float %a\n\n${USE}\n  %b = fneg float %r`, false],
  "hunks of one function": [hunks(HEADER), true],
  "hunks of two functions": [hunks("define float @g(float %x) {"), false],
  "hunks that name no function": [hunks("entry:"), false],
  "numbers that follow on": [`7: ${FABS}\n8: ${USE}`, true],
  "numbers that jump": [`7: ${FABS}\n9: ${USE}`, false],
  "lines of a log": [`ADD: ${FABS}\nADD: ${USE}`, false],
  "two fences": [fenced(FABS, USE), false],
  "a callee in another fence": [fenced(CALLEE, CALLER), true],
  "a callee in another file": [asFile("a.ll", CALLEE) + asFile("b.ll", CALLER), false],
};

for (const [form, [text, belongTogether]] of Object.entries(JOINED))
  test(`${form} are read ${belongTogether ? "together" : "apart"}`, () => {
    const report = analyse(text);
    assert.deepEqual(problemsOf(report, "error"), []);
    assert.equal(valueIn(report, "%r").classes.includes("nnorm"), !belongTogether);
  });

test("an attribute group serves another block only if its own has no function", () => {
  const user = functionOf("%r = fdiv float %x, %x", "float nofpclass(nan inf zero) %x", "#0 ");
  const group = "attributes #0 = { nounwind }";
  const dumped = `; *** IR Dump After A ***\n${CALLEE}\n${group}\n; *** IR Dump After B ***\n${user}`;
  const texts = [fenced(user, group), fenced(user, `${CALLEE}\n${group}`), dumped];
  assert.deepEqual(
    texts.map((text) => valueIn(analyse(text), "%r").classes.includes("qnan")),
    [false, true, true],
  );
});

test("a whole module keeps its callers' facts in any wrapper", () => {
  const module = `define internal float @g(float %y) {\n  ret float %y\n}\n${functionOf("%r = call float @g(float 1.0)")}`;
  const numbered = (first) =>
    module
      .trimEnd()
      .split("\n")
      .map((line, index) => `${first + index} ${line}`)
      .join("\n");
  const texts = [`\ufeff${module}`, fenced(module), numbered(1), numbered(5), `${module}; ...\n`];
  assert.deepEqual(
    texts.map((text) => valueIn(analyse(text), "%y").classes.length),
    [1, 1, 1, 10, 10],
  );
});

test("prose gets one note", () => {
  const { diagnostics } = analyse(`@someone look\n%r is wrong here\n${CLEAN}Any idea?\n!important\n`);
  assert.deepEqual(
    diagnostics.map(({ line, message }) => [line, message]),
    [[1, "this line and 3 more are not IR, and are skipped"]],
  );
});

test("a line of a log that cannot be read is no error", () => {
  const report = analyse(`IC: Visiting:   %a = fadd float <badref>, 1.0\nIC: Visiting:   ${SQUARE}\n`);
  assert.deepEqual(problemsOf(report, "error"), []);
  assert.equal(valueIn(report, "%r").line, 2);
});

test("a long line is broken wherever it has a space", () => {
  const call = "  tail call void @llvm.experimental.noalias.scope.decl(metadata !0), !note !0";
  const padded = (length, index) => `define void @f${index}() {\n;${"x".repeat(length)}\n${call}\n  ret void\n}\n`;
  const text = Array.from({ length: 90 }, (_, index) => padded(1895 + index, index)).join("");
  assert.deepEqual(analyse(`${text}!0 = !{!1}\n!1 = distinct !{!1, !2}\n!2 = distinct !{!2}\n`).diagnostics, []);
});

test("an empty input is no error", () => {
  for (const text of ["", "\n \n", "; a comment"])
    assert.deepEqual(analyse(text), { schema: 1, functions: [], diagnostics: [] });
});

test("a missing value may be a product that is fused with its user", () => {
  const differenceIn = (lines) => valueIn(analyse(functionOf(`${lines}\n%r = fsub contract float 1.0, %m`)), "%r");
  assert.ok(differenceIn("...").classes.includes("psub"));
  assert.ok(!differenceIn("%m = fadd float %x, %x").classes.includes("psub"));
});
