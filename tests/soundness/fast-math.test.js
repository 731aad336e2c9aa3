// Formulas under fast-math flags, optimised by LLVM with fused multiply-adds and estimates, and run.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run, scratch } from "../support/irlens.js";
import { compile, contradictions, factsFor, sampledJob, seeds } from "./execute.js";
import { formulaProgram } from "./formulas.js";
import { moduleOf } from "./programs.js";

const programs = seeds(Number(process.env.FIRST_SEED ?? 0), Number(process.env.PROGRAMS ?? 1500)).map(formulaProgram);
const optimised = join(scratch, "formulas.o");
// Without the instruction, LLVM still regroups and estimates, but cannot fuse.
const features = /\bfma\b/.test(readFileSync("/proc/cpuinfo", "utf8")) ? "+fma,+avx" : "+avx";
const input = moduleOf(programs, "plain").replace(/^(define .*) \{$/gm, `$1 "target-features"="${features}" {`);
const rewritten = run("opt-22", ["-O2", "-S", "-mtriple=x86_64"], { input });
run("llc-22", ["-O2", "-filetype=obj", "-relocation-model=pic", "-o", optimised], { input: rewritten });

// Where a rewritten formula overflows under `ninf`, or is invalid under `nnan`, its result is poison. That shows as
// a NaN or an infinity, unless LLVM has seen it coming.
const POISONED = { fast: /nan|inf/, "contract ninf": /nan|inf/, "arcp ninf": /inf/, "afn ninf": /inf/ };
const foldedAway = new Set(
  rewritten
    .split("\ndefine ")
    .filter((body) => !/\bfast\b/.test(body))
    .map((body) => /@(p\d+)\./.exec(body)?.[1]),
);
const sightings = compile(programs, [optimised])(programs.map(sampledJob)).flatMap((seen, index) => {
  const { flags, entry } = programs[index];
  const poisoned = POISONED[flags];
  return (flags === "fast" && foldedAway.has(entry.name) ? [] : seen).map((one) => ({
    ...one,
    classes: one.classes.filter((name) => !poisoned?.test(name)),
    bounds: poisoned && one.bounds?.some((bound) => !Number.isFinite(bound)) ? undefined : one.bounds,
  }));
});

for (const options of [[], ["--quick"]])
  test(`no optimised formula contradicts the report ${options}`, () => {
    assert.ok(sightings.length > 0.8 * programs.length);
    assert.deepEqual(contradictions(sightings, factsFor(programs, ...options)), []);
  });

for (const flag of ["reassoc", "arcp", "afn", ...(features.includes("fma") ? ["contract"] : [])])
  test(`the runs expose facts that overlook ${flag}`, () => {
    const blind = programs.map((program) => ({
      ...program,
      plain: program.plain.map((line) => line.replace(flag, "")),
    }));
    assert.notDeepEqual(contradictions(sightings, factsFor(blind, "--quick")), []);
  });
