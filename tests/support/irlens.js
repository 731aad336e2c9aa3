// The builds under test, and the ways in which tests call them.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../..");
export const NATIVE = process.env.IRLENS ?? join(ROOT, "build/native/irlens");
export const CLASSES = ["snan", "qnan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf"];

export const scratch = mkdtempSync(join(tmpdir(), "irlens-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const spawn = (program, args, options) =>
  spawnSync(program, args, { encoding: "utf8", maxBuffer: 1 << 30, ...options });

/** Runs a program that must succeed, and returns what it printed. */
export function run(program, args, options) {
  const { status, signal, stdout, stderr, error } = spawn(program, args, options);
  if (status !== 0) throw new Error(`${program} ${args.join(" ")}: ${error ?? signal ?? status}\n${stderr}`);
  return stdout;
}

/** Runs the command on some input. A crash, or a sanitizer's finding, fails the test. */
export function irlens(input, ...args) {
  const result = spawn(NATIVE, [...args, "-"], { input });
  if (result.status === null || result.status > 3 || /Sanitizer|runtime error:|irlens crashed on/.test(result.stderr))
    throw new Error(`irlens crashed: ${result.signal ?? result.status}\n${result.stderr}`);
  return result;
}

export const analyse = (input, ...args) => JSON.parse(irlens(input, "--json", ...args).stdout);
export const problemsOf = (report, severity) => report.diagnostics.filter((other) => other.severity === severity);

export const valueIn = (report, name, functionName) =>
  report.functions
    .filter((other) => !functionName || other.name === functionName)
    .flatMap((other) => other.values)
    .find((value) => (value.name ?? "ret") === name);

export const loadWasm = async (options) => (await import(join(ROOT, "wasm/dist/api.js"))).load(options);

export const irFilesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(".ll"))
    .sort()
    .map((name) => join(ROOT, folder, name));

export const parseNumber = (text) => Number(text.replace("inf", "Infinity"));

/** Every IR file that the project has. */
export const SAMPLES = [...irFilesIn("tests/cases"), ...irFilesIn("web/src/lessons")];

/** A function of `%x` that returns `%r`. */
export const functionOf = (body, parameters = "float %x", attributes = "") =>
  `define float @f(${parameters}) ${attributes}{\n${body.replace(/^(?!\w+:)/gm, "  ")}\n  ret float %r\n}\n`;
