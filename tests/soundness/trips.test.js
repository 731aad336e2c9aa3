// Trip counts of generated loops over bytes, where wrapping around is common, against a model that runs them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate } from "../support/formulas.js";
import { analyse } from "../support/irlens.js";
import { Random } from "../support/random.js";
import { seeds } from "./execute.js";

const ENDLESS = 700;
const EDGES = [0, 1, 2, 3, 4, 8, 12, 100, 126, 127, 128, 129, 250, 252, 254, 255];
const PREDICATES = ["ne", "ne", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const signed = (value, bits) => (value << (32 - bits)) >> (32 - bits);
const ARITHMETIC = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  and: (a, b) => a & b,
  xor: (a, b) => a ^ b,
};
const ORDERS = {
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};

// A term has its IR, and a function from the named values to its own; poison is NaN.
const named = (name) => ({ text: name, bits: 8, of: (values) => values[name] });
const constant = (number, bits = 8) => ({ text: String(number), bits, of: () => number & (2 ** bits - 1) });

function builder(random) {
  const lines = [];
  let count = 0;
  const define = (instruction, bits, of) => {
    lines.push(`  %v${count} = ${instruction}`);
    const term = { text: `%v${count++}`, bits, of };
    terms.set(term.text, term);
    return term;
  };
  const terms = new Map(["%a", "%b", "%c"].map((name) => [name, named(name)]));
  const arithmetic = (op, a, b) => {
    const flags = op === "and" || op === "xor" ? "" : random.pick(["", "", "nsw", "nuw", "nuw nsw"]);
    return define(`${op} ${flags} i${a.bits} ${a.text}, ${b.text}`, a.bits, (values) => {
      const [x, y, mask] = [a.of(values), b.of(values), 2 ** a.bits - 1];
      const [plain, withSigns] = [ARITHMETIC[op](x, y), ARITHMETIC[op](signed(x, a.bits), signed(y, a.bits))];
      const wraps =
        (flags.includes("nuw") && plain !== (plain & mask)) ||
        (flags.includes("nsw") && withSigns !== signed(withSigns, a.bits));
      return wraps || Number.isNaN(x + y) ? Number.NaN : plain & mask;
    });
  };
  const widened = (a) => {
    const op = random.pick(["zext", "sext"]);
    return define(`${op} i8 ${a.text} to i16`, 16, (values) => {
      const x = a.of(values);
      return op === "zext" || Number.isNaN(x) ? x : signed(x, 8) & 0xffff;
    });
  };
  const compare = (a, b, predicate = random.pick(PREDICATES)) =>
    define(`icmp ${predicate} i${a.bits} ${a.text}, ${b.text}`, 1, (values) => {
      const [x, y] = [a.of(values), b.of(values)];
      const read = (value) => (predicate[0] === "s" ? signed(value, a.bits) : value);
      return Number.isNaN(x + y) ? Number.NaN : Number(ORDERS[predicate.slice(-2)](read(x), read(y)));
    });
  const varied = (a) =>
    random.chance(0.7)
      ? a
      : arithmetic(
          random.pick(Object.keys(ARITHMETIC)),
          a,
          random.pick([constant(random.pick([1, 2, 3, -1, -4])), named("%c")]),
        );
  return { lines, terms, arithmetic, widened, compare, varied };
}

function generated(seed) {
  const random = new Random(seed);
  const { lines, terms, arithmetic, widened, compare, varied } = builder(random);
  const input = (name) => (random.chance(0.3) ? constant(signed(random.pick(EDGES), 8)) : varied(named(name)));
  const [start, bound] = [input("%a"), input("%b")];
  const guard = random.chance(0.5)
    ? compare(random.pick([start, named("%a"), constant(3)]), random.pick([bound, named("%b")]))
    : constant(1, 1);
  const before = lines.splice(0);
  const step = random.chance(0.12) ? named("%c") : constant(random.pick([1, 1, 1, -1, -1, 2, 3, 4, 6, -2, -3, 64]));
  const next = arithmetic(random.pick(["add", "add", "sub"]), named("%i"), step);
  const exitTest = (limit) => {
    const sides = [varied(random.pick([named("%i"), next])), limit];
    const [a, b] = random.chance(0.25) ? sides.map(widened) : sides;
    return random.chance(0.8) ? compare(a, b) : compare(b, a);
  };
  const places = random.pick([["top"], ["bottom"], ["bottom"], ["top", "bottom"]]);
  const tests = Object.fromEntries(places.map((place, index) => [place, exitTest(index ? input("%c") : bound)]));
  const branch = (place, target) =>
    tests[place] ? `br i1 ${tests[place].text}, label ${target}, label %done` : `br label ${target}`;
  const mustEnd = random.chance(0.4);
  const text = `define void @f${seed}(i8 %a, i8 %b, i8 %c) ${mustEnd ? "mustprogress " : ""}{
entry:
${before.join("\n")}
  br i1 ${guard.text}, label %top, label %done
top:
  %i = phi i8 [ ${start.text}, %entry ], [ ${next.text}, %bottom ]
${lines.join("\n")}
  ${branch("top", "%bottom")}
bottom:
  ${branch("bottom", "%top")}
done:
  ret void
}
`;
  /** Undefined unless the run enters the loop and is a legal one. */
  function tripsFor(values) {
    if (guard.of(values) !== 1) return undefined;
    values["%i"] = start.of(values);
    for (let trips = 0; trips < ENDLESS; trips++, values["%i"] = next.of(values))
      for (const place of places) {
        const goesOn = tests[place].of(values);
        if (goesOn !== 1) return goesOn === 0 ? trips + (place === "bottom") : undefined;
      }
    return mustEnd ? undefined : Number.POSITIVE_INFINITY;
  }
  return { text, terms, tripsFor, random };
}

test("a trip count holds on every legal run", () => {
  const loops = seeds(0, 2500).map(generated);
  const { functions } = analyse(loops.map(({ text }) => text).join(""));
  const kinds = { tripCount: 0, maxTripCount: 0, conditionalTripCount: 0 };
  for (const [index, { text, terms, tripsFor, random }] of loops.entries()) {
    const [loop] = functions[index].loops;
    const kind = Object.keys(kinds).find((key) => loop?.[key]);
    for (let run = 0; kind && run < 40; run++) {
      const byte = () => (random.chance(0.6) ? random.pick(EDGES) : random.between(0, 255));
      const values = { "%a": byte(), "%b": byte(), "%c": byte() };
      const trips = tripsFor(values);
      const numberOf = (name, isSigned) => {
        const { of, bits } = terms.get(name);
        return BigInt(isSigned ? signed(of(values), bits) : of(values) || 0);
      };
      const { count = loop[kind], condition } = loop.conditionalTripCount ?? {};
      if (trips === undefined || (condition && !evaluate(condition, numberOf, loop.signed))) continue;
      kinds[kind]++;
      const claim = `${JSON.stringify([loop[kind], loop.signed, values, trips])}\n${text}`;
      const claimed = Number(evaluate(count, numberOf, loop.signed));
      assert.ok(kind === "maxTripCount" ? trips <= claimed : trips === claimed, claim);
    }
  }
  assert.ok(
    Object.values(kinds).every((runs) => runs > 1000),
    JSON.stringify(kinds),
  );
});
