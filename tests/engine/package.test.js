// The package refuses what it cannot do, and changes nothing when it does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { functionOf, loadWasm } from "../support/irlens.js";

const irlens = await loadWasm();
const TEXT = functionOf("%r = fneg float %x").trimEnd();

test("a count of 0 inserts", () => {
  for (const line of [1, 2, 4, 5]) {
    const document = irlens.open(TEXT);
    document.replaceLines(line, 0, "; one\n; two");
    assert.equal(
      document.text(),
      TEXT.split("\n")
        .toSpliced(line - 1, 0, "; one", "; two")
        .join("\n"),
    );
    assert.deepEqual(document.report(), irlens.analyse(document.text()));
  }
});

test("bytes may come in any container", () => {
  const bytes = new TextEncoder().encode(`xx${TEXT}`);
  for (const input of [bytes.slice(2).buffer, new DataView(bytes.buffer, 2), bytes.subarray(2)])
    assert.deepEqual(irlens.analyse(input), irlens.analyse(TEXT));
});

const MISUSES = {
  "a line past the end": (document) => document.replaceLines(5, 1, ""),
  "lines that run past the end": (document) => document.replaceLines(4, 2, ""),
  "an insertion past the end": (document) => document.replaceLines(6, 0, ""),
  "line 0": (document) => document.replaceLines(0, 1, ""),
  "a negative line": (document) => document.replaceLines(-1, 1, ""),
  "a fraction of a line": (document) => document.replaceLines(1.5, 1, ""),
  "no text": (document) => document.setText(),
  "a number for inputs": (document) => document.run({ function: "f" }, 15),
  "a string for a place": (document) => document.outline("f"),
  "a subject without a value": (document) => document.explain({ function: "f" }),
  "a subject past the end": (document) => document.explain({ value: "%r", line: 99 }),
  "a misspelt option": (document) => document.setOptions({ denormal: "ieee" }),
  "one assumption for a list": (document) => document.setOptions({ assume: "f:%x=finite" }),
  "a string for a flag": (document) => document.setOptions({ quick: "false" }),
  "a number for an address": (document) => document.link(8642),
  "an object for input": () => irlens.analyse({ text: TEXT }),
};

for (const [misuse, attempt] of Object.entries(MISUSES))
  test(`refuses ${misuse}`, () => {
    const document = irlens.open(TEXT);
    assert.throws(() => attempt(document), { name: "IrlensError" });
    assert.deepEqual([document.text(), document.report()], [TEXT, irlens.analyse(TEXT)]);
  });

test("a function may have a very long name, in links too", () => {
  const name = `_Z${"N4long".repeat(20_000)}`;
  const options = { function: name, assume: [`${name}:%x=[1,2]`] };
  const document = irlens.open(TEXT.replace("@f", `@${name}`), options);
  assert.deepEqual(document.report().functions[0].values[1].range, ["-2", "-1"]);
  assert.deepEqual(irlens.readLink(document.link()).options.assume, options.assume);
});
