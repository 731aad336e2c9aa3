; For equal operands one gives -0 and the other +0.
; EXPECT rewrite wrong value
define float @src(float %a, float %b) {
  %gap = fsub float %a, %b
  %r = fneg float %gap
  ret float %r
}

define float @tgt(float %a, float %b) {
  %r = fsub float %b, %a
  ret float %r
}
