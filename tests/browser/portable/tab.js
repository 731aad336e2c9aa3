// A tab as a user works it, in Chromium or in Firefox. Playwright cannot drive the system's Firefox, so this uses Puppeteer.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { PATIENCE, serveSite } from "../site.js";

const BROWSERS = {
  Chromium: { executablePath: "/usr/bin/chromium", args: ["--no-sandbox"] },
  Firefox: {
    browser: "firefox",
    executablePath: "/usr/bin/firefox-esr",
    // Grants what Chromium's clipboard permissions do.
    extraPrefsFirefox: { "dom.events.testing.asyncClipboard": true },
  },
};

function tabOf(page, url) {
  const until = (condition, ...values) =>
    page.waitForFunction(condition, { polling: 25, timeout: PATIENCE }, ...values).catch((error) => {
      throw new Error(`never so: ${condition} with ${values}`, { cause: error });
    });
  const tab = {
    page,
    url,
    until,
    /** Waits for an element that holds the text. */
    sees: (selector, text = "") =>
      until(
        (all, wanted) => [...document.querySelectorAll(all)].some((one) => one.textContent.includes(wanted)),
        selector,
        text,
      ),
    count: (selector) => page.$$eval(selector, (all) => all.length),
    settled: () => tab.sees('#app:has(.cm-lineNumbers) [data-progress="done"]'),
    async visit(address = "") {
      await page.bringToFront();
      await page.goto(new URL(address, url).href);
      await tab.settled();
    },
    async reload() {
      await page.bringToFront();
      await page.reload();
      await tab.settled();
    },
    async find(selector, text) {
      await page.bringToFront();
      await tab.sees(selector, text);
      return page.evaluateHandle(
        (all, wanted) => [...document.querySelectorAll(all)].find((one) => one.textContent.includes(wanted)),
        selector,
        text,
      );
    },
    /** Clicks in the editor. Findings come late and may move the lines between aiming and pressing, so a miss is repeated. */
    async click(selector, text) {
      await tab.settled();
      for (let tries = 0; tries < 5; tries++) {
        const target = await tab.find(selector, text);
        await page.evaluate((all) => {
          window.pressedOn = undefined;
          const note = (event) => Object.assign(window, { pressedOn: event.target.closest(all)?.textContent });
          addEventListener("mousedown", note, { capture: true, once: true });
        }, selector);
        await target.click({ offset: { x: 4, y: 8 } });
        if ((await page.evaluate(() => window.pressedOn))?.includes(text)) return;
      }
      assert.fail(`no click landed on ${text}`);
    },
    /** Controls are worked by keyboard, since they move as a dialog or a panel fills. */
    async reach(selector, text) {
      await (await tab.find(selector, text)).evaluate((element) => (element.control ?? element).focus());
    },
    async press(name, selector = "button") {
      await tab.reach(selector, name);
      await page.keyboard.press(" ");
    },
    async control(key) {
      await page.keyboard.down("Control");
      await page.keyboard.press(key);
      await page.keyboard.up("Control");
    },
    async focus() {
      await page.bringToFront();
      await page.focus(".cm-content");
    },
    copy: (text) => page.evaluate((copied) => navigator.clipboard.writeText(copied), text),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    /** Pastes over all of the text, from the system's clipboard. */
    async paste(text) {
      await tab.focus();
      await tab.copy(text);
      await tab.control("a");
      await tab.control("v");
    },
    async append(text) {
      await tab.focus();
      await tab.control("End");
      await page.keyboard.type(text);
    },
    async fill(label, text) {
      await tab.reach("label", label);
      await tab.control("a");
      await page.keyboard.type(`${text}\n`);
    },
    /** The editor's text, as copying gives it. */
    async text() {
      await tab.focus();
      await tab.copy("nothing was copied");
      await tab.control("a");
      await tab.control("c");
      return tab.clipboard();
    },
    /** Opens and closes the list of drafts until it has these titles, newest first. */
    async lists(...titles) {
      const deadline = Date.now() + PATIENCE;
      for (;;) {
        await tab.press("Open");
        await tab.sees(".drafts");
        const listed = await page.$$eval(".drafts .link", (all) => all.map((one) => one.textContent));
        await page.keyboard.press("Escape");
        await until(() => !document.querySelector("dialog"));
        if (String(listed) === String(titles) || Date.now() > deadline) return assert.deepEqual(listed, titles);
      }
    },
    async openDraft(title) {
      await tab.press("Open");
      await tab.press(title, ".drafts .link");
    },
    /** What the Share dialog copies. */
    async share(button = "Copy link", { oneFunction = false } = {}) {
      await tab.press("Share");
      if (oneFunction) await tab.press("This function only", "dialog label");
      await tab.sees("dialog", oneFunction ? "this function, your options" : "the text, your options");
      await tab.copy("nothing yet");
      await tab.press(button);
      await until(async () => (await navigator.clipboard.readText()) !== "nothing yet");
      await page.keyboard.press("Escape");
      return tab.clipboard();
    },
  };
  return tab;
}

/** Gives a `test` whose body gets a tab in a fresh profile. An uncaught error fails it. */
export function testsIn(browserName) {
  // Without the service worker, which would fetch the whole site again for each profile.
  const started = Promise.all([
    puppeteer.launch({ ...BROWSERS[browserName], defaultViewport: { width: 1400, height: 900 } }),
    serveSite((name, content) => (name === "sw.js" ? "" : content)),
  ]);
  after(async () => (await started)[0].close());
  return (name, body) =>
    test(`${browserName}: ${name}`, async () => {
      const [browser, { url }] = await started;
      const context = await browser.createBrowserContext();
      if (browserName === "Chromium")
        await context.overridePermissions(new URL(url).origin, ["clipboard-read", "clipboard-sanitized-write"]);
      const faults = [];
      async function newTab() {
        const page = await context.newPage();
        page.setDefaultTimeout(PATIENCE);
        page.on("pageerror", (error) => faults.push(error.message));
        return tabOf(page, url);
      }
      try {
        await body(await newTab(), newTab);
      } finally {
        await context.close();
      }
      assert.deepEqual(faults, []);
    });
}
