// Loops over arrays, as clang compiles them, of which a later one may or may not keep to the elements that an earlier
// one has been over. Every number that they compute must be within its fact.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { analyse, parseNumber, problemsOf, run, scratch } from "../support/irlens.js";
import { Random } from "../support/random.js";
import { seeds } from "./execute.js";

const HEADS = [
  ...Array(6).fill("for (int i = 0; i < n; i++)"),
  "for (int i = 1; i < n; i++)",
  "for (int i = 0; i <= n; i++)",
  "for (int i = 0; i < n - 1; i++)",
  "for (int i = 0; i < n; i += 2)",
  "for (int i = n - 1; i >= 0; i--)",
  "for (int i = n; i > 0; i--)",
  "for (unsigned i = 0; i != n; i++)",
  "for (long i = 0; i < (n & ~3); i++)",
  "for (unsigned long i = 0; i < n / 2; i++)",
];
const GUARDS = [...Array(8).fill(""), "if (w[i] > 1)", "if (w[i] > 3) break; else"];
const BETWEEN = [...Array(6).fill(""), "x[1] = 9;", "x[n / 2] = 9;", "y[2] = -9;", "if (n > 5) n++;"];
// Each has a start, an earlier loop's body, a later one's, and an end.
const PASSES = [
  ["m = -INFINITY", "m = fmaxf(m, x[I]);", "y[I] = x[I] - m;", "m"],
  ["m = x[0]", "if (x[I] > m) m = x[I];", "{ x[I] = expf(x[I] - m); s += x[I]; }", "logf(s)"],
  ["m = -20", "m = fmaxf(m, x[I]);", "s += expf(x[I] - m);", "1 / s"],
  ["m = 0", "m = fmaxf(m, x[I]);", "s += expf(x[I] - m);", "1 / s"],
  ["m = 0", "m = fmaxf(m, fabsf(x[I]));", "y[I] = x[I] / m;", "m"],
  ["m = 0", "m = fminf(m, x[I] * 3);", "y[I] = x[I] * 3 - m;", "m"],
  ["m = 0", "m += w[I];", "w[I] /= m;", "m"],
  ["m = 0", "m += x[I];", "y[I] = x[I] / m;", "m"],
  ["m = 0", "{ y[I] = x[I] * x[I]; m += y[I]; }", "y[I] /= m;", "m"],
  ["m = 0", "x[I] = x[I] * 100;", "s += x[I];", "s"],
  ["m = 0", "{ m += w[I] * x[I]; s += w[I]; }", "y[I] = m / s;", "m / s"],
  ["m = s = x[0]", "{ m = fmaxf(m, x[I]); s = fminf(s, x[I]); }", "y[I] = (x[I] - s) / (m - s);", "m - s"],
];

function sourceOf(random, index) {
  const [start, first, second, end] = random.pick(PASSES);
  const loopOf = (body) =>
    `${random.pick(HEADS)} { ${random.pick(GUARDS)} ${body.replaceAll("[I]", () => random.pick([...Array(14).fill("[i]"), "[i + 1]"]))} }`;
  const passes = `${start}; ${loopOf(first)} ${random.pick(BETWEEN)} ${loopOf(second)} r += ${end};`;
  return `float f${index}(float *x, float *w, float *y, int n) {
    float m, s = 0, r = 0;
    ${random.between(0, 5) ? passes : `for (int row = 0; row < n % 3; row++) { s = 0; ${passes} }`}
    return r;
  }`;
}

const driverOf = (count) => `#include <math.h>
#include <stdio.h>
#include <stdlib.h>
static struct { float least, greatest; int is_number, is_nan; } seen[1 << 16];
void see(int id, float value) {
  seen[id].is_nan |= isnan(value) != 0;
  if (isnan(value)) return;
  seen[id].least = seen[id].is_number ? fminf(seen[id].least, value) : value;
  seen[id].greatest = seen[id].is_number++ ? fmaxf(seen[id].greatest, value) : value;
}
typedef float Kernel(float *, float *, float *, int);
${Array.from({ length: count }, (_, index) => `Kernel f${index};`).join("")}
int main(void) {
  Kernel *all[] = {${Array.from({ length: count }, (_, index) => `f${index}`)}};
  for (int kernel = 0; kernel < ${count}; kernel++)
    for (int round = 0; round < 800; round++) {
      float x[48], w[48], y[48];
      int is_sparse = rand() % 2, sign = rand() % 4;
      for (int i = 0; i < 48; i++) {
        x[i] = is_sparse && rand() % 6 ? 0 : sign ? rand() % 161 / 10.0f - 8 : rand() % 41 / -10.0f - 4;
        w[i] = is_sparse && rand() % 6 ? 0 : rand() % 41 / 10.0f;
        y[i] = -1000;
      }
      all[kernel](x, w, y, 1 + round % 40);
    }
  for (int id = 0; id < 1 << 16; id++)
    if (seen[id].is_number || seen[id].is_nan)
      printf("%d %d %d %.9g %.9g\\n", id, seen[id].is_nan, seen[id].is_number, seen[id].least, seen[id].greatest);
}`;

/** Has each lane of what is loaded or computed passed to `see`, with the number of its line. */
function instrumented(lines) {
  const withCalls = lines.map((line, index) => {
    const [, name, lanes] =
      /^\s+(%\d+) = (?:load|f(?:sub|div|add)|(?:tail )?call) (?:<(\d+) x )?float/.exec(line) ?? [];
    const calls = Array.from({ length: name ? (lanes ?? 1) : 0 }, (_, lane) =>
      lanes
        ? `%lane${index}.${lane} = extractelement <${lanes} x float> ${name}, i32 ${lane}\ncall void @see(i32 ${index + 1}, float %lane${index}.${lane})`
        : `call void @see(i32 ${index + 1}, float ${name})`,
    );
    return [line, ...calls].join("\n");
  });
  return `${withCalls.join("\n")}\ndeclare void @see(i32, float)\n`;
}

const ASSUMED = ["%0[*]=[-8,8]", "%1[*]=[0,4]", "%3=[1,40]"].map((place) => `--assume=*:${place}`);
const first = Number(process.env.SWEEPS_FROM ?? 0);

for (const [level, count] of [
  ["-O0", 150],
  ["-O2", 90],
])
  test(`loops over arrays keep to their facts at ${level}`, () => {
    const sources = seeds(first, count).map((seed, index) => sourceOf(new Random(seed + count * 1e6), index));
    const text = run("clang-22", [level, "-w", "-S", "-emit-llvm", "-o-", "-xc", "-"], {
      input: `#include <math.h>\n${sources.join("\n")}`,
    });
    const report = analyse(text, "--no-alias", ...ASSUMED);
    assert.deepEqual(problemsOf(report, "error"), []);
    const lines = text.split("\n");
    const facts = new Map(
      report.functions.flatMap(({ values }, index) => values.map((value) => [value.line, { ...value, index }])),
    );
    const [module, driver, program] = ["sweeps.ll", "driver.c", "sweeps"].map((name) => join(scratch, name));
    writeFileSync(module, instrumented(lines));
    writeFileSync(driver, driverOf(count));
    run("clang-22", ["-w", module, driver, "-lm", "-o", program]);
    const related = new Set();
    for (const row of run(program, []).trim().split("\n")) {
      const [line, isNan, isNumber, least, greatest] = row.split(" ").map(parseNumber).map(Math.fround);
      const { classes, range, index } = facts.get(line);
      const [low, high] = range?.map(parseNumber).map(Math.fround) ?? [-Infinity, Infinity];
      const place = `${lines[line - 1]} is ${row} in ${sources[index]}`;
      assert.ok(!isNan || classes.includes("qnan"), place);
      assert.ok(!isNumber || (low <= least && greatest <= high), place);
      assert.ok(
        !isNumber || least >= 0 || classes.includes("nnorm") || classes.includes("ninf") || classes.includes("nsub"),
        place,
      );
      assert.ok(!isNumber || greatest < Infinity || classes.includes("pinf"), place);
      if (/ = fsub/.test(lines[line - 1]) ? high <= 0 || low >= 0 : / = fdiv/.test(lines[line - 1]) && high <= 8)
        related.add(index);
    }
    assert.ok(related.size > count / 10, `only ${related.size} programs have a bound by order`);
  });
