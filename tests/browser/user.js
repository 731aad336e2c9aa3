// Opens the built site in the system's Chromium.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { PATIENCE, serveSite } from "./site.js";

export const launch = () => chromium.launch({ executablePath: "/usr/bin/chromium" });

export const addressOf = (text) => `#src=${encodeURIComponent(text)}`;

export const settled = (page) => page.locator('[data-progress="done"]').waitFor({ state: "attached" });

/** The page as a user works it. */
export function userOf(page, url) {
  const user = {
    page,
    url,
    line: (text) => page.locator(".cm-line", { hasText: text }).first(),
    note: (text, layer) => user.line(text).locator(`[data-irlens="${layer}"]`),
    panel: page.getByRole("tabpanel"),
    sees: (locator, text) => locator.filter({ hasText: text }).first().waitFor(),
    press: (name) => page.getByRole("button", { name, exact: true }).first().click(),
    tab: (name) => page.getByRole("tab", { name }).click(),
    async fill(label, text) {
      await page.getByLabel(label).fill(text);
      await page.getByLabel(label).press("Enter");
    },
    async visit(address = "") {
      await page.goto(new URL(address, url).href);
      await settled(page);
    },
    async paste(text) {
      await page.locator(".cm-content").focus();
      await page.keyboard.press("Control+a");
      await page.evaluate((pasted) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", pasted);
        document.activeElement.dispatchEvent(
          new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
        );
      }, text);
      await settled(page);
    },
    /** Puts the cursor at the start of a line, or after some of its characters. */
    async point(text, after = 0) {
      await user.line(text).click({ position: { x: 2, y: 8 } });
      for (let left = after; left > 0; left--) await page.keyboard.press("ArrowRight");
    },
    /** The editor's text, as copying gives it. */
    async text() {
      await page.locator(".cm-content").focus();
      await page.keyboard.press("Control+a");
      await page.keyboard.press("Control+c");
      return user.clipboard();
    },
    /** What the Share dialog copies. */
    async share(button = "Copy link") {
      await user.press("Share");
      await user.press(button);
      await user.sees(page.getByRole("dialog"), "Copied");
      await page.keyboard.press("Escape");
      return user.clipboard();
    },
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
  };
  return user;
}

let shared;

/** A test with a fresh browser profile. An uncaught error, or a request to another origin, fails it. */
export function pageTest(name, body, settings = {}) {
  if (!shared) {
    shared = Promise.all([launch(), serveSite()]);
    after(async () => (await shared)[0].close());
  }
  test(name, async () => {
    const [browser, site] = await shared;
    const context = await browser.newContext({
      viewport: { width: 1400, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
      serviceWorkers: "block",
      ...settings,
    });
    context.setDefaultTimeout(PATIENCE);
    const faults = [];
    context.on("weberror", (event) => faults.push(event.error().stack));
    context.on(
      "request",
      (request) => /^(?:data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
    );
    const newUser = async () => userOf(await context.newPage(), site.url);
    try {
      await body(await newUser(), { context, newUser });
    } finally {
      await context.close();
    }
    assert.deepEqual(faults, []);
  });
}
