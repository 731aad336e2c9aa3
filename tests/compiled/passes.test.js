// LLVM's passes in irlens against opt's, and opt's dumps against what it really did, on what clang prints now.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compiled } from "../support/compiled.js";
import { analyse, loadWasm, run, spawn } from "../support/irlens.js";

const PASSES =
  `mem2reg sroa instsimplify instcombine<no-verify-fixpoint> early-cse gvn sccp simplifycfg reassociate adce
  loop-simplify loop-rotate licm indvars loop-vectorize<4>`.split(/\s+/);
const UNOPTIMISED = ["-O1", "-Xclang", "-disable-llvm-passes"];

const irlens = await loadWasm();
await irlens.loadPasses();

const withoutTarget = (text) => text.replace(/^target triple.*\n/m, "");
const body = (text) => text.replace(/^; ModuleID.*\n/, "").trim();

function opt(input, passes, ...more) {
  const width = passes.includes("<4>") ? ["-force-vector-width=4", "-hints-allow-reordering=false"] : [];
  return run("opt-22", ["-S", `-passes=${passes.replace("<4>", "")}`, ...width, ...more], { input });
}

function afterPasses(input, passes) {
  const document = irlens.open(input, { passes });
  const result = document.runPasses();
  const text = result.text();
  for (const opened of [result, document]) opened.close();
  return text;
}

test("each pass gives what opt's does, native and wasm", () => {
  const raw = withoutTarget(compiled("numerics.c", "x86_64-linux-gnu", [...UNOPTIMISED, "-ffast-math", "-g"]));
  const inputs = [raw, opt(raw, "sroa"), opt(raw, "sroa,simplifycfg,loop-rotate,simplifycfg")];
  for (const pass of PASSES) {
    const changes = inputs.filter((input) => {
      const expected = body(opt(input, pass));
      assert.equal(body(afterPasses(input, pass)), expected, pass);
      assert.equal(body(analyse(input, "--quick", `--passes=${pass}`).ir), expected, pass);
      return expected !== body(input);
    });
    assert.ok(changes.length || pass === "sccp", `${pass} changes nothing here`);
  }
});

const codeOf = (text) =>
  text
    .replace(/ *;.*|(?<=[!#])\d+/g, "")
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

test("a loop that is spliced into a dump gives the function that the pass made", () => {
  const counts = { spliced: 0, putOff: 0 };
  for (const [source, naming] of [
    ["numerics.c", []],
    ["hazards.c", []],
    ["numerics.c", ["-fno-discard-value-names"]],
  ]) {
    const input = withoutTarget(compiled(source, "x86_64-linux-gnu", [...UNOPTIMISED, ...naming]));
    const passes = "sroa,loop(loop-rotate),simplifycfg,loop-mssa(licm,indvars,loop-instsimplify,loop-deletion),adce";
    const [ofLoops, ofFunctions] = [[], ["-print-loop-func-scope"]].map((scope) =>
      irlens.open(
        spawn("opt-22", ["-disable-output", `-passes=${passes}`, "-print-after-all", ...scope], { input }).stderr,
      ),
    );
    const truths = ofFunctions
      .text()
      .split(/^; \*\*\* IR Dump.*/m)
      .slice(1);
    const lines = ofLoops.text().split("\n");
    const steps = ofLoops.timeline();
    assert.equal(steps.length, truths.length);
    for (const [index, { line, rewrites, putOff }] of steps.entries()) {
      counts.putOff += Boolean(putOff);
      if (!lines[line - 1].includes(" on loop ") || !rewrites.length) continue;
      assert.deepEqual(codeOf(ofLoops.change(rewrites[0]).afterText), codeOf(truths[index]).slice(1), lines[line - 1]);
      counts.spliced++;
    }
  }
  assert.ok(counts.spliced > 20 && counts.putOff > 5, JSON.stringify(counts));
});

test("each missed optimisation is a rewrite that opt's passes do not make", () => {
  const document = irlens.open(compiled("needless.c", "x86_64-linux-gnu", ["-O2", "-fno-math-errno", "-g"]));
  const list = document.missed();
  assert.deepEqual(list.map((missed) => missed.function).toSorted(), [
    "dead_branch",
    "gap",
    "in_loop",
    "shade",
    "twice",
  ]);
  assert.equal(list[0].kind, "branch");
  for (const { pair, verdict } of list) {
    assert.doesNotMatch(pair, /#\d|^target|!dbg/m);
    assert.deepEqual(
      analyse(pair, "--verify").rewrites.map((rewrite) => rewrite.verdict),
      [verdict],
    );
    const [before, after] = opt(pair, "instcombine<no-verify-fixpoint>,simplifycfg")
      .match(/^define.*?^}/gms)
      .map(codeOf);
    assert.ok(before.length > after.length, pair);
  }
});
