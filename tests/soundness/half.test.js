// One-input `half` programs, run on all 65,536 inputs, show exactly which classes occur.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CLASSES, loadWasm } from "../support/irlens.js";
import { compile, contradictions, exhaustiveJob, factsFor, seeds } from "./execute.js";
import { halfProgram, moduleOf } from "./programs.js";

const programs = seeds(Number(process.env.FIRST_SEED ?? 0), Number(process.env.PROGRAMS ?? 300)).map(halfProgram);
const execute = compile(programs);
const sightings = execute(programs.map(exhaustiveJob)).flat();
const computed = sightings.filter((seen) => seen.name.startsWith("%v"));
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function shareProven(classesOf) {
  const count = (classesFor) =>
    computed.reduce(
      (sum, seen) =>
        sum + CLASSES.filter((name) => !seen.classes.includes(name) && !classesFor(seen).includes(name)).length,
      0,
    );
  return count(classesOf) / count(() => []);
}

test("irlens proves at least 80% of the true facts, and no false one", (t) => {
  const [deep, quick] = [factsFor(programs, "--llvm"), factsFor(programs, "--quick")];
  assert.deepEqual(contradictions(sightings, deep), []);
  const ours = shareProven((seen) => deep(seen).classes);
  t.diagnostic(
    `irlens ${percent(ours)}, quick ${percent(shareProven((seen) => quick(seen).classes))}, LLVM ${percent(shareProven((seen) => deep(seen).llvmClasses))}`,
  );
  assert.ok(ours >= 0.8);
});

test("at least 90% of the classes that occur get a witness, and none that does not occur", async (t) => {
  const document = (await loadWasm()).open(moduleOf(programs, "plain"));
  let [occurring, witnessed] = [0, 0];
  const claims = [];
  for (const seen of computed.filter((_, index) => index % 3 === 0)) {
    const { witnesses } = document.explain({ function: seen.function, value: seen.name });
    occurring += seen.classes.length;
    witnessed += witnesses.length;
    claims.push(
      ...witnesses
        .filter((witness) => !seen.classes.includes(witness.class))
        .map((witness) => `@${seen.function} ${seen.name} ${witness.class}`),
    );
  }
  t.diagnostic(`${percent(witnessed / occurring)} of ${occurring} classes have a witness`);
  assert.deepEqual(claims, []);
  assert.ok(witnessed / occurring >= 0.9);
});
