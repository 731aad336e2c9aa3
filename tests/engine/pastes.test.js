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
  "an undefined value": [functionOf("%r = fneg float %y"), 2, /./],
};

for (const [mistake, [text, line, advice]] of Object.entries(MISTAKES))
  test(`explains ${mistake}, and keeps the other function`, () => {
    const report = analyse(text + CLEAN.replace("@f", "@g"));
    const [error] = problemsOf(report, "error");
    assert.equal(error.line, line);
    assert.match(error.suggestion, advice);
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
  assembly: ["f:\n\t.cfi_startproc\n\tmulss\t%xmm0, %xmm0\n\tretq\n", /emit-llvm/],
};

for (const [language, [text, command]] of Object.entries(SOURCES))
  test(`names pasted ${language}`, () => {
    const [error] = problemsOf(analyse(text), "error");
    assert.ok(error.message.includes(`like ${language}`), error.message);
    assert.match(error.suggestion, command);
  });

test("an empty input is no error", () => {
  for (const text of ["", "\n \n", "; a comment"])
    assert.deepEqual(analyse(text), { schema: 1, functions: [], diagnostics: [] });
});
