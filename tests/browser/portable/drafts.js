import assert from "node:assert/strict";
import { SHAPES } from "../../support/shapes.js";
import RELEASED from "../released.json" with { type: "json" };
import { squareNamed } from "../site.js";

/** Gives a new tab the storage that "Duplicate tab" would. */
async function duplicate(original, newTab) {
  const stored = await original.page.evaluate(() => ({ ...sessionStorage }));
  const copy = await newTab();
  await copy.page.goto(`${copy.url}licenses.txt`);
  await copy.page.evaluate((items) => void Object.assign(sessionStorage, items), stored);
  await copy.visit();
  return copy;
}

async function assertAfterReload(tab, text) {
  await tab.reload();
  assert.equal(await tab.text(), text);
}

export function draftTests(test) {
  test("a tab keeps its text, whatever another does to the same draft", async (first, newTab) => {
    await first.visit();
    await first.paste(squareNamed("mine"));
    await first.lists("@mine");
    const second = await newTab();
    await second.visit("#lesson=scan");
    await second.openDraft("@mine");
    await second.sees(".cm-line", "@mine");
    await second.append("; second");
    await second.paste(squareNamed("theirs"));
    await second.lists("@theirs", "@mine", "@mine");
    await assertAfterReload(first, squareNamed("mine"));
    await assertAfterReload(second, squareNamed("theirs"));
  });

  test("a duplicated tab and its original each keep their text, whichever is edited", async (original, newTab) => {
    await original.visit();
    await original.paste(squareNamed("start"));
    await original.lists("@start");
    const [edited, untouched] = [await duplicate(original, newTab), await duplicate(original, newTab)];
    await edited.append("; copy");
    await original.append("; original");
    await assertAfterReload(original, `${squareNamed("start")}; original`);
    await assertAfterReload(edited, `${squareNamed("start")}; copy`);
    await assertAfterReload(untouched, squareNamed("start"));
  });

  test("pasting or typing over a text starts a new draft, and reloads and repeats make no copies", async (tab) => {
    await tab.visit();
    await tab.paste(squareNamed("noted"));
    await tab.append("; my");
    await tab.reload();
    await tab.append(" notes");
    await tab.paste(squareNamed("other"));
    await tab.paste(squareNamed("other"));
    await tab.lists("@other", "@noted");
    await tab.focus();
    await tab.control("a");
    await tab.page.keyboard.press("Backspace");
    await tab.page.keyboard.type("; anew");
    await tab.lists("; anew", "@other", "@noted");
    await tab.press("Open");
    await tab.sees(".drafts pre", "@noted(float %x) {\n  %r = fmul");
    await tab.press("@noted", ".drafts .link");
    await tab.sees(".cm-line", "; my notes");
  });

  test("a reload shows the older draft or the empty text that was open, and looking saves nothing", async (tab) => {
    await tab.visit();
    for (const name of ["older", "newer"]) await tab.paste(squareNamed(name));
    await tab.lists("@newer", "@older");
    await tab.openDraft("@older");
    await tab.sees(".cm-line", "@older");
    await tab.press("Graph");
    await tab.press("Libcalls");
    await assertAfterReload(tab, squareNamed("older"));
    await tab.press("Open");
    await tab.press("Start empty");
    await tab.reload();
    await tab.sees(".cm-placeholder");
    await tab.lists("@newer", "@older");
  });

  test("a long paste survives a reload in the same instant", async (tab) => {
    const text = SHAPES.functions(8000);
    await tab.visit();
    await tab.page.evaluate(() => addEventListener("paste", () => location.reload()));
    await Promise.all([tab.page.waitForNavigation(), tab.paste(text)]);
    await tab.settled();
    assert.ok((await tab.text()) === text);
  });

  test("an assumption on a lesson leaves the address, and outlives a reload", async (tab) => {
    await tab.visit("#lesson=overflow");
    await tab.fill("Assume %large", "[1,9]");
    await tab.sees('[data-irlens="classes"]', "[1, 81]");
    assert.equal(await tab.page.evaluate(() => location.hash), "");
    await tab.reload();
    await tab.sees('[data-irlens="classes"]', "[1, 81]");
    await tab.sees(".lesson", "Overflow");
  });

  test("the drafts that irlens 0.1.0 stored open whole, and can be edited", async (tab) => {
    await tab.page.goto(`${tab.url}licenses.txt`);
    await tab.page.evaluate(
      ({ drafts, thisTabsDraft }) =>
        new Promise((resolve) => {
          sessionStorage.setItem("irlens-draft", thisTabsDraft);
          const opening = indexedDB.open("irlens", 1);
          opening.onupgradeneeded = () => {
            const records = opening.result.createObjectStore("drafts", { keyPath: "id" });
            const texts = opening.result.createObjectStore("texts");
            for (const { record, base } of drafts) {
              records.put(record);
              texts.put(base, record.id);
            }
          };
          opening.onsuccess = () => resolve(opening.result.close());
        }),
      RELEASED,
    );
    const [pasted, file] = RELEASED.drafts;
    await tab.visit();
    await tab.sees('[role="tab"][aria-selected="true"]', "Graph");
    await tab.sees('[data-irlens="classes"]', "[1, 4]");
    assert.equal(await tab.text(), file.text);
    await tab.lists("kernel.ll", "@pasted");
    await tab.openDraft("@pasted");
    await tab.sees(".cm-line", "@pasted");
    await tab.append("!");
    await assertAfterReload(tab, `${pasted.text}!`);
    await tab.lists("@pasted", "kernel.ll");
  });
}
