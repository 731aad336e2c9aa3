import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { functionOf } from "../support/irlens.js";
import { pageTest, serveSite, settled, userOf } from "./user.js";

const named = (name) => functionOf("%r = fmul float %x, %x").replace("@f", `@${name}`);

async function shared(user, button = "Copy link") {
  await user.press("Share");
  await user.press(button);
  await user.sees(user.page.getByRole("dialog"), "Copied");
  await user.page.keyboard.press("Escape");
  return user.clipboard();
}

/** Waits for the write that is under way, and for the one that may follow it. */
async function saved(user) {
  for (let round = 0; round < 3; round++) await storedDrafts(user);
}

const storedDrafts = (user) =>
  user.page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open("irlens").onsuccess = ({ target }) => {
          target.result.transaction("drafts").objectStore("drafts").getAll().onsuccess = (event) =>
            resolve(event.target.result);
        };
      }),
  );

pageTest("a link brings back the text, the options, the layers and the selected value", async (user, { newUser }) => {
  await user.visit("#lesson=normalise");
  const text = await user.text();
  await user.point("%padded =");
  await user.page.getByLabel("Denormal mode").selectOption("dynamic");
  await user.press("Libcalls");
  const other = await newUser();
  await other.visit(await shared(user));
  await other.sees(other.panel.locator("h2"), "%padded");
  await other.sees(other.page.locator(".assumptions"), "dynamic");
  assert.equal(await other.page.getByRole("button", { name: "Libcalls" }).getAttribute("aria-pressed"), "false");
  assert.equal(await other.text(), text);
});

pageTest("the share dialog gives the length, one function, Markdown and a word on loopback", async (user) => {
  await user.visit("#lesson=normalise");
  assert.match(await shared(user, "Copy as Markdown"), /^```llvm\n.*may make NaN.*#v1/s);
  await user.press("Share");
  const dialog = user.page.getByRole("dialog");
  await user.sees(dialog, /\d+ characters: ✓ fits Discord.*Others cannot open this link/s);
  const whole = await dialog.getByRole("textbox").inputValue();
  await dialog.getByLabel("This function only").check();
  await user.page.waitForFunction(
    (before) => ![before, undefined].includes(document.querySelector("dialog [type=text]")?.value),
    whole,
  );
  await user.visit(await dialog.getByRole("textbox").inputValue());
  await user.page.keyboard.press("Escape");
  await user.line("@safe").waitFor({ state: "detached" });
  assert.match(await user.text(), /@naive/);
});

pageTest("a draft survives a reload, a crash, a link, a damaged link and an example", async (user, { newUser }) => {
  await user.visit();
  const link = await shared(user);
  await user.paste(named("mine"));
  await user.page.keyboard.type("; typed");
  const mine = `${named("mine")}; typed`;
  await saved(user);
  await user.page.reload();
  await user.line("; typed").waitFor();

  await user.page.goto(link.slice(0, -20));
  await user.sees(user.page.getByRole("alert"), "cut short or damaged");
  assert.equal(await user.text(), mine);
  await user.visit(link);
  await user.line("@brightness").waitFor();
  await user.visit("#lesson=scan");
  await user.point("define i32");
  await user.page.keyboard.type(" ");
  await user.press("Open");
  await user.page.locator(".drafts li").last().getByRole("button").first().click();
  await user.line("; typed").waitFor();
  assert.equal(await user.text(), mine);

  await user.page.keyboard.press("Control+End");
  await user.page.keyboard.type("!");
  await saved(user);
  await user.page.goto("chrome://crash").catch(() => {});
  const revived = await newUser();
  await revived.visit(link.slice(0, -20));
  await revived.sees(revived.page.getByRole("alert"), "cut short or damaged");
  assert.equal(await revived.text(), `${mine}!`);
});

pageTest("two tabs keep a draft each, even if one is a duplicate of the other", async (first, { context, newUser }) => {
  await first.visit();
  await first.paste(named("start"));
  await saved(first);
  const second = await newUser();
  await second.visit();
  const [popup] = await Promise.all([
    context.waitForEvent("page"),
    first.page.evaluate(() => void open(location.href)),
  ]);
  const duplicate = userOf(popup, first.url);
  await settled(popup);
  const tabs = Object.entries({ first, second, duplicate });
  for (const [name, user] of tabs) {
    await user.point("@start");
    await user.page.keyboard.type(`; ${name}\n`);
    await saved(user);
  }
  for (const [name, user] of tabs) {
    await user.page.reload();
    await settled(user.page);
    await user.page.bringToFront();
    assert.equal(await user.text(), `; ${name}\n${named("start")}`);
  }
  assert.equal((await storedDrafts(first)).length, 3);
});

pageTest("a draft stored in the first format opens", async (user) => {
  await user.visit();
  await user.page.evaluate(
    (text) =>
      new Promise((resolve) => {
        indexedDB.open("irlens", 1).onsuccess = ({ target }) => {
          const transaction = target.result.transaction(["drafts", "texts"], "readwrite");
          const edits = [{ from: 0, to: 0, insert: "; kept\n" }];
          transaction
            .objectStore("drafts")
            .put({ id: "1", title: "old", savedAt: 1, saves: 1, options: { assume: ["old:%x=[1,2]"] }, edits });
          transaction.objectStore("texts").put(text, "1");
          transaction.oncomplete = resolve;
        };
      }),
    named("old"),
  );
  await user.page.reload();
  await user.sees(user.note("%r =", "classes"), "[1, 4]");
  assert.equal(await user.text(), `; kept\n${named("old")}`);
});

pageTest("a link from another version says so", async (user) => {
  await user.visit(`#v1${deflateSync(`0.0.1\n\n${named("old")}`).toString("base64url")}z`);
  await user.sees(user.page.getByRole("alert"), "made by irlens 0.0.1");
});

pageTest("the embed is read-only, in another site's frame", async (user) => {
  await user.visit("#lesson=overflow");
  const frame = await shared(user, "Copy embed code");
  const course = await serveSite((_name, _content) => frame);
  await user.page.goto(course.url);
  const embedded = user.page.frameLocator("iframe");
  await embedded.locator('[data-irlens="classes"]').first().click();
  await user.page.keyboard.type("zzz");
  assert.equal(await embedded.getByText("zzz").count(), 0);
  assert.match(await embedded.getByRole("link", { name: "Edit in irlens" }).getAttribute("href"), /irlens\/#v1/);
});

pageTest("the page's policy stops requests to another origin", async (user) => {
  let requests = 0;
  const other = await serveSite((_name, content) => {
    requests++;
    return content;
  });
  await user.visit();
  const outcome = await user.page.evaluate(
    (url) =>
      fetch(url, { mode: "no-cors" }).then(
        () => "sent",
        () => "refused",
      ),
    other.url,
  );
  assert.deepEqual([outcome, requests], ["refused", 0]);
});

pageTest(
  "it works offline after one visit, and offers an update without losing the text",
  async ({ page }) => {
    let release = 1;
    const site = await serveSite((name, content) => (name === "sw.js" ? `${content}\n// release ${release}` : content));
    const user = userOf(page, site.url);
    await user.visit();
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await user.paste(named("kept"));
    await saved(user);
    release++;
    await page.reload();
    await Promise.all([page.waitForEvent("load"), user.press("Reload")]);
    await user.sees(user.note("@kept", "classes"), "%x");
    site.stop();
    await page.reload();
    await user.sees(user.note("%r =", "classes"), ">= 0");
  },
  { serviceWorkers: "allow" },
);
