// Cutting a module into a fragment, a diff or a listing gives no error, and only ever widens facts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { seeds } from "../soundness/execute.js";
import { moduleOf, richProgram } from "../soundness/programs.js";
import { compiled, compiledModules, LEVELS } from "../support/compiled.js";
import { loadWasm, parseNumber, problemsOf, run } from "../support/irlens.js";
import { Random } from "../support/random.js";

const irlens = await loadWasm();
const printed = (input, ...options) => run("opt-22", ["-S", ...options], { input });
// In numbered form, every function has the same names, so pieces that are wrongly joined soon give false facts.
const generated = seeds(0, 6).map((seed) => [
  `generated ${seed}`,
  printed(moduleOf(seeds(10 * seed, 10).map(richProgram), "plain"), ...(seed % 2 ? ["-passes=strip"] : [])),
]);
const windows = LEVELS.slice(0, 3).map((flags) => [
  `for Windows ${flags}`,
  compiled("objects.cpp", "x86_64-pc-windows-msvc", flags),
]);

/** Some stretches of lines, in order, as pairs of a first line and the one after the last. */
function stretchesOf(lines, random, count) {
  const code = lines.lastIndexOf("}");
  let at = random.between(0, code);
  return Array.from({ length: count }, () => {
    const first = Math.min(at, lines.length - 1);
    const end = Math.min(first + random.between(2, random.pick([6, 20, 80])), lines.length);
    at = end + random.between(1, random.pick([3, 30]));
    return [first, end];
  }).filter(([first], index, all) => !index || first > all[index - 1][1]);
}

/** Each line of a paste is its text, with the index of the line that it shows. */
const shown = (lines, [first, end], change = (line) => line) =>
  lines.slice(first, end).map((line, index) => [change(line, first + index), first + index]);

function hunk(lines, stretch) {
  const context = lines.slice(0, stretch[0]).findLast((line) => /^[A-Za-z_$]/.test(line)) ?? "";
  const range = `${stretch[0] + 1},${stretch[1] - stretch[0]}`;
  const marked = shown(lines, stretch, (line, index) => `${index % 5 || line.startsWith("define") ? " " : "+"}${line}`);
  return [
    [`@@ -${range} +${range} @@ ${context.slice(0, 80)}`],
    ...marked.toSpliced(1, 0, ["-  %old = fneg float 1.0"]),
  ];
}

/** The author of an elision keeps to one function. */
function elided(lines, random) {
  const [[first]] = stretchesOf(lines, random, 1);
  const header = lines.findIndex((line, index) => index >= first && line.startsWith("define"));
  const start = header < 0 ? lines.findLastIndex((line) => line.startsWith("define")) : header;
  const end = lines.indexOf("}", start);
  const from = random.between(start + 1, end - 1);
  const to = Math.min(from + random.between(1, 15), end);
  return [...shown(lines, [start, from]), [random.pick(["  ...", "  ; ...", "[...]"])], ...shown(lines, [to, end + 1])];
}

const CUTS = {
  fragment: (lines, random) => shown(lines, stretchesOf(lines, random, 1)[0]),
  diff: (lines, random) => [
    ["--- a/f.ll"],
    ["+++ b/f.ll"],
    ...stretchesOf(lines, random, 3).flatMap((part) => hunk(lines, part)),
  ],
  listing: (lines, random) =>
    stretchesOf(lines, random, 3).flatMap((part) => shown(lines, part, (line, index) => `${index + 1}: ${line}`)),
  thread: (lines, random) =>
    stretchesOf(lines, random, 3).flatMap((part) => [["And then:"], ["```llvm"], ...shown(lines, part), ["```"]]),
  elided,
};

function isNarrower(part, whole) {
  const bounds = ({ range = ["-inf", "inf"] }) => range.map(parseNumber);
  const hasNumbers = whole.classes?.some((name) => !name.endsWith("nan"));
  return (
    whole.classes?.some((name) => !part.classes.includes(name)) ||
    (hasNumbers && (bounds(part)[0] > bounds(whole)[0] || bounds(part)[1] < bounds(whole)[1]))
  );
}

const valuesOf = (report) => report.functions.flatMap(({ values }) => values).filter(({ role }) => role !== "argument");

/** A part takes what it lacks not to be undef, and every fact holds of a function that cannot run. */
const keepsToDefaults = ({ values }) =>
  values.every(({ undef, finding }) => !undef && !finding?.includes("undefined behaviour"));

function viewOf(text, lineCount) {
  const document = irlens.open(text);
  const view = document.view(1, lineCount);
  document.close();
  return view;
}

for (const [name, text] of [...compiledModules(1), ...windows, ...generated]) {
  const lines = text.split("\n");
  const report = viewOf(text, lines.length);
  const wholeAt = new Map(
    valuesOf({ functions: report.functions.filter(keepsToDefaults) }).map((value) => [value.line, value]),
  );
  const loopAt = new Map(report.functions.flatMap(({ loops }) => loops).map((loop) => [loop.line, loop]));

  for (const [form, cut] of Object.entries(CUTS))
    test(`${name} as a ${form}`, () => {
      let compared = 0;
      for (const seed of seeds(Number(process.env.FIRST_SEED ?? 0), Number(process.env.PROGRAMS ?? 40))) {
        const rows = cut(lines, new Random(seed));
        const paste = rows.map(([line]) => line).join("\n");
        // The deep pass shares its budget out by a function's size, so a part may get more of it.
        const part = irlens.analyse(paste, { quick: true });
        const errors = problemsOf(part, "error").filter(
          ({ message }) => part.functions.length || !message.includes("LLVM IR"),
        );
        assert.deepEqual(errors, [], `seed ${seed}: ${JSON.stringify(errors)}\n${paste}`);
        for (const value of valuesOf(part)) {
          const whole = wholeAt.get(rows[value.line - 1][1] + 1);
          compared += Boolean(whole);
          assert.ok(!whole || !isNarrower(value, whole), `seed ${seed}: ${JSON.stringify([value, whole])}\n${paste}`);
        }
        for (const { line, tripCount } of part.functions.flatMap(({ loops }) => loops)) {
          const whole = loopAt.get(rows[line - 1][1] + 1);
          const counts = [tripCount, whole?.tripCount];
          if (counts.every((count) => /^\d+$/.test(count)))
            assert.equal(...counts, `seed ${seed}: line ${line}\n${paste}`);
        }
      }
      assert.ok(compared > 0);
    });
}
