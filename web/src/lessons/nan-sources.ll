define float @sources(float nofpclass(nan) %x,
                      float nofpclass(nan) %y) {
  %difference = fsub float %x, %y
  %product = fmul float %x, %y
  %quotient = fdiv float %x, %y
  %root = call float @llvm.sqrt.f32(float %x)
  %spread = fadd float %root, 1.0
  %safe = fmul float %x, 2.0
  ret float %spread
}
