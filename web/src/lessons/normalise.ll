define float @naive(float nofpclass(nan inf) %x) {
  %square = fmul float %x, %x
  %length = call float @llvm.sqrt.f32(float %square)
  %unit = fdiv float %x, %length
  ret float %unit
}

define float @safe(float nofpclass(nan inf) %x) {
  %square = fmul float %x, %x
  %padded = fadd float %square, 0x3D70000000000000
  %length = call float @llvm.sqrt.f32(float %padded)
  %safe_unit = fdiv float %x, %length
  ret float %safe_unit
}
