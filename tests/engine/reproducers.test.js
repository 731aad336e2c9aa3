// What a reproducer says of `opt` is what `opt` does, and LLVM is accused of nothing that LangRef allows.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { seeds } from "../soundness/execute.js";
import { moduleOf, richProgram } from "../soundness/programs.js";
import { analyse, CLASSES, functionOf, loadWasm, run, SAMPLES } from "../support/irlens.js";

const engine = await loadWasm({ llvm: true });

function storedByOpt(reproducer) {
  const [, options] = /^; RUN: opt (.*) %s\n/.exec(reproducer);
  const optimised = run("opt-22", options.replaceAll("'", "").split(" "), { input: reproducer });
  return /store volatile (?:i1|<.*x i1>) (.*), ptr @probe\d*\.result/.exec(optimised)?.[1];
}

/** Returns which claim it makes. */
function checkClaim(reproducer) {
  const [, name] = /^; .*?(%probe\d*\.class)/m.exec(reproducer);
  const document = engine.open(reproducer);
  const line = reproducer.split("\n").findIndex((text) => text.includes(`${name} = `)) + 1;
  const isMissed = reproducer.includes("does not fold it");
  assert.match(storedByOpt(reproducer) ?? "gone", isMissed ? /^%/ : /^(?:false|zeroinitializer)$/, reproducer);
  if (isMissed) {
    const [, value, mask] = / (%\S+), i32 (\d+)\)/.exec(reproducer.split("\n")[line - 1]);
    // The probe would take a share of the deep pass's budget.
    const { functions } = engine.analyse(
      reproducer
        .split("\n")
        .toSpliced(line - 1, 2)
        .join("\n"),
    );
    const { classes } = functions.findLast((holder) => holder.line < line).values.find((other) => other.name === value);
    assert.deepEqual(
      CLASSES.filter((other, bit) => (mask >> bit) & 1 && classes.includes(other)),
      [],
      reproducer,
    );
  }
  for (const [, inputs = ""] of reproducer.matchAll(/^; {3}(?:when (.*)|always)$/gm))
    assert.match(document.run({ line }, inputs).values.find((value) => value.name === name).value, /true/, reproducer);
  document.close();
  return isMissed ? "missed" : "bug";
}

function answerFor(text, options) {
  const { llvm } = engine.open(text, { llvm: true, ...options }).explain({ function: "f", value: "%r" });
  return { ...llvm, claim: llvm.reproducer && checkClaim(llvm.reproducer) };
}

const INPUTS = {
  "the samples": SAMPLES.map((file) => readFileSync(file)),
  "generated programs": seeds(0, Number(process.env.PROGRAMS ?? 40)).map((seed) =>
    moduleOf([richProgram(seed)], "plain"),
  ),
};

for (const [origin, inputs] of Object.entries(INPUTS))
  test(`every claim holds in ${origin}`, () => {
    const claims = [];
    for (const input of inputs) {
      const document = engine.open(input, { llvm: true });
      for (const { values } of document.report().functions) {
        const differing = values.filter(({ classes, llvmClasses }) => llvmClasses && `${classes}` !== `${llvmClasses}`);
        const suspects = differing.filter(({ classes, llvmClasses }) =>
          classes.some((name) => !llvmClasses.includes(name)),
        );
        for (const { name, line } of new Set([...suspects, ...differing.slice(-2)])) {
          const reproducer = document.explain({ value: name, line }).llvm?.reproducer;
          if (reproducer) claims.push(checkClaim(reproducer));
        }
      }
      document.close();
    }
    assert.ok(claims.length >= 30, `${claims.length} claims`);
  });

const FMA = functionOf(
  "%r = call float @llvm.fma.f32(float %x, float %x, float %y)",
  "float noundef %x, float noundef %y",
);
const NARROW = functionOf("%a = uitofp i8 %n to float\n%r = fsub float 300.0, %a", "i8 %n");

test("a sign that `nsz` leaves open accuses LLVM of nothing, wherever it shows", () => {
  const root = "%root = call nnan nsz float @llvm.sqrt.f32(float %x)";
  for (const use of ["call float @llvm.copysign.f32(float 2.0, float %root)", "fadd float %root, -0.0"]) {
    const { contradicted, excuse, claim } = answerFor(functionOf(`${root}\n%r = ${use}`));
    assert.ok(contradicted.length, use);
    assert.match(excuse, /`nsz`/);
    assert.notEqual(claim, "bug");
  }
});

test("but an `nsz` that has no part in it excuses nothing", () => {
  const { contradicted, excuse, claim } = answerFor(FMA.replace("  ret", "  %other = fadd nsz float %x, %y\n  ret"));
  assert.deepEqual([contradicted, excuse, claim], [["nzero"], undefined, "bug"]);
});

test("premises that LLVM never had lead to no claim", () => {
  const negation = functionOf("%r = fneg float %x");
  assert.deepEqual(answerFor(negation, { assume: ["f:%x=[1,2]"] }).missed, []);
  assert.deepEqual(answerFor(NARROW, { assume: ["f:%n=[1,2]"] }).missed, answerFor(NARROW).missed);
  const flushed = answerFor(
    functionOf("%r = call float @llvm.canonicalize.f32(float %x)", "float %x", '"denormal-fp-math"="preserve-sign" '),
    { denormals: "ieee" },
  );
  assert.deepEqual([Boolean(flushed.excuse), flushed.missed, flushed.claim], [true, [], undefined]);
  const shader = answerFor(`target triple = "dxil-ms-dx"\n${FMA.replaceAll("float", "double").replace("f32", "f64")}`);
  assert.match(shader.excuse, /DXIL/);
});

test("a fault of the analysis shows even where the pass would fold constants first", () => {
  const text = functionOf("%r = fmul float 0xB800000000000000, 5.0", "", '"denormal-fp-math"="ieee,positive-zero" ');
  const { contradicted, claim, reproducer } = answerFor(text);
  assert.deepEqual([contradicted, claim], [["pzero"], "bug"]);
  assert.equal(analyse(text, "--llvm", "--explain=f:%r").llvm.reproducer, reproducer);
});

test("what the pass folds by other means is no missed optimisation", () => {
  const { missed, claim } = answerFor(functionOf("%r = fadd float 1.0, 2.0"));
  assert.deepEqual([missed, claim], [[], undefined]);
});

test("a probe does not hide a later assumption from LLVM", () => {
  const { missed, claim } = answerFor(
    functionOf("%r = fmul float %x, 3.0\n%ok = fcmp ord float %r, 0.0\ncall void @llvm.assume(i1 %ok)"),
  );
  assert.deepEqual([missed, claim], [[], undefined]);
});

test("a reproducer holds the callee and the table that its claim rests on", () => {
  const callee = `@steps = constant [2 x float] [float 1.0, float 2.0]
define float @step(i64 %i) {
  %p = getelementptr inbounds [2 x float], ptr @steps, i64 0, i64 %i
  %v = load float, ptr %p
  ret float %v
}
`;
  assert.equal(answerFor(callee + functionOf("%r = call float @step(i64 %i)", "i64 %i")).claim, "missed");
});

test("optnone does not keep the pass from running, and a reproducer can be probed again", () => {
  assert.equal(answerFor(FMA.replace(") {", ") noinline optnone {")).claim, "bug");
  const again = answerFor(answerFor(NARROW).reproducer.replace(/^;.*\n/gm, ""));
  assert.match(again.reproducer, /%probe2\.class is always false/);
});
