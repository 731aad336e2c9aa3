// What the engine tells an editor: each line's notes, the word at a place, and how far a diagnostic reaches.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { functionOf, loadWasm, problemsOf, SAMPLES } from "../support/irlens.js";

const engine = await loadWasm({ llvm: true });
const notesOf = (text, options) =>
  engine
    .open(text, options)
    .view(1, Infinity)
    .functions.flatMap(({ notes }) => notes);

test("a line's facts have the same words in a view as in the annotated text", () => {
  let compared = 0;
  for (const file of SAMPLES.filter((name) => /fpclass|libcalls|shader-flags|lessons/.test(name))) {
    const document = engine.open(readFileSync(file));
    const lines = document.annotated().split("\n");
    const { functions, shaderFlags } = document.view(1, Infinity);
    for (const { line, kind, text, range, quiet } of [...functions, shaderFlags].flatMap(
      (holder) => holder?.notes ?? [],
    )) {
      if (kind === "recurrence" || (quiet && functions.some((holder) => holder.line === line))) continue;
      assert.ok(lines[line - 1].includes(`; ${text}${range ? ` ${range}` : ""}`), `${file}:${line}: ${text}`);
      compared++;
    }
    document.close();
  }
  assert.ok(compared > 500);
});

test("a line is said to make just what it may make", () => {
  const lines = ["%a = fmul float %x, 3.0", "%b = fdiv float 1.0, %x", "%r = fsub float %x, %x"];
  const made = notesOf(functionOf(lines.join("\n"))).filter(({ kind }) => kind === "makes");
  assert.deepEqual(
    made.map(({ text }) => text),
    ["may make inf", "may make inf", "may make NaN"],
  );
  assert.equal(
    notesOf(functionOf("%r = fdiv float %x, %y", "float %x, float %y")).find(({ kind }) => kind === "makes").text,
    "may make NaN or inf",
  );
});

test("advice is a layer of its own", () => {
  const notes = notesOf(functionOf("%a = uitofp i8 %n to float\n%r = fadd float %a, 1.0", "i8 %n"));
  assert.deepEqual(
    notes.filter(({ line }) => line === 3).map(({ layer, text }) => [layer, text]),
    [
      ["classes", "whole, > 0"],
      ["advice", "could be nnan ninf"],
    ],
  );
});

test("of many arguments, a view keeps those of which something is known", () => {
  const text = functionOf("%r = fneg float %a", [..."abcdef"].map((name) => `float %${name}`).join(", "));
  const shown = notesOf(text, { assume: ["f:%f=finite"] }).filter(({ line }) => line === 1);
  assert.deepEqual(
    shown.map(({ text }) => text),
    ["%a: anything", "%b: anything", "%c: anything", "%f: finite"],
  );
});

test("irlens is sharper than LLVM only from the same premises", () => {
  const isSharper = (text, options) =>
    notesOf(text, { llvm: true, ...options }).some(({ kind, line }) => kind === "sharper" && line === 2);
  const negation = functionOf("%r = fneg float %x");
  const caller = "define float @g() {\n  %y = call float @f(float 1.0)\n  ret float %y\n}\n";
  assert.ok(isSharper(functionOf("%r = fsub float %x, %x")));
  assert.ok(!isSharper(negation, { assume: ["f:%x=[1,2]"] }));
  assert.ok(!isSharper(negation.replace("define", "define internal") + caller));
  const flushing = functionOf(
    "%r = call float @llvm.canonicalize.f32(float %x)",
    "float %x",
    '"denormal-fp-math"="dynamic" ',
  );
  assert.ok(!isSharper(flushing, { denormals: "preserve-sign" }));
});

/** The word at the `|` of the text, with its places as `line:column`. */
function wordIn(marked) {
  const before = marked.slice(0, marked.indexOf("|")).split("\n");
  const word = engine.open(marked.replace("|", "")).wordAt(before.length, before.at(-1).length + 1);
  const place = (span) => span && `${span.line}:${span.column}`;
  return word && { ...word, definition: place(word.definition), mentions: word.mentions.map(place) };
}

const MODULE = `%0 = type { float }
@t = constant float 1.0
define float @f(float %x, ptr %p) #0 {
  %0 = load %0, ptr %p, !note !0 ; not %x
  %"y" = extractvalue %0 %0, 0
  br label %x.end
x.end:
  %r = fadd float %x, %y
  ret float %r
}
define float @g(float %x) {
  %r = call float @f(float %x, ptr @t)
  ret float %r
}
attributes #0 = { "denormal-fp-math"="ieee,preserve-sign" }
!0 = !{}
`;
const at = (marked, text = MODULE) => wordIn(text.replace(marked.replace("|", ""), marked));

test("a name leads to its definition and its uses, within its scope", () => {
  for (const [marked, ...expected] of [
    ["fadd float %|x", "local", "3:23", "3:23 8:19"],
    ["%x, %y|", "local", "5:3", "5:3 8:23"],
    ["label |%x.end", "local", "7:1", "6:12 7:1"],
    ["load %|0", "type", "1:1", "1:1 4:13 5:23"],
    ["%0 %|0, 0", "local", "4:3", "4:3 5:26"],
    ["call float @|f", "global", "3:14", "3:14 12:19"],
    ["ptr @|t", "global", "2:1", "2:1 12:36"],
    [") #|0", "attributes", "15:12", "3:35 15:12"],
    ["!note !|0", "metadata", "16:1", "4:31 16:1"],
  ]) {
    const { kind, definition, mentions } = at(marked);
    assert.deepEqual([kind, definition, mentions.join(" ")], expected, marked);
  }
  assert.equal(at("not %|x"), undefined);
  assert.equal(at("preserve|-sign").text, "preserve-sign");
});

test("names are followed through errors, fragments and what a paste puts around the IR", () => {
  assert.equal(at("fadd float %|x", MODULE.replace("br label", "br lable")).definition, "3:23");
  assert.deepEqual(wordIn("%a = fneg float %x\n%b = fadd float %|a, %x").mentions, ["1:1", "2:17"]);
  assert.equal(wordIn("%a = fneg float %|x\n").definition, undefined);
  const quoted = wordIn(`See “this” 😀:\n${functionOf("%r = fneg float %|x").replace(/^(?=.)/gm, "> ")}`);
  assert.deepEqual([quoted.definition, quoted.mentions], ["2:25", ["2:25", "3:21"]]);
});

test("a hexadecimal constant has its value, and a class is told from a keyword", () => {
  const numberIn = (type, constant) => wordIn(functionOf(`%r = fneg ${type} |${constant}`)).value;
  assert.equal(numberIn("float", "0x3FB99999A0000000"), "0.10000000149011612");
  assert.equal(numberIn("double", "0x8000000000000000"), "-0");
  assert.equal(numberIn("half", "0xH3E00"), "1.5");
  assert.equal(numberIn("bfloat", "0xRFF80"), "-inf");
  assert.deepEqual(
    [numberIn("half", "f0x3F80"), numberIn("bfloat", "f0x3F80"), numberIn("float", "f0x7FC00000")],
    ["1.875", "1", "nan"],
  );
  assert.equal(numberIn("x86_fp80", "0xK3FFF8000000000000000"), undefined);
  assert.equal(wordIn(functionOf("%r = fneg ninf float %x", "float nofpclass(nan |ninf) %x")).kind, "class");
  assert.equal(wordIn(functionOf("%r = fneg |ninf float %x", "float nofpclass(nan ninf) %x")).kind, "keyword");
  assert.throws(() => engine.open("").wordAt(2, 1), { name: "IrlensError" });
});

test("a diagnostic in a view reaches to the end of its word", () => {
  const text = functionOf('%r = fadd float %x, %"a b, c"');
  const [{ line, column, endColumn }] = problemsOf(engine.open(text).view(1, Infinity), "error");
  assert.equal(text.split("\n")[line - 1].slice(column - 1, endColumn - 1), '%"a b, c"');
});
