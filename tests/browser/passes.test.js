// LLVM's passes in the page.
import assert from "node:assert/strict";
import { functionOf } from "../support/irlens.js";
import { addressOf, pageTest } from "./user.js";

const DOUBLED = functionOf("%n = fneg float %x\n%m = fneg float %n\n%r = fmul float %m, %m");
const resultOf = (user) => user.page.getByRole("region", { name: "After the passes" });

pageTest(
  "a pipeline's result follows each edit, travels in a link, and can be taken",
  async (user, { context, newUser }) => {
    const fetched = [];
    context.on("request", (request) => request.url().includes("passes") && fetched.push(request.url()));
    await user.visit(addressOf(DOUBLED));
    await user.press("Run passes");
    await user.fill("Run LLVM's passes", "inline");
    await user.sees(user.panel, "there is no such pass");
    assert.deepEqual(fetched, []);
    await user.fill("Run LLVM's passes", "sroa,adce");
    await user.page.getByLabel("Pick passes").selectOption("instcombine");
    await user.sees(resultOf(user).locator(".cm-line"), /%r = fmul float %x, %x.*0 or NaN/);
    await user.sees(user.panel, /2 passes changed no function.*InstCombinePass correct/s);
    await user.sees(user.panel.locator("del"), "%n = fneg float %x");

    await user.point("%r = fmul", "  %r = fmul".length);
    await user.page.keyboard.type(" nna");
    await user.sees(resultOf(user), "only on a text without errors");
    await user.page.keyboard.type("n");
    await user.sees(resultOf(user), "%r = fmul nnan float %x, %x");

    const reader = await newUser();
    await reader.visit(await user.share());
    await reader.sees(resultOf(reader), /sroa,adce,instcombine.*fmul nnan float %x, %x/s);
    await reader.press("Use as the text");
    await resultOf(reader).waitFor({ state: "detached" });
    assert.doesNotMatch(await reader.text(), /fneg/);
    await reader.press("Undo");
    assert.match(await reader.text(), /fneg/);
  },
);

pageTest("passes that fail cost no text and no facts", async (user, { context }) => {
  await context.route(/passes.*\.wasm/, (route) => route.abort());
  await user.visit("#lesson=ssa");
  await user.sees(resultOf(user), "No result: LLVM's passes crashed, hung or could not be fetched");
  await user.note("%0 = load", "classes").waitFor();
  await context.unrouteAll();
  await user.point("%0 = load");
  await user.page.keyboard.type(" ");
  await user.sees(resultOf(user), "= phi float");
});

pageTest("a dump's timeline marks the first wrong step", async (user) => {
  const steps = Object.entries({ SROAPass: "", ADCEPass: "", GVNPass: "nnan", SCCPPass: "nnan" });
  const dump = steps.map(
    ([pass, flag]) => `; *** IR Dump After ${pass} on f ***\n${functionOf(`%r = fdiv ${flag} float %x, %x`)}`,
  );
  await user.visit(addressOf(dump.join("")));
  await user.tab("Compare");
  await user.sees(user.panel.locator(".alarm"), "GVNPass added nnan to %r, which 0.0 / 0.0 breaks");
  await user.sees(
    user.panel,
    /First shown after SROAPass.*ADCEPass changed no function.*GVNPass wrong added nnan to %r.*SCCPPass changed no function/s,
  );
  await user.sees(user.panel.locator("ins"), "fdiv nnan");
});

pageTest("the vectoriser says why it refuses a loop, and that the fix works", async (user) => {
  await user.visit("#lesson=ordered-sum");
  await user.point("loop:");
  await user.press("Ask LLVM's vectoriser");
  await user.sees(user.panel, /LLVM says.*safe to reorder.*With reassoc.*The fix works.*vectorized loop/s);
});

pageTest("missed optimisations are listed with their rewrites", async (user) => {
  const body = "%a = uitofp i8 %n to float\n%d = fsub float 300.0, %a\n%r = call float @llvm.fabs(float %d)";
  await user.visit(addressOf(functionOf(body, "i8 %n")));
  await user.tab("Compare");
  await user.press("Find optimisations that LLVM misses");
  await user.sees(user.panel, "%r takes the fabs of what is never negative");
  await user.panel.getByText("As a small rewrite").click();
  await user.press("Copy the pair");
  await user.sees(user.panel, "Copied");
  assert.match(await user.clipboard(), /@src.*fabs.*@tgt/s);
});

pageTest("a compare that is always false shows why", async (user) => {
  const body = "%r = uitofp i8 %n to float\n%big = fcmp ogt float %r, 300.0";
  await user.visit(addressOf(functionOf(body, "i8 %n")));
  await user.point("%big =");
  await user.sees(user.panel, /always false.*%big compares %r with 300.*converts the unsigned integer %n/s);
});
