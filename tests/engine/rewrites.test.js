// What surrounds a verdict: which functions are paired, its words, its mends, and the other uses of the solver.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { analyse, functionOf, irFilesIn, irlens, loadWasm, NATIVE, ROOT, scratch, spawn } from "../support/irlens.js";
import { assertFits } from "../support/schema.js";

const engine = await loadWasm();
const caseNamed = (name) => readFileSync(join(ROOT, "tests/cases/rewrites", `${name}.ll`), "utf8");
const named = (name, body, parameters) => functionOf(body, parameters).replace("@f(", `@${name}(`);
const [DOUBLED, ADDED, SQUARED] = ["%r = fmul float %x, 2.0", "%r = fadd float %x, %x", "%r = fmul float %x, %x"];
const verdictsOf = (text, ...args) =>
  analyse(text, "--verify", ...args).rewrites.map(({ before, after, verdict }) => `${before} ${after} ${verdict}`);

test("pairs go by src and tgt in either order and with any suffix, or by a repeated name", () => {
  assert.deepEqual(verdictsOf(named("tgt", ADDED) + named("src", DOUBLED)), ["src tgt correct"]);
  assert.deepEqual(
    verdictsOf(named("src_a", DOUBLED) + named("src2", DOUBLED) + named("tgt2", SQUARED) + named("tgt_a", ADDED)),
    ["src2 tgt2 wrong", "src_a tgt_a correct"],
  );
  assert.deepEqual(verdictsOf([DOUBLED, ADDED, SQUARED].map((body) => named("f", body)).join("")), [
    "f f correct",
    "f f wrong",
  ]);
  const twice = [DOUBLED, ADDED, SQUARED, SQUARED]
    .map((body, index) => named(index % 2 ? "tgt" : "src", body))
    .join("");
  assert.deepEqual(verdictsOf(twice), ["src tgt correct", "src tgt correct"]);
  assert.deepEqual(verdictsOf(twice + named("f", ADDED) + named("f", SQUARED), "--function=f"), ["f f wrong"]);
  assert.deepEqual(verdictsOf(named("src", DOUBLED) + named("tgt", ADDED, "float %x, i8 %n")), ["src tgt unknown"]);
  assert.deepEqual(verdictsOf(named("src", DOUBLED) + named("tgt", "%r = fadd float %x")), ["src tgt unknown"]);
});

test("Alive2's transcript is a pair", () => {
  const [{ verdict, message }] = analyse(
    readFileSync(join(ROOT, "tests/cases/paste/alive2_transcript.ll")),
    "--verify",
  ).rewrites;
  assert.equal(verdict, "wrong", message);
});

test("a second file is checked against the first, each with its own attributes and callees", () => {
  function verify(...texts) {
    const files = texts.map((text, index) => {
      writeFileSync(join(scratch, `${index}.ll`), text);
      return join(scratch, `${index}.ll`);
    });
    return spawn(NATIVE, ["--verify", ...files]);
  }
  const withHelper = (body) => named("f", "%r = call float @helper(float %x)") + named("helper", body);
  const inlined = verify(withHelper(DOUBLED), named("f", ADDED));
  assert.deepEqual([inlined.status, inlined.stdout.match(/\d+ correct.*/g)], [0, ["1 correct, 0 wrong, 0 unknown"]]);
  const broken = verify(withHelper(DOUBLED), withHelper(SQUARED));
  assert.deepEqual([broken.status, broken.stdout.match(/\d+ correct.*/g)], [3, ["0 correct, 2 wrong, 0 unknown"]]);
  const inMode = (mode) =>
    `${functionOf(DOUBLED, "float %x", "#0 ")}attributes #0 = { "denormal-fp-math"="${mode}" }\n`;
  assert.equal(verify(inMode("ieee"), inMode("preserve-sign")).status, 3);
  const separate = verify(caseNamed("eighth"), caseNamed("third"));
  assert.deepEqual(separate.stdout.match(/\d+ correct, \d+ wrong/g), ["1 correct, 0 wrong", "0 correct, 1 wrong"]);
  assert.equal(verify("define", named("f", ADDED)).status, 1);

  const document = engine.open(named("f", SQUARED));
  document.setEarlier(withHelper(DOUBLED));
  assert.equal(document.verdict(1).verdict, "wrong");
  document.setEarlier();
  assert.equal(document.countRewrites(), 0);
});

test("a wrong rewrite names its input, both results and the line", () => {
  const { stdout, status } = irlens(caseNamed("flag_moves_to_select"), "--verify");
  assert.equal(status, 3);
  assert.match(stdout, /^ {2}for %v = -inf, `@src` gives -inf and `@tgt` gives poison, from `ninf` on line 13$/m);
  const parting = (name) => analyse(caseNamed(name), "--verify").rewrites[0].example;
  assert.deepEqual([parting("third").inputs, parting("third").ulps], ["%v = 5.0", "1"]);
  assert.equal(parting("swap_needs_nsz").inputs, "%a = 0.0, %b = 0.0");
  const steps = (factor) => `%a = fadd float %x, 1.0\n%b = fmul float %a, ${factor}\n%r = fneg float %b`;
  const { example } = analyse(named("src", steps("3.0")) + named("tgt", steps("4.0")), "--verify").rewrites[0];
  assert.deepEqual([example.before.partingLine, example.after.partingLine], [3, 9]);
  assert.deepEqual(
    example.after.values.map(({ value }) => value),
    ["1.0", "4.0", "-4.0", "-4.0"],
  );
});

test("a difference that flags may allow is unknown, with its size", () => {
  const [{ message, example }] = analyse(caseNamed("regrouped"), "--verify").rewrites;
  assert.match(message, /fast-math flags .* \d+ ulps? away$/);
  assert.ok(Number(example.ulps) > 0);
});

test("a correct rewrite says what proved it, and more effort goes further", () => {
  const proofOf = (text, ...args) => analyse(text, "--verify", ...args).rewrites[0].proof;
  const ofBytes = (name, body) => `define i8 @${name}(i8 noundef %x) {\n  ${body}\n  ret i8 %r\n}\n`;
  assert.equal(proofOf(caseNamed("eighth")), "terms");
  assert.equal(proofOf(ofBytes("src", "%r = mul i8 %x, 255") + ofBytes("tgt", "%r = sub i8 0, %x")), "exhaustion");
  assert.equal(proofOf(caseNamed("scale_up")), "solver");
  const document = engine.open(
    ["%r = mul i16 %x, %y", "%n = sub i16 0, %x\n%m = sub i16 0, %y\n%r = mul i16 %n, %m"]
      .map((body) => `define i16 @f(i16 %x, i16 %y) {\n${body}\nret i16 %r\n}\n`)
      .join(""),
  );
  const { verdict, pastBudget, message } = document.verdict(1, { hasty: true });
  assert.deepEqual([verdict, pastBudget], ["unknown", true]);
  assert.match(message, /budget; \d+ inputs showed no difference/);
});

function applied(text, edits) {
  const lines = text.split("\n");
  for (const { line, column, endColumn, text: replacement } of edits.toReversed())
    lines[line - 1] = lines[line - 1].slice(0, column - 1) + replacement + lines[line - 1].slice(endColumn - 1);
  return lines.join("\n");
}

test("each mend makes its rewrite correct, and native and wasm say the same", () => {
  const made = new Set();
  for (const file of irFilesIn("tests/cases/rewrites")) {
    const text = readFileSync(file, "utf8");
    const report = analyse(text, "--verify");
    assertFits("report", report, file);
    assert.deepEqual(engine.analyse(text, { verify: true }).rewrites, report.rewrites, file);
    for (const { text: words, edits, assumptions } of report.rewrites[0].mends) {
      const [mended] = engine.analyse(applied(text, edits), { verify: true, assume: assumptions }).rewrites;
      assert.equal(mended.verdict, "correct", `${file}: ${words}`);
      made.add(words.replace(/ `(?:%.*|n[nis].*)/, ""));
    }
  }
  assert.deepEqual([...made].sort(), ["add", "add `noundef` to", "assume", "drop"]);
  const fast = named("src", DOUBLED) + named("tgt", "%r = fadd nnan nsz float %x, %x");
  assert.equal(analyse(fast, "--verify").rewrites[0].mends[0].text, "drop `nnan nsz` from line 6");
});

test("the Markdown has both functions, the input, both results, and a link that opens them", () => {
  const text = caseNamed("zero_sign");
  const { stdout, status } = irlens(text, "--verify", "--markdown", "--base-url=https://example.org/");
  assert.equal(status, 3);
  assert.ok(stdout.startsWith(`\`\`\`llvm\n${text}\`\`\``));
  assert.match(stdout, /for %v = -0.0, `@src` gives -0.0 and `@tgt` gives 0.0/);
  const opened = engine.readLink(stdout.match(/<(https:.*)>/)[1]);
  assert.deepEqual([opened.text, opened.options.view], [text, { tab: "compare" }]);
  assertFits("rewrite", engine.open(text).verdict(1));
});

test("without the solver a verdict is unknown and says so, until it is loaded", async () => {
  const lean = await loadWasm({ solver: false });
  assert.equal(lean.open(caseNamed("third")).verdict(1, { hasty: true }).verdict, "wrong");
  assert.equal(lean.missesSolver(), false);
  const document = lean.open(caseNamed("scale_up"));
  assert.match(document.verdict(1).message, /needs the solver/);
  assert.equal(lean.missesSolver(), true);
  await lean.loadSolver();
  assert.equal(document.verdict(1).verdict, "correct");
});

test("values are matched by structure, and those without a match are counted", () => {
  const numbered = (name, body) => `define float @${name}(float %0, float %1) {\n${body}\n}\n`;
  const [{ changes, unmatched }] = engine
    .open(
      numbered("src", "%3 = fneg float %1\n%4 = fdiv float %0, %1\nret float %0") +
        numbered("tgt", "%3 = fdiv nnan float %0, %1\nret float %0"),
    )
    .compare();
  assert.deepEqual(
    changes.map(({ name, promised }) => [name, promised]),
    [["%3", ["snan", "qnan"]]],
  );
  assert.equal(unmatched, 1);
  const [other] = engine
    .open(
      numbered("src", "%3 = fsub float %0, %1\nret float %3") + numbered("tgt", "%3 = fadd float %0, %1\nret float %3"),
    )
    .compare();
  assert.equal(other.unmatched, 2);
});

const NEEDLE = "%bits = bitcast float %x to i32\n%mixed = mul i32 %bits, 40503\n%hit = icmp eq i32 %mixed, 1234567891";

test("the solver finds a class that no search does, and rules out one that the facts allow", () => {
  const found = engine.open(functionOf(`${NEEDLE}\n%r = select i1 %hit, float 0.0, float 1.0`));
  const classesOf = (pace) => found.explain({ value: "%r" }, pace).witnesses.map((witness) => witness.class);
  assert.deepEqual([classesOf({ hasty: true }), classesOf()], [["pnorm"], ["pzero", "pnorm"]]);
  const never = functionOf(
    "%bits = bitcast float %x to i32\n%next = add i32 %bits, 1\n%both = and i32 %bits, %next\n%low = trunc i32 %both to i1\n%r = select i1 %low, float 0.0, float 1.0",
  );
  assert.deepEqual(analyse(never, "--explain=f:%r").disproved, ["pzero"]);
  assert.match(irlens(never, "--explain=f:%r").stdout, /ruled out by the solver: pzero\n$/);
});

test("the solver confirms a finding that the hunt misses, and drops one that cannot happen", () => {
  const dividing = (test) =>
    functionOf(`${test}\n%d = select i1 %hit, float 0.0, float 1.0\n%r = fdiv nnan float 0.0, %d`, "float %x, i32 %n");
  const [{ status, witness }] = analyse(
    dividing("%mixed = mul i32 %n, 40503\n%hit = icmp eq i32 %mixed, 1234567891"),
    "--check",
  ).findings;
  assert.equal(status, "confirmed");
  assert.equal(Math.imul(witness.match(/n=(-?\d+)/)[1], 40503), 1234567891);
  const { findings, promises } = analyse(
    dividing("%next = add i32 %n, 1\n%both = and i32 %n, %next\n%hit = trunc i32 %both to i1"),
    "--check",
  );
  assert.deepEqual([findings, promises[0].status], [[], "proved"]);
});
