; `reassoc` may allow this difference.
; EXPECT rewrite unknown
define float @src(float %x, float %y, float %z) {
  %a = fadd reassoc nsz float %x, %y
  %r = fadd reassoc nsz float %a, %z
  ret float %r
}

define float @tgt(float %x, float %y, float %z) {
  %a = fadd reassoc nsz float %y, %z
  %r = fadd reassoc nsz float %x, %a
  ret float %r
}
