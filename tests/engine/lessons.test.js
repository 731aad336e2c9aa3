// What each lesson says is true.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { irFilesIn, loadWasm, ROOT, valueIn } from "../support/irlens.js";

const irlens = await loadWasm({ llvm: true });
await irlens.loadPasses();

function lesson(text, options) {
  const document = irlens.open(text, { llvm: true, ...options });
  const report = document.report();
  const holderOf = (name) => report.functions.find(({ values }) => values.some((value) => value.name === name));
  const witnessed = (name, line) =>
    document.explain({ function: holderOf(name).name, value: name, line }).witnesses.map((witness) => witness.class);
  return {
    document,
    report,
    value: (name) => valueIn(report, name),
    recurrence: (name) => report.functions[0].recurrences.find((other) => other.name === name),
    never: (name, ...classes) =>
      assert.deepEqual(
        classes.filter((other) => valueIn(report, name).classes.includes(other)),
        [],
        name,
      ),
    happens: (name, ...classes) =>
      assert.deepEqual(
        classes.filter((other) => !witnessed(name).includes(other)),
        [],
        name,
      ),
    edited: (from, to) => lesson(text.replace(from, to), options),
  };
}

const CLAIMS = {
  welcome({ document, value, recurrence }) {
    const { inputs } = document
      .explain({ function: "brightness", value: "%mean" })
      .witnesses.find((witness) => witness.class === "qnan");
    assert.equal(inputs.find((input) => input.name === "%count").value, "0");
    assert.equal(value("%total").makes, undefined);
    assert.deepEqual(
      [recurrence("%sum").kind, value("%raw").sets, value("%y").libcall.action],
      ["FAdd", ["LowPrecisionPresent"], "rewrite"],
    );
  },
  "signed-zero"({ never, happens }) {
    never("%plus", "nzero");
    happens("%minus", "nzero", "pzero");
    happens("%up", "pinf");
    happens("%down", "ninf");
  },
  "nan-sources"({ happens, never, value }) {
    for (const name of ["%difference", "%product", "%quotient", "%root", "%spread"]) happens(name, "qnan");
    assert.equal(value("%spread").makes, undefined);
    never("%safe", "qnan", "snan");
  },
  "from-c"({ document, edited }) {
    const [finding, ...others] = document.check().findings;
    assert.deepEqual([finding.status, finding.source.text.trim(), others], ["confirmed", "return sqrtf(var);", []]);
    assert.deepEqual(edited("sqrt.f32(float %var)", "sqrt.f32(float %safe)").document.check().findings, []);
  },
  nnan({ value }) {
    assert.deepEqual(
      [value("%is_nan").finding, value("%bad").classes, value("%frozen").classes.length],
      ["always false", [], 10],
    );
  },
  overflow({ never, happens }) {
    never("%fits", "pinf");
    happens("%overflows", "pinf");
  },
  denormals({ value, happens }) {
    assert.deepEqual([value("%exact").classes, value("%exact").range], [["pnorm"], ["1", "1"]]);
    happens("%risky", "qnan");
  },
  branches({ never, happens }) {
    never("%log", "qnan", "snan");
    happens("%rest", "qnan");
  },
  normalise({ never, happens }) {
    happens("%unit", "qnan", "pinf");
    never("%safe_unit", "qnan", "snan", "pinf", "ninf");
  },
  clamp({ value, never, happens }) {
    never("%drops", "qnan", "snan");
    assert.deepEqual(value("%drops").range, ["-0", "1"]);
    happens("%keeps", "qnan");
  },
  bits({ value, never }) {
    never("%unit", "nzero", "qnan");
    assert.deepEqual(value("%unit").range.map(Number), [0, 1 - 2 ** -23]);
  },
  "fma-zero"({ value, never, happens }) {
    never("%twice", "nzero");
    happens("%once", "nzero");
    assert.ok(!value("%once").llvmClasses.includes("nzero"));
  },
  "before-after": ({ document }) => assert.deepEqual(document.compare()[0].changes.at(-1).lost, ["nzero"]),
  "needs-nsz"({ document, edited }) {
    const { cause, example, mends } = document.verdict(1);
    assert.deepEqual([cause, example.before.result, example.after.result], ["value", "-0.0", "0.0"]);
    assert.match(mends[0].text, /^add `nsz` to line [23]$/);
    assert.equal(edited("fneg", "fneg nsz").document.verdict(1).verdict, "correct");
  },
  "leaking-flag"({ document }) {
    const { message, mends } = document.verdict(1);
    assert.match(message, /%c = false, .*%y = inf, .* gives poison, from `ninf` on line 10$/);
    assert.equal(mends[0].text, "drop `ninf` from line 10");
  },
  "ordered-sum"({ recurrence, edited }) {
    assert.deepEqual([recurrence("%sum").ordered, recurrence("%sum").fix.flags], [true, "reassoc"]);
    assert.equal(edited("fadd", "fadd reassoc").recurrence("%sum").ordered, false);
  },
  "min-max"({ recurrence, edited }) {
    assert.deepEqual([recurrence("%best").category, recurrence("%best").fix.flags], ["unknown", "nnan nsz"]);
    assert.equal(edited(/fcmp|select/g, "$& nnan nsz").recurrence("%best").llvmAnswer.kind, "FMax");
  },
  scan({ recurrence, edited }) {
    assert.deepEqual(
      [recurrence("%sum").category, edited(/store.*/, "").recurrence("%sum").category],
      ["scan", "reduction"],
    );
  },
  "closed-forms"({ recurrence }) {
    const found = ["%triangle", "%power", "%hash"].map(recurrence);
    assert.deepEqual(
      found.map(({ category, llvm }) => [category, llvm]),
      [
        ["polynomial", false],
        ["geometric", false],
        ["linear", false],
      ],
    );
  },
  "stack-slots"({ report, never }) {
    assert.equal(report.functions[0].loops[0].tripCount, "10");
    never("%result", "pzero");
  },
  "flags-through-calls"({ report, value }) {
    assert.deepEqual(valueIn(report, "%y", "shade").inherits, ["Doubles", "DX11_1_DoubleExtensions"]);
    assert.deepEqual(
      ["%wide", "%third", "%narrow"].map((name) => value(name).sets.length),
      [1, 2, 1],
    );
  },
  ssa({ document }) {
    document.setOptions({ passes: "mem2reg" });
    const text = document.runPasses().text();
    assert.doesNotMatch(text, /alloca/);
    assert.deepEqual(text.match(/^[\w.]+(?=:.*\n {2}%total\.\d = phi)/gm), ["while.cond", "if.end"]);
    assert.equal(text.match(/ phi /g).length, 2);
  },
  "vectorised-sum"({ document }) {
    document.setOptions({ passes: "loop-vectorize<4>" });
    assert.match(document.runPasses().text(), /phi <4 x float>.*vector\.reduce\.fadd.*%next = fadd reassoc float/s);
    document.setText(document.text().replace("reassoc ", ""));
    assert.doesNotMatch(document.runPasses().text(), /<4 x/);
  },
  sincos({ document }) {
    document.setOptions({ useNative: "all", prelink: true });
    assert.match(document.rewritten(), /call float @_Z10native_cosf.*store.*call float @_Z10native_sinf/s);
  },
  pow({ value }) {
    assert.deepEqual(
      ["%known", "%square", "%stays", "%fifth"].map((name) => value(name).libcall.action),
      ["constant", "rewrite", "none", "rewrite"],
    );
  },
};

for (const file of irFilesIn("web/src/lessons"))
  test(`lesson ${basename(file, ".ll")}`, () => {
    const opened = lesson(readFileSync(file, "utf8"));
    assert.deepEqual(
      opened.report.diagnostics.filter(({ message }) => !message.includes("are assumed to be")),
      [],
    );
    assert.ok(
      readFileSync(join(ROOT, "web/src/lessons/lessons.ts"), "utf8").includes(`id: "${basename(file, ".ll")}"`),
    );
    CLAIMS[basename(file, ".ll")](opened);
  });
