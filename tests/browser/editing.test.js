import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { functionOf, ROOT, run } from "../support/irlens.js";
import { SHAPES } from "../support/shapes.js";
import { addressOf, pageTest } from "./user.js";

const MODULE = readFileSync(join(ROOT, "web/src/lessons/welcome.ll"), "utf8").replace("brightness", "pasted");
const SQUARE = functionOf("%r = fmul float %x, %x");

pageTest("a pasted module shows its facts on the right lines, and edits change them", async (user) => {
  await user.visit();
  await user.paste(MODULE);
  await user.sees(user.note("%level = uitofp", "classes"), "whole, >= 0 [0, 65535]");
  await user.sees(user.note("%sum = phi", "recurrence"), "sum · FAdd · ordered");
  await user.sees(user.note("%raw = load", "flags"), "LowPrecisionPresent");
  await user.sees(user.note("_Z3powff(float %x", "libcall"), "becomes x*x");
  assert.equal(await user.page.locator(".loop-depth-1").count(), 12);
  assert.match(await user.line("%total = fadd").getAttribute("class"), /chain/);
  assert.equal(await user.text(), MODULE);

  await user.point("%total = fadd", "  %total = fadd".length);
  await user.page.keyboard.type(" reass");
  await user.sees(user.page.locator(".banner.error"), "Error on line 15");
  await user.sees(user.note("_Z3powff(float %x", "classes"), ">= 0");
  await user.page.keyboard.type("oc");
  await user.sees(user.note("%sum = phi", "recurrence"), /^sum · FAdd$/);
  assert.equal(await user.page.locator(".banner.error, .cm-lint-marker-error").count(), 0);
});

pageTest("typing at the end of an annotated line goes to the text", async (user) => {
  await user.visit(addressOf(SQUARE));
  await user.note("%r = fmul", "classes").click();
  await user.page.keyboard.type(" ; é\n%s = fneg float %r");
  await user.sees(user.note("%s = fneg", "classes"), "<= 0");
  assert.match(await user.text(), /%x, %x ; é\n *%s = fneg float %r\n {2}ret/);
});

pageTest("each layer has a toggle", async (user) => {
  await user.visit();
  for (const [label, layer] of [
    ["Classes", "classes"],
    ["Recurrences", "recurrence"],
    ["Shader flags", "flags"],
    ["Libcalls", "libcall"],
  ]) {
    const notes = user.page.locator(`[data-irlens="${layer}"]`);
    assert.ok((await notes.count()) > 0);
    await user.press(label);
    assert.equal(await notes.count(), 0);
  }
});

pageTest("advice is a layer that is off at first, and a range does not seem to reach 1", async (user) => {
  await user.visit("#lesson=bits");
  await user.sees(user.note("%unit =", "classes"), "[0, 1)");
  assert.equal(await user.page.locator(".cm-content").getByText("could be").count(), 0);
  await user.press("Advice");
  await user.sees(user.note("%unit =", "advice"), "could be nnan");
});

pageTest("a chosen file and a dropped one open, bitcode as text", async (user) => {
  await user.visit();
  const buffer = run("llvm-as-22", [], { input: Buffer.from(SQUARE), encoding: "buffer" });
  await user.page.locator("#file").setInputFiles({ name: "square.bc", mimeType: "application/octet-stream", buffer });
  await user.sees(user.note("%r = fmul", "classes"), ">= 0");
  const dataTransfer = await user.page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "negate.ll"));
      return transfer;
    },
    SQUARE.replace("fmul float %x, %x", "fneg float 1.0"),
  );
  await user.page.locator(".cm-content").dispatchEvent("drop", { dataTransfer });
  await user.sees(user.note("%r = fneg", "classes"), "= -1");
  assert.doesNotMatch(await user.text(), /fmul/);
});

pageTest("a long module has facts wherever it is scrolled to, and errors out of view are found", async (user) => {
  await user.visit();
  await user.paste(`${SHAPES.functions(6000)}\n${functionOf("%r = fneg float %missing")}`);
  await user.sees(user.note("@f2(", "classes"), "%x");
  await user.sees(user.page.locator(".banner.error"), "line 24002");
  await user.page.keyboard.press("Control+End");
  await user.sees(user.note("@f5999", "classes"), "%x");
});

pageTest("a paste opens at its first function, however long the tables above it are", async (user) => {
  const numbers = Array(300).fill("double 0x3FB999999999999A").join(", ");
  const tables = Array.from({ length: 24 }, (_, index) => `@t${index} = constant [300 x double] [${numbers}]\n`);
  await user.visit();
  await user.paste(tables.join("") + SQUARE + SHAPES.functions(100));
  await user.page.waitForFunction(() => {
    const top = document.querySelector('[data-irlens="classes"]')?.getBoundingClientRect().top;
    return top > 0 && top < innerHeight / 2;
  });
});

pageTest(
  "a long paste with CRLF and accents reaches the engine as the editor has it, and can be undone",
  async (user) => {
    const text = `; é\n${SHAPES.functions(3000)}\n${functionOf("%r = fmul float %x, %x ; ∞")}`;
    await user.visit(addressOf(MODULE));
    await user.paste(text.replaceAll("\n", "\r\n"));
    await user.page.keyboard.press("Control+End");
    await user.sees(user.note("; ∞", "classes"), ">= 0");
    await user.point("; ∞", "  %r = fmul".length);
    await user.page.keyboard.insertText(" nnan");
    await user.sees(user.note("; ∞", "classes"), "not NaN");
    assert.equal(await user.text(), text.replace("fmul float %x, %x ; ∞", "fmul nnan float %x, %x ; ∞"));
    await user.page.keyboard.press("Control+z");
    await user.page.keyboard.press("Control+z");
    await user.sees(user.note("%level =", "classes"), "[0, 65535]");
  },
);

pageTest("names from the IR stay text", async (user) => {
  const name = '%"<img src=x onerror=alert(1)>"';
  await user.visit(addressOf(functionOf(`%r = fmul float ${name}, ${name}`, `float ${name}`)));
  await user.point("%r = fmul");
  await user.sees(user.panel, `is the square of ${name}`);
  assert.equal(await user.page.locator('img[src="x"]').count(), 0);
});

pageTest("hover help, hex floats, uses and definitions", async (user) => {
  await user.visit("#lesson=normalise");
  for (const [word, help] of [
    ["fdiv", "0/0"],
    ["0x3D70000000000000", "9.094947017729282e-13"],
    ["@llvm.sqrt.f32", "root of -0"],
    ["nofpclass", "never has"],
    ["inf", "Both infinities"],
  ]) {
    await user.page.mouse.move(0, 0);
    await user.page.locator(".cm-line").getByText(word, { exact: true }).first().hover();
    await user.sees(user.page.getByRole("tooltip"), help);
  }
  await user.page.mouse.move(0, 0);
  await user.point("%safe_unit = fdiv", "  %safe_unit = fdiv float %x, %le".length);
  await user.page.locator(".same-name").nth(1).waitFor();
  assert.deepEqual(await user.page.locator(".same-name").allTextContents(), ["%length", "%length"]);
  await user.page.keyboard.press("F12");
  await user.sees(user.page.locator(".cm-activeLine"), "float %padded)");
  await user.point("%padded = fadd", "  %padded = fa".length);
  // The editor is redrawn, here for a key that changes nothing, before the engine has answered.
  await user.page.evaluate(() => {
    for (const key of ["F1", "Escape"])
      document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  });
  await user.sees(user.page.getByRole("tooltip"), "Adds.");
  await user.page.keyboard.press("Escape");
  await user.page.getByRole("tooltip").filter({ hasText: "Adds." }).waitFor({ state: "detached" });
});
