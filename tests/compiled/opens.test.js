// Whatever a compiler prints opens, with the same answers natively and in wasm.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { seeds } from "../soundness/execute.js";
import { compiledModules } from "../support/compiled.js";
import { loadWasm, NATIVE, ROOT, run, scratch, spawn } from "../support/irlens.js";

const irlens = await loadWasm();
const stressed = seeds(1, 40).map((seed) => [
  `llvm-stress ${seed}`,
  run("llvm-stress-22", [`-seed=${seed}`, "-size=300"]),
]);
const modules = [...compiledModules(Infinity), ...stressed];

function saved(text, index) {
  const file = join(scratch, `${index}.ll`);
  writeFileSync(file, text);
  return file;
}

const files = modules.map(([, text], index) => saved(text, index));
const reportsOf = (output) => output.trim().split("\n").map(JSON.parse);
const complaintsOf = (report) =>
  report.diagnostics.filter(({ message }) => !message.match(/its callers|no natural loop|x87 registers/));

test("every module opens without a repair, and native and wasm agree", () => {
  const reports = reportsOf(run(NATIVE, ["--json", ...files]));
  for (const [index, [name, text]] of modules.entries()) {
    assert.deepEqual(complaintsOf(reports[index]), [], name);
    assert.equal(reports[index].functions.length, text.match(/^define /gm).length, name);
    assert.deepEqual(irlens.analyse(text), reports[index], name);
  }
});

// ASan misses a read of memory that was never written.
test("valgrind finds no fault in reading them", () => {
  // It cannot read the DWARF 5 in LLVM's libraries.
  const command = join(scratch, "irlens");
  run("llvm-strip-22", ["--strip-debug", join(ROOT, "build/native/irlens"), "-o", command]);
  const some = files.filter((_, index) => index % 7 === 0);
  const { status, stderr } = spawn("valgrind", ["-q", "--error-exitcode=99", command, "--json", "--quick", ...some]);
  assert.deepEqual([status, stderr], [0, ""]);
});

const DUMPS = ["-print-after-all", "-print-changed", "-print-changed=diff", "-print-changed=cdiff-quiet"];

for (const option of DUMPS)
  for (const source of ["numerics.c", "objects.cpp"])
    test(`a dump of ${source} with ${option} opens`, () => {
      const only = source === "numerics.c" ? "to_probabilities,centre_of,easing" : "_Z11or_fallbackf,_Z7decayedddi";
      const [, input] = modules.find(([name]) => name.startsWith(source) && name.includes("-O0"));
      const options = ["-O2", "-disable-output", option, `-filter-print-funcs=${only}`];
      const dump = spawn("opt-22", options, { input: input.replace(/ optnone| noinline/g, "") }).stderr;
      const report = irlens.analyse(dump, { quick: true });
      assert.deepEqual(
        report.diagnostics.filter(({ severity }) => severity !== "note"),
        [],
      );
      const analysed = new Set(report.functions.flatMap(({ values }) => values.map(({ line }) => line)));
      const lines = dump.split("\n");
      const products = [...lines.keys()].filter((index) => /^[^-]*= fmul /.test(lines[index]));
      assert.ok(products.length > 3);
      assert.deepEqual(
        products.filter((index) => !analysed.has(index + 1)),
        [],
      );
    });
