// What the user assumes of memory, results and all inputs: where it bounds a value, and where it must not.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse, functionOf, loadWasm, problemsOf, run, valueIn } from "../support/irlens.js";

const wasm = await loadWasm();
const optionsOf = (words) => words.split(" ").map((word) => (word.startsWith("--") ? word : `--assume=${word}`));
const rangeOf = (text, words) => valueIn(analyse(text, ...optionsOf(words)), "%r").range?.join();
const withPointers = (body) => functionOf(body, "ptr %p, ptr %q, i64 %i, float %x");
const at = (offset, pointer = "%p") => `%at = getelementptr i8, ptr ${pointer}, i64 ${offset}`;
const LOAD = "%r = load float, ptr %p";
const LOAD_AT = "%r = load float, ptr %at";
const INDEXED = `%at = getelementptr float, ptr %p, i64 %i\n${LOAD_AT}`;
const FINITE = "-3.4028234663852886e+38,3.4028234663852886e+38";
const UNKNOWN = "declare float @unknown()\n";
const GETTER = "define internal float @get(ptr %a) {\n%v = load float, ptr %a\nret float %v\n}\n";
const GET = "%r = call float @get(ptr %p)";
const TABLE = "@g = constant { float, ptr } { float 0x7FF0000000000000, ptr @g }\n";

const CASES = {
  "every element": [withPointers(INDEXED), "f:%p[*]=[1,2]", "1,2"],
  "one element": [withPointers(`${at(8)}\n${LOAD_AT}`), "f:%p[+8]=[1,2]", "1,2"],
  "its neighbour": [withPointers(`${at(4)}\n${LOAD_AT}`), "f:%p[+8]=[1,2]"],
  "one element, for a variable index": [withPointers(INDEXED), "f:%p[+0]=[1,2]"],
  "halves of two elements": [withPointers(`${at(2)}\n${LOAD_AT}, align 2`), "f:%p[*]=[1,2]"],
  "another pointer's elements": [withPointers(LOAD), "f:%q[*]=[1,2]"],
  "a lane": [
    withPointers("%v = load <2 x float>, ptr %p\n%r = extractelement <2 x float> %v, i64 1"),
    "f:%p[+0]=[5,6] f:%p[+4]=[1,2]",
    "1,2",
  ],
  "a volatile load": [withPointers("%r = load volatile float, ptr %p"), "f:%p[*]=[1,2]"],
  "memory that may be written": [withPointers(`store float %x, ptr %q\n${LOAD}`), "f:%p[*]=[1,2]"],
  "the same without aliasing": [withPointers(`store float %x, ptr %q\n${LOAD}`), "f:%p[*]=[1,2] --no-alias", "1,2"],
  "memory after an unknown call": [
    withPointers(`call float @unknown()\n${LOAD}`) + UNKNOWN,
    "f:%p[*]=[1,2] --no-alias",
  ],
  "memory after lines that are left out": [withPointers(`...\n${LOAD}`), "f:%p[*]=[1,2]"],
  "a global": [`@g = global float 0.0\n${withPointers("%r = load float, ptr @g")}`, "f:@g=[1,2]", "1,2"],
  "a result": [withPointers("%r = call float @unknown()") + UNKNOWN, "f:%r=[1,2]", "1,2"],
  "what a callee loads": [withPointers(GET) + GETTER, "f:%p[*]=[1,2]", "1,2"],
  "the same if it also gets other memory": [
    withPointers(`call float @get(ptr %q)\n${GET}`) + GETTER,
    "f:%p[*]=[1,2]",
    "1,2",
  ],
  "what it loads from that other memory": [
    withPointers(`call float @get(ptr %p)\n%r = call float @get(ptr %q)`) + GETTER,
    "f:%p[*]=[1,2]",
  ],
  "all inputs, for an argument": [withPointers("%r = fneg float %x"), "*:*=finite", FINITE],
  "all inputs, for a load": [withPointers(INDEXED), "*:*=[1,2]", "1,2"],
  "all inputs, for an unknown call": [withPointers("%r = call float @unknown()") + UNKNOWN, "*:*=[1,2]", "1,2"],
  "all inputs, for one with its own": [withPointers(LOAD), "*:*=[1,2] f:%p[*]=[5,6]", "5,6"],
  "all inputs, for one that may have its own": [withPointers(INDEXED), "*:*=[1,2] f:%p[+4]=[5,6]"],
  "all inputs, for a constant": [TABLE + withPointers(`${at("%i", "@g")}\n${LOAD_AT}`), "*:*=[1,2]"],
};
for (const [name, [text, words, range]] of Object.entries(CASES))
  test(`an assumption on ${name}`, () => assert.equal(rangeOf(text, words), range));

test("a product that is assumed to be small may still be fused", () => {
  const text = functionOf("%m = fmul contract float %x, %x\n%r = fsub contract float 1.0, %m");
  assert.ok(valueIn(analyse(text, "--assume=f:%m=[0,1]"), "%r").classes.includes("psub"));
});

test("a place that names nothing, and a load that is left out, are reported", () => {
  const report = analyse(
    withPointers(`store float %x, ptr %q\n${LOAD}`),
    ...optionsOf("f:%p[*]=0 f:%q[*]=0 f:%x[*]=0 f:%p[1]=0"),
  );
  assert.match(problemsOf(report, "note").find(({ line }) => line === 3).message, /may have been written.*no-alias/);
  const warnings = problemsOf(report, "warning").map(({ message }) => message);
  assert.match(warnings.join("\n"), /picked out as in.*\n.*loads no number from there\n.*that is a pointer/);
});

test("witnesses keep to what is assumed of memory, and the reason names it", () => {
  const text = withPointers(`${at(4)}\n%a = load float, ptr %p\n%b = load float, ptr %at\n%r = fsub float %a, %b`);
  const document = wasm.open(text, { assume: ["f:%p[*]=[5,6]"] });
  const { witnesses, reasons } = document.explain({ function: "f", value: "%r" });
  document.close();
  assert.deepEqual(
    witnesses.map((witness) => witness.class),
    ["nnorm", "pzero", "pnorm"],
  );
  const loaded = witnesses.flatMap(({ inputs }) => inputs).filter(({ name }) => name.startsWith("%p"));
  assert.deepEqual(
    loaded.map(({ value }) => value >= 5 && value <= 6),
    Array(6).fill(true),
  );
  assert.match(reasons[0].steps.at(-1).text, /is assumed to be so/);
});

const SOURCE = `
struct light { float colour[3]; float power; };
struct material { int kind; float roughness; struct light light; };
static float sum(const float *x, unsigned n) { float s = 0; for (unsigned i = 0; i < n; i++) s += x[i]; return s; }
float shade(const struct material *m, const float *weights, unsigned n, int channel) {
  return sum(weights, n) * m->light.colour[1] * m->light.power / m->roughness;
}`;
const BY_SOURCE = [
  "m->roughness=[0.1,1]",
  "m->light.colour[*]=[0,1]",
  "m->light.power=[0,100]",
  "weights[*]=[0,1]",
  "n=<100",
];

for (const level of ["-O0", "-O2"])
  test(`source names settle a kernel at ${level}, and each of those on memory is needed`, () => {
    const text = run("clang-22", ["-xc", "-S", "-emit-llvm", "-g", level, "-", "-o", "-"], { input: SOURCE });
    function hazardsWith(places) {
      const report = analyse(text, ...places.map((place) => `--assume=shade:${place}`));
      assert.deepEqual(problemsOf(report, "warning"), []);
      return report.functions.flatMap(({ values }) => values).filter(({ makes }) => makes).length;
    }
    assert.equal(hazardsWith(BY_SOURCE), 0);
    for (let left = 0; left < 4; left++) assert.ok(hazardsWith(BY_SOURCE.toSpliced(left, 1)) > 0, BY_SOURCE[left]);
  });
