; Poison comes in as an input too.
; EXPECT rewrite wrong poison
define float @src(float %x) {
  %r = freeze float %x
  ret float %r
}

define float @tgt(float %x) {
  ret float %x
}
