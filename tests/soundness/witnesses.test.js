import assert from "node:assert/strict";
import { test } from "node:test";
import { loadWasm } from "../support/irlens.js";
import { compile, seeds } from "./execute.js";
import { halfProgram, moduleOf, richProgram } from "./programs.js";

const [first, count] = [Number(process.env.FIRST_SEED ?? 0), Number(process.env.PROGRAMS ?? 100)];

for (const generate of [richProgram, halfProgram])
  test(`every witness replays under native execution: ${generate.name}`, async (t) => {
    const programs = seeds(first, count).map(generate);
    const document = (await loadWasm()).open(moduleOf(programs, "plain"));
    const jobs = programs.flatMap((program) =>
      program.observed
        .filter((value) => value.function === program.entry.name)
        .flatMap((value) =>
          document.explain({ function: value.function, value: value.name }).witnesses.map((witness) => ({
            program,
            value,
            witness,
            keepsAll: true,
            runs: 1,
            pools: witness.inputs.map((input) => [input.bits]),
          })),
        ),
    );
    const results = compile(programs)(jobs);
    const failures = jobs
      .filter(
        ({ value, witness }, index) =>
          !results[index].some(
            (seen) =>
              seen.function === value.function && seen.name === value.name && seen.classes.includes(witness.class),
          ),
      )
      .map(
        ({ value, witness }) =>
          `@${value.function} ${value.name} ${witness.class} ${witness.end} for ${witness.inputs.map((input) => input.value)}`,
      );
    t.diagnostic(`${jobs.length} witnesses`);
    assert.ok(jobs.length > 10 * programs.length);
    assert.deepEqual(failures, []);
  });
