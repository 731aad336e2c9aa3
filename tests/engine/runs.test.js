// A run uses exactly the inputs that were typed, or is refused.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { functionOf, irFilesIn, irlens, loadWasm } from "../support/irlens.js";

const engine = await loadWasm();
const run = (text, inputs) => engine.open(text).run({ function: "f" }, inputs);
const inputsOf = (text, inputs) =>
  run(text, inputs)
    .inputs.map(({ name, value }) => `${name}=${value}`)
    .join(" ");
const taking = (parameters) => `define void @f(${parameters}) {\n  ret void\n}\n`;

const DIVISION = functionOf("%r = fdiv float %a, %b", "float %a, float %b");
const SUM = functionOf(
  `br label %loop
loop:
%i = phi i32 [ 0, %0 ], [ %next, %loop ]
%sum = phi float [ 0.0, %0 ], [ %r, %loop ]
%at = getelementptr float, ptr %p, i32 %i
%x = load float, ptr %at
%r = fadd float %sum, %x
%next = add i32 %i, 1
%more = icmp slt i32 %next, %n
br i1 %more, label %loop, label %done
done:`,
  "ptr %p, i32 %n",
);
const VECTOR = taking("<2 x float> %v, i8 %n");

test("a name says where its value goes, and the others go in order", () => {
  for (const inputs of ["8, 1", "%b=1,%a=8", "b = 1, a = 8", "b=1, 8", "1, a=8", "b=1, *=8"]) {
    assert.equal(inputsOf(DIVISION, inputs), "%a=8.0 %b=1.0", inputs);
    assert.equal(JSON.parse(irlens(DIVISION, `--run=f:${inputs}`).stdout).values[0].value, "8.0");
  }
  assert.equal(inputsOf(taking('i8 %"a, b=[", i8 %0'), '0=1, "a, b=["=2'), '%"a, b=["=2 %0=1');
  for (const inputs of ["1, 2, 3", "<1, 2>, 3", "n=3, v=<1,2>", "v<1>=2, 1, 3"])
    assert.equal(inputsOf(VECTOR, inputs), "%v<0>=1.0 %v<1>=2.0 %n=3", inputs);
  for (const inputs of ["3, 1, 2, 2", "n=3, p={1, 2, 2, 9}", "%p[+0]=1, p[*]=2, 3", "n=3, p={1}, *=2"])
    assert.equal(inputsOf(SUM, inputs), "%n=3 %p[+0]=1.0 %p[+4]=2.0 %p[+8]=2.0", inputs);
  assert.equal(inputsOf(taking("fp128 %wide, float %x"), "x=1"), "%x=1.0");
  assert.equal(inputsOf(taking("ptr %unread"), "unread={1}"), "");
});

const BITS = {
  float: {
    0.1: "3dcccccd",
    "-0.0": "80000000",
    "1e-45": "1",
    "+Inf": "7f800000",
    "-nan": "ffc00000",
    snan: "7fa00000",
    "-0x1.8p1": "c0400000",
    "0x3FF0000000000000": "3f800000",
    "0x36A0000000000000": "1",
    "0xFFF0000020000000": "ff800001",
    "0x3F800000": "3f800000",
    f0x40000000: "40000000",
  },
  double: { "0x3FF0000000000001": "3ff0000000000001", "5e-324": "1", "0x1": "1" },
  half: { "0xH3C01": "3c01", "0x3FF8000000000000": "3e00", "0x7C00": "7c00", 65504: "7bff" },
  bfloat: { "0xR3F81": "3f81", "0x7FF8000000000000": "7fc0" },
  i1: { true: "1", 0: "0", "-1": "1" },
  i8: { 255: "ff", "-128": "80", "0x7f": "7f", "+010": "a" },
  i64: { "18446744073709551615": "ffffffffffffffff", "-9223372036854775808": "8000000000000000" },
};

test("each spelling of a value gives its bits", () => {
  for (const [type, spellings] of Object.entries(BITS))
    for (const [spelling, bits] of Object.entries(spellings))
      assert.equal(run(taking(`${type} %x`), spelling).inputs[0].bits, `0x${bits}`, `${type} ${spelling}`);
});

const MISFITS = {
  float: [
    "1e39",
    "1e-46",
    "1e999",
    "0x3FB999999999999A",
    "0x7FF0000000000001",
    "0x3FF000000",
    "0xH3C00",
    "-0x10",
    "0X10",
    "0x",
    "f0x3C00",
    "1.5f",
    "nan(1)",
    "true",
    "1 2",
    "--1",
    "-",
  ],
  double: ["1e309", "1e-400", "0x13FF0000000000000"],
  half: ["65520", "0xR3F80", "0xH3C000", "0x3F800000"],
  i1: ["2", "-2", "yes"],
  i8: ["256", "-129", "0x100", "1.0", "1e2", "true", "nan", "-0x1", "+-1"],
  i64: ["18446744073709551616", "-9223372036854775809", "0x10000000000000000"],
};

test("a value that does not fit its type is refused by name", () => {
  for (const [type, spellings] of Object.entries(MISFITS))
    for (const spelling of spellings)
      assert.throws(
        () => run(taking(`${type} %x`), spelling),
        ({ name, message }) => name === "IrlensError" && message.startsWith(`\`%x\` is ${type}, and \`${spelling}\` `),
        `${type} ${spelling}`,
      );
});

test("no input is dropped or made up", () => {
  for (const [text, inputs, message] of [
    [DIVISION, "", /`%a` has no value/],
    [DIVISION, "1", /`%b` has no value/],
    [DIVISION, "1, 2, 3", /no use for input 3/],
    [DIVISION, "1,,2", /input 2 lacks a value/],
    [DIVISION, "1, 2,", /input 3 lacks a value/],
    [DIVISION, "a=1, c=2", /no argument `%c`; the function has %a, %b/],
    [DIVISION, "a=1, %a=2, b=1", /`%a` is given twice/],
    [DIVISION, "a={1}, b=1", /one value, not a list/],
    [DIVISION, "1, 2, a[*]=1", /no number at `%a\[\*\]`/],
    [SUM, "n=3, p={1, 2}", /memory where `%p\[\+8\]` has no value/],
    [SUM, "n=1, p[+0]=1, p[+4]=2", /no number at `%p\[\+4\]`/],
    [SUM, "n=1, p={1}, p[+0]=2", /given twice/],
    [SUM, "n=1, p=1", /`%p` is a pointer/],
    [SUM, `200${", 1".repeat(95)}`, /at most 96/],
    [VECTOR, "v=<1, 2, 3>, n=1", /2 lanes, not 3/],
    [VECTOR, "v=1, n=1", /is a vector/],
    [VECTOR, "v=<1, 2, n=1", /is a vector/],
    [taking("fp128 %wide, float %x"), "1, 2", /cannot follow `%wide`.*need their names/],
    [taking("{ float } %pair"), "pair=1", /cannot follow `%pair`/],
  ])
    assert.throws(() => run(text, inputs), { name: "IrlensError", message }, inputs);
  const { status, stdout, stderr } = irlens(DIVISION, "--run=f:1,\u001b[2J");
  assert.deepEqual([status, stdout, stderr.includes("`\\1B[2J` is not a number")], [2, "", true]);
});

test("a witness, typed as it is printed, is the same run", () => {
  let count = 0;
  for (const file of [...irFilesIn("web/src/lessons"), ...irFilesIn("tests/cases/recurrence")]) {
    const document = engine.open(readFileSync(file));
    for (const { values } of document.report().functions) {
      const { line } = values.findLast(({ role, classes }) => role === "return" && classes) ?? {};
      for (const { inputs, end, endLine } of line ? document.explain({ line, value: "ret" }).witnesses : []) {
        const again = document.run({ line }, inputs.map(({ name, value }) => `${name} = ${value}`).join(", "));
        assert.deepEqual([again.inputs, again.end, again.endLine], [inputs, end, endLine], file);
        count++;
      }
    }
    document.close();
  }
  assert.ok(count > 200, `${count}`);
});
