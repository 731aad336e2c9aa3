// The files in tests/cases, which are model-written. Each states what it expects in `; EXPECT` lines.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { analyse, irFilesIn, problemsOf, ROOT, valueIn } from "../support/irlens.js";

const directives = (text, word) =>
  [...text.matchAll(new RegExp(`^; ${word} (.*)$`, "gm"))].map(([, rest]) => rest.trim().split(/\s+/));

function check(report, [subject, name, verb, ...rest]) {
  if (subject === "opens") return assert.deepEqual(problemsOf(report, "error"), []);
  if (subject === "rewrite") {
    const [{ verdict, cause, message }] = report.rewrites;
    return assert.deepEqual([verdict, cause], [name, verb], message);
  }
  const holder = subject === "module" ? report : report.functions.find((other) => `@${other.name}` === subject);
  if (name === "flags") return assert.equal(BigInt(holder.shaderFlags.mask), BigInt(verb));
  const value = valueIn(report, name, holder.name);
  const { category, kind, ordered } = holder.recurrences.find((other) => other.name === name) ?? {};
  const checks = {
    recurrence: () =>
      assert.deepEqual(
        [category, ["reduction", "induction"].includes(category) && kind, ordered && "ordered"].filter(Boolean),
        rest,
      ),
    "not-reduction": () => assert.ok(category && category !== "reduction"),
    may: () =>
      assert.deepEqual(
        rest.filter((other) => !value.classes.includes(other)),
        [],
      ),
    never: () =>
      assert.ok(
        value.classes.length && !rest.some((other) => value.classes.includes(other)),
        `${name}: ${value.classes}`,
      ),
    sets: () => assert.ok(value.sets.includes(rest[0])),
    libcall() {
      assert.equal(value.libcall?.action ?? "none", rest[0]);
      for (const [lane, wanted] of rest.slice(1).entries())
        assert.ok(Math.abs(value.libcall.values[lane] - wanted) <= 1e-6 * Math.abs(wanted));
    },
  };
  checks[verb]();
}

for (const file of irFilesIn("tests/cases")) {
  const text = readFileSync(file, "utf8");
  const expectations = directives(text, "EXPECT");
  if (expectations.length)
    test(relative(ROOT, file), () => {
      const report = analyse(text, "--verify", ...directives(text, "OPTIONS").flat());
      for (const words of expectations) assert.doesNotThrow(() => check(report, words), words.join(" "));
    });
}

const pasteRows = ["paste", "threads"].flatMap((name) => {
  const folder = join(ROOT, "tests/cases", name);
  const [, ...rows] = readFileSync(join(folder, "expected.tsv"), "utf8").trim().split("\n");
  return rows.map((row) => [folder, ...row.split("\t")]);
});
for (const [pastes, file, outcome, line, may, never, form] of pasteRows) {
  test(`a paste of ${form}`, () => {
    const report = analyse(readFileSync(join(pastes, file)));
    const errorLines = problemsOf(report, "error").map((error) => error.line);
    if (outcome === "error") return assert.ok(errorLines.includes(Number(line)));
    assert.deepEqual(errorLines, []);
    const has = (value) => (name) => value.classes.includes(name);
    const onLine = report.functions
      .flatMap(({ values }) => values)
      .filter((value) => value.line === Number(line) && value.classes?.length);
    assert.ok(
      onLine.some((value) => may.split(" ").filter(Boolean).every(has(value)) && !never.split(" ").some(has(value))),
    );
  });
}
