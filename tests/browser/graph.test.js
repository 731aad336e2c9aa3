import assert from "node:assert/strict";
import { functionOf } from "../support/irlens.js";
import { SHAPES } from "../support/shapes.js";
import { addressOf, pageTest } from "./user.js";

const widthOf = async (locator) => (await locator.boundingBox()).width;

const blocksOutOfFrame = (user) =>
  user.panel.locator(".zoom-frame").evaluate((frame) => {
    const room = frame.getBoundingClientRect();
    return [...frame.querySelectorAll(".block")]
      .map((block) => block.getBoundingClientRect())
      .filter((box) => box.left < room.left || box.right > room.right || box.top < room.top || box.bottom > room.bottom)
      .length;
  });

pageTest("a switch's graph fits, names its cases, zooms, and grows with the panel", async (user) => {
  const names = Array.from({ length: 9 }, (_, index) => `the.case.${index}`);
  const cases = names.map((name, index) => `i32 ${index - 1}, label %${name}`).join(" ");
  const blocks = names.map((name) => `${name}:\nbr label %end`).join("\n");
  const body = `%r = fneg float %x\nswitch i32 %n, label %end [${cases} i32 40, label %the.case.0]\n${blocks}\nend:`;
  await user.visit(addressOf(functionOf(body, "float %x, i32 %n")));
  await user.tab("Graph");
  const block = user.panel.getByRole("button", { name: "%end" });
  await block.waitFor();
  assert.equal(await blocksOutOfFrame(user), 0);
  const labels = (await user.panel.locator(".arrow text").allTextContents()).filter(Boolean);
  assert.deepEqual(labels, ["default", "-1, 40", ..."01234567"]);

  const fitted = await widthOf(block);
  await user.press("Zoom in");
  assert.ok((await widthOf(block)) > 1.2 * fitted && (await blocksOutOfFrame(user)) > 0);
  await user.press("Fit");
  assert.equal(await blocksOutOfFrame(user), 0);

  await user.page.getByRole("separator").hover();
  await user.page.mouse.down();
  await user.page.mouse.move(600, 400);
  await user.page.mouse.up();
  await user.page.waitForFunction(
    (before) => document.querySelector(".graph").getBoundingClientRect().width > before,
    700,
  );
  await user.page.getByRole("separator").press("ArrowLeft");
  const resized = await widthOf(user.panel);
  await user.page.reload();
  assert.ok(resized > 850 && (await widthOf(user.panel)) === resized);
});

pageTest("where a large graph is cut, its edges end in stubs that lead on", async (user) => {
  await user.visit(addressOf(SHAPES.blocks(130)));
  await user.tab("Graph");
  await user.panel.getByRole("button", { name: "to %b119 and 1 more" }).press("Enter");
  await user.sees(user.panel, "Blocks 121 to 132");
  await user.sees(user.panel.locator('[aria-current="true"]'), "%b119");
  assert.deepEqual(await user.panel.locator(".stub").allTextContents(), ["from %b0 and 118 more", "from %b118"]);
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
