; A body that the text has is followed.
; EXPECT rewrite correct
define float @src(float %x) {
  %r = call float @twice(float %x)
  ret float %r
}

define float @tgt(float %x) {
  %r = fmul float %x, 2.0
  ret float %r
}

define float @twice(float %v) {
  %r = fadd float %v, %v
  ret float %r
}
