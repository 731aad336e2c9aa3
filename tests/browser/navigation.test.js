// Finding one's way in a real module.
import assert from "node:assert/strict";
import { compiled } from "../support/compiled.js";
import { functionOf } from "../support/irlens.js";
import { SHAPES } from "../support/shapes.js";
import { squareNamed } from "./site.js";
import { addressOf, pageTest } from "./user.js";

/** Waits until the cursor's line lies between two shares of the editor's height. */
const cursorLiesBetween = (user, ...shares) =>
  user.page.waitForFunction(([from, to]) => {
    const { top, height } = document.querySelector(".cm-scroller").getBoundingClientRect();
    const share = (document.querySelector(".cm-activeLine")?.getBoundingClientRect().top - top) / height;
    return from <= share && share <= to;
  }, shares);

const colourOf = (locator) => locator.first().evaluate((element) => getComputedStyle(element).color);

pageTest("clang's -g output opens on code, with debug records folded and the text unchanged", async (user) => {
  const text = compiled("numerics.c", "x86_64-linux-gnu", ["-O2", "-g"]);
  const records = user.page.locator(".cm-line", { hasText: "#dbg_value" });
  await user.visit();
  await user.paste(text);
  await user.page.locator("[data-irlens]").first().waitFor();
  await user.sees(user.panel, `Functions ${text.match(/^define /gm).length}`);
  assert.equal(await records.count(), 0);
  const header = user.line("define ");
  assert.equal(
    await colourOf(header.getByText("noundef")),
    await colourOf(user.line("; Function Attrs").locator("span")),
  );
  assert.notEqual(await colourOf(header.getByText("noundef")), await colourOf(header.getByText("define")));
  await user.press("Show debug records");
  await user.page.locator(".cm-content").press("Control+Home");
  await records.first().waitFor();
  await user.press("Fold debug records");
  assert.equal(await records.count(), 0);
  assert.equal(await user.text(), text);
});

pageTest("a folded record opens for a search, and before an edit reaches it", async (user) => {
  const record = (name) => `#dbg_value(float ${name}, !1, !DIExpression(), !2)`;
  const text = functionOf(`${record("%x")}\n%s = fneg float %x\n${record("%s")}\n%r = fneg float %s`);
  await user.visit(addressOf(text));
  await user.point("%r =");
  await user.page.keyboard.press("Backspace");
  await user.line(`${record("%s")}  %r =`).waitFor();
  await user.press("Undo");
  assert.equal(await user.line(record("%x")).count(), 0);
  await user.press("Search");
  await user.page.keyboard.type("value(float %x");
  await user.page.keyboard.press("Enter");
  await user.sees(user.page.locator(".cm-activeLine"), record("%x"));
  assert.equal(await user.text(), text);
});

pageTest("the overview lists every function with what was found, and can be searched", async (user) => {
  const padding = Array.from({ length: 400 }, (_, index) => `%p${index} = fneg float %x`).join("\n");
  const risky = functionOf(`%a = fdiv float %x, %x\n${padding}\n%r = fdiv float %p0, %x`).replace("@f", "@risky");
  await user.visit();
  await user.paste(`${SHAPES.functions(400)}\n${risky}`);
  await user.sees(user.panel, /Functions 401.*the other 301/s);
  for (const wanted of ["RISK", "nan"]) {
    await user.page.getByLabel("Find a function").fill(wanted);
    assert.match((await user.panel.locator("li").allTextContents()).join("|"), /^@risky[^|]*$/);
  }
  await user.press("may make NaN ×2");
  await user.sees(user.panel.locator("h2"), "%a");
  await cursorLiesBetween(user, 0.1, 0.5);
  await user.press("‹ All functions");
  assert.equal(await user.page.getByLabel("Find a function").inputValue(), "nan");
});

pageTest("undo, redo and search have buttons, and a match lands mid-screen", async (user) => {
  await user.visit(addressOf(SHAPES.functions(100)));
  await user.page.keyboard.type("; typed");
  await user.press("Undo");
  await user.line("; typed").waitFor({ state: "detached" });
  await user.press("Redo");
  await user.line("; typed").waitFor();
  await user.press("Search");
  await user.page.keyboard.type("@f60(");
  await user.page.keyboard.press("Enter");
  await user.sees(user.page.locator(".cm-activeLine"), "@f60(");
  await cursorLiesBetween(user, 0.3, 0.7);
});

pageTest("the inspector keeps its line while the editor scrolls, and a reload keeps both", async (user) => {
  const topLine = () =>
    user.page.evaluate(() => {
      const { left, top } = document.querySelector(".cm-scroller").getBoundingClientRect();
      return Number(document.elementFromPoint(left + 20, top + 12).textContent);
    });
  await user.visit(addressOf(squareNamed("chosen") + SHAPES.functions(500)));
  await user.point("%r =");
  await user.sees(user.panel, "on line 2");
  await user.page.locator(".cm-scroller").evaluate((scroller) => scroller.scrollTo(0, 21_500));
  await user.note("@f252(", "classes").waitFor();
  await user.sees(user.panel, /on line 2.*is the square of/s);
  const before = await topLine();
  await user.page.reload();
  await user.note("@f252(", "classes").waitFor();
  await user.sees(user.panel, /on line 2.*is the square of/s);
  assert.ok(before > 900 && Math.abs((await topLine()) - before) <= 1);
});

pageTest(
  "the inspector starts from its top for each line",
  async (user) => {
    await user.visit("#lesson=normalise");
    await user.sees(user.panel, "Run with");
    assert.ok(await user.panel.evaluate((panel) => Object.assign(panel, { scrollTop: 200 }).scrollTop > 0));
    await user.point("%length =");
    await user.sees(user.panel.locator("h2"), "%length");
    assert.equal(await user.panel.evaluate((panel) => panel.scrollTop), 0);
  },
  { viewport: { width: 1400, height: 520 } },
);
