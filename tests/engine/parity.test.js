// Native and wasm give the same answers, in the shape that the schema documents.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { seeds } from "../soundness/execute.js";
import { moduleOf, richProgram } from "../soundness/programs.js";
import { analyse, irlens, loadWasm, ROOT, SAMPLES } from "../support/irlens.js";
import { assertFits } from "../support/schema.js";

const [lean, full] = await Promise.all([loadWasm(), loadWasm({ llvm: true })]);
const inputs = [
  ...SAMPLES.map((file) => [file, readFileSync(file)]),
  ["generated", moduleOf(seeds(0, 300).map(richProgram), "plain")],
];

test("reports are identical, and fit the schema", () => {
  for (const [name, input] of inputs) {
    assert.deepEqual(lean.analyse(input), analyse(input), name);
    const report = analyse(input, "--llvm", "--prelink", "--use-native=all");
    assert.deepEqual(full.analyse(input, { llvm: true, prelink: true, useNative: "all" }), report, name);
    assertFits("report", report, name);
  }
});

test("links and witnesses are identical", () => {
  const input = readFileSync(join(ROOT, "web/src/lessons/normalise.ll"));
  const document = lean.open(input);
  assert.equal(
    document.link("https://example.org/"),
    irlens(input, "--link", "--base-url=https://example.org/").stdout.trim(),
  );
  assert.deepEqual(document.explain({ function: "naive", value: "%unit" }), analyse(input, "--explain=naive:%unit"));
});

test("the lean engine says that it lacks LLVM's analyses", () => {
  assert.throws(() => lean.analyse("", { llvm: true }), { name: "IrlensError", message: /leaves out/ });
});
