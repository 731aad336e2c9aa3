; The source may choose what the target does.
; EXPECT rewrite correct
define float @src(float %x) {
  %n = fneg float %x
  %r = freeze float %n
  ret float %r
}

define float @tgt(float %x) {
  %f = freeze float %x
  %r = fneg float %f
  ret float %r
}
