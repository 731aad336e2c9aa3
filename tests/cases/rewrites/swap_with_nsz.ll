; With nsz the source may give either zero.
; EXPECT rewrite correct
define float @src(float %a, float %b) {
  %gap = fsub nsz float %a, %b
  %r = fneg nsz float %gap
  ret float %r
}

define float @tgt(float %a, float %b) {
  %r = fsub nsz float %b, %a
  ret float %r
}
