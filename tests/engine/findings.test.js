// What `--check` says, in each of its forms.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { analyse, functionOf, irlens, loadWasm, problemsOf, scratch, valueIn } from "../support/irlens.js";
import { assertFits } from "../support/schema.js";

const engine = await loadWasm();
const ROOT_OF_X = functionOf("%r = call float @llvm.sqrt.f32(float %x)");

function check(text, ...args) {
  const report = analyse(text, "--check", ...args);
  assertFits("report", report);
  return report;
}

const rowsOf = (text, ...args) =>
  check(text, ...args).findings.map(({ line, kind, status, witness }) => [line, kind, status, witness]);

test("a confirmed finding is a compiler's warning, and the status is 3 until it is mended", () => {
  const { status, stdout } = irlens(ROOT_OF_X, "--check");
  assert.equal(status, 3);
  assert.match(
    stdout,
    /:2:3: warning: sqrt\(-1\) gives NaN\n {2}when `f` gets x=-1\n.*1 confirmed, 0 open; inputs are taken to be finite/,
  );
  assert.equal(irlens(ROOT_OF_X, "--check", "--assume=f:%x=>=0").status, 0);
  assert.equal(irlens(ROOT_OF_X).status, 0);
});

test("neither an infinite literal nor an infinite input is a birth, unless the input is allowed", () => {
  assert.deepEqual(rowsOf(functionOf("%r = fadd float %x, 0x7FF0000000000000")), []);
  const difference = functionOf("%r = fsub float %x, %x");
  assert.deepEqual(rowsOf(difference), []);
  const report = check(difference, "--assume=f:%x=any");
  assert.match(report.findings[0].witness, /^x=-?inf$/);
  assert.deepEqual(problemsOf(report, "warning"), []);
});

test("ordinary inputs come before extreme ones, and what follows is listed under its cause", () => {
  const { findings } = check(
    functionOf(
      "%big = fadd float %x, %x\nstore float %big, ptr %p\n%q = fdiv float 1.0, %y\n%r = fmul float %q, 0.0",
      "float %x, float %y, ptr %p",
    ),
  );
  assert.deepEqual(
    findings.map(({ line, ordinary, consequences }) => [
      line,
      ordinary,
      consequences.map((other) => [other.line, other.status]),
    ]),
    [
      [4, true, [[5, "confirmed"]]],
      [2, false, []],
    ],
  );
});

test("a value that a select throws away is no finding", () => {
  assert.deepEqual(
    rowsOf(
      functionOf(
        "%s = call float @llvm.sqrt.f32(float %x)\n%ok = fcmp oge float %x, 0.0\n%r = select i1 %ok, float %s, float 0.0",
      ),
    ),
    [],
  );
});

test("an open finding names its obstacle, and an assumption that does settle it", () => {
  // The loop keeps the solver out.
  const text = functionOf(
    "br label %loop\nloop:\n%more = call i1 @more()\nbr i1 %more, label %loop, label %done\ndone:\n%b = bitcast float %x to i32\n%h = mul i32 %b, 123456791\n%hit = icmp eq i32 %h, 987654321\n%m = select i1 %hit, float %y, float 1.0\n%r = call float @llvm.sqrt.f32(float %m)",
    "float %x, float %y",
  );
  const [{ status, obstacle, assumption }] = check(text).findings;
  assert.deepEqual([status, irlens(text, "--check").status], ["open", 0]);
  assert.match(obstacle, /no input was found/);
  assert.deepEqual(rowsOf(text, `--assume=${assumption}`), []);
});

test("a line in a callee is found by its caller's inputs, and not at all if those are safe", () => {
  const callee =
    "define internal float @root(float %v) {\n  %r = call float @llvm.sqrt.f32(float %v)\n  ret float %r\n}\ndeclare float @llvm.sqrt.f32(float)\n";
  const [finding] = check(callee + functionOf("%r = call float @root(float %x)")).findings;
  assert.deepEqual([finding.function, finding.line, finding.callLine, finding.witness], ["f", 2, 7, "x=-1"]);
  assert.deepEqual(
    rowsOf(
      `${callee}declare float @llvm.fabs.f32(float)\n${functionOf("%a = call float @llvm.fabs.f32(float %x)\n%r = call float @root(float %a)")}`,
    ),
    [],
  );
});

const INPUTS = {
  "a global": ["@g = global float 1.0\n", "%v = load float, ptr @g", "@g=-1"],
  "an unknown call": ["declare float @sensor()\n", "%v = call float @sensor()", "@sensor()=-1"],
  "a thread's element": [
    "",
    "%t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n%at = getelementptr float, ptr %p, i32 %t\n%v = load float, ptr %at",
    "@tid.x()=0, p={-1}",
  ],
};
for (const [name, [head, body, witness]] of Object.entries(INPUTS))
  test(`${name} is an input, which a run takes as the witness gives it`, () => {
    const text = head + functionOf(`${body}\n%r = call float @llvm.sqrt.f32(float %v)`, "ptr %p");
    const [finding] = check(text).findings;
    assert.deepEqual(
      [finding.witness, finding.unknownCalls],
      [witness, name === "an unknown call" ? ["sensor"] : undefined],
    );
    assert.equal(JSON.parse(irlens(text, `--run=f:${witness}`).stdout).values.at(-1).value, "nan");
  });

test("a promise is proved, open or broken", () => {
  const { promises, findings } = check(
    functionOf("%a = fneg nnan float %x\n%d = fsub float %x, %y\n%r = fdiv nnan float %d, %d", "float %x, float %y"),
    "--assume=f:*=[0,1]",
  );
  assert.deepEqual(
    promises.slice(0, 2).map(({ line, status }) => [line, status]),
    [
      [2, "proved"],
      [4, "broken"],
    ],
  );
  assert.equal(promises[1].text, "not NaN only by promise; `nnan` breaks when x=1, y=1: 0 / 0 gives NaN");
  assert.equal(findings[0].promise, "nnan");
});

test("a test for NaN that a flag has made constant is a finding", () => {
  const { findings } = check(
    functionOf(
      "%s = call nnan float @llvm.sqrt.f32(float %x)\n%bad = fcmp uno float %s, 0.0\n%r = select i1 %bad, float 0.0, float %s",
    ),
  );
  const dead = findings.find(({ line }) => line === 3);
  assert.deepEqual([dead.status, dead.message], ["confirmed", "a NaN comes to this test, which `nnan` makes constant"]);
});

test("assumptions may stand in a file or in comments", () => {
  const file = join(scratch, "assumptions");
  writeFileSync(file, "# lengths\r\n\r\nf:%x=>=0\r\n");
  assert.deepEqual(rowsOf(ROOT_OF_X, `--assume-file=${file}`), []);
  for (const text of [
    `; irlens: assume %x=>=0\n${ROOT_OF_X}`,
    `${ROOT_OF_X};; irlens: assume f:%x=>=0\r\n`,
    ROOT_OF_X.replace("  ret", "  ; irlens: assume *=[0,1]\n  ret"),
  ])
    assert.deepEqual(rowsOf(text), [], text);
  assert.equal(rowsOf(`@s = constant [23 x i8] c"; irlens: assume %x=>=0"\n${ROOT_OF_X}`).length, 1);
  assert.deepEqual(
    problemsOf(check(`\n; irlens: assume x is fine\n${ROOT_OF_X}`), "warning").map(({ line }) => line),
    [2],
  );
});

test("a comment's assumption follows edits and outlasts options, and goes into an excerpt", () => {
  const document = engine.open(`; irlens: assume %x=[1,4]\n${ROOT_OF_X}`);
  const rangeOfRoot = (holder) => valueIn(holder.report(), "%r").range;
  document.setOptions({ quick: true });
  assert.deepEqual(rangeOfRoot(document), ["1", "2"]);
  const { text, options } = document.excerpt({ function: "f" });
  assert.deepEqual(rangeOfRoot(engine.open(text, options)), ["1", "2"]);
  document.replaceLines(1, 1, "");
  assert.equal(document.check().findings.length, 1);
  document.replaceLines(3, 0, "  ; irlens: assume %x=9");
  assert.deepEqual(rangeOfRoot(document), ["3", "3"]);
  document.replaceLines(3, 1, "");
  assert.equal(document.check().findings.length, 1);
});

test("a finding's Markdown has a link that shows the same finding", () => {
  const document = engine.open(`define void @other() {\n  ret void\n}\n${ROOT_OF_X}`, { assume: ["f:%x=[-5,-4]"] });
  const [finding] = document.check().findings;
  const { markdown } = document.finding(finding);
  const { text, options } = engine.readLink(/\(<(.*)>\)/.exec(markdown)[1]);
  assert.ok(markdown.includes(finding.message) && !text.includes("@other"));
  assert.deepEqual(
    [options.view.tab, engine.open(text, options).check().findings[0].witness],
    ["findings", finding.witness],
  );
  assert.throws(() => document.finding({ ...finding, number: 9 }), /no such finding/);
});

test("SARIF fits its schema, and keeps a message's brackets as text", () => {
  const {
    $schema: _dialect,
    id: _address,
    ...schema
  } = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const fits = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(schema);
  const { status, stdout } = irlens(
    functionOf("%v = load float, ptr %p\n%q = fdiv float 1.0, %v\n%r = fmul float %q, 0.0", "ptr %p"),
    "--sarif",
  );
  const log = JSON.parse(stdout);
  assert.ok(fits(log), JSON.stringify(fits.errors));
  const [{ ruleId, level, message, locations, relatedLocations }] = log.runs[0].results;
  assert.deepEqual(
    [status, ruleId, level, locations[0].physicalLocation.region.startLine, relatedLocations.length],
    [3, "inf", "warning", 3, 1],
  );
  assert.equal(message.text, "1 / 0 gives inf; when `f` gets p={{0}}");
});
