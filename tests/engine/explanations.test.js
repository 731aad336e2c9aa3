import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { analyse, CLASSES, functionOf, irFilesIn, irlens, loadWasm, valueIn } from "../support/irlens.js";

const engine = await loadWasm({ llvm: true });
const explain = (text, subject, options) =>
  engine.open(text, options).explain({ function: "f", value: "%r", ...subject });
const sentences = (steps) => steps.map(({ line, text }) => `${line}: ${text}`);
const witnessed = (explanation) => explanation.witnesses.map((witness) => witness.class);

test("every excluded class in the cases has a reason", () => {
  for (const file of irFilesIn("tests/cases/fpclass")) {
    const document = engine.open(readFileSync(file));
    for (const holder of document.report().functions)
      for (const { name = "ret", line, classes } of holder.values.filter((value) => value.classes)) {
        const { reasons } = document.explain({ function: holder.name, value: name, line });
        const explained = reasons.flatMap((reason) => (reason.steps.length ? reason.classes : []));
        assert.deepEqual(
          CLASSES.filter((other) => !explained.includes(other)),
          classes,
          `${file} ${name}`,
        );
      }
  }
});

test("a chain of reasons ends at the flag, the constant or the branch that it rests on", () => {
  const { reasons } = explain(functionOf("%sq = fmul nnan float %x, %x\n%r = fadd float %sq, 1.0"));
  const chain = (headline) => sentences(reasons.find((reason) => reason.headline === headline).steps);
  assert.deepEqual(chain("never negative"), [
    "3: `%r` adds `%sq` and 1.0",
    "2: `%sq` is never negative: it is the square of `%x`",
  ]);
  assert.match(chain("never NaN").at(-1), /^2: .*`nnan`/);
});

test("origins name the line and the way", () => {
  const { nanOrigins, infOrigins } = explain(
    functionOf(
      "%a = sitofp i8 %n to float\n%b = sitofp i8 %m to float\n%q = fdiv float %a, %b\n%r = fneg float %q",
      "i8 %n, i8 %m",
    ),
  );
  assert.deepEqual([sentences(nanOrigins), sentences(infOrigins)], [["4: `%q`: 0 / 0"], ["4: `%q`: division by zero"]]);
});

test("an operand is explained as it is at its use", () => {
  const text = functionOf(
    "%c = fcmp ogt float %x, 0.0\nbr i1 %c, label %a, label %b\nb:\nret float %x\na:\n%r = fneg float %x",
  );
  assert.deepEqual(explain(text, { value: "%x", line: 7 }).classes, ["psub", "pnorm", "pinf"]);
  assert.equal(explain(text, { value: "%x", line: 1 }).classes.length, 10);
});

test("a run that goes on to undefined behaviour is no witness", () => {
  const uses = {
    "a branch on poison": "%c = fcmp nnan olt float %r, 0.0\nbr i1 %c, label %a, label %a\na:",
    "poison for a noundef parameter": "%p = fadd nnan float %r, 0.0\ncall void @g(float %p)",
    "a broken assumption": "%c = fcmp ord float %r, 0.0\ncall void @llvm.assume(i1 %c)",
  };
  for (const [name, use] of Object.entries(uses)) {
    const found = witnessed(
      explain(`${functionOf(`%r = fneg float %x\n${use}`)}define void @g(float noundef %y) {\n  ret void\n}\n`),
    );
    assert.ok(found.includes("pnorm") && !found.includes("qnan"), name);
  }
});

test("typed inputs give each line's value, and bad ones a message", () => {
  const document = engine.open(functionOf("%a = fmul float %x, %y\n%r = fdiv float 1.0, %a", "float %x, float %y"));
  assert.deepEqual(
    document.run({ function: "f" }, "-0.0, 3").values.map(({ value }) => value),
    ["-0.0", "-inf", "-inf"],
  );
  assert.throws(() => document.run({ function: "f" }, "one"), /`one` is not a number/);
});

test("assumptions and the denormal mode change the facts, and witnesses keep to them", () => {
  const text = functionOf("%r = fdiv float 1.0, %x");
  assert.deepEqual(valueIn(analyse(text, "--assume=f:%x=[2,4]"), "%r").range, ["0.25", "0.5"]);
  assert.deepEqual(witnessed(explain(text, {}, { assume: ["f:%x=[2,4]"] })), ["pnorm"]);
  const tiny = functionOf("%r = fdiv float %x, %x", "float nofpclass(nan inf zero) %x");
  assert.deepEqual(
    [[], ["--denormals=preserve-sign"]].map((options) => valueIn(analyse(tiny, ...options), "%r").classes),
    [["pnorm"], ["qnan", "pnorm"]],
  );
});

test("LLVM's answers reach calls that its parser upgrades", () => {
  const report = analyse(
    functionOf("%a = call float @llvm.fabs(float %x)\n%r = call float @llvm.sqrt(float %a)"),
    "--llvm",
  );
  assert.deepEqual(
    report.functions[0].values.map(({ line }) => line),
    [1, 2, 3, 4],
  );
  assert.ok(!valueIn(report, "%r").llvmClasses.includes("nnorm"));
});

test("the command explains in words", () => {
  assert.match(
    irlens(functionOf("%r = fmul float %x, %x"), "--explain=f:%r").stdout,
    /never negative:\n {2}line 2: `%r` is the square of `%x`/,
  );
});

test("an infinity is made where it arises, and not again by the freeze that passes it on", () => {
  const report = analyse(functionOf("%big = fmul float %x, 4.0\n%r = freeze float %big", "float noundef %x"));
  assert.deepEqual(valueIn(report, "%big").makes, ["inf"]);
  assert.equal(valueIn(report, "%r").makes, undefined);
});

test("a NaN that only a signalling one can bring about says so", () => {
  const originsOf = (operation) =>
    explain(functionOf(`%r = call float @llvm.${operation}.f32(float %x, float 1.0)`))
      .nanOrigins.map(({ text }) => text)
      .join();
  assert.match(originsOf("maxnum"), /only if an operand is a signalling NaN/);
  assert.doesNotMatch(originsOf("maximum"), /signalling/);
});

test("a variable that is taken to be never written gets a note", () => {
  const module = (more) =>
    `@g = internal global float 2.0\ndefine float @f() {\n  %r = load float, ptr @g\n${more}  ret float %r\n}\n`;
  assert.match(irlens(module("")).stderr, /note: nothing here writes `@g`/);
  assert.equal(irlens(module("  store float 1.0, ptr @g\n")).stderr, "");
});
