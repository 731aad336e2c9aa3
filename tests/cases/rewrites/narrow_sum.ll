; A float sum done in double rounds twice, which is harmless for one add.
; EXPECT rewrite correct
define float @src(float %a, float %b) {
  %wa = fpext float %a to double
  %wb = fpext float %b to double
  %sum = fadd double %wa, %wb
  %r = fptrunc double %sum to float
  ret float %r
}

define float @tgt(float %a, float %b) {
  %r = fadd float %a, %b
  ret float %r
}
