// What LLVM makes of clang's output is never called wrong, and a fault that is planted in it never correct.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compiled } from "../support/compiled.js";
import { loadWasm, run } from "../support/irlens.js";

const engine = await loadWasm();

function verdictsOf(before, after) {
  const document = engine.open(after);
  document.setEarlier(before);
  const verdicts = Array.from({ length: document.countRewrites() }, (_, index) =>
    document.verdict(index + 1, { hasty: true }),
  );
  document.close();
  return verdicts;
}

const through = (passes, input) => run("opt-22", ["-S", `-passes=${passes}`], { input });

for (const source of ["numerics.c", "hazards.c", "language.c"])
  test(`${source} through LLVM's passes`, () => {
    const plain = through(
      "sroa",
      compiled(source, "x86_64-linux-gnu", ["-O1", "-fno-math-errno", "-Xclang", "-disable-llvm-passes"]),
    );
    const combined = verdictsOf(plain, through("early-cse,instcombine<no-verify-fixpoint>", plain));
    const optimised = verdictsOf(plain, through("default<O2>", plain));
    assert.deepEqual(
      [...combined, ...optimised]
        .filter(({ verdict }) => verdict === "wrong")
        .map(({ after, message }) => `${after}: ${message}`),
      [],
    );
    assert.ok(combined.filter(({ verdict }) => verdict === "correct").length > combined.length / 3);
  });

test("a sum that is turned into a difference is found out", () => {
  const before = compiled("hazards.c", "x86_64-linux-gnu", ["-O2", "-fno-math-errno", "-ffp-contract=off"]);
  const after = before.replaceAll("= fadd ", "= fsub ");
  const isChanged = (name) =>
    after.match(new RegExp(`@${name}\\(.*\\{\n[^}]*`))[0] !== before.match(new RegExp(`@${name}\\(.*\\{\n[^}]*`))[0];
  const verdicts = verdictsOf(before, after).filter(({ after: name }) => isChanged(name));
  assert.ok(verdicts.length > 2);
  assert.deepEqual(
    verdicts.filter(({ verdict }) => verdict !== "wrong").map(({ after: name, message }) => `${name}: ${message}`),
    [],
  );
});
