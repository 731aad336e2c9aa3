// Verdicts in the page.
import assert from "node:assert/strict";
import { functionOf } from "../support/irlens.js";
import { addressOf, pageTest } from "./user.js";

const HARD = ["%r = mul i32 %x, %y", "%n = sub i32 0, %x\n  %m = sub i32 0, %y\n  %r = mul i32 %n, %m"]
  .map((body, index) => `define i32 @${index ? "tgt" : "src"}(i32 %x, i32 %y) {\n  ${body}\n  ret i32 %r\n}\n`)
  .join("");

pageTest("a wrong rewrite shows both runs, and one press mends it", async (user) => {
  await user.visit("#lesson=leaking-flag");
  await user.sees(user.note("@tgt", "wrong"), "wrong rewrite: new poison");
  await user.sees(user.panel, /Wrong: for %c = false, .* gives poison, from ninf on line 10/);
  await user.sees(user.line("%result = select").locator(".trace"), "-inf");
  await user.sees(user.line("%result = fneg"), /poison.*the runs part here/);
  await user.sees(user.panel.locator("ins"), "%result = fneg ninf float %chosen");
  await user.press("Copy as Markdown");
  await user.sees(user.panel, "Copied");
  assert.match(await user.clipboard(), /^```llvm\ndefine float @src.*wrong: @src to @tgt.*Open in irlens/s);
  await user.press("apply");
  await user.sees(user.note("@tgt", "correct"), "correct rewrite");
  assert.match(await user.text(), /%result = fneg float %chosen/);
  assert.equal(await user.page.locator(".cm-line .trace").count(), 0);
});

pageTest("the solver is fetched only for a question that needs it", async (user, { context }) => {
  const fetched = [];
  context.on("request", (request) => fetched.push(request.url()));
  const pair = (before, after) => functionOf(before).replace("@f", "@src") + functionOf(after).replace("@f", "@tgt");
  await user.visit(addressOf(pair("%r = fdiv float %x, 8.0", "%r = fmul float %x, 0.125")));
  await user.tab("Compare");
  await user.sees(user.panel, "Correct: both come to the same terms");
  assert.deepEqual(
    fetched.filter((url) => url.includes("solver")),
    [],
  );
  await user.paste(
    pair(
      "%a = call float @llvm.floor(float %x)\n%r = call float @llvm.ceil(float %a)",
      "%r = call float @llvm.floor(float %x)",
    ),
  );
  await user.sees(user.panel, "Correct: the solver proved");
});

pageTest("a long proof shows that it is at work, holds up no typing, and can be stopped", async (user) => {
  await user.visit(addressOf(`${HARD}${functionOf("%r = fneg float %x")}`));
  await user.tab("Compare");
  await user.press("try ten times as long");
  await user.sees(user.panel, "The solver is at work on @tgt");
  await user.point("%r = fneg");
  await user.page.keyboard.type("%square = fmul float %x, %x\n");
  await user.note("%square", "classes").waitFor();
  await user.sees(user.panel, "The solver is at work on @tgt");
  await user.press("stop");
  await user.sees(user.panel, /it was stopped.*Unknown: the solver ran out of its budget/s);
});

pageTest("the inspector has the solver settle what the search leaves open", async (user) => {
  const body =
    "%next = add i32 %n, 1\n%both = and i32 %n, %next\n%low = trunc i32 %both to i1\n%r = select i1 %low, float 0.0, float 1.0";
  await user.visit(addressOf(functionOf(body, "i32 %n")));
  await user.point("%r = select");
  await user.sees(user.panel, "The solver rules out: +0");
});
