import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, contradictions, factsFor, sampledJob, seeds } from "./execute.js";
import { richProgram } from "./programs.js";

const programs = seeds(0, 3000).map(richProgram);
const sightings = compile(programs)(programs.map(sampledJob)).flat();

test("the programs run, and give every class", () => {
  assert.ok(sightings.length > 10 * programs.length);
  assert.equal(new Set(sightings.flatMap((seen) => seen.classes)).size, 10);
});

for (const options of [[], ["--quick"]])
  test(`no run contradicts the report ${options}`, () => {
    assert.deepEqual(contradictions(sightings, factsFor(programs, ...options)), []);
  });

// Each bug is planted by showing irlens another program than the one that ran.
const PLANTED = {
  "an ordered compare taken for an unordered one": (line) => line.replace(/fcmp olt/, "fcmp ult"),
  "maximum taken for maxnum": (line) => line.replace("@llvm.maximum(", "@llvm.maxnum("),
  "flushing overlooked": (line) => line.replace("preserve-sign,preserve-sign", "ieee,ieee"),
  "an escaped slot taken for a private one": (line) => (line.includes("call void @flip_sign") ? "" : line),
  "a logical shift taken for an arithmetic one": (line) => line.replace("= lshr", "= ashr"),
};

for (const [bug, distort] of Object.entries(PLANTED))
  test(`the runs expose a planted bug: ${bug}`, () => {
    const distorted = programs.map((program) => ({ ...program, plain: program.plain.map(distort) }));
    assert.notDeepEqual(contradictions(sightings, factsFor(distorted, "--quick")), []);
  });
