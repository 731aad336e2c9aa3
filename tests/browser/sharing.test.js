import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { functionOf } from "../support/irlens.js";
import { serveSite, squareNamed } from "./site.js";
import { addressOf, pageTest, userOf } from "./user.js";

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

pageTest("the share dialog measures the link and the Markdown apart, and has a word on loopback", async (user) => {
  await user.visit(addressOf(squareNamed("f").repeat(600)));
  const block = await user.share("Copy as Markdown");
  await user.press("Share");
  const dialog = user.page.getByRole("dialog");
  await user.sees(dialog, /Link[\d,]+ characters: ✓ fits Discord.*Others cannot open this link/s);
  await user.sees(dialog, new RegExp(`Markdown${block.length.toLocaleString("en")} characters:.*too long for GitHub`));
});

pageTest("sharing one function says first which facts would change, and shows no fragment's wrapper", async (user) => {
  const dialog = user.page.getByRole("dialog");
  // The other function's missing attributes put every denormal mode in doubt.
  const quotient = functionOf("%r = fdiv float %x, %x", "float nofpclass(nan inf zero) %x");
  await user.visit(addressOf(`${quotient}define void @g() #7 {\n  ret void\n}\n`));
  await user.press("Share");
  await dialog.getByLabel("This function only").check();
  await user.sees(dialog.getByRole("alert"), /on line 2, = 1.* where you see = 1 or NaN/);
  await user.page.keyboard.press("Escape");

  await user.paste("%r = fmul float %x, %x");
  await user.press("Share");
  await dialog.getByLabel("This function only").check();
  await user.sees(dialog, "holds this function,");
  const link = await dialog.getByRole("textbox").inputValue();
  await user.page.goto("about:blank");
  await user.visit(link);
  assert.equal((await user.text()).trim(), "%r = fmul float %x, %x");
});

pageTest("a draft survives a reload, a crash, a link, a damaged link and an example", async (user, { newUser }) => {
  await user.visit();
  const link = await user.share();
  await user.paste(squareNamed("mine"));
  await user.page.keyboard.type("; typed");
  const mine = `${squareNamed("mine")}; typed`;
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

pageTest("a link from another version says so", async (user) => {
  await user.visit(`#v1${deflateSync(`0.0.1\n\n${squareNamed("old")}`).toString("base64url")}z`);
  await user.sees(user.page.getByRole("alert"), "made by irlens 0.0.1");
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
    await user.paste(squareNamed("kept"));
    await saved(user);
    release++;
    await page.reload();
    await Promise.all([page.waitForEvent("load"), user.press("Reload")]);
    await user.sees(user.note("@kept", "classes"), "%x");
    site.stop();
    await user.visit("?utm_source=newsletter");
    await user.sees(user.note("%r =", "classes"), ">= 0");
  },
  { serviceWorkers: "allow" },
);
