import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import * as fc from "fast-check";
import { functionOf, irlens, loadWasm, NATIVE, ROOT, run } from "../support/irlens.js";

const engine = await loadWasm();
const SQUARE = functionOf("%r = fmul float %x, %x");

function linkTo(text, options) {
  const document = engine.open(text, options);
  const link = document.link("https://example.org/irlens/");
  document.close();
  return link;
}

test("a link holds any text and options exactly", async () => {
  const text = fc.oneof(
    fc.string({ unit: "binary", maxLength: 300 }),
    fc.string({ unit: fc.constantFrom("\n", "\r", "\r\n", "\0", "\ufeff", "%", "#", " ", "a") }),
  );
  const view = fc.dictionary(fc.stringMatching(/^[a-z]{1,6}$/), fc.string({ unit: "grapheme", maxLength: 9 }), {
    maxKeys: 4,
    noNullPrototype: true,
  });
  // Alone, these would be taken for an old Mac's line breaks or a binary file, before any link is made.
  const property = fc.property(
    text.map((rest) => (/[\r\0]/.test(rest) ? `${SQUARE}${rest}` : rest)),
    view,
    (pasted, state) => {
      const options = {
        assume: ["f:%x=[0,1]", "f:%y=finite"],
        denormals: "dynamic",
        prelink: true,
        view: { ...state, layers: "classes" },
      };
      const link = linkTo(pasted, options);
      assert.match(link, /^https:\/\/example\.org\/irlens\/#v1[\w-]*[a-z]$/);
      assert.deepEqual(engine.readLink(link), { version: engine.version, options, text: pasted });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("stored links still open", () => {
  for (const { link, ...content } of JSON.parse(readFileSync(join(import.meta.dirname, "stored-links.json"), "utf8")))
    assert.deepEqual(engine.readLink(link), content);
});

test("a link survives what mail, Markdown and sentences do to it", () => {
  const text = readFileSync(join(ROOT, "tests/cases/paste/clang22_g.ll"), "utf8");
  const link = linkTo(text);
  for (const changed of [
    link.replace(/(.{72})/g, "$1\n"),
    link.replaceAll("_", "\\_"),
    link.replaceAll("-", "%2D"),
    `${link}).`,
  ])
    assert.equal(engine.readLink(changed).text, text);
  assert.ok(link.length < 1300, `${link.length} characters`);
});

test("every cut and every changed character is refused, or changes nothing", () => {
  const link = linkTo(SQUARE);
  for (let at = link.indexOf("#") + 3; at < link.length; at++) {
    assert.throws(() => engine.readLink(link.slice(0, at)), /cut short or damaged/);
    try {
      assert.equal(
        engine.readLink(link.slice(0, at) + (link[at] === "A" ? "B" : "A") + link.slice(at + 1)).text,
        SQUARE,
      );
    } catch (error) {
      assert.match(error.message, /cut short or damaged/);
    }
  }
  assert.throws(() => engine.readLink("#v2abc"), /newer irlens/);
});

test("a link that unpacks past the limit is refused before it fills memory", async () => {
  const fresh = await loadWasm();
  const bomb = `#v1${deflateSync(Buffer.alloc(200 << 20, "\n")).toString("base64url")}z`;
  assert.throws(() => fresh.readLink(bomb), /more than the 64 MiB/);
  assert.ok(fresh.heapBytes() < 32 << 20);
});

test("the command opens a link with its options, and names another version", () => {
  assert.match(run(NATIVE, [linkTo(SQUARE, { assume: ["f:%x=[1,2]"] })]), /%x, %x +; finite, > 0 \[1, 4\]/);
  const old = `https://example.org/#v1${deflateSync(`0.0.1\n\n${SQUARE}`).toString("base64url")}z`;
  assert.match(run(NATIVE, ["--json", old]), /made by irlens 0\.0\.1/);
});

test("a link to one function keeps what it needs and nothing else", () => {
  const module = `${functionOf("%r = call float @g(float %x) #0")}declare float @g(float)\ndefine void @secret() {\n  ret void\n}\nattributes #0 = { nounwind }\n`;
  const { text } = engine.readLink(linkTo(module, { function: "f" }));
  assert.doesNotMatch(text, /secret/);
  run("opt-22", ["-disable-output"], { input: text });
});

test("Markdown holds the IR whatever backticks it has", () => {
  const { stdout } = irlens(`; ${"`".repeat(5)}\n${SQUARE}`, "--markdown");
  assert.match(stdout, /^``````llvm\n; `````\n.*>= 0 or NaN.*\n``````\n\n\[Open in irlens [\d.]+\]\(<http.*#v1.*>\)/s);
});
