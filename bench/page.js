// Rows for the page, in Chromium.
import { settled, userOf } from "../tests/browser/user.js";
import { beside, ms, percentile, timed } from "./timing.js";

function watchPage() {
  const seen = { answers: [], blocks: [0] };
  window.seen = seen;
  // The page marks each answer just before it draws it.
  const mark = performance.mark.bind(performance);
  performance.mark = (name, options) => {
    const answer = { engine: options.detail.milliseconds, at: performance.now(), key: seen.key };
    seen.key = undefined;
    requestAnimationFrame(() => setTimeout(() => seen.answers.push({ ...answer, painted: performance.now() })));
    return mark(name, options);
  };
  addEventListener("keydown", () => Object.assign(seen, { key: performance.now() }), true);
  addEventListener("paste", () => Object.assign(seen, { key: performance.now() }), true);
  new PerformanceObserver((list) => seen.blocks.push(...list.getEntries().map((entry) => entry.duration))).observe({
    type: "longtask",
  });
}

export async function pageRows(browser, url, { text, subject }, verify) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, serviceWorkers: "block" });
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  const user = userOf(page, url);
  const take = async () => {
    await page.waitForTimeout(300);
    return page.evaluate(() => ({
      answers: seen.answers.splice(0).filter((answer) => answer.key),
      block: Math.max(...seen.blocks.splice(1), 0),
    }));
  };
  await page.addInitScript(watchPage);
  await user.visit();
  await user.paste(text);
  const [first] = (await take()).answers;

  await page.keyboard.press("Control+Alt+g");
  await page.keyboard.insertText(`${subject.line}:${subject.column}`);
  await page.keyboard.press("Enter");
  await user.sees(user.panel, "What if");
  await page.waitForTimeout(1000);
  await take();
  // Most of these keystrokes leave the function broken, as real ones do.
  for (let round = 0; round < 6; round++) {
    await page.keyboard.type(" arcp", { delay: 90 });
    for (let left = 5; left > 0; left--) await page.keyboard.press("Backspace", { delay: 90 });
  }
  const typing = await take();
  await settled(page);
  const graph = await timed(async () => {
    await user.tab("Graph");
    await page.locator(".block").first().waitFor();
  });
  await take();
  await page.mouse.move(400, 400);
  for (let round = 0; round < 40; round++) {
    await page.mouse.wheel(0, 400);
    await page.waitForTimeout(30);
  }
  const scrolling = await take();
  await context.close();
  const worst = (measure) => percentile(typing.answers.map(measure), 0.95);
  return {
    "Keystroke, engine / verify": beside(
      worst((answer) => answer.engine),
      verify,
    ),
    "Answer to paint, keystroke to paint": `${ms(worst((answer) => answer.painted - answer.at))}, ${ms(worst((answer) => answer.painted - answer.key))}`,
    "Paste to first facts / verify": beside(first.painted - first.key, verify),
    "Of that, the engine": ms(first.engine),
    "Longest block: typing, scrolling": [typing, scrolling].map(({ block }) => (block ? ms(block) : "<50")).join(", "),
    "Graph in the page": ms(graph),
  };
}
