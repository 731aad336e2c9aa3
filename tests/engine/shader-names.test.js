// Shaders in the words of their HLSL source, and what is said when the text lacks something.
import assert from "node:assert/strict";
import { test } from "node:test";
import { bitcodeOf, containerOf } from "../support/container.js";
import { analyse, irlens, problemsOf } from "../support/irlens.js";

const HANDLE = "%dx.types.Handle";
const LOAD = `call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, ${HANDLE} %out, i32 undef, i32 0, i32 0, i32 undef, i32 undef, i32 undef, i32 undef)`;

/** A pixel shader as `dxc -Fc` lists it. */
const listing = ({
  body,
  banner = "",
  symbol = '%"class.RWTexture2D<vector<float, 4> >"* undef',
  name = "",
  model = 0,
  mask = 0,
  extra = "",
}) =>
  `${banner}
target triple = "dxil-ms-dx"
${HANDLE} = type { i8* }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%dx.types.CBufRet.f32 = type { float, float, float, float }
%"class.RWTexture2D<vector<float, 4> >" = type { <4 x float> }
%struct.Lamp = type { <3 x float>, float, <2 x float> }
%Scene = type { float, <2 x float>, [3 x <4 x float>], [2 x %struct.Lamp], [2 x float] }
define void @main() {
  %out = call ${HANDLE} @dx.op.createHandle(i32 57, i8 1, i32 0, i32 2, i1 false)
  %scene = call ${HANDLE} @dx.op.createHandle(i32 57, i8 2, i32 0, i32 1, i1 false)
  ${body.join("\n  ")}
  ret void
}
!dx.version = !{!{i32 1, i32 ${model}}}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.resources = !{!3}
!dx.entryPoints = !{!6}
!1 = !{i32 1, i32 8}
!2 = !{!"ps", i32 6, i32 ${model}}
!3 = !{null, !{!4}, !{!5}, null}
!4 = !{i32 0, ${symbol}, !"${name}", i32 3, i32 2, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}
!5 = !{i32 0, %Scene* undef, !"${name && "Scene"}", i32 0, i32 1, i32 1, i32 160, null}
!6 = !{void ()* @main, !"main", !{!{!7}, !{!8}, null}, !3, !{i32 0, i64 ${mask}}}
!7 = !{i32 0, !"TEXCOORD", i8 9, i8 0, !{i32 3, i32 4}, i8 2, i32 2, i8 2, i32 0, i8 0, null}
!8 = !{i32 0, !"SV_Depth", i8 9, i8 17, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}
${extra}`.replace(/!dx.version = !{(.*)}/, "!dx.version = !{!0}\n!0 = $1");

const namesIn = (text) => analyse(text).functions[0].values.flatMap(({ hlsl }) => hlsl ?? []);

test("resources and signature elements have their HLSL names", () => {
  const body = [
    "%v = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 1, i8 1, i32 undef)",
    "call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %v)",
    `%texel = ${LOAD}`,
  ];
  const text = listing({ body, name: "Output", mask: 0x2000 });
  assert.deepEqual(namesIn(text), [
    "u2 space3, RWTexture2D<float4> Output",
    "b1, cbuffer Scene",
    "TEXCOORD4.y",
    "SV_Depth",
    "Output",
  ]);
  assert.match(
    analyse(text).shaderFlags.flags[0].causes[0].reason,
    /typed UAV \(u2 space3, RWTexture2D<float4> Output\)/,
  );
  assert.match(irlens(text).stdout, /%v = .*; TEXCOORD4\.y/);
});

const BANNER = `; Buffer Definitions:
;
; cbuffer Scene
; {
;
;   struct Scene
;   {
;
;       float time;                   ; Offset:    0
;       float2 jitter;                ; Offset:    4
;       column_major float4x3 view;   ; Offset:   16
;       struct struct.Lamp
;       {
;
;           float3 colour;            ; Offset:   64
;           float power;              ; Offset:   76
;           float2 cone;              ; Offset:   80
;
;       } lamps[2];;                  ; Offset:   64
;
;       float weights[2];             ; Offset:  128
;
;   } Scene;                          ; Offset:    0 Size:   148
;
; }
;
; Resource Bindings:
;
; Name         Type  Format         Dim      ID      HLSL Bind  Count
; ------ ---------- ------- ----------- ------- -------------- ------
; Scene     cbuffer      NA          NA     CB0            cb1     1
; Output        UAV     f32          2d      U0      u2,space3     1
;`;
const field = (name, offset, more = "") => `!{i32 6, !"${name}", ${more}i32 3, i32 ${offset}}`;
const ANNOTATIONS = `!dx.typeAnnotations = !{!20}
!20 = !{i32 0, %struct.Lamp undef, !21, %Scene undef, !22}
!21 = !{i32 24, ${field("colour", 0)}, ${field("power", 12)}, ${field("cone", 16)}}
!22 = !{i32 148, ${field("time", 0)}, ${field("jitter", 4)}, ${field("view", 16, "i32 2, !{i32 4, i32 3, i32 2}, ")}, ${field("lamps", 64)}, ${field("weights", 128)}}`;

for (const [source, options] of Object.entries({
  comments: { banner: BANNER },
  metadata: { name: "Output", extra: ANNOTATIONS },
}))
  test(`a constant buffer's fields are named from ${source}`, () => {
    const places = {
      "0.0": "time",
      0.2: "jitter.y",
      0.3: null,
      2.3: "view[3][1]",
      4.3: "lamps[0].power",
      7.1: "lamps[1].cone.y",
      "9.0": "weights[1]",
      "10.0": null,
    };
    const body = Object.keys(places).flatMap((place) => [
      `%row${place} = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, ${HANDLE} %scene, i32 ${place.split(".")[0]})`,
      `%at${place} = extractvalue %dx.types.CBufRet.f32 %row${place}, ${place.at(-1)}`,
    ]);
    const expected = Object.entries(places).flatMap(([place, name]) => [
      "Scene",
      name ? `Scene.${name}` : `Scene, c${place.slice(0, -1)}${"xyzw"[place.at(-1)]}`,
    ]);
    assert.deepEqual(namesIn(listing({ body, ...options })), [
      "u2 space3, RWTexture2D<float4> Output",
      "b1, cbuffer Scene",
      ...expected,
    ]);
  });

test("a container keeps its UAVs' element types, and its STAT part gives the names", () => {
  const texture = (lanes) => ({
    name: `class.RWTexture2D${lanes}`,
    fields: [lanes > 1 ? { lanes, of: "float" } : "float"],
  });
  const scene = { name: "Scene", fields: ["float"] };
  const moduleOf = (names, more) =>
    bitcodeOf({
      "dx.shaderModel": ["cs", 6, 0],
      "dx.resources": [
        null,
        [4, 1].map((lanes, id) => [
          id,
          { undef: { pointer: texture(lanes) } },
          names[id],
          0,
          id,
          1,
          2,
          0,
          0,
          0,
          [0, 9],
        ]),
        [[0, { undef: { pointer: scene } }, names[2], 0, 0, 1, 4, null]],
        null,
      ],
      "dx.entryPoints": [null, "", null, null, null],
      ...more,
    });
  const DXIL = moduleOf(["", "", ""]);
  const STAT = moduleOf(["Colour", "Depth", "Scene"], {
    "dx.typeAnnotations": [0, { undef: scene }, [4, [6, "time", 3, 0]]],
  });
  const declarations = (parts) =>
    analyse(containerOf(parts)).shaderFlags.resources.map(({ declaration }) => declaration);
  const bare = ["u0, RWTexture2D<float4>", "u1, RWTexture2D<float>", "b0, cbuffer"];
  assert.deepEqual(declarations({ DXIL }), bare);
  assert.deepEqual(declarations({ STAT: STAT.subarray(0, 40), DXIL }), bare);
  assert.deepEqual(declarations({ STAT, DXIL }), [`${bare[0]} Colour`, `${bare[1]} Depth`, `${bare[2]} Scene`]);
  assert.match(irlens(containerOf({ STAT, DXIL })).stdout, /!"time"/);
});

test("without a UAV's element type, the declared bit is copied, with one note", () => {
  for (const mask of [0, 0x2000]) {
    const report = analyse(listing({ body: [`%a = ${LOAD}`, `%b = ${LOAD}`], symbol: "ptr undef", mask }));
    assert.deepEqual([BigInt(report.shaderFlags.mask), problemsOf(report, "warning")], [BigInt(mask), []]);
    assert.equal(
      report.diagnostics.filter(({ message }) => message.includes("copied from the declared mask")).length,
      1,
    );
  }
});

test("a flag that needs a higher shader model than the profile's gets a warning", () => {
  const warnings = (model) =>
    problemsOf(
      analyse(listing({ body: ["%view = call i32 @dx.op.viewID.i32(i32 138)"], model, mask: 2 ** 21 })),
      "warning",
    ).map(({ message }) => message);
  assert.deepEqual([warnings(0), warnings(1)], [["ViewID needs shader model 6.1, but the profile's is 6.0"], []]);
});

test("clang's handles are named too", () => {
  const type = 'target("dx.TypedBuffer", <2 x i32>, 1, 0, 0)';
  const names = namesIn(`target triple = "dxil-pc-shadermodel6.6-compute"
@.str = private unnamed_addr constant [5 x i8] c"Bins\\00"
define void @main() {
  %bins = call ${type} @llvm.dx.resource.handlefrombinding(i32 1, i32 4, i32 -1, i32 0, ptr @.str)
  ret void
}`);
  assert.deepEqual(names, ["u4 space1, RWBuffer<uint2> Bins[]"]);
});
