// A loop's verdict on its header, and a shader's resources.
import { addressOf, pageTest } from "./user.js";

const MOMENTS = `define float @moments(ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %sum.next, %loop ]
  %peak = phi float [ 0.0, %entry ], [ %peak.next, %loop ]
  %p = getelementptr inbounds float, ptr %a, i32 %i
  %x = load float, ptr %p
  %sum.next = fadd float %sum, %x
  %peak.next = call float @llvm.maxnum.f32(float %peak, float %x)
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %ratio = fdiv float %peak.next, %sum.next
  ret float %ratio
}`;

pageTest("a loop's header names what blocks it, and one press mends all of it", async (user) => {
  await user.visit(addressOf(MOMENTS));
  await user.sees(user.note("loop:", "loop"), "%sum, %peak block vectorising");
  await user.point("loop:");
  await user.sees(user.panel, "with values read as signed");
  await user.press("Add reassoc nnan nsz");
  await user.sees(user.note("loop:", "loop"), "recurrences allow vectorising");
  await user.sees(user.panel, "dependences and cost are not judged");
});

pageTest("the Shader tab lists the resources", async (user) => {
  await user.visit(
    addressOf(`target triple = "dxil-pc-shadermodel6.6-compute"
@.str = private constant [4 x i8] c"Out\\00"
define void @main() {
  %out = call target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr @.str)
  ret void
}`),
  );
  await user.tab("Shader");
  await user.sees(user.panel, "u2, RWBuffer<float4> Out");
});
