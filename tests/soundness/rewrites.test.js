// Verdicts on generated pairs of `half` functions, against runs on every input by an evaluator of this file's own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse } from "../support/irlens.js";
import { Random } from "../support/random.js";

const PAIRS = Number(process.env.IRLENS_PAIRS ?? 120);
const half = Math.f16round;
const ALL_HALVES = [...new Float16Array(Uint16Array.from({ length: 0xfc02 }, (_, bits) => bits).buffer)];
const roundEven = (x) => Math.sign(x) * (Math.abs(x) + 2 ** 52 - 2 ** 52);
const ignoringNaN = (pick) => (x, y) => (Number.isNaN(x) ? y : Number.isNaN(y) ? x : pick(x, y));

const INSTRUCTIONS = {
  fneg: (x) => -x,
  fadd: (x, y) => x + y,
  fsub: (x, y) => x - y,
  fmul: (x, y) => x * y,
  fdiv: (x, y) => x / y,
  frem: (x, y) => x % y,
};
const OPERATIONS = {
  ...INSTRUCTIONS,
  fabs: (x) => Math.abs(x),
  sqrt: (x) => Math.sqrt(x),
  floor: (x) => Math.floor(x),
  ceil: (x) => Math.ceil(x),
  trunc: (x) => Math.trunc(x),
  roundeven: (x) => roundEven(x),
  minimum: (x, y) => Math.min(x, y),
  maximum: (x, y) => Math.max(x, y),
  minimumnum: ignoringNaN(Math.min),
  maximumnum: ignoringNaN(Math.max),
};
const PREDICATES = {
  olt: (x, y) => x < y,
  oge: (x, y) => x >= y,
  oeq: (x, y) => x === y,
  ule: (x, y) => !(x > y),
  ugt: (x, y) => !(x <= y),
  une: (x, y) => x !== y,
};
const CONSTANTS = [0, -0, 1, -1, 2, 0.5, 3, 4, 0.25, 1000, 2 ** -14, 65504, Number.POSITIVE_INFINITY];

// A formula is "x", a number, or [operation or predicate, flags, ...operands]. A predicate selects one of two more.
function formula(random, depth) {
  if (!depth) return random.chance(0.7) ? "x" : random.pick(CONSTANTS);
  const name = random.pick(
    Object.keys(random.chance(0.15) ? PREDICATES : random.chance(0.5) ? INSTRUCTIONS : OPERATIONS),
  );
  const flags = ["nnan", "ninf", "nsz"].filter(() => random.chance(0.08));
  const operands = Array.from({ length: OPERATIONS[name]?.length ?? 4 }, () =>
    formula(random, random.between(0, depth - 1)),
  );
  return [name, flags, ...operands];
}

/** Identities of real numbers, of which some hold here, and changes to flags. */
const CHANGES = [
  ([name, flags, a, b]) => OPERATIONS[name]?.length === 2 && [name, flags, b, a],
  ([name, flags, a, b]) => name === "fsub" && ["fadd", flags, a, ["fneg", [], b]],
  ([name, flags, a, b]) => name === "fsub" && ["fneg", [], ["fsub", flags, b, a]],
  ([name, flags, a, b]) => name === "fdiv" && typeof b === "number" && ["fmul", flags, a, half(1 / b)],
  ([name, flags, a, b]) => /^f(?:mul|div)$/.test(name) && [name, flags, ["fneg", [], a], ["fneg", [], b]],
  ([name, flags, a]) => name === "floor" && ["fneg", [], ["ceil", flags, ["fneg", [], a]]],
  ([name, flags, a]) => name === "fabs" && ["olt", flags, a, 0, ["fneg", [], a], a],
  ([name, flags, a, b]) => name.startsWith("minimum") && ["olt", flags, a, b, a, b],
  ([name, flags, a, b, c, d]) => name === "olt" && ["ule", flags, b, a, d, c],
  ([, , a]) => a,
  ([name, , ...operands]) => [name, [], ...operands],
  ([name, flags, ...operands], random) => [
    name,
    [...new Set([...flags, random.pick(["nnan", "ninf", "nsz"])])],
    ...operands,
  ],
  (node, random) => [random.pick(["fadd", "fsub"]), [], node, random.pick([0, -0])],
  (node) => ["fdiv", [], ["fmul", [], node, 2], 2],
  (node) => ["fmul", [], node, 1],
];

function changed(node, random) {
  const inner = node
    .keys()
    .filter((index) => index > 1 && Array.isArray(node[index]))
    .toArray();
  if (inner.length && random.chance(0.5)) {
    const index = random.pick(inner);
    return node.with(index, changed(node[index], random));
  }
  return random.pick(CHANGES.map((change) => change(node, random)).filter((other) => other !== false));
}

const POISON = undefined;
const eitherZero = (x, flags) => (x === 0 && flags.includes("nsz") ? [0, -0] : [x]);
const breaks = (x, flags) =>
  x === POISON ||
  (flags.includes("nnan") && Number.isNaN(x)) ||
  (flags.includes("ninf") && Math.abs(x) === Number.POSITIVE_INFINITY);

/** All that it may give. No value is used twice, so each choice is free. */
function results(node, x) {
  if (!Array.isArray(node)) return [node === "x" ? x : node];
  const [name, flags, ...operands] = node;
  const [firsts, seconds = [1], thens, elses] = operands.map((operand) => results(operand, x));
  const given = [];
  for (const a of firsts.flatMap((value) => eitherZero(value, flags)))
    for (const b of seconds.flatMap((value) => eitherZero(value, flags)))
      if (breaks(a, flags) || breaks(b, flags)) given.push(POISON);
      else if (thens) given.push(...(PREDICATES[name](a, b) ? thens : elses));
      else {
        const value = half(OPERATIONS[name](a, b));
        given.push(...(breaks(value, flags) ? [POISON] : eitherZero(value, flags)));
      }
  return given.filter((value, index) => given.findIndex((other) => Object.is(other, value)) === index);
}

function differsOn(source, target, x) {
  const allowed = results(source, x);
  return (
    !allowed.includes(POISON) && results(target, x).some((value) => !allowed.some((other) => Object.is(other, value)))
  );
}

/** It ends by making all NaNs one, so that their bits do not count. */
function textOf(name, root) {
  const lines = [];
  const line = (text) => `%v${lines.push(`  %v${lines.length + 1} = ${text}`)}`;
  function emit(node) {
    if (node === "x") return "%x";
    if (!Array.isArray(node))
      return `0xH${new Uint16Array(Float16Array.of(node).buffer)[0].toString(16).padStart(4, "0")}`;
    const [operation, flags, ...operands] = node;
    const values = operands.map(emit);
    if (operation in INSTRUCTIONS) return line(`${operation} ${flags.join(" ")} half ${values.join(", ")}`);
    if (operation in OPERATIONS)
      return line(`call ${flags.join(" ")} half @llvm.${operation}.f16(half ${values.join(", half ")})`);
    const condition = line(`fcmp ${flags.join(" ")} ${operation} half ${values[0]}, ${values[1]}`);
    return line(`select i1 ${condition}, half ${values[2]}, half ${values[3]}`);
  }
  const value = emit(root);
  const isUnordered = line(`fcmp uno half ${value}, 0.0`);
  const result = line(`select i1 ${isUnordered}, half 0xH7E00, half ${value}`);
  return `define half @${name}(half noundef %x) {\n${lines.join("\n")}\n  ret half ${result}\n}\n`;
}

test("each verdict is that of a run on every input, and each counterexample is one", () => {
  const counts = { correct: 0, wrong: 0, unknown: 0 };
  for (let seed = 0; seed < PAIRS; seed++) {
    const random = new Random(seed);
    const source = formula(random, random.between(1, 3));
    const target = changed(source, random);
    const text = textOf("src", source) + textOf("tgt", target);
    const [{ verdict, example, message }] = analyse(text, "--verify").rewrites;
    counts[verdict]++;
    if (verdict === "correct")
      assert.equal(
        ALL_HALVES.find((x) => differsOn(source, target, x)),
        undefined,
        `seed ${seed}\n${text}`,
      );
    if (verdict !== "wrong") continue;
    const input = half(Number(example.inputs.slice("%x = ".length).replace("inf", "Infinity")));
    assert.ok(differsOn(source, target, input), `seed ${seed}: ${message}\n${text}`);
  }
  assert.ok(Math.min(counts.correct, counts.wrong) > PAIRS / 4 && counts.unknown <= PAIRS / 50, JSON.stringify(counts));
});
