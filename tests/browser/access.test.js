import assert from "node:assert/strict";
import axe from "axe-core";
import { pageTest } from "./user.js";

async function assertAccessible(user, view) {
  await user.page.evaluate(axe.source);
  const { violations } = await user.page.evaluate("axe.run()");
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map((node) => `${view}: ${id}: ${node.html} ${node.failureSummary}`)),
    [],
  );
}

for (const colorScheme of ["light", "dark"])
  pageTest(
    `axe finds no violation in the ${colorScheme} theme`,
    async (user) => {
      const views = [
        ["welcome", "Can happen"],
        ["closed-forms", "Closed form"],
        ["min-max", "Add nnan"],
        ["fma-zero", "LLVM bug"],
        ["flags-through-calls", "SFI0"],
        ["before-after", "Lost"],
        ["leaking-flag", "It is correct if you"],
        ["vectorised-sum", "Unknown"],
        ["from-c", "gives NaN"],
        ["sincos", "Apply"],
      ];
      for (const [lesson, ready] of views) {
        await user.visit(`#lesson=${lesson}`);
        await user.sees(user.panel, ready);
        await assertAccessible(user, lesson);
      }
      await user.tab("Graph");
      await user.page.locator(".block").waitFor();
      await assertAccessible(user, "graph");
      await user.visit();
      await user.press("‹ All functions");
      await user.sees(user.panel, "may make NaN");
      await user.press("Search");
      await user.page.keyboard.type("float");
      await user.page.keyboard.press("Enter");
      await user.page.locator(".cm-searchMatch-selected").waitFor();
      await assertAccessible(user, "overview and search");
      await user.paste("define void @f() {\n  oops\n}");
      await user.tab("Problems");
      await assertAccessible(user, "problems");
      for (const [dialog, ready] of [
        ["Examples", "Loops"],
        ["Open", "open now"],
        ["Help", "reads IR"],
        ["Options", "Theme"],
        ["Share", "characters"],
      ]) {
        await user.press(dialog);
        await user.sees(user.page.getByRole("dialog"), ready);
        await assertAccessible(user, dialog);
        await user.page.keyboard.press("Escape");
      }
    },
    { colorScheme },
  );

pageTest("the keyboard reaches a lesson, the editor, the tabs and a fix", async (user) => {
  await user.visit();
  const { keyboard } = user.page;
  async function tabTo(label) {
    const focused = () =>
      user.page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    for (let presses = 0; (await focused()) !== label; presses++) {
      assert.ok(presses < 60, `${label} is out of reach`);
      await keyboard.press("Tab");
    }
  }
  for (const label of ["Examples", "An ordered sum"]) {
    await tabTo(label);
    await keyboard.press("Enter");
  }
  await user.sees(user.panel, "Add reassoc");
  for (const label of ["LLVM IR", "Inspector"]) await tabTo(label);
  await keyboard.press("ArrowRight");
  await user.sees(user.page.getByRole("tab", { selected: true }), "Findings");
  await keyboard.press("ArrowLeft");
  await tabTo("Add reassoc");
  await keyboard.press("Enter");
  await user.line("fadd reassoc").waitFor();
});

pageTest("annotations have text for screen readers", async (user) => {
  await user.visit();
  assert.equal(
    await user.note("%level =", "classes").getByRole("img").getAttribute("aria-label"),
    "may be +0, positive normal",
  );
});

pageTest(
  "at a phone's width every lesson opens, and nothing sticks out",
  async (user) => {
    await user.visit();
    await user.press("Examples");
    const lessons = await user.page
      .locator(".lesson-list a")
      .evaluateAll((links) => links.map((link) => [link.hash, link.textContent]));
    assert.ok(lessons.length >= 15);
    await user.page.keyboard.press("Escape");
    for (const [hash, title] of lessons) {
      await user.visit(hash);
      await user.sees(user.page.locator(".lesson"), title);
      await user.page.locator("[data-irlens]").first().waitFor();
      const overflows = await user.page
        .locator("html, .cm-scroller")
        .evaluateAll((parts) => parts.filter((part) => part.scrollWidth > part.clientWidth).length);
      assert.equal(overflows, 0, hash);
    }
  },
  { viewport: { width: 360, height: 720 } },
);

pageTest("a chosen theme overrides the system's, and is remembered", async (user) => {
  const background = () => user.page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  await user.visit();
  assert.equal(await background(), "rgb(255, 255, 255)");
  await user.press("Options");
  await user.page.getByLabel("Theme").selectOption("dark");
  await user.page.reload();
  assert.equal(await background(), "rgb(21, 24, 30)");
});
