; One third is not exact.
; EXPECT rewrite wrong value
define float @src(float %v) {
  %r = fdiv float %v, 3.0
  ret float %r
}

define float @tgt(float %v) {
  %r = fmul float %v, 0x3FD5555560000000
  ret float %r
}
