// A function that is shared alone has the same facts in the original, the link and the block, or says otherwise.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { functionOf, irlens, loadWasm, problemsOf, SAMPLES, spawn } from "../support/irlens.js";

const engine = await loadWasm();
const verifies = (input) => spawn("opt-22", ["-disable-output"], { input }).status === 0;

const PLACES = /^(?:line|endLine|slotLine|loop|chain|edits)$/;
const withoutPlaces = ({ name: _name, ...holder }) =>
  JSON.parse(JSON.stringify(holder, (key, value) => (PLACES.test(key) ? undefined : value)));

function cut(text, place, options) {
  const document = engine.open(text, options);
  const excerpt = document.excerpt(place);
  document.close();
  const report = engine.analyse(excerpt.text, excerpt.options);
  return { ...excerpt, report, holder: report.functions.find(({ name }) => name === excerpt.function) };
}

const rangeOfResult = ({ holder }) => holder.values.findLast(({ name }) => name === "%r").range;

test("every function of the samples keeps its facts, or its excerpt says that it does not", () => {
  const counts = { same: 0, changed: 0 };
  for (const file of SAMPLES) {
    const [text, options] = [readFileSync(file, "utf8"), { useNative: "all" }];
    const { functions } = engine.analyse(text, options);
    for (const original of functions.filter(({ line }, index) => line !== functions[index + 1]?.line)) {
      const { changes, holder } = cut(text, { line: original.line }, options);
      if (!changes.length) assert.deepEqual(withoutPlaces(holder), withoutPlaces(original), `${file}:${original.line}`);
      counts[changes.length ? "changed" : "same"]++;
    }
  }
  assert.ok(counts.same > 200 && counts.changed * 50 < counts.same, JSON.stringify(counts));
});

test("an excerpt of valid IR is valid, and has no debug info", () => {
  for (const file of SAMPLES.filter((name) => /paste|shader-flags|lessons/.test(name))) {
    const text = readFileSync(file, "utf8");
    const last = engine.analyse(text).functions.at(-1);
    if (!last || !verifies(text)) continue;
    const excerpt = cut(text, { line: last.line });
    assert.ok(verifies(excerpt.text), `${file}\n${excerpt.text}`);
    assert.doesNotMatch(excerpt.text, /!dbg|#dbg_|llvm\.dbg|!DI/, file);
  }
});

const MODULE = `@weights = private constant [2 x float] [float 0.25, float 0.5]
@unrelated = constant float 7.0
define float @top(float %x) #0 {
  %a = call float @scale(float 4.0, i64 0)
  %b = call float @scale(float 8.0, i64 1)
  %r = fadd float %a, %b
  ret float %r
}
define internal float @scale(float %x, i64 %i) #0 {
  %w = call float @weight(i64 %i)
  %r = fmul float %x, %w
  ret float %r
}
define float @weight(i64 %i) {
  %p = getelementptr inbounds [2 x float], ptr @weights, i64 0, i64 %i
  %r = load float, ptr %p
  ret float %r
}
define float @secret(float %x) {
  %r = load float, ptr @unrelated
  ret float %r
}
attributes #0 = { "denormal-fp-math"="preserve-sign,preserve-sign" }
`;

test("tables, callees and the callers of an internal function come along, and nothing else", () => {
  const [weight, scale] = ["weight", "scale"].map((name) => cut(MODULE, { function: name }));
  assert.deepEqual([rangeOfResult(weight), weight.changes], [["0.25", "0.5"], []]);
  assert.doesNotMatch(weight.text, /scale|top|secret|unrelated|attributes/);
  assert.deepEqual([rangeOfResult(scale), scale.changes], [["1", "4"], []]);
  assert.doesNotMatch(scale.text, /secret|unrelated/);
});

test("an address that is taken elsewhere does not come to look like a list of all callers", () => {
  const relay = "define internal float @relay(float %x) {\n  %r = call float @f(float %x)\n  ret float %r\n}\n";
  const entry = "define float @entry() {\n  %r = call float @relay(float 1.0)\n  ret float %r\n}\n";
  const callee = functionOf("%r = fneg float %x").replace("define", "define internal");
  const text = `@slot = global ptr @relay\n${callee}${relay.replace("float %x)\n  ret", "float %y)\n  ret").replace("  %r", "  %y = call float @llvm.fabs.f32(float %x)\n  %r")}${entry}`;
  const excerpt = cut(text, { function: "f" });
  assert.deepEqual([rangeOfResult(excerpt), excerpt.changes], [["-inf", "-0"], []]);
});

test("a fold keeps the library function that it would call", () => {
  const text = `${functionOf("%r = call float @_Z3sinf(float %x)")}declare float @_Z3sinf(float)\ndefine float @_Z10native_sinf(float %x) {\n  ret float %x\n}\n`;
  const { holder, changes } = cut(text, { function: "f" }, { useNative: "sin" });
  assert.deepEqual([holder.values[1].libcall.action, changes], ["native", []]);
});

test("only the assumptions that bear on it come along", () => {
  const text = MODULE.replace("float 4.0, i64 0", "float %x, i64 0");
  const assume = ["secret:%x=finite", "top:%x=[1,2]", "gone:%x=nan"];
  assert.deepEqual(cut(text, { function: "scale" }, { assume, quick: true }).options, {
    quick: true,
    assume: [assume[1]],
  });
  assert.deepEqual(cut(text, { function: "weight" }, { assume }).options, {});
});

test("a line picks the version of a repeated function, and its place moves along", () => {
  const versions = [1, 2].map(
    (bound) =>
      `; *** IR Dump After Pass${bound} on f ***\n${functionOf(`#dbg_value(float %x, !1, !DIExpression(), !2)\n%r = fadd float ${bound}.0, 0.0, !dbg !2`)}`,
  );
  const excerpt = cut(versions.join(""), { line: 10, column: 8 });
  assert.equal(excerpt.text, functionOf("%r = fadd float 2.0, 0.0"));
  assert.deepEqual([excerpt.line, excerpt.column], [2, 8]);
});

test("a fragment has no wrapper, and its assumptions follow its new name", () => {
  const text = "First:\n```llvm\n  %r = fneg float %y\n```\nThen:\n```llvm\n  %r = fmul float %x, %x\n```\n";
  const { name } = engine.analyse(text).functions[1];
  const excerpt = cut(text, { line: 7, column: 19 }, { assume: [`${name}:%x=[2,3]`] });
  assert.deepEqual([excerpt.text, excerpt.line, excerpt.column], ["  %r = fmul float %x, %x\n", 1, 19]);
  assert.deepEqual([rangeOfResult(excerpt), excerpt.changes], [["4", "9"], []]);
});

test("a function with an error can be shared with its error", () => {
  const { report } = cut(`${MODULE}${functionOf("%r = fneg float %y")}`, { function: "f" });
  assert.deepEqual(
    problemsOf(report, "error").map(({ line }) => line),
    [2],
  );
});

test("facts that cannot be kept are listed, and the command warns of them", () => {
  // The other function's missing attributes put every denormal mode in doubt.
  const text = `${functionOf("%r = fdiv float %x, %x", "float nofpclass(nan inf zero) %x")}define void @g() #7 {\n  ret void\n}\n`;
  const { changes } = cut(text, { function: "f" });
  assert.deepEqual(
    changes.map(({ line, before, after }) => [line, /NaN/.test(before), /NaN/.test(after)]),
    [
      [2, true, false],
      [3, true, false],
    ],
  );
  for (const form of ["--link", "--markdown"])
    assert.match(irlens(text, form, "--function=f").stderr, /^<stdin>:2:3: warning: .*other facts: `= 1/m);
});

test("a block states its premises, and agrees with its link and with the original", () => {
  const text = MODULE.replace("float 4.0, i64 0", "float %x, i64 0");
  const options = ["--function=scale", "--assume=top:%x=[1,2]", "--assume=secret:%x=nan", "--denormals=ieee"];
  const [, premises, block, link] = /^```llvm\n((?:;.*\n)*)([^`]*)```\n\n.*<(.*)>/.exec(
    irlens(text, "--markdown", ...options).stdout,
  );
  assert.equal(
    premises,
    "; The facts below assume:\n;   --assume=top:%x=[1,2]\n;   --denormals=ieee\n;   @scale has no callers but these\n",
  );
  assert.equal(link, irlens(text, "--link", ...options).stdout.trim());
  assert.equal(irlens(link).stdout, block);
  assert.ok(block.includes(irlens(text, ...options).stdout) && block.includes("attributes #0"));
  assert.ok(verifies(block));
});
