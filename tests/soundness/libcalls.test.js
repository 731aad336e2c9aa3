// Calls are run before and after their folds.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { floatLiteral, numberOf, widthOf } from "../support/floats.js";
import { analyse, irlens, spawn } from "../support/irlens.js";
import { shownBy } from "../support/native.js";

const INPUTS = [0, -0, 0.3, 1, -1, 2, -2.5, 27, -27, 1e-3, Infinity, -Infinity, NaN];

function* bodiesFor(type, flags) {
  const code = type[0];
  const literal = (number) => floatLiteral(type, number);
  const call = (name, ...operands) =>
    `call ${flags} ${type} @_Z${name.length}${name}${operands.map((operand) => (operand.startsWith("i32") ? "i" : operand.startsWith("ptr") ? `P${code}` : code)).join("")}(${operands})`;
  const x = `${type} %x`;
  for (const name of [
    "sin",
    "cos",
    "exp",
    "exp2",
    "log",
    "log2",
    "sqrt",
    "cbrt",
    "rsqrt",
    "fabs",
    "floor",
    "rint",
    "round",
  ])
    for (const operand of [x, ...[0, 1, 0.7].map((number) => `${type} ${literal(number)}`)])
      yield `%r = ${call(name, operand)}`;
  for (const name of ["pow", "powr", "fmin", "copysign"]) {
    for (const y of [0, 1, 2, -1, 0.5, -0.5, 3, -4, 12, 13, 2.5])
      yield `%r = ${call(name, x, `${type} ${literal(y)}`)}`;
    yield `%r = ${call(name, `${type} 3.0`, x)}`;
    yield `%y = sitofp i32 %n to ${type}\n%r = ${call(name, x, `${type} %y`)}`;
    yield `%a = call ${type} @llvm.fabs(${x})\n%r = ${call(name, `${type} %a`, `${type} 1.25`)}`;
  }
  for (const name of ["pown", "rootn"])
    for (const n of [0, 1, 2, 3, -1, -2, 5, 14, 15, "%n"])
      for (const base of [x, `${type} -27.0`]) yield `%r = ${call(name, base, `i32 ${n}`)}`;
  yield `%s = ${call("sin", x)}\n%c = ${call("cos", x)}\n%r = fdiv ${type} %s, %c`;
  for (const angle of [x, `${type} 0.5`])
    yield `%at = alloca ${type}\n%s = ${call("sincos", angle, "ptr %at")}\n%c = load ${type}, ptr %at\n%r = fdiv ${type} %s, %c`;
}

function moduleOf(type, bodies) {
  const functions = bodies
    .map((body, index) => `define ${type} @f${index}(${type} %x, i32 %n) {\n${body}\nret ${type} %r\n}\n`)
    .join("");
  const declarations = [...functions.matchAll(/@(_Z\w+)\((.*)\)/g)].map(
    ([, name, operands]) => `declare ${type} @${name}(${operands.replace(/ [^,]+/g, "")})\n`,
  );
  return functions + [...new Set(declarations)].join("");
}

function resultsOf(module, type, count) {
  const calls = Array.from({ length: count }, (_, index) =>
    INPUTS.map((x, position) => {
      const name = `%r${index}.${position}`;
      const bits = `${name}.bits = bitcast ${type} ${name} to i${widthOf(type)}\n${name}.wide = ${type === "float" ? "zext i32" : "bitcast i64"} ${name}.bits to i64`;
      return `${name} = call ${type} @f${index}(${type} ${floatLiteral(type, x)}, i32 ${(position % 7) - 3})\n${bits}\ncall void @show(i64 ${name}.wide)\n`;
    }).join(""),
  );
  return shownBy(
    `${module}\ndefine i32 @main() {\n${calls.join("")}ret i32 0\n}\n`,
    join(import.meta.dirname, "opencl.c"),
  ).map((bits) => numberOf(type, bits));
}

for (const type of ["float", "double"])
  for (const [flags, options] of [
    ["", []],
    ["", ["--prelink"]],
    ["fast", []],
    ["afn nnan ninf", ["--prelink"]],
    ["", ["--prelink", "--use-native=all"]],
  ])
    test(`folds keep the results: ${type} ${flags} ${options}`, () => {
      const bodies = [...bodiesFor(type, flags)];
      const original = moduleOf(type, bodies);
      const rewritten = irlens(original, "--rewrite", ...options).stdout;
      const { status, stderr } = spawn("opt-22", ["-passes=lint", "-disable-output"], { input: rewritten });
      assert.deepEqual([status, stderr], [0, ""]);
      const folds = analyse(original, ...options).functions.map(
        ({ values }) => values.find((value) => value.libcall).libcall,
      );
      assert.ok(folds.filter((fold) => fold.action !== "none").length > 50);

      const [before, after] = [original, rewritten].map((module) => resultsOf(module, type, bodies.length));
      const tolerance = 2 ** (type === "float" ? -23 : -52) * (flags ? 256 : 4);
      const differences = before.flatMap((expected, position) => {
        const [index, x, actual] = [
          Math.floor(position / INPUTS.length),
          INPUTS[position % INPUTS.length],
          after[position],
        ];
        const isPoison = flags && !(Number.isFinite(x) && Number.isFinite(expected));
        const isClose =
          Object.is(actual, expected) ||
          (expected && Math.abs(actual / expected - 1) <= tolerance) ||
          ((flags || bodies[index].includes("fmin")) && actual === expected);
        // A fold that changes an edge case must name an input for which it does.
        const isDisclosed =
          !(x > 0 && x < Infinity && x !== 1) && /x = |for x|-0|NaN|inf/.test(folds[index].cost ?? "");
        return isPoison || isClose || isDisclosed
          ? []
          : [
              `${bodies[index]} for ${Object.is(x, -0) ? "-0" : x}: ${expected} became ${actual} (${folds[index].cost})`,
            ];
      });
      assert.deepEqual(differences, []);
    });
