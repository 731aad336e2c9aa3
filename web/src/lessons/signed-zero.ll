define float @add_zero(float %x) {
  %plus = fadd float %x, 0.0
  %minus = fadd float %x, -0.0
  ret float %plus
}

define float @tell_apart() {
  %up = fdiv float 1.0, 0.0
  %down = fdiv float 1.0, -0.0
  ret float %down
}
