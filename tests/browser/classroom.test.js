// Quizzes, projectors, embeds and phones.
import assert from "node:assert/strict";
import { functionOf } from "../support/irlens.js";
import { serveSite, squareNamed } from "./site.js";
import { addressOf, pageTest, settled } from "./user.js";

async function turnOn(user, ...modes) {
  await user.press("Options");
  for (const mode of modes) await user.page.getByLabel(mode).check();
  await user.page.keyboard.press("Escape");
}

const textSize = (scope) =>
  scope
    .locator(".cm-line")
    .first()
    .evaluate((line) => Number.parseFloat(getComputedStyle(line).fontSize));

pageTest("a quiz hides facts until they are revealed, and can hide them again", async (user) => {
  const facts = user.page.locator("[data-irlens]");
  await user.visit("#lesson=overflow");
  await turnOn(user, "Quiz");
  assert.equal(await facts.count(), 0);
  await user.line("%fits").getByRole("button").click();
  await user.sees(user.note("%fits", "classes"), "65024");
  await user.point("%overflows =");
  await user.press("Reveal line 5");
  assert.equal(await facts.count(), 2);
  await user.press("Hide line 5");
  assert.equal(await facts.count(), 1);
  await user.press("Hide the answers again");
  assert.equal(await facts.count(), 0);
});

pageTest("no panel gives a quiz away", async (user) => {
  async function assertHiddenUntil(button, answer) {
    await user.panel.getByRole("button", { name: button }).waitFor();
    assert.doesNotMatch(await user.panel.textContent(), answer);
    await user.press(button);
    await user.sees(user.panel, answer);
  }
  await user.visit("#lesson=before-after");
  await user.sees(user.panel, "Lost");
  await turnOn(user, "Quiz");
  await assertHiddenUntil("Reveal the comparison", /never −0/);
  await user.visit("#lesson=flags-through-calls");
  await assertHiddenUntil("Reveal the flags", /Doubles/);

  const loop = "loop:\n%r = phi float [ 0.0, %entry ], [ %next, %loop ]\n%next = fadd float %r, %x";
  await user.paste(functionOf(`entry:\nbr label %loop\n${loop}\nbr i1 true, label %loop, label %end\nend:`));
  await user.tab("Inspector");
  await user.sees(user.panel.locator("li"), "@f");
  assert.equal(await user.panel.locator(".chip").count(), 0);
  await user.point("br label");
  await user.tab("Graph");
  await user.press("%end");
  assert.equal(await user.panel.locator(".dead").count(), 0);
  await assertHiddenUntil("Reveal the blocks' facts", /never runs|%r:/);
});

pageTest("quiz and projector last through a reload, a file and a link, until they are turned off", async (user) => {
  await user.visit("#lesson=overflow");
  const usual = await textSize(user.page);
  await turnOn(user, "Quiz", "Projector");
  async function assertStillOn(line) {
    await user.line(line).getByRole("button", { name: "reveal" }).waitFor();
    assert.ok((await textSize(user.page)) > 1.4 * usual);
  }
  await user.page.reload();
  await assertStillOn("%fits");
  const buffer = Buffer.from(squareNamed("opened"));
  await user.page.locator("#file").setInputFiles({ name: "opened.ll", mimeType: "text/plain", buffer });
  await assertStillOn("@opened");
  await user.visit(addressOf(squareNamed("linked")));
  await assertStillOn("@linked");
  await user.press("Remove: quiz");
  await user.page.reload();
  await user.note("@linked", "classes").waitFor();
});

pageTest("an embed is read-only, has the usual text size, and never scrolls its host", async (user) => {
  await user.visit("#lesson=ordered-sum");
  const usual = await textSize(user.page);
  await turnOn(user, "Projector");
  await user.tab("Graph");
  const frame = (await user.share("Copy embed code")).replace('height="480"', 'height="600"');
  const course = await serveSite(() => `<div style="height: 700px"></div>${frame}<div style="height: 2000px"></div>`);
  await user.page.goto(course.url);
  const embedded = user.page.frameLocator("iframe");
  await embedded.locator('.block[aria-current="true"]').waitFor();
  assert.deepEqual(await user.page.evaluate(() => [scrollY, document.activeElement.tagName]), [0, "BODY"]);
  assert.equal(await textSize(embedded), usual);
  await embedded.locator('[data-irlens="classes"]').first().click();
  await user.page.keyboard.type("zzz");
  assert.equal(await embedded.getByText("zzz").count(), 0);
  assert.match(await embedded.getByRole("link", { name: "Edit in irlens" }).getAttribute("href"), /irlens\/#v1/);
});

pageTest("a phone has room for code either way up, even with a projector's link", async (user) => {
  await user.visit();
  const usual = await textSize(user.page);
  await turnOn(user, "Projector");
  await settled(user.page);
  for (const [width, height] of [
    [360, 720],
    [667, 375],
    [844, 340],
  ]) {
    await user.page.setViewportSize({ width, height });
    assert.equal(await textSize(user.page), usual);
    assert.ok(
      (await user.page.locator("#editor").boundingBox()).height > Math.min(height / 2, 220),
      `${width}×${height}`,
    );
    assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), width);
  }
});
