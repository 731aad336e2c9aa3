// Each row of the table of options reaches the command, the package, links and the manual.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { OPTIONS } from "../../wasm/option-table.ts";
import { functionOf, irlens, loadWasm, ROOT } from "../support/irlens.js";

const engine = await loadWasm({ llvm: true });
const EXAMPLES = {
  function: "f",
  assume: "f:%x=finite",
  shader: "cs_6_6",
  useNative: "sin",
  effort: "10",
  passes: "gvn",
};

for (const { key, name, form, choices, group } of OPTIONS.filter((row) => row.form !== "map"))
  test(`--${name}`, () => {
    assert.match(irlens("", "--help").stdout, new RegExp(`^ {2}--${name}[ =]`, "m"));
    assert.ok(readFileSync(join(ROOT, "docs/cli.md"), "utf8").includes(`\`--${name}`));
    for (const value of form === "flag" ? [true] : choices.length ? choices : [EXAMPLES[key]]) {
      const options = { [key]: form === "list" ? [value] : value };
      const { status, stdout } = irlens(
        "define void @f() {\n  ret void\n}\n",
        "--link",
        form === "flag" ? `--${name}` : `--${name}=${value}`,
      );
      // To the command it is a kind of output, of which there can be only one.
      if (key === "check" || key === "verify") assert.equal(status, 2);
      else assert.deepEqual(engine.readLink(stdout).options, group === "Output" ? {} : options);
      engine.open("", options).close();
      assert.throws(() => engine.open("", { [key]: 1 }), { name: "IrlensError" });
    }
  });

test("an option that changes on an open document gives what it would have from the start", () => {
  const text = functionOf("%d = fpext float %x to double\n%r = fdiv float %x, %x");
  const document = engine.open(text);
  for (const options of [{ shader: "cs_6_6" }, {}, { denormals: "preserve-sign" }, { llvm: true }, {}]) {
    document.report();
    document.setOptions(options);
    assert.deepEqual(document.report(), engine.analyse(text, options));
  }
  document.close();
});
