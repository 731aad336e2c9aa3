// Bugs in freshly compiled C are confirmed on their lines, and each witness shows its bug when it is run natively.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compiled } from "../support/compiled.js";
import { analyse, loadWasm, ROOT, run } from "../support/irlens.js";
import { assertFits } from "../support/schema.js";

const irlens = await loadWasm();
const HOST = "x86_64-linux-gnu";
const source = readFileSync(join(ROOT, "tests/compiled/sources/hazards.c"), "utf8").split("\n");
const bornLines = [...source.keys()].filter((index) => source[index].includes("// BORN")).map((index) => index + 1);

/** Returns how many were run. */
function replayAll(document, findings) {
  let count = 0;
  for (const finding of findings.filter(({ status }) => status === "confirmed")) {
    const texts = document.finding(finding);
    assertFits("findingTexts", texts);
    if (!texts.reproducer) continue;
    const printed = run("lli-22", ["-O0"], { input: texts.reproducer });
    assert.match(printed, new RegExp(`^line ${finding.line}: -?${finding.kind}$`, "m"), JSON.stringify(finding));
    count++;
  }
  return count;
}

for (const flags of [["-O0"], ["-O2"], ["-O2", "-ffast-math"]]) {
  const text = compiled("hazards.c", HOST, ["-g", ...flags]);

  test(`hazards.c ${flags.join(" ")}: each bug is confirmed on its line, and replays`, () => {
    const document = irlens.open(text);
    const check = document.check();
    assertFits("check", check);
    assert.deepEqual(check.findings, analyse(text, "--check").findings, "native and wasm differ");
    const ordinary = check.findings.filter((finding) => finding.ordinary);
    assert.deepEqual(
      bornLines.filter((line) => !ordinary.some((finding) => finding.source?.line === line)),
      [],
    );
    const births = check.findings.filter(
      ({ status, message }) => status === "confirmed" && message.includes(" gives "),
    );
    assert.equal(replayAll(document, births), births.length);
    for (const finding of ordinary)
      assert.equal(document.run({ line: finding.functionLine }, finding.witness).ruledOut, undefined);
    document.close();
  });

  if (!flags.includes("-ffast-math"))
    test(`hazards.c ${flags.join(" ")}: the mended functions have no finding`, () => {
      const { findings, checked } = analyse(text, "--check", "--assume=*:*=[-1000,1000]");
      assert.equal(checked.filter((other) => other.function.startsWith("good")).length, 4);
      assert.deepEqual(
        findings.filter((finding) => finding.function.startsWith("good")),
        [],
      );
    });
}

test("the findings of kernels that were not written for this replay too", () => {
  const document = irlens.open(compiled("numerics.c", HOST, ["-O2"]));
  assert.ok(replayAll(document, document.check().findings) >= 10);
  document.close();
});

test("a reproducer spells names that need escapes", () => {
  const document = irlens.open(`@"g\\22" = global float 1.0
define float @"f\\22"() {
  %x = load float, ptr @"g\\22"
  %r = fdiv float 1.0, %x
  ret float %r
}`);
  assert.equal(replayAll(document, document.check().findings), 1);
  document.close();
});
