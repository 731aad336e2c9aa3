import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compiled } from "../support/compiled.js";
import { functionOf, ROOT } from "../support/irlens.js";
import { pageTest } from "./user.js";

pageTest("the inspector gives reasons, origins and witnesses, linked to their lines", async (user) => {
  await user.visit("#lesson=normalise");
  await user.sees(user.panel, "%unit: 0 / 0");
  await user.page.getByTitle("Show each value on the way to quiet NaN").click();
  await user.sees(user.line("%length = call").locator(".trace"), "= 0.0");
  await user.point("%safe_unit =");
  await user.sees(user.panel.locator("summary"), "never NaN");
  await user.panel.locator("details[open]").getByRole("button", { name: "line 11" }).first().click();
  await user.sees(user.page.locator(".cm-activeLine"), "%length");
});

pageTest("an operand shows what is known at its use", async (user) => {
  await user.visit("#lesson=branches");
  await user.point("%log =", "  %log = call float @llvm.log.f32(float %".length);
  await user.sees(user.panel, /as used on line 7\s*not NaN, > 0/);
});

pageTest("assumptions change the facts and stay in view, and inputs can be typed", async (user) => {
  await user.visit(`#src=${encodeURIComponent(functionOf("%r = fdiv float 1.0, %x"))}`);
  const field = user.page.getByLabel("Assume %x is");
  await field.fill("big");
  await field.press("Enter");
  await user.sees(user.page.getByRole("alert"), "an assumption looks like");
  await field.fill("[2,4]");
  await field.press("Enter");
  await user.sees(user.note("%r =", "classes"), "[0.25, 0.5]");
  await user.page.getByLabel("Denormal mode").selectOption("preserve-sign");
  await user.sees(user.page.locator(".assumptions"), /@f:%x=\[2,4\].*preserve-sign/);
  await user.press("Remove: @f:%x=[2,4]");
  await user.sees(user.note("%r =", "classes"), "may make");
  await user.page.getByLabel("Run with").fill("-0.0");
  await user.press("Run");
  await user.sees(user.line("%r =").locator(".trace"), "= -inf");
});

pageTest("LLVM's analyses load on request, and its false 'never -0' gets a witness", async (user) => {
  const fetched = [];
  user.page.context().on("request", (request) => request.url().includes("engine-llvm") && fetched.push(request));
  await user.visit(
    `#src=${encodeURIComponent(readFileSync(join(ROOT, "tests/cases/fpclass/s_fma_negzero.ll"), "utf8"))}`,
  );
  await user.point("%r = call");
  await user.sees(user.panel, "Can happen");
  assert.equal(fetched.length, 0);
  await user.press("Compare with LLVM");
  await user.sees(user.panel.locator(".alarm"), /possible LLVM bug.*never −0.*−0 when %x = /s);
  assert.ok(fetched.length > 0);
  await user.press("Copy a reproducer for opt");
  await user.sees(user.panel, "Copied");
  assert.match(await user.clipboard(), /RUN: opt .*llvm\.is\.fpclass/s);
});

pageTest("a recurrence's fix is one click, and one undo", async (user) => {
  await user.visit("#lesson=min-max");
  await user.sees(user.panel, "Why it is no reduction");
  await user.press("Add nnan nsz");
  await user.sees(user.note("%best = phi", "recurrence"), "FMax");
  await user.page.keyboard.press("Control+z");
  await user.sees(user.note("%best = phi", "recurrence"), "not a reduction");
  assert.doesNotMatch(await user.text(), /nnan/);
});

pageTest("folds apply one at a time or all at once, and can be undone", async (user) => {
  await user.visit("#lesson=pow");
  const original = await user.text();
  await user.point("%stays");
  await user.sees(user.panel, "With afn nnan ninf");
  await user.point("%square");
  await user.press("Apply this fold");
  await user.line("%square = fmul float %x, %x").waitFor();
  await user.point("%fifth =");
  await user.press("Apply all folds");
  await user.line("%fifth = fmul").waitFor();
  await user.page.keyboard.press("Control+z");
  await user.page.keyboard.press("Control+z");
  assert.equal(await user.text(), original);
});

pageTest("folds apply under line numbers", async (user) => {
  await user.visit();
  await user.paste(
    "7: define float @f(float %x) {\n8:   %r = call fast float @_Z3powff(float %x, float 4.0)\n9:   ret float %r\n10: }",
  );
  await user.point("%r = call");
  await user.press("Apply all folds");
  await user.sees(user.line("8:   %r = fmul"), "finite");
});

pageTest("a loop that clang has just optimised gets its facts", async (user) => {
  await user.visit();
  await user.paste(compiled("numerics.c", "x86_64-linux-gnu", ["-O2"]));
  await user.sees(user.note("@llvm.fabs.f64", "classes"), "0 or NaN");
});

pageTest("a fold that needs new declarations leaves a valid module", async (user) => {
  await user.visit("#lesson=sincos");
  await user.press("Apply this fold");
  await user.line("declare float @_Z10native_sinf").waitFor();
  await user.tab("Problems");
  await user.sees(user.panel, "No problems");
});

pageTest("a shader flag steps through its causes, and masks are decoded", async (user) => {
  await user.visit("#lesson=flags-through-calls");
  for (const cause of ["%third =", "call float @precise_third"]) {
    await user.press("DX11_1_DoubleExtensions ▸");
    await user.sees(user.page.locator(".cm-activeLine"), cause);
  }
  await user.page.getByLabel("A mask, or").fill("declared=1056768, actual=1048576");
  await user.sees(user.panel, /Declared, not needed\s*TypedUAVLoadAdditionalFormats/);
  await user.paste(functionOf("%d = fpext float %x to double\n%r = fneg float %x"));
  await user.sees(user.panel, "not a shader");
  await user.page.getByLabel("Shader profile").fill("cs_6_6");
  await user.page.keyboard.press("Enter");
  await user.sees(user.note("%d =", "flags"), "Doubles");
});

pageTest("the graph and the editor follow each other", async (user) => {
  await user.visit("#lesson=ordered-sum");
  await user.tab("Graph");
  await user.sees(user.panel.locator('[aria-current="true"]'), /%loop ↻.*%sum: sum/s);
  assert.equal(await user.panel.locator(".arrow.back").count(), 1);
  const [loop, drawing] = await Promise.all(
    [".arrow.back", ".graph"].map((part) => user.panel.locator(part).boundingBox()),
  );
  assert.ok(loop.x + loop.width <= drawing.x + drawing.width, "a block's edge to itself leaves the drawing");
  await user.press("%done");
  await user.sees(user.page.locator(".cm-activeLine"), "done:");
  await user.point("br label %loop");
  await user.sees(user.panel.locator('[aria-current="true"]'), "%entry");
});

pageTest("successive dumps are compared", async (user) => {
  await user.visit("#lesson=before-after");
  await user.sees(user.panel, /Lost\s*never −0/);
  await user.paste(
    ["%r = fneg float %x", "%r = fmul float %x, %x"]
      .map((body) => `; *** IR Dump After Pass ***\n${functionOf(body)}`)
      .join(""),
  );
  await user.sees(user.panel, /Gained\s*never −infinity/);
});

pageTest("a quiz hides facts until they are revealed, and the projector enlarges the text", async (user) => {
  await user.visit("#lesson=overflow");
  const size = () => user.line("%fits").evaluate((line) => Number.parseFloat(getComputedStyle(line).fontSize));
  const usual = await size();
  await user.press("Options");
  await user.page.getByLabel("Quiz").check();
  await user.page.getByLabel("Projector").check();
  await user.page.keyboard.press("Escape");
  assert.ok((await size()) > 1.4 * usual);
  assert.equal(await user.page.locator("[data-irlens]").count(), 0);
  await user.line("%fits").getByRole("button").click();
  await user.sees(user.note("%fits", "classes"), "65024");
  await user.point("%overflows =");
  await user.press("Reveal line 5");
  assert.equal(await user.page.locator("[data-irlens]").count(), 2);
});
