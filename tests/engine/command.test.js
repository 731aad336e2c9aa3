// The habits of the command, native and in Node.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { analyse, functionOf, irlens, NATIVE, ROOT, run, SAMPLES, scratch, spawn } from "../support/irlens.js";
import { SHAPES } from "../support/shapes.js";

const ESCAPE = "\u001b";

function saved(name, text) {
  writeFileSync(join(scratch, name), text);
  return name;
}

const good = saved(
  "good.ll",
  functionOf("%r = fmul float %x, %x") + functionOf("%r = fneg float %x").replace("@f", "@g"),
);
const bad = saved("bad.ll", functionOf("%r = fmul float %x, %y"));
// The first error has the function read as it is written, and LLVM's upgrade then exits on the alignment.
const fatal = saved(
  "fatal.ll",
  functionOf(
    "%v = call <2 x float> @llvm.masked.load.v2f32.p0(ptr null, i32 immarg 3, <2 x i1> poison, <2 x float> poison)\n%r = fneg float %x",
  ),
);
const long = saved("long.ll", SHAPES.functions(20_000));

for (const command of [NATIVE, `${process.execPath} ${join(ROOT, "wasm/dist/command.cjs")}`])
  describe(command.endsWith(".cjs") ? "in Node" : "native", () => {
    const shell = (line, env) =>
      spawn("bash", ["-c", line.replaceAll("irlens", command)], {
        cwd: scratch,
        env: { ...process.env, TERM: "xterm", NO_COLOR: "", ...env },
      });
    const onTerminal = (line, env) => shell(`script -qec '${line}' /dev/null`, env).stdout;

    test("exits with 0, 1 or 2", () => {
      const statuses = [
        good,
        bad,
        `${good} ${bad}`,
        "missing.ll",
        `--frobnicate ${good}`,
        `--explain=f ${good}`,
        "--help",
      ].map((rest) => shell(`irlens ${rest}`).status);
      assert.deepEqual(statuses, [0, 1, 1, 2, 2, 2, 0]);
    });

    test("has help with examples, and names LLVM's version", () => {
      assert.match(shell("irlens --help").stdout, /Examples:/);
      assert.match(shell("irlens --version").stdout, /irlens \d+\.\d+\.\d+.*LLVM 22\.\d+/s);
    });

    test("locates a problem by file, line and column", () =>
      assert.match(shell(`irlens ${bad}`).stderr, /^bad\.ll:2:23: error: /m));

    test("reads several files and standard input, and picks a function", () => {
      const reports = shell(`cat ${good} | irlens --json --function=g ${good} -`)
        .stdout.trim()
        .split("\n")
        .map(JSON.parse);
      assert.deepEqual(
        reports.map(({ functions }) => functions.map(({ name }) => name)),
        [["g"], ["g"]],
      );
    });

    test("goes on after a file that crashes it", () => {
      const { status, stdout, stderr } = shell(`irlens --json ${fatal} ${good} --quick ${fatal} ${good}`);
      const reports = stdout.trim().split("\n").map(JSON.parse);
      assert.deepEqual([status, reports.map(({ functions }) => functions.length)], [1, [0, 2, 0, 2]]);
      assert.equal(stderr.match(/^fatal\.ll:1:1: error: .* crashed/gm).length, 2);
    });

    test("keeps control characters in names from the terminal", () => {
      const names = [
        saved(`${ESCAPE}[2J\n.ll`, readFileSync(join(scratch, fatal))),
        `${ESCAPE}[2Jabsent`,
        `--${ESCAPE}[2J`,
      ];
      for (const name of [...names, saved(`${ESCAPE}[2Jgood`, "")]) {
        const { stderr } = shell(`irlens --explain=f:%r '${name}'`);
        assert.ok(stderr.includes("\\1B[2J") && !stderr.includes(ESCAPE), stderr);
      }
    });

    test("colours only a terminal, unless NO_COLOR is set", () => {
      const outputs = [
        shell(`irlens ${good}`).stdout,
        onTerminal(`irlens ${good}`),
        onTerminal(`irlens ${good}`, { NO_COLOR: "1" }),
      ];
      assert.deepEqual(
        outputs.map((output) => [output.includes(">= 0"), output.includes(ESCAPE)]),
        [
          [true, false],
          [true, true],
          [true, false],
        ],
      );
    });

    test("writes all of a long report to a slow pipe, and is quiet when the pipe closes", () => {
      assert.equal(shell(`irlens ${long} | (sleep 1; wc -l)`).stdout.trim(), "80000");
      const { stdout, stderr } = shell(`irlens ${long} | head -1`);
      assert.deepEqual([stdout.split("\n").length, stderr], [2, ""]);
    });

    test("keeps control characters from the terminal", () => {
      const hostile = saved(
        "hostile.ll",
        `; ${ESCAPE}]0;title\u0007\n${functionOf(`%r = fneg float %"${ESCAPE}[2J"`)}`,
      );
      for (const options of ["", "--json", "--rewrite"])
        assert.ok(!onTerminal(`irlens ${options} ${hostile}`, { NO_COLOR: "1" }).includes(ESCAPE), options);
    });
  });

test("names with markup, control characters or invalid UTF-8 stay text in JSON", () => {
  const names = analyse(
    Buffer.from(functionOf('%"<b>\\0A\xff" = fneg float %x\n%r = fneg float %x'), "latin1"),
  ).functions[0].values.map(({ name }) => name);
  assert.match(names[1], /^%"<b>\\0A/);
});

test("annotated and rewritten text is valid IR whenever the input was", () => {
  const verifies = (input) => spawn("opt-22", ["-disable-output"], { input }).status === 0;
  const valid = SAMPLES.map((file) => readFileSync(file)).filter(verifies);
  assert.ok(valid.length > 60);
  for (const input of valid)
    for (const options of [[], ["--rewrite", "--prelink", "--use-native=all"]])
      assert.ok(verifies(irlens(input, ...options).stdout), String(input));
});

test("rewriting leaves the other lines as they were", () => {
  const text = `; kept  \n${functionOf("%a   = fneg float %x ; odd spacing\n%r = call float @_Z3powff(float %a, float 2.0)")}declare float @_Z3powff(float, float)\n`;
  assert.equal(
    irlens(text, "--rewrite").stdout.replace(
      /%r = fmul float %a, %a/,
      "%r = call float @_Z3powff(float %a, float 2.0)",
    ),
    text,
  );
});

test("a call that does not fit its name is left alone, with a note", () => {
  for (const [symbol, operand] of [
    ["_Z3sinf", "double 0.0"],
    ["_Z3sinDv", "float 0.0"],
  ]) {
    const text = `${functionOf(`%r = call float @${symbol}(${operand})`)}declare float @${symbol}(${operand.split(" ")[0]})\n`;
    assert.equal(irlens(text, "--rewrite").stdout, text);
    assert.match(JSON.stringify(analyse(text)), /so the call is left alone/);
  }
});

test("its output suits FileCheck", () => {
  const text = `${functionOf("%r = call float @llvm.fabs.f32(float %x)")}; CHECK: %r = {{.*}} ; >= 0 or NaN\n`;
  run("FileCheck-22", [join(scratch, saved("check.ll", text))], {
    input: irlens(text.replace(/; CHECK.*/, "")).stdout,
  });
});

test("a crash gives a diagnostic and status 1", async () => {
  // Not the sanitized build, which leaves crashes to the sanitizer.
  const { error, stdout, stderr } = await new Promise((resolve) => {
    const child = execFile(join(ROOT, "build/native/irlens"), ["--json", "-"], (error, stdout, stderr) =>
      resolve({ error, stdout, stderr }),
    );
    // More than a pipe holds, so the command is reading by the time that it is written.
    child.stdin.write(Buffer.alloc(1 << 22, " "), () => child.kill("SIGSEGV"));
  });
  assert.deepEqual([error.code, JSON.parse(stdout).diagnostics[0].severity], [1, "error"]);
  assert.match(stderr, /:1:1: error: .* crashed/);
});
