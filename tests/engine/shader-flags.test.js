// For each flag, a module that sets it and a near miss that does not.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { analyse, functionOf, irlens, NATIVE, problemsOf, ROOT, run } from "../support/irlens.js";

/** A module as DXC writes it. */
function lowered({ body = "", stage = "ps", model = 8, validator = 8, uav, srv, input, output, declared, extra = "" }) {
  const list = (node) => (node ? `!{${node}}` : "null");
  const element = (semantic) =>
    semantic && `!{i32 0, !"S", i8 9, i8 ${semantic}, !{i32 0}, i8 0, i32 1, i8 1, i32 0, i8 0, null}`;
  return `target triple = "dxil-ms-dx"
%dx.types.Handle = type { i8* }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%struct.Buffer = type { i32 }
@shared = addrspace(3) global i64 0
define void @main() {
  %n = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %f = sitofp i32 %n to float
  ${body}
  ret void
}
${extra}
!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.resources = !{!3}
!dx.entryPoints = !{!4}
!0 = !{i32 1, i32 ${model}}
!1 = !{i32 1, i32 ${validator}}
!2 = !{!"${stage}", i32 6, i32 ${model}}
!3 = !{${list(srv)}, ${list(uav)}, null, null}
!4 = !{void ()* @main, !"main", !{${list(element(input))}, ${list(element(output))}, null}, !3, ${list(declared && `i32 0, i64 ${declared}`)}}
`;
}

const uav = ({ size = 1, kind = 10, ordered = false } = {}) =>
  `!{i32 0, %struct.Buffer* undef, !"", i32 0, i32 0, i32 ${size}, i32 ${kind}, i1 false, i1 false, i1 ${ordered}, !{i32 0, i32 5}}`;
const srv = (kind) => `!{i32 0, %struct.Buffer* undef, !"", i32 0, i32 0, i32 1, i32 ${kind}, i32 0, null}`;
const op = (opcode, operands = "", type = "i32") =>
  `%r = call ${type} @dx.op.other.${type}(i32 ${opcode}${operands && `, ${operands}`})`;
const heap = (isSampler) =>
  `%raw = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 0, i1 ${isSampler}, i1 false)`;
const BOUND =
  "%raw = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)";
const handle = (kind, components = 1, source = BOUND) =>
  `${source}\n  %h = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %raw, %dx.types.ResourceProperties { i32 ${4096 + kind}, i32 ${256 * components + 5} })\n  `;
const ATOMIC = op(78, "%dx.types.Handle %h, i32 0, i32 0, i32 undef, i32 undef, i64 1", "i64");
const sample = (opcode, offset = "0", clamp = "undef") =>
  op(
    opcode,
    `%dx.types.Handle undef, %dx.types.Handle undef, float %f, float %f, float undef, float undef, i32 ${offset}, i32 0, i32 undef, float ${clamp}`,
    "float",
  );

const copied = (bit) => [{ declared: 1 << bit }, { declared: 0 }];
const bodies = (sets, misses, both) => [
  { body: sets, ...both },
  { body: misses, ...both },
];

const FLAGS = {
  DisableOptimizations: copied(0),
  DisableMathRefactoring: copied(1),
  ForceEarlyDepthStencil: copied(3),
  AllResourcesBound: copied(8),
  NativeLowPrecisionMode: copied(23),
  Doubles: bodies("%d = fpext float %f to double", "%d = fadd float %f, %f"),
  EnableRawAndStructuredBuffers: [{ srv: srv(11) }, { srv: srv(10) }],
  LowPrecisionPresent: bodies("%s = trunc i32 %n to i16", "%s = trunc i32 %n to i1"),
  DX11_1_DoubleExtensions: bodies("%d = sitofp i32 %n to double", "%d = fpext float %f to double"),
  DX11_1_ShaderExtensions: bodies(op(50, "i32 %n, i32 %n, i32 %n"), op(49, "i32 %n, i32 %n, i32 %n")),
  ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer: [
    { stage: "vs", output: 5 },
    { stage: "gs", output: 5 },
  ],
  InnerCoverage: bodies(op(92), op(91)),
  StencilRef: [{ output: 20 }, { output: 17 }],
  TiledResources: bodies(sample(60, "0", "%f"), sample(60)),
  TypedUAVLoadAdditionalFormats: bodies(
    ...[4, 1].map((components) => handle(10, components) + op(68, "%dx.types.Handle %h, i32 0, i32 undef")),
    { uav: uav() },
  ),
  Max64UAVs: [{ uav: uav({ size: 9 }) }, { uav: uav({ size: 8 }) }],
  UAVsAtEveryStage: [
    { stage: "vs", uav: uav() },
    { stage: "ps", uav: uav() },
  ],
  ROVs: [{ uav: uav({ ordered: true }) }, { uav: uav() }],
  WaveOps: bodies(op(111), op(96)),
  Int64Ops: bodies("%w = zext i32 %n to i64", "%w = extractelement <2 x i32> undef, i64 0"),
  ViewID: bodies(op(138), op(108)),
  Barycentrics: [{ input: 28 }, { input: 28, model: 5, validator: 5 }],
  ShadingRate: [{ input: 29 }, { input: 3 }],
  Raytracing_Tier_1_1: bodies(op(178, "i32 0"), op(141)),
  SamplerFeedback: [
    { body: op(174), validator: 9 },
    { body: op(174), validator: 8 },
  ],
  AtomicInt64OnTypedResource: bodies(handle(10) + ATOMIC, handle(11) + ATOMIC, { uav: uav() }),
  AtomicInt64OnGroupShared: bodies(
    "%a = atomicrmw add i64 addrspace(3)* @shared, i64 1 seq_cst",
    "%a = load i64, i64 addrspace(3)* @shared",
    { stage: "cs" },
  ),
  DerivativesInMeshAndAmpShaders: [
    { body: op(83, "float %f", "float"), stage: "ms" },
    { body: op(83, "float %f", "float"), stage: "cs" },
  ],
  ResourceDescriptorHeapIndexing: bodies(heap(false), heap(true)),
  SamplerDescriptorHeapIndexing: bodies(heap(true), heap(false)),
  AtomicInt64OnHeapResource: bodies(handle(10, 1, heap(false)) + ATOMIC, handle(10) + ATOMIC, { uav: uav() }),
  ResMayNotAlias: [7, 6].map((model) => ({ body: handle(10), uav: uav(), declared: 2 ** 33, model })),
  AdvancedTextureOps: bodies(sample(60, "%n"), sample(60, "3")),
  WriteableMSAATextures: bodies(handle(3), handle(2), { uav: uav() }),
  SampleCmpWithGradientOrBias: bodies(sample(255), sample(64)),
  ExtendedCommandInfo: bodies(op(256), op(108), { stage: "vs" }),
  UsesDerivatives: bodies(sample(60), sample(62)),
  RequiresGroup: bodies(op(80, "i32 9"), op(80, "i32 2"), { stage: "cs" }),
};
const NEVER_SET = ["LEVEL9ComparisonFiltering", "ComputeShadersPlusRawAndStructuredBuffers", "RESERVED"];

function flagsOf(module) {
  const report = analyse(lowered(module));
  assert.deepEqual(problemsOf(report, "error"), []);
  // The last two flags belong to functions alone.
  return { ...report.shaderFlags, names: [report, report.functions[0]].flatMap((holder) => holder.shaderFlags.names) };
}

for (const [name, [sets, misses]] of Object.entries(FLAGS))
  test(name, () => {
    const find = (module) => flagsOf(module).flags.find((flag) => flag.name === name);
    assert.ok(find(sets)?.causes.length > 0);
    assert.ok(flagsOf(sets).names.includes(name) && !flagsOf(misses).names.includes(name));
  });

test("every flag is tested", () => {
  const defined = [
    ...readFileSync(join(ROOT, "src/analysis/shaders/flags.def"), "utf8").matchAll(/^FLAG\(\d+, +(\w+)/gm),
  ].map(([, name]) => name);
  assert.deepEqual(defined.sort(), [...Object.keys(FLAGS), ...NEVER_SET].sort());
});

test("a declared mask is compared by name", () => {
  const { undeclared, uncaused } = flagsOf({ body: op(111), declared: 4 });
  assert.deepEqual([undeclared, uncaused], [["WaveOps"], ["Doubles"]]);
  assert.deepEqual(JSON.parse(run(NATIVE, ["--decode=declared=1056768, actual=1048576"])).uncaused, [
    "TypedUAVLoadAdditionalFormats",
  ]);
});

test("what cannot be read gets a warning", () => {
  const warningOf = (text) =>
    problemsOf(analyse(text), "warning")
      .map(({ message }) => message)
      .join();
  assert.match(warningOf(lowered({ body: op(9999) })), /opcode 9999/);
  assert.match(warningOf(lowered({ validator: 40 })), /validator 1\.40/);
  assert.match(warningOf(lowered({ uav: "!{i32 0}" })), /dx\.resources|resource/);
  assert.match(warningOf(lowered({}).replace(/!dx.valver.*/, "")), /dx\.valver/);
  assert.equal(warningOf(lowered({})), "");
});

const TRIPLE = 'target triple = "dxil-pc-shadermodel6.7-library"\n';

test("flags flow through recursion", () => {
  const calling = (name, callee, body = "") =>
    `define void @${name}() {\n  call void @${callee}()\n  ${body}\n  ret void\n}\n`;
  const { functions } = analyse(
    TRIPLE +
      calling("a", "b") +
      calling("b", "c") +
      calling("c", "b", "%w = call i32 @llvm.dx.wave.getlaneindex()") +
      calling("d", "d"),
  );
  assert.deepEqual(
    functions.map(({ shaderFlags }) => shaderFlags.names),
    [["WaveOps"], ["WaveOps"], ["WaveOps"], []],
  );
});

test("entry points must agree on optnone", () => {
  const entry = (name, attributes) => `define void @${name}() ${attributes} "hlsl.shader"="compute" {\n  ret void\n}\n`;
  assert.deepEqual(
    problemsOf(analyse(TRIPLE + entry("a", "noinline optnone") + entry("b", "")), "warning")
      .filter(({ message }) => message.includes("optnone"))
      .map(({ line }) => line),
    [5],
  );
});

test("other IR has flags only under a profile", () => {
  const text = functionOf("%d = fpext float %x to double\n%r = fptrunc double %d to float");
  assert.equal(analyse(text).shaderFlags, undefined);
  assert.equal(analyse(text, "--shader=cs_6_6").shaderFlags.mask, "0x4");
  assert.equal(irlens(text, "--shader=pixel").status, 2);
});

test("dx.op calls are named, and follow DXIL's floating-point rules", () => {
  const { values } = analyse(lowered({ body: "%r = call float @dx.op.unary.f32(i32 7, float %f)" })).functions[0];
  assert.deepEqual([values.at(-1).operation, values.at(-1).range[1]], ["Saturate", "1"]);
});
