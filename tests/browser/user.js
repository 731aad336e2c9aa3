// Serves the built site from a sub-path of a plain file server, and opens it in the system's Chromium.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { ROOT } from "../support/irlens.js";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};
const PREFIX = "/course/irlens/";

/** `change` may alter a file as it is served. */
export async function serveSite(change = (_name, content) => content) {
  const server = createServer(async (request, response) => {
    const name = new URL(request.url, "http://localhost").pathname.replace(PREFIX, "") || "index.html";
    const content = await readFile(join(ROOT, "web/dist", name)).catch(() => undefined);
    response
      .writeHead(content ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" })
      .end(content && change(name, content));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return {
    url: `http://127.0.0.1:${server.address().port}${PREFIX}`,
    stop: () => server.close().closeAllConnections(),
  };
}

export const launch = () => chromium.launch({ executablePath: "/usr/bin/chromium" });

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
    context.setDefaultTimeout(Number(process.env.PATIENCE ?? 30_000));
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
