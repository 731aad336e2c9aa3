; The values are the same, but the target allows more.
; EXPECT rewrite unknown
define float @src(float %x, float %y, float %z) {
  %a = fadd float %x, %y
  %r = fadd float %a, %z
  ret float %r
}

define float @tgt(float %x, float %y, float %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}
