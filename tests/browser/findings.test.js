import assert from "node:assert/strict";
import { addressOf, pageTest } from "./user.js";

pageTest("a finding is loud, can be run and copied, and goes once it is mended", async (user) => {
  await user.visit("#lesson=from-c");
  await user.sees(user.line("%root =").locator(".born"), "gives NaN");
  await user.sees(user.panel, "return sqrtf(var);");
  await user.press("show run");
  await user.sees(user.line("%root ="), "= nan");
  await user.press("copy…");
  await user.press("Copy a main for lli");
  await user.sees(user.panel, "Copied");
  assert.match(await user.clipboard(), /define i32 @main/);

  await user.paste((await user.text()).replace("sqrt.f32(float %var)", "sqrt.f32(float %safe)"));
  await user.sees(user.panel, "No NaN or infinity can be born here");
  assert.equal(await user.line("%root =").locator(".born").count(), 0);
});

pageTest(
  "a fact that rests on a promise looks different, and a dropped source file gives the line's text",
  async (user) => {
    await user.visit(
      addressOf(
        "define float @f(float %x) {\n;  @ ratio.jl:2 within `f`\n  %r = fdiv nnan float %x, %x\n  ret float %r\n}\n",
      ),
    );
    await user.sees(user.note("%r =", "classes"), "by promise");
    await user.point("%r =");
    await user.sees(user.panel, "nnan breaks when x=0: 0 / 0 gives NaN");
    await user.page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["function f(x)\n  x / x # <b>\nend\n"], "ratio.jl"));
      dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
    });
    await user.sees(user.panel, "x / x # <b>");
    assert.match(await user.text(), /^define float @f/);
  },
);
