; Without it, it counts.
; EXPECT rewrite wrong value
define float @src(float %x, float %y, float %z) {
  %a = fadd float %x, %y
  %r = fadd float %a, %z
  ret float %r
}

define float @tgt(float %x, float %y, float %z) {
  %a = fadd float %y, %z
  %r = fadd float %x, %a
  ret float %r
}
