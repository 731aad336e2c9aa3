; An add may quiet a NaN or change its sign, so it cannot replace a plain copy.
; EXPECT rewrite wrong value
define float @src(float %v) {
  ret float %v
}

define float @tgt(float %v) {
  %r = fadd float %v, -0.0
  ret float %r
}
