// A rewrite must not bring in undefined behaviour or endless recursion, and must say what it changes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse, irlens, run, spawn } from "../support/irlens.js";

const foldsIn = (text, ...options) =>
  analyse(text, ...options).functions.map(({ values }) => values.findLast(({ libcall }) => libcall)?.libcall);

for (const convention of ["spir_func", "fastcc", "cc 11", "amdgpu_gfx"])
  test(`every call has its callee's convention after a rewrite of ${convention} calls`, () => {
    const call = (name, operands, flags = "") =>
      `tail call ${flags} ${convention} noundef float @_Z${name}(${operands})`;
    const original = `declare ${convention} float @_Z3sinf(float)
declare ${convention} float @_Z3cosf(float)
declare ${convention} float @_Z3tanf(float)
declare ${convention} float @_Z3logf(float)
declare ${convention} float @_Z4fabsf(float)
declare ${convention} float @_Z3powff(float, float)
declare coldcc float @_Z10native_logf(float)
define ${convention} float @f(float %x, i8 %n) {
  %y = sitofp i8 %n to float
  %s = ${call("3sinf", "float %x")}
  %c = ${call("3cosf", "float %x")}
  %t = ${call("3tanf", "float %s", "nnan")}
  %l = ${call("3logf", "float %c")}
  %a = ${call("4fabsf", "float %t", "fast")}
  %p = ${call("3powff", "float %a, float %l")}
  %q = ${call("3powff", "float %l, float %y")}
  %r = ${call("3powff", "float %q, float 0.5")}
  ret float %r
}\n`;
    const rewritten = irlens(original, "--rewrite", "--prelink", "--use-native=tan,log").stdout;
    assert.doesNotMatch(rewritten, /= .*@_Z(3sin|3cos|3tan|3log|4fabs|3pow)f/);
    const { status, stderr } = spawn("opt-22", ["-passes=lint", "-disable-output"], { input: rewritten });
    assert.deepEqual([status, stderr], [0, ""], rewritten);
  });

const definition = (name, parameters, body) =>
  `define float @${name}(${parameters}) {\n  ${body.join("\n  ")}\n  ret float %r\n}\n`;
const POW = "declare float @_Z3powff(float, float)\n";
const wholePower = ["%w = sitofp i8 7 to float", "%r = call float @_Z3powff(float %x, float %w)"];

test("no fold makes a library function call itself, directly or not", () => {
  const actions = (text) => foldsIn(POW + text).map((fold) => fold?.action);
  const pown = (body) => definition("_Z4pownfi", "float %x, i32 %n", body);
  assert.deepEqual(actions(pown(wholePower) + definition("user", "float %x", wholePower)), ["none", "rewrite"]);
  assert.deepEqual(
    actions(pown(["%r = call float @helper(float %x)"]) + definition("helper", "float %x", wholePower)),
    [undefined, "none"],
  );
  // Neither calls the other until both are folded.
  const powr = definition("_Z4powrff", "float %x, float %y", wholePower);
  const positivePower = ["%a = call float @llvm.fabs.f32(float %x)", "%r = call float @_Z3powff(float %a, float %x)"];
  assert.deepEqual(actions(pown(positivePower) + powr), ["none", "none"]);
});

test("the text and a rewrite say which values a fold changes", () => {
  const text = POW + definition("f", "float %x", ["%r = call float @_Z3powff(float %x, float 0.5)"]);
  const warning = /For x = -inf, `pow` gives \+inf, but `sqrt` gives NaN\./;
  assert.match(irlens(text, "--prelink").stdout, warning);
  assert.match(irlens(text, "--prelink", "--rewrite").stderr, warning);
});

test("a fold that LLVM does not make says so, and one that it makes does not", () => {
  const sources = [
    "%v = call float @llvm.fabs.f32(float %x)",
    "%v = call float @_Z4fabsf(float %x)",
    "%v = call float @_Z3expf(float %x)",
    "%v = call afn float @_Z3expf(float %x)",
    "%v = fmul float %x, %x",
    "%s = fmul float %x, %x\n%v = fadd float %s, 1.0",
    "%v = uitofp i32 %n to float",
    "%v = sitofp i32 %n to float",
    "%s = sitofp i32 %n to float\n%v = fadd float %s, 1.0",
    "%s = sitofp i32 %n to float\n%v = call float @llvm.floor.f32(float %s)",
    "%p = alloca float, addrspace(5)\nstore float 3.0, ptr addrspace(5) %p\n%v = load float, ptr addrspace(5) %p",
  ];
  const bodies = sources.flatMap((source) =>
    ["", "afn nnan ninf"].flatMap((flags) =>
      ["float %v, float %y", "float %y, float %v"].map((operands) => [
        source,
        `%r = call ${flags} float @_Z3powff(${operands})`,
      ]),
    ),
  );
  const functions = bodies.map((body, index) => definition(`f${index}`, "float %x, float %y, i32 %n", body));
  const text = `target triple = "amdgcn-amd-amdhsa"\n${POW}declare float @_Z4fabsf(float)\ndeclare float @_Z3expf(float)\n${functions.join("")}`;
  const theirs = run("opt-22", ["-S", "-passes=amdgpu-simplifylib", "-amdgpu-prelink"], { input: text })
    .split("\ndefine ")
    .slice(1);
  const counts = { made: 0, missed: 0 };
  for (const [index, { action, llvm = "" }] of foldsIn(text, "--prelink").entries()) {
    if (action === "none" || llvm.includes("only if")) continue;
    const isMade = !theirs[index].split("\n}")[0].includes("@_Z3powff");
    assert.equal(llvm.includes("does not make this fold"), !isMade, bodies[index].join("\n"));
    counts[isMade ? "made" : "missed"]++;
  }
  assert.ok(counts.made > 10 && counts.missed > 4, JSON.stringify(counts));
});
