target triple = "dxil-pc-shadermodel6.6-library"

define float @brightness(ptr %pixels, i32 %count) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %total, %loop ]
  %at = getelementptr i16, ptr %pixels, i32 %i
  %raw = load i16, ptr %at
  %level = uitofp i16 %raw to float
  %unit = fdiv float %level, 65535.0
  %square = fmul float %unit, %unit
  %total = fadd float %sum, %square
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done

done:
  %n = uitofp i32 %count to float
  %mean = fdiv float %total, %n
  %root = call float @llvm.sqrt.f32(float %mean)
  ret float %root
}

define float @gamma(float nofpclass(nan inf) %x) {
  %y = call float @_Z3powff(float %x, float 2.0)
  ret float %y
}

declare float @_Z3powff(float, float)

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
