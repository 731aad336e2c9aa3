// Generated loops are run, to check what irlens says of their recurrences.
import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate } from "../support/formulas.js";
import { analyse } from "../support/irlens.js";
import { shownBy } from "../support/native.js";
import { Random } from "../support/random.js";
import { seeds } from "./execute.js";

const END = 1n << 40n;
const max = (left, right) => BigInt(Math.max(Number(left), Number(right)));
const wrap = (number) => BigInt.asUintN(32, number);
const mainOf = (calls) => `define i32 @main() {\n${calls.join("\n")}\n  ret i32 0\n}\n`;

/** A loop that shows its three phis in each iteration. Each is updated from the earlier ones. */
function sequenceLoop(seed) {
  const random = new Random(seed);
  const small = () => random.pick([random.between(-9, 9), random.between(-9, 9), "%k"]);
  const body = ["%a", "%b"].flatMap((phi, index) => {
    const earlier = () => random.pick(["%i", "%i.next", ...(index ? ["%a", "%a.next"] : [])]);
    const term = random.pick([
      `add i32 ${small()}, 0`,
      `mul i32 ${earlier()}, ${small()}`,
      `mul i32 ${earlier()}, ${earlier()}`,
      `shl i32 ${earlier()}, 2`,
      `sub i32 ${small()}, ${earlier()}`,
    ]);
    const update = random.pick([
      `add i32 ${phi}, ${phi}.term`,
      `add i32 ${phi}.term, ${phi}`,
      `sub i32 ${phi}, ${phi}.term`,
      `sub i32 ${phi}.term, ${phi}`,
      `mul i32 ${phi}, ${small()}`,
      `shl i32 ${phi}, 1`,
    ]);
    return [`${phi}.term = ${term}`, `${phi}.next = ${update}`];
  });
  const [start, step] = [random.between(0, 5), random.pick([1, 1, 2, 3, -1, -2])];
  const isUp = step > 0;
  const limit = isUp ? random.pick([start + step * random.between(1, 9), "%k"]) : start + step * random.between(1, 9);
  const predicate = random.pick([
    ...(isUp ? ["slt", "sle", "ult", "ule"] : ["sgt", "sge"]),
    ...(limit === "%k" ? [] : ["ne"]),
  ]);
  return `define void @f${seed}(i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ ${start}, %entry ], [ %i.next, %loop ]
  %a = phi i32 [ ${small()}, %entry ], [ %a.next, %loop ]
  %b = phi i32 [ ${small()}, %entry ], [ %b.next, %loop ]
  ${["%i", "%a", "%b"].map((phi) => `${phi}.wide = zext i32 ${phi} to i64\n  call void @show(i64 ${phi}.wide)`).join("\n  ")}
  %i.next = add nsw i32 %i, ${step}
  ${body.join("\n  ")}
  %more = icmp ${predicate} i32 ${random.pick(["%i", "%i.next"])}, ${limit}
  br i1 %more, label %loop, label %done
done:
  call void @show(i64 ${END})
  ret void
}
`;
}

/** The first values of a chain of recurrences such as {0,+,1,+,2}. */
function valuesOf(closedForm, k, count) {
  const parts = closedForm.slice(1, -1).split(",");
  const terms = parts.filter((_, index) => index % 2 === 0).map((term) => evaluate(term, () => k));
  return Array.from({ length: count }, () => {
    const value = wrap(terms[0]);
    for (let index = 0; index + 1 < terms.length; index++)
      terms[index] = wrap(
        { "+": terms[index] + terms[index + 1], "*": terms[index] * terms[index + 1] }[parts[2 * index + 1]],
      );
    return value;
  });
}

test("closed forms and trip counts give what the loops compute", () => {
  const loops = seeds(0, 400).map(sequenceLoop).join("");
  const runs = analyse(`declare void @show(i64)\n${loops}`).functions.flatMap((loop) =>
    [0n, 7n, 12n].map((k) => ({ loop, k })),
  );
  const shown = shownBy(loops + mainOf(runs.map(({ loop, k }) => `  call void @${loop.name}(i32 ${k})`)));
  let [forms, counts] = [0, 0];
  for (const { loop, k } of runs) {
    const values = shown.splice(0, shown.indexOf(END) + 1).slice(0, -1);
    const trips = values.length / 3;
    for (const [position, { name, closedForm }] of loop.recurrences.entries()) {
      // Only formulas in the argument can be evaluated here.
      if (!closedForm || /%[^k]/.test(closedForm)) continue;
      forms++;
      assert.deepEqual(
        valuesOf(closedForm, k, trips),
        values.filter((_, index) => index % 3 === position),
        `@${loop.name} ${name} ${closedForm}`,
      );
    }
    const { tripCount } = loop.loops[0];
    counts += tripCount ? 1 : 0;
    if (tripCount)
      assert.equal(
        evaluate(tripCount, () => k),
        BigInt(trips),
        `@${loop.name} ${tripCount} for ${k}`,
      );
  }
  assert.ok(forms > 2 * runs.length && counts > 0.8 * runs.length, `${forms} closed forms and ${counts} trip counts`);
});

const signed = (number) => BigInt.asIntN(32, number);
const COMBINE = {
  Add: (a, b) => a + b,
  Sub: (a, b) => a + b,
  AddChainWithSubs: (a, b) => a + b,
  Mul: (a, b) => a * b,
  And: (a, b) => a & b,
  Or: (a, b) => a | b,
  Xor: (a, b) => a ^ b,
  SMin: (a, b) => (signed(a) < signed(b) ? a : b),
  SMax: (a, b) => (signed(a) > signed(b) ? a : b),
  UMin: (a, b) => a + b - max(a, b),
  UMax: max,
};

/** A chain of steps that is often a reduction and often only looks like one. */
function foldingLoop(seed) {
  const random = new Random(seed);
  const operations = ["add", "sub", "mul", "and", "or", "xor", "slt", "sgt", "ule", "ugt", "smin", "umax"];
  const usual = random.pick(operations);
  let last = "%acc";
  const body = Array.from({ length: random.between(1, 3) }, (_, index) => {
    const [name, operation, other] = [
      `%s${index}`,
      random.chance(0.85) ? usual : random.pick(operations),
      random.pick(["%x", "%x", "%y", "%y", "%i", "5", "%acc"]),
    ];
    const [a, b] = random.chance(0.7) ? [last, other] : [other, last];
    const isGuarded = random.chance(0.25);
    const result = isGuarded ? `${name}.if` : name;
    const arms = (left, right) => (random.chance(0.5) ? `i32 ${left}, i32 ${right}` : `i32 ${right}, i32 ${left}`);
    const step = /min|max/.test(operation)
      ? `${result} = call i32 @llvm.${operation}.i32(i32 ${a}, i32 ${b})`
      : /^[su][lg]/.test(operation)
        ? `${name}.test = icmp ${operation} i32 ${a}, ${b}\n  ${result} = select i1 ${name}.test, ${arms(a, b)}`
        : `${result} = ${operation} i32 ${a}, ${b}`;
    const guard = `\n  ${name}.guard = icmp ult i32 ${random.pick(["%y", "%y", "%y", last])}, 2000000000\n  ${name} = select i1 ${name}.guard, ${arms(result, last)}`;
    last = name;
    return step + (isGuarded ? guard : "");
  });
  return `define i32 @f${seed}(i32 %start, i32 %first, i32 %end) {
entry:
  br label %loop
loop:
  %acc = phi i32 [ %start, %entry ], [ ${last}, %loop ]
  %i = phi i32 [ %first, %entry ], [ %i.next, %loop ]
  %x = mul i32 %i, -1640531535
  %y = mul i32 %i, 1103515245
  ${body.join("\n  ")}
  %i.next = add i32 %i, 2
  %more = icmp ult i32 %i.next, %end
  br i1 %more, label %loop, label %done
done:
  ret i32 ${last}
}
`;
}

test("an integer reduction gives the same result when its iterations are regrouped", () => {
  const loops = seeds(0, 1500).map(foldingLoop).join("");
  const reductions = analyse(loops)
    .functions.map(({ name, recurrences }) => ({ ...recurrences[0], name }))
    .filter(({ category, kind }) => category === "reduction" && COMBINE[kind]);
  const START = 123_456_789;
  const calls = reductions.flatMap(({ name, identity = START }) =>
    [
      [START, 1, 13],
      [identity, 1, 5],
      [identity, 5, 7],
      [identity, 7, 13],
    ].map(
      ([start, first, end], part) =>
        `  %${name}.${part} = call i32 @${name}(i32 ${start}, i32 ${first}, i32 ${end})\n  %${name}.wide${part} = zext i32 %${name}.${part} to i64\n  call void @show(i64 %${name}.wide${part})`,
    ),
  );
  const shown = shownBy(loops + mainOf(calls));
  for (const { name, kind } of reductions) {
    const [whole, ...parts] = shown.splice(0, 4);
    assert.equal(
      parts.toReversed().reduce((a, b) => wrap(COMBINE[kind](a, b)), BigInt(START)),
      whole,
      `@${name} is no ${kind}`,
    );
  }
  assert.deepEqual(new Set(reductions.map(({ kind }) => kind)), new Set(Object.keys(COMBINE)));
});
