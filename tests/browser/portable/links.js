import assert from "node:assert/strict";
import RELEASED from "../released.json" with { type: "json" };
import { squareNamed } from "../site.js";

const MODULE = `${squareNamed("bystander")}
define float @shade(float %x) {
  ret float -1.0
}

@gains = constant [2 x float] [float 0.25, float 0.5]

define float @unit(i8 %byte) {
  %wide = uitofp i8 %byte to float
  %unit = fdiv float %wide, 255.0
  ret float %unit
}

define float @scaled(i8 %byte, i1 %which, float %x) {
  %level = call float @unit(i8 %byte)
  %index = zext i1 %which to i64
  %place = getelementptr [2 x float], ptr @gains, i64 0, i64 %index
  %gain = load float, ptr %place
  %dimmed = fmul float %level, %gain
  %shifted = fadd float %dimmed, %x
  ret float %shifted
}

define float @shade(float %x) {
  ret float 2.0
}
`;

/** The code and the facts of each line that has any, from a function's header on. */
const factsFrom = (tab, name) =>
  tab.page.$$eval(
    ".cm-line",
    (lines, header) => {
      const texts = lines.map((line) => line.textContent.trim());
      const first = texts.findIndex((text) => text.includes(header));
      return texts.slice(first, texts.indexOf("}", first));
    },
    `@${name}(`,
  );

async function opened(newTab, address) {
  const reader = await newTab();
  await reader.visit(address);
  return reader;
}

export function linkTests(test) {
  test("a link brings back the text, the options, the layers, the value, the lesson and the run", async (tab, newTab) => {
    await tab.visit("#lesson=normalise");
    const text = await tab.text();
    await tab.click(".cm-line", "%padded =");
    await tab.sees("[role=tabpanel] h2", "%padded");
    await tab.page.select('xpath///*[@role="tabpanel"]//label[span="Denormal mode"]/select', "dynamic");
    await tab.press("Libcalls");
    await tab.fill("Run with", "3");
    await tab.sees(".trace", "= 9.0");
    const reader = await opened(newTab, await tab.share());
    await reader.sees("[role=tabpanel] h2", "%padded");
    await reader.sees(".assumptions", "dynamic");
    await reader.sees('[aria-pressed="false"]', "Libcalls");
    await reader.sees(".lesson", "A safe normalise. Dividing by a length");
    await reader.sees(".trace", "= 9.0");
    assert.equal(await reader.text(), text);
  });

  test("for one function, the page, the link and the Markdown agree", async (tab, newTab) => {
    await tab.visit();
    await tab.paste(MODULE);
    await tab.click(".cm-line", "%r = fmul");
    await tab.fill("Assume %x", "<0");
    await tab.sees(".assumptions", "bystander");
    await tab.click(".cm-line", "%shifted =");
    await tab.sees("[role=tabpanel]", "Assume %byte");
    await tab.fill("Assume %x", "[1,2]");
    await tab.sees(".summary", "[1, 2.5]");
    await tab.press("show run");
    await tab.sees(".trace");
    const [sent, block] = [await factsFrom(tab, "scaled"), await tab.share("Copy as Markdown", { oneFunction: true })];
    const link = await tab.share("Copy link", { oneFunction: true });
    assert.ok(block.includes(link));
    assert.match(block, /%x.*\[1,2\].*%shifted = .*\[1, 2\.5\]/s);
    assert.doesNotMatch(block, /bystander/);

    const reader = await opened(newTab, link);
    await reader.sees("[role=tabpanel] h2", "%shifted");
    await reader.sees(".trace");
    assert.deepEqual(await factsFrom(reader, "scaled"), sent);
    assert.doesNotMatch(await reader.page.$eval("body", (body) => body.textContent), /bystander|@shade/);

    await tab.click(".cm-line", "ret float 2.0");
    await tab.sees("[role=tabpanel]", "= 2");
    await reader.visit(await tab.share("Copy link", { oneFunction: true }));
    await reader.sees(".cm-activeLine", "ret float 2.0");
    assert.doesNotMatch(await reader.text(), /-1\.0/);
  });

  test("a damaged link leaves the draft in place, and punctuation after a lesson does no harm", async (tab) => {
    await tab.visit("#lesson=scan).");
    await tab.sees(".lesson", "A scan against");
    const link = await tab.share();
    await tab.paste(squareNamed("mine"));
    await tab.visit(link.slice(0, -20));
    await tab.sees("[role=alert]", "cut short or damaged");
    await tab.reload();
    await tab.sees("[role=alert]", "cut short or damaged");
    assert.equal(await tab.text(), squareNamed("mine"));
  });

  test("a link that irlens 0.1.0 made opens whole", async (tab) => {
    await tab.visit(RELEASED.link.address);
    await tab.sees('[role="tab"][aria-selected="true"]', "Graph");
    await tab.sees('[aria-pressed="false"]', "Libcalls");
    await tab.sees(".cm-activeLine", "%r = fmul");
    await tab.sees("html.projector .assumptions", "@kernel:%x=[1,2] ✕denormals: preserve-sign ✕quiz");
    await tab.click(".cm-activeLine .reveal", "reveal");
    await tab.sees('[data-irlens="classes"]', "[1, 4]");
    assert.equal(await tab.text(), RELEASED.link.text);
  });
}
