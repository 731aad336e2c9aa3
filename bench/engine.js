// Rows for the command and for the wasm package.
import { join } from "node:path";
import { loadWasm, NATIVE, ROOT, run, spawn } from "../tests/support/irlens.js";
import { beside, inTurns, median, medians, ms, timed } from "./timing.js";

const WARM_UP_MILLISECONDS = 1500;

const oneProcess = (program, ...args) => timed(() => run(program, args, { stdio: ["ignore", "ignore", "pipe"] }));
const processTime = (...command) => median(() => oneProcess(...command));
export const verifyTime = ({ file }) => processTime("opt-22", "-passes=verify", "-disable-output", file);

export async function engineRows({ file, text, subject }) {
  const ownTimings = (...options) => JSON.parse(run(NATIVE, ["--json", "--timings", ...options, file])).timings;
  const [quick, deep, attributor] = await medians(
    () => oneProcess(NATIVE, "--json", "--quick", file),
    () => oneProcess(NATIVE, "--json", file),
    () => oneProcess("opt-22", "-passes=attributor", "-disable-output", file).catch(() => Number.NaN),
  );
  const peak = spawn("/usr/bin/time", ["-f%M", NATIVE, "--json", file], { stdio: ["ignore", "ignore", "pipe"] }).stderr;

  const irlens = await loadWasm();
  const sum = ({ parse, analysis }) => parse + analysis;
  irlens.analyse(text);
  const heap = irlens.heapBytes();
  for (const start = performance.now(); performance.now() - start < WARM_UP_MILLISECONDS;) irlens.analyse(text);
  const document = irlens.open(text);
  document.report();
  const feature = async (action, ...args) =>
    `${ms(await median(() => timed(action)))}, ${ms(await processTime(NATIVE, ...args, file))}`;
  return {
    "Quick analysis / LLVM's": await inTurns(
      () => ownTimings("--quick").analysis,
      () => Number(run(join(ROOT, "build/native/llvm_peer"), [], { input: text })),
    ),
    "Command, quick / attributor": beside(quick, attributor),
    "Command, deep / attributor": beside(deep, attributor),
    "wasm / native": await inTurns(
      () => sum(irlens.analyse(text, { timings: true }).timings),
      () => sum(ownTimings()),
    ),
    "Command's peak, wasm heap (MB)": `${Math.round(peak.trim().split("\n").at(-1) / 1024)}, ${heap >> 20}`,
    "Explain with witnesses: package, command": await feature(
      () => document.explain(subject),
      `--explain=${subject.function}:${subject.value}`,
    ),
    "Rewrite: package, command": await feature(() => document.rewritten(), "--rewrite"),
    "Link: package, command": await feature(() => document.link(), "--link"),
  };
}
