// The linter's rule for includes finds each kind of breach.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { ROOT, run, scratch } from "../support/irlens.js";

function breachesOf(file, header) {
  const root = mkdtempSync(join(scratch, "layers-"));
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), `// A comment.\n#include "${header}"\n`);
  return run("bash", ["-c", 'source "$0" && misplaced_includes "$1"', join(ROOT, "scripts/lib/layers.sh"), root]);
}

test("a folder may include itself and those above it", () => {
  assert.equal(breachesOf("report/a.c", "document/document.h"), "");
  assert.equal(breachesOf("read/text/a.c", "read/llvm/shim.h"), "");
  assert.equal(breachesOf("document/a.c", "analysis/calls/program.h"), "");
});

test("but no lower folder, no private header and nothing by a side door", () => {
  assert.match(breachesOf("ir/a.h", "flow/facts.h"), /ir\/a\.h:2: ir may not include flow\/facts\.h/);
  assert.match(breachesOf("analysis/calls/a.c", "irlens.h"), /may not include/);
  assert.match(breachesOf("report/a.c", "document/state.h"), /private/);
  assert.match(breachesOf("cli/a.c", "analysis/calls/program.h"), /private/);
  assert.match(breachesOf("ir/a.c", "../flow/facts.h"), /root of src/);
  assert.match(breachesOf("extras/a.c", "support/str.h"), /not among the layers/);
});
