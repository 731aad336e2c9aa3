// What irlens says of the loops in loops/loops.c, against their execution and against LLVM's own passes.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { evaluate } from "../support/formulas.js";
import { analyse, irlens, run, spawn } from "../support/irlens.js";
import { countsOf, runsOfLoops } from "./loops/trace.js";

const SOURCE = join(import.meta.dirname, "loops/loops.c");
const compile = (...flags) =>
  run("clang-22", ["-w", "-nostdlibinc", "-S", "-emit-llvm", "-fno-discard-value-names", ...flags, SOURCE, "-o", "-"]);
const opt = (module, ...flags) => run("opt-22", ["-S", ...flags], { input: module });
const inOrder = (loops) => loops.toSorted((a, b) => a.line - b.line);

/** LLVM's loop passes skip unoptimised code, and expect it in registers and rotated. */
const prepared = (module) =>
  module.includes("optnone") ? opt(module.replaceAll(" optnone", ""), "-passes=sroa,loop-rotate") : module;

/** For each function, how many of its loops scalar evolution counts exactly. */
function countedByLlvm(module) {
  const { stderr } = spawn("opt-22", ["-disable-output", "-passes=print<scalar-evolution>"], {
    input: prepared(module),
  });
  const parts = stderr.split("Determining loop execution counts for: @").slice(1);
  const counted = /^Loop \S+ (?:<multiple exits> )?backedge-taken count is/gm;
  return new Map(parts.map((part) => [/\w+/.exec(part)[0], part.match(counted)?.length ?? 0]));
}

/** For each function, the names of the vectorizer's remarks. */
function remarksOn(module, ...flags) {
  const vectorizer = ["-passes=loop-vectorize", "-force-vector-width=4", "-hints-allow-reordering=false"];
  const yaml = opt(prepared(module), ...vectorizer, ...flags, "-disable-output", "-pass-remarks-output=-");
  const remarks = [...yaml.matchAll(/^Name: +(\w+)\n(?:.*\n)*?Function: +(\w+)/gm)];
  return (name) => remarks.filter((remark) => remark[2] === name).map((remark) => remark[1]);
}
const REFUSALS = ["NonReductionValueUsedOutsideLoop", "CantReorderFPOps", "RecurrencesInEarlyExitLoop"];

function withEdits(module, edits) {
  const lines = module.split("\n");
  for (const { line, column, text } of edits)
    lines[line - 1] = lines[line - 1].slice(0, column - 1) + text + lines[line - 1].slice(column - 1);
  return lines.join("\n");
}

function checkVerdicts(module, report) {
  const remarks = remarksOn(module);
  const wrong = report.functions.filter(({ name, loops }) => {
    const count = (...verdicts) => loops.filter(({ vectorising }) => verdicts.includes(vectorising.verdict)).length;
    const said = (names) => remarks(name).filter((remark) => names.includes(remark)).length;
    return said(["Vectorized"]) > count("allowed", "unknown") || (!count("blocked", "unknown") && said(REFUSALS));
  });
  assert.deepEqual(
    wrong.map(({ name }) => `${name}: ${remarks(name)}`),
    [],
  );
}

function checkFixes(module, report, fewest) {
  const fixesOf = ({ loops }) => loops.flatMap(({ vectorising }) => vectorising.fix ?? []);
  const fixes = report.functions.flatMap(fixesOf);
  const remarks = remarksOn(
    withEdits(
      module,
      fixes.flatMap(({ edits }) => edits),
    ),
  );
  const failed = report.functions.filter(
    (holder) => remarks(holder.name).filter((remark) => remark === "Vectorized").length < fixesOf(holder).length,
  );
  assert.deepEqual(
    failed.map(({ name }) => `${name}: ${remarks(name)}`),
    [],
  );
  assert.ok(fixes.length >= fewest, `${fixes.length} fixes`);
}

function checkPredictions(module, report) {
  const claims = ({ functions }) =>
    functions.flatMap(({ name, recurrences }) =>
      recurrences.map((entry) => ({ ...entry, title: `@${name} ${entry.name}` })),
    );
  const answers = claims(analyse(module, "--llvm"));
  const wrong = claims(report).filter(({ llvm, ordered, category }, index) => {
    const { llvmAnswer = { category: "unknown" }, llvm: agrees } = answers[index];
    return (
      llvm !== agrees ||
      (llvm ? Boolean(ordered) !== llvmAnswer.ordered : category === "unknown" && llvmAnswer.category !== category)
    );
  });
  assert.deepEqual(
    wrong.map(({ title, category, kind, llvm }) => `${title}: ${category} ${kind} ${llvm}`),
    [],
  );
}

const modules = Object.fromEntries(["-O0", "-O1", "-O2", "-O3"].map((level) => [level, compile(level)]));
const reports = Object.fromEntries(Object.entries(modules).map(([level, module]) => [level, analyse(module)]));

for (const [level, module] of Object.entries(modules)) {
  const report = reports[level];

  test(`every trip count at ${level} is what the loop does`, () => {
    const checked = new Set();
    for (const { holder, loop, trips, lookUp } of runsOfLoops(module, report)) {
      const numberOf = (name, isSigned) => {
        const { bits, number } = lookUp(name);
        return isSigned ? BigInt.asIntN(bits, number) : number;
      };
      const [count, condition] = countsOf(loop).map((formula) => evaluate(formula, numberOf, loop.signed));
      if (count === undefined || condition === false) continue;
      checked.add(loop);
      assert.ok(
        loop.maxTripCount ? trips <= count : BigInt(trips) === count,
        `@${holder.name}: ${countsOf(loop)} is ${count}, not ${trips}`,
      );
    }
    const unchecked = report.functions.filter(({ loops }) =>
      loops.some((loop) => countsOf(loop).length && !checked.has(loop)),
    );
    assert.deepEqual(
      unchecked.map(({ name }) => name),
      [],
    );
    assert.ok(checked.size > 90);
  });

  test(`a count is exact at ${level} wherever LLVM's is`, () => {
    const theirs = countedByLlvm(module);
    const weaker = report.functions.filter(
      ({ name, loops }) => loops.filter((loop) => loop.tripCount).length < theirs.get(name),
    );
    assert.deepEqual(
      weaker.map(({ name }) => name),
      [],
    );
    assert.ok([...theirs.values()].reduce((a, b) => a + b) > 80);
  });

  test(`the predictions of LLVM's names at ${level} are its answers`, () => {
    checkPredictions(module, report);
    if (level === "-O0") checkPredictions(prepared(module), analyse(prepared(module)));
  });
  test(`the verdicts at ${level} are the vectorizer's`, () => checkVerdicts(module, report));
  test(`each fix at ${level} gets its loop vectorised`, () => checkFixes(module, report, 10));
}

test("where `sroa` and `loop-rotate` are said to mend a recurrence, LLVM then names it", () => {
  const after = analyse(prepared(modules["-O0"]), "--llvm");
  for (const [index, { name, recurrences }] of reports["-O0"].functions.entries()) {
    const mended = recurrences.filter(({ llvmObstacle }) => llvmObstacle?.endsWith("would mend that"));
    const named = after.functions[index].recurrences.filter(({ llvmAnswer }) => llvmAnswer.category !== "unknown");
    assert.ok(mended.length <= named.length, name);
  }
});

for (const flags of [["--target=aarch64-linux-gnu"], ["-ffast-math"], ["--target=i686-linux-gnu", "-msse2"]])
  test(`predictions, verdicts and fixes hold with ${flags.join(" ")}`, () => {
    const module = compile("-O1", ...flags);
    const report = analyse(module);
    checkPredictions(module, report);
    checkVerdicts(module, report);
    checkFixes(module, report, flags[0] === "-ffast-math" ? 0 : 5);
  });

test("the parts of a source loop are tied together, with or without names and metadata", () => {
  const bare = compile("-O2", "-fdiscard-value-names").replace(/, !llvm\.loop !\d+/g, "");
  const partsIn = ({ functions }, names) =>
    names.map((name) => {
      const loops = inOrder(functions.find((other) => other.name === name).loops);
      return loops.map(({ part = {} }) =>
        [part.role, loops.findIndex(({ line }) => line === part.mainLine), part.lanes, part.copies].join(" ").trim(),
      );
    });
  for (const report of [reports["-O2"], analyse(bare)])
    assert.deepEqual(partsIn(report, ["sum", "down", "checksum", "fp_sum", "until_equal", "search", "fp_range"]), [
      ["vector body 0 4 2", "remainder 0"],
      ["vector body 0 4 2", "remainder 0"],
      ["vector body 0 16 2", "vector epilogue 0 4 1", "remainder 0"],
      ["remainder 1", "unrolled body 1  8"],
      ["remainder 1", "unrolled body 1  4"],
      ["-1"],
      ["unrolled body 0  2"],
    ]);
  const text = irlens(modules["-O2"], "--function=sum").stdout;
  assert.match(text, /trip count %n\.vec \/ 8; already vectorised, 4 x 2/);
  assert.doesNotMatch(text, /not for LLVM/);
});

test("Kahan sums and argmax are named as pairs at every level", () => {
  const idioms = { kahan: "kahan", kahan_dot: "kahan", argmax: "argmax", fp_argmin: "argmin", last_argmin: "argmin" };
  for (const [level, { functions }] of Object.entries(reports))
    for (const { name, recurrences, loops } of functions)
      for (const { line } of loops) {
        const paired = recurrences.filter(({ loop, idiom }) => loop === line && idiom);
        assert.deepEqual(
          [...new Set(paired.map(({ idiom }) => idiom))],
          idioms[name] ? [idioms[name]] : [],
          `${level} @${name}`,
        );
        for (const entry of paired)
          assert.equal(paired.find((other) => other.name === entry.partner.name).partner.name, entry.name);
      }
});
