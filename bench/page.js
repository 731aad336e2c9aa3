// Rows for the page, in Chromium.
import { settled, userOf } from "../tests/browser/user.js";
import { beside, ms, percentile, timed } from "./timing.js";

const PASTES = 5;

function watchPage() {
  const seen = { answers: [], blocks: [0], clipboard: 0 };
  window.seen = seen;
  const isFunctionOnScreen = () =>
    [...document.querySelectorAll(".cm-line")].some((line) => {
      const { top } = line.getBoundingClientRect();
      return line.textContent.startsWith("define") && top > 0 && top < innerHeight;
    });
  // The page marks each answer just before it draws it.
  const mark = performance.mark.bind(performance);
  performance.mark = (name, options) => {
    const answer = { engine: options.detail.milliseconds, at: performance.now(), key: seen.key };
    seen.key = undefined;
    // Rendering components takes a microtask of its own.
    queueMicrotask(() => queueMicrotask(() => Object.assign(answer, { drawn: performance.now() })));
    requestAnimationFrame(() => {
      const frame = performance.now();
      const showsCode = options.detail.functions > 0 && (seen.isTyping || isFunctionOnScreen());
      scheduler.postTask(() => seen.answers.push({ ...answer, frame, showsCode, painted: performance.now() }), {
        priority: "user-blocking",
      });
    });
    return mark(name, options);
  };
  const { getData } = DataTransfer.prototype;
  DataTransfer.prototype.getData = function timedGetData(format) {
    const start = performance.now();
    const data = getData.call(this, format);
    seen.clipboard += performance.now() - start;
    return data;
  };
  addEventListener("keydown", () => Object.assign(seen, { key: performance.now() }), true);
  addEventListener("paste", () => Object.assign(seen, { pasted: performance.now() }), true);
  new PerformanceObserver((list) => seen.blocks.push(...list.getEntries().map((entry) => entry.duration))).observe({
    type: "longtask",
  });
}

async function take(page) {
  await page.waitForTimeout(300);
  return page.evaluate(() => ({
    ...seen,
    answers: seen.answers.splice(0),
    block: Math.max(...seen.blocks.splice(1), 0),
  }));
}

/** Opens the page afresh, and pastes from the system's clipboard. */
async function pasteInto(browser, url, text) {
  const context = await browser.newContext({
    viewport: { width: 1400, height: 900 },
    serviceWorkers: "block",
    permissions: ["clipboard-write"],
  });
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  await page.addInitScript(watchPage);
  await userOf(page, url).visit();
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+a");
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.waitForTimeout(1000);
  await take(page);
  await page.keyboard.press("Control+v");
  await page.waitForTimeout(1000);
  await settled(page);
  const { answers, pasted, clipboard } = await take(page);
  const shown = answers.find((answer) => answer.showsCode);
  return { page, total: shown.painted - pasted, clipboard, engine: answers[0].engine };
}

/** Most of these keystrokes leave the function broken, as real ones do. */
async function typeAt(page, { line, column }, word) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+Alt+g");
  await page.keyboard.insertText(`${line}:${column}`);
  await page.keyboard.press("Enter");
  await page.waitForTimeout(1000);
  await take(page);
  for (let typed = 0; typed < 60; typed += 2 * word.length) {
    await page.keyboard.type(word, { delay: 90 });
    for (const _ of word) await page.keyboard.press("Backspace", { delay: 90 });
  }
  const { answers, block } = await take(page);
  await settled(page);
  return { block, worst: (measure) => percentile(answers.filter(({ key }) => key).map(measure), 0.95) };
}

async function scroll(page) {
  await take(page);
  await page.mouse.move(400, 400);
  for (let round = 0; round < 40; round++) {
    await page.mouse.wheel(0, 400);
    await page.waitForTimeout(30);
  }
  return take(page);
}

export async function pageRows(browser, url, { text, body, header }, verify) {
  const pastes = [];
  while (pastes.length < PASTES) {
    await pastes.at(-1)?.page.context().close();
    pastes.push(await pasteInto(browser, url, text));
  }
  const ofPastes = (part) =>
    percentile(
      pastes.map((paste) => paste[part]),
      0.5,
    );
  const { page } = pastes.at(-1);
  await page.evaluate(() => Object.assign(seen, { isTyping: true }));
  const inHeader = await typeAt(page, header, " noundef");
  const inBody = await typeAt(page, body, " arcp");
  const user = userOf(page, url);
  const opening = (open, locator, shown) => timed(() => open().then(() => user.sees(locator, shown)));
  const graph = await opening(() => user.tab("Graph"), page.locator(".block"), "%");
  const explanation = await opening(() => user.tab("Inspector"), user.panel, /Can happen|Why not/);
  const link = await opening(() => user.press("Share"), page.getByRole("dialog"), "characters");
  await page.keyboard.press("Escape");
  const scrolling = await scroll(page);
  await page.context().close();
  return {
    "Keystroke, engine / verify": beside(
      inBody.worst(({ engine }) => engine),
      verify,
    ),
    "The same, in a header": beside(
      inHeader.worst(({ engine }) => engine),
      verify,
    ),
    "Work to paint an answer": ms(inBody.worst(({ at, drawn, frame, painted }) => drawn - at + painted - frame)),
    "Answer to paint, keystroke to paint": ["at", "key"]
      .map((start) => ms(inBody.worst((answer) => answer.painted - answer[start])))
      .join(", "),
    "Paste to first facts / verify": beside(ofPastes("total"), verify),
    "Of that: clipboard, engine": `${ms(ofPastes("clipboard"))}, ${ms(ofPastes("engine"))}`,
    "Longest block: typing, scrolling": [Math.max(inBody.block, inHeader.block), scrolling.block]
      .map((block) => (block ? ms(block) : "<50"))
      .join(", "),
    "In the page: graph, explanation, link": [graph, explanation, link].map(ms).join(", "),
  };
}
