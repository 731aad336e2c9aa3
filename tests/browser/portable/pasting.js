import assert from "node:assert/strict";
import { SHAPES } from "../../support/shapes.js";
import { squareNamed } from "../site.js";

export function pastingTests(test) {
  test("a paste on arrival replaces the example, a later one goes to the cursor, and typing is analysed", async (tab) => {
    await tab.visit();
    await tab.copy(squareNamed("first").replaceAll("\n", "\r\n"));
    await tab.control("v");
    await tab.sees('[data-irlens="classes"]', ">= 0 or NaN");
    await tab.sees(".overview", "@first");
    await tab.copy(squareNamed("second"));
    await tab.control("v");
    await tab.sees(".overview", "@second");
    assert.equal(await tab.text(), squareNamed("first") + squareNamed("second"));
    await tab.click(".cm-line", "ret float");
    await tab.page.keyboard.type("oops ");
    await tab.sees(".banner.error", "Error on line 3");
  });

  test("after a click in the example, a paste goes where the click was", async (tab) => {
    await tab.visit("#lesson=overflow");
    await tab.click(".cm-line", "%overflows =");
    await tab.copy("; here\n");
    await tab.control("v");
    assert.match(await tab.text(), /^define half.*; here\n +%overflows =/s);
  });

  test("an error that is out of view is shown, however short the text", async (tab) => {
    await tab.visit();
    await tab.paste(SHAPES.functions(100).replace(/(@f59\(.*\n.*)%x/, "$1%missing"));
    await tab.press("Error on line 238");
    await tab.sees(".cm-activeLine", "%missing");
  });
}
