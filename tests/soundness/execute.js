// Compiles generated programs with clang, runs them, and holds irlens's facts against what happened.
import { join } from "node:path";
import { bitsOf, edgesOf, isFloat, numberOf, widthOf } from "../support/floats.js";
import { analyse, CLASSES, parseNumber, problemsOf, run, scratch } from "../support/irlens.js";
import { Random } from "../support/random.js";
import { moduleOf, SMALL_NUMBERS } from "./programs.js";

let harness;

function launcher({ entry: { name, parameters, result } }) {
  const loads = parameters.flatMap((type, index) => [
    `  %at${index} = getelementptr i64, ptr %inputs, i32 ${index}`,
    `  %in${index} = load ${type}, ptr %at${index}`,
  ]);
  const operands = parameters.map((type, index) => `${type} %in${index}`).join(", ");
  return [
    `define void @${name}.run(ptr %inputs) {`,
    ...loads,
    `  call ${result} @${name}(${operands})`,
    "  ret void",
    "}",
  ].join("\n");
}

/** Returns a function from jobs to what each saw: for each value, its classes and its bounds. */
export function compile(programs, objects = []) {
  const executable = join(scratch, "programs");
  if (!harness) {
    harness = join(scratch, "harness.o");
    run("clang-22", ["-O2", "-c", join(import.meta.dirname, "harness.c"), "-o", harness]);
  }
  const input = [
    moduleOf(programs, "twin"),
    "declare void @observe(i32, i32, i64, i1 zeroext)",
    "declare void @abandon_if(i1 zeroext)",
    "@hiding_place = global i64 0",
    ...programs.map(launcher),
    `@programs = constant [${programs.length} x ptr] [${programs.map(({ entry }) => `ptr @${entry.name}.run`).join(", ")}]`,
  ].join("\n");
  run(
    "clang-22",
    [
      "-O0",
      "-w",
      "-fuse-ld=lld-22",
      "--rtlib=compiler-rt",
      harness,
      ...objects,
      "-x",
      "ir",
      "-",
      "-lm",
      "-o",
      executable,
    ],
    { input },
  );
  return (jobs) => {
    const lines = jobs.map(({ program, keepsAll = false, runs, pools }) =>
      [
        programs.indexOf(program),
        Number(Boolean(program.isFlushing)),
        Number(keepsAll),
        runs,
        pools.length,
        ...pools.flatMap((pool) => [pool.length, ...pool]),
      ].join(" "),
    );
    return run(executable, [], { input: lines.join("\n") })
      .split("\n")
      .slice(0, jobs.length)
      .map((line, index) =>
        JSON.parse(line).map(([value, mask, ...bounds]) => ({
          ...jobs[index].program.observed[value],
          mask,
          classes: CLASSES.filter((_, bit) => (mask >> bit) & 1),
          bounds: mask >= 4 ? bounds.map((bits) => numberOf("double", BigInt(bits))) : undefined,
        })),
      );
  };
}

/** Boundaries, the programs' constants and their neighbours, and random numbers of every size. */
function poolFor(type, random) {
  const width = widthOf(type);
  const some = (count, make) => Array.from({ length: count }, make);
  if (!isFloat(type))
    return [
      ...some(20, (_, index) => BigInt(index - 6)),
      ...some(40, () => (1n << BigInt(random.between(0, width))) - BigInt(random.between(0, 2))),
      ...some(20, random.word64),
    ].map((bits) => BigInt.asUintN(width, bits));
  const marks = [...edgesOf(type), ...new Set(SMALL_NUMBERS)].flatMap((number) =>
    [-1n, 0n, 1n].map((step) => bitsOf(type, number) + step),
  );
  const others = [
    ...some(30, () => bitsOf(type, 2 ** (random.fraction() * 16 - 8))),
    ...some(30, random.word64),
    bitsOf(type, NaN),
  ];
  return [...marks, ...others]
    .flatMap((bits) => [bits, bits ^ bitsOf(type, -0)])
    .map((bits) => BigInt.asUintN(width, bits));
}

export function sampledJob(program) {
  const random = new Random(program.seed);
  return { program, runs: 600, pools: program.entry.parameters.map((type) => poolFor(type, random)) };
}

export const exhaustiveJob = (program) => ({ program, runs: 65_536, pools: [[]] });

/** Returns a look-up of the reported value for an observed one. */
export function factsFor(programs, ...options) {
  const report = analyse(moduleOf(programs, "plain"), ...options);
  const [error] = problemsOf(report, "error");
  if (error) throw new Error(`a generated program is invalid: ${JSON.stringify(error)}`);
  const facts = new Map(
    report.functions.flatMap(({ name, values }) => values.map((value) => [`${name} ${value.name ?? "ret"}`, value])),
  );
  return (observed) => facts.get(`${observed.function} ${observed.name}`);
}

export function contradictions(sightings, factOf) {
  return sightings.flatMap((seen) => {
    const { classes, range = ["-inf", "inf"] } = factOf(seen);
    const [least, greatest] = range.map(parseNumber);
    const holds =
      seen.classes.every((name) => classes.includes(name)) &&
      (!seen.bounds || (least <= seen.bounds[0] && seen.bounds[1] <= greatest));
    return holds
      ? []
      : [`@${seen.function} ${seen.name} was ${seen.classes} [${seen.bounds}], but irlens says ${classes} [${range}]`];
  });
}

export const seeds = (first, count) => Array.from({ length: count }, (_, index) => first + index);
