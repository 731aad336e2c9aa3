// Every output has the shape that the schema gives it, and nothing more.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { analyse, functionOf, irlens, loadWasm, SAMPLES } from "../support/irlens.js";
import { assertFits, SCHEMA } from "../support/schema.js";

const engine = await loadWasm({ llvm: true });

test("the schema allows no field that it does not name", () => {
  const objects = [];
  JSON.stringify(SCHEMA, (_, node) => {
    if (node?.type === "object") objects.push(node);
    return node;
  });
  assert.ok(objects.length > 30);
  assert.deepEqual(
    objects.filter((node) => node.additionalProperties !== false),
    [],
  );
  const report = analyse(functionOf("%r = fneg float %x"), "--timings");
  assertFits("report", report);
  report.functions[0].values[0].colour = "red";
  assert.throws(() => assertFits("report", report), /additionalProperty/);
});

test("views, outlines, explanations, runs, words and comparisons fit", () => {
  for (const file of SAMPLES) {
    const document = engine.open(readFileSync(file), { llvm: true, prelink: true, useNative: "all" });
    const view = document.view(1, Infinity);
    assertFits("report", view, file);
    assertFits("comparisons", document.compare(), file);
    for (const { line, values } of view.functions.filter(({ skipped }) => !skipped).slice(0, 2)) {
      assertFits("outline", document.outline({ line }), file);
      const last = values.findLast((value) => value.classes && value.name && value.line > line);
      if (!last) continue;
      const explanation = document.explain({ value: last.name, line: last.line });
      assertFits("explanation", explanation, file);
      const word = document.wordAt(last.line, 4);
      if (word) assertFits("word", word, file);
    }
    document.close();
  }
  assertFits("trace", analyse(functionOf("%r = fneg float %x"), "--run=f:2"));
});

test("decoded masks fit", () => {
  const decoded = (text) => JSON.parse(irlens("", `--decode=${text}`).stdout);
  assertFits("decodedMask", decoded("0x44"));
  assertFits("decodedMask", decoded("declared=4, actual=68"));
  assertFits("decodeRefusal", decoded("none"));
});
