define float @fused(float noundef %x,
                    float noundef nofpclass(zero) %y) {
  %once = call float @llvm.fma.f32(float %x, float %x, float %y)
  %square = fmul float %x, %x
  %twice = fadd float %square, %y
  ret float %once
}
