// What irlens says of a line beside its classes, held against runs: free flags, settled tests, and dead code.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse } from "../support/irlens.js";
import { compile, sampledJob, seeds } from "./execute.js";
import { moduleOf, watchedProgram } from "./programs.js";

const programs = seeds(Number(process.env.FIRST_SEED ?? 50_000), Number(process.env.PROGRAMS ?? 600)).map(
  watchedProgram,
);
const sightings = compile(programs)(programs.map(sampledJob))
  .flat()
  .filter((seen) => seen.events);

/** Each claim of a row, with the events that it rules out. */
function claimsOf({ freeFlags = "", finding = "", classes }) {
  const edge = /^never goes to (.*)/.exec(finding)?.[1];
  return [
    freeFlags.includes("nnan") && ["could be nnan", ["nan"]],
    freeFlags.includes("ninf") && ["could be ninf", ["inf"]],
    finding === "always true" && [finding, ["false"]],
    finding === "always false" && [finding, ["true"]],
    edge && ["never goes", [edge]],
    (classes?.length === 0 || /^always (poison|undefined)/.test(finding)) && ["no value", ["ran"]],
  ].filter(Boolean);
}

/** The claims that were put to the test, by kind, and those that a run broke. */
function judge(text, shown = text) {
  const lines = text.split("\n");
  const rows = new Map(
    analyse(shown).functions.flatMap(({ name, values }) =>
      values.map((row) => [`${name} ${lines[row.line - 1]}`, row]),
    ),
  );
  const made = [...rows.values()].flatMap(claimsOf);
  const broken = sightings.flatMap((seen) => {
    const happened = seen.events.filter((_, bit) => (seen.mask >> bit) & 1);
    return claimsOf(rows.get(`${seen.function} ${seen.line}`) ?? {})
      .filter(([, events]) => events.some((event) => happened.includes(event)))
      .map(([kind]) => ({ kind, where: `@${seen.function} ${seen.line}` }));
  });
  return { made: Object.groupBy(made, ([kind]) => kind), broken };
}

const text = moduleOf(programs, "plain");
const KINDS = ["could be nnan", "could be ninf", "always true", "always false", "never goes", "no value"];

test("no run breaks a claim", () => {
  const { made, broken } = judge(text);
  for (const kind of KINDS) assert.ok(made[kind]?.length > 20, kind);
  assert.deepEqual(broken, []);
});

test("the runs expose each kind of claim when it is made of another program", () => {
  const other = text
    .replaceAll("fcmp olt", "fcmp ogt")
    .replaceAll("fcmp ord", "fcmp uno")
    .replaceAll("= fdiv", "= fadd");
  const exposed = new Set(judge(text, other).broken.map(({ kind }) => kind));
  assert.deepEqual([...exposed].sort(), KINDS.toSorted());
});
