// Every output has the shape that the schema gives it, and nothing more.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { analyse, functionOf, irlens, loadWasm, ROOT, SAMPLES } from "../support/irlens.js";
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

test("excerpts and links fit as the C library writes them, before the package turns their options into an object", async () => {
  const { default: create } = await import(join(ROOT, "wasm/dist/engine-lean.js"));
  const raw = await create({ wasmBinary: readFileSync(join(ROOT, "wasm/dist/engine-lean.wasm")) });
  function copy(text) {
    const pointer = raw._malloc(text.length + 1);
    raw.HEAPU8.set(Buffer.from(`${text}\0`), pointer);
    return pointer;
  }
  const output = () => JSON.parse(raw.UTF8ToString(raw._output_data(), raw._output_length()));
  const text = `${functionOf("%r = fdiv float %x, %x", "float nofpclass(nan inf zero) %x")}declare void @g() #7\n`;
  const document = raw._irlens_document_new();
  raw._irlens_set_option(document, copy("quick"), 0);
  raw._irlens_set_option(document, copy("assume"), copy("f:%x=positive"));
  raw._irlens_set_text(document, copy(text), text.length);
  raw._write_excerpt(document, 0, 2, 1);
  assertFits("excerpt", output());
  assert.ok(output().changes.length && output().options.length === 2);
  raw._write_link_content(copy(engine.open(text, { quick: true, shader: "cs_6_6" }).link()));
  assertFits("linkContent", output());
});
