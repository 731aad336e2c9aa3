import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compiled } from "../support/compiled.js";
import { functionOf, ROOT } from "../support/irlens.js";
import { addressOf, pageTest } from "./user.js";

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
  await user.visit(addressOf(functionOf("%r = fdiv float 1.0, %x")));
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
  await user.visit(addressOf(readFileSync(join(ROOT, "tests/cases/fpclass/s_fma_negzero.ll"), "utf8")));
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

pageTest(
  "an assumption's field takes what people write, refuses what has no effect, and keeps the focus",
  async (user) => {
    await user.visit(addressOf(functionOf("%r = fneg float %x", "float nofpclass(inf) %x, i8 %n")));
    const field = user.page.getByLabel("Assume %x is");
    await field.focus();
    async function assume(set) {
      await user.page.keyboard.press("Control+a");
      await user.page.keyboard.type(`${set}\n`);
    }
    for (const [set, words] of [
      [">0", "finite, < 0"],
      ["(0,1]", "[-1, "],
      ["1.5", "= -1.5"],
      // Only `nofpclass` now keeps infinities out.
      ["not nan", /^\s*finite\s+by promise\s*$/],
    ]) {
      await assume(set);
      await user.sees(user.note("%r =", "classes"), words);
    }
    await assume("not inf");
    await user.sees(user.panel.getByRole("alert"), "has no effect");
    await user.page.getByLabel("Assume %n is").focus();
    await assume("finite");
    await user.sees(user.panel.getByRole("alert"), "an integer takes");
    assert.deepEqual(await user.page.locator(".assumption").allTextContents(), ["@f:%x=not nan ✕"]);
  },
);

pageTest("a run follows the denormal mode, and goes when an assumption rules it out", async (user) => {
  const value = user.line("%r =").locator(".trace");
  await user.visit(addressOf(functionOf("%r = fdiv float %x, %x")));
  await user.fill("Run with", "1e-40");
  await user.sees(value, "= 1.0");
  await user.page.getByLabel("Denormal mode").selectOption("preserve-sign");
  await user.sees(value, "= nan");
  await user.fill("Assume %x is", "[1,2]");
  await user.sees(user.panel, "What is assumed rules out a run with %x");
  assert.equal(await value.count(), 0);

  await user.press("Remove: @f:%x=[1,2]");
  await user.point("%r =");
  await user.sees(user.panel.locator("h2"), "%r");
  await user.page.getByTitle("Show each value on the way to quiet NaN").click();
  await user.sees(user.page.locator(".assumptions"), /a run with %x = (?!1e-40)/);
  await user.fill("Assume %x is", "[1,2]");
  await user.sees(user.panel.locator(".summary"), /^= 1$/);
  assert.equal(await user.page.locator(".trace").count(), 0);
});

pageTest("a fold that rests on an assumption says so, and is left out of all folds", async (user) => {
  const calls = "%r = call float @_Z3powff(float %x, float %y)\n%s = call float @_Z3powff(float %x, float 2.0)";
  await user.visit(addressOf(`${functionOf(calls, "float %x, float %y")}declare float @_Z3powff(float, float)\n`));
  await user.press("Options");
  await user.page.getByLabel("Prelink").check();
  await user.page.keyboard.press("Escape");
  await user.fill("Assume %x is", "[1,2]");
  await user.point("%r =");
  await user.sees(user.panel, /powr.*rests on what you assume.*Apply anyway/s);
  await user.point("%s =");
  await user.panel.getByRole("button", { name: "Apply this fold", disabled: false }).waitFor();
  await user.press("Apply all folds");
  await user.line("%s = fmul").waitFor();
  assert.match(await user.text(), /%r = call float @_Z3powff/);
});

pageTest("applying all folds, and undoing that, keeps the lesson and its options", async (user) => {
  await user.visit("#lesson=sincos");
  await user.press("Apply all folds");
  await user.line("declare float @_Z10native_sinf").waitFor();
  await user.press("Undo");
  await user.line("declare float @_Z10native_sinf").waitFor({ state: "detached" });
  await user.sees(user.page.locator(".assumptions"), /native: all.*prelink/);
  await user.sees(user.page.locator(".lesson"), "The sincos split");
});

pageTest("the list of flags marks what is missing or surplus, and outlives edits and other tabs", async (user) => {
  await user.visit(
    addressOf(`target triple = "dxil-ms-dx"
define void @main() {
  %a = call i32 @dx.op.waveGetLaneIndex(i32 111)
  %b = call i32 @dx.op.waveGetLaneIndex(i32 111)
  ret void
}
!dx.entryPoints = !{!0}
!0 = !{void ()* @main, !"main", null, null, !{i32 0, i64 4}}`),
  );
  await user.tab("Shader");
  await user.sees(user.panel.locator("li"), /WaveOps.*needed, not declared/);
  await user.sees(user.panel.locator("li"), /Doubles.*declared, not needed/);
  await user.press("WaveOps ▸");
  await user.press("WaveOps ▸");
  await user.sees(user.page.locator(".cm-activeLine"), "%b =");
  await user.page.locator(".cm-content").press("Control+Shift+K");
  await user.sees(user.panel, "1 cause");
  await user.press("WaveOps ▸");
  await user.sees(user.page.locator(".cm-activeLine"), "%a =");

  await user.page.getByLabel("A mask, or").fill("0x4");
  await user.tab("Graph");
  await user.tab("Shader");
  assert.equal(await user.page.getByLabel("A mask, or").inputValue(), "0x4");
});

pageTest("memory, a load and all inputs each offer an assumption", async (user) => {
  await user.visit(
    addressOf(functionOf("%v = load float, ptr %p\n%r = fadd float %v, %x", "ptr %p, ptr %unused, float %x")),
  );
  await user.page.getByLabel("Other inputs are").selectOption("within ±1e6");
  await user.sees(user.note("%r =", "classes"), "[-2000000, 2000000]");
  await user.fill("Assume %p[*] is", "[0,5]");
  await user.sees(user.note("%v =", "classes"), ", 5]");
  await user.point("%v =");
  await user.fill("Assume %v is", "[1,2]");
  await user.sees(user.note("%v =", "classes"), "[1, 2]");
  assert.equal(await user.page.getByLabel("Assume %unused").count(), 0);
  await user.press("Remove: inputs: [-1e6,1e6]");
  await user.sees(user.note("%r =", "classes"), /anything|never/);
});
