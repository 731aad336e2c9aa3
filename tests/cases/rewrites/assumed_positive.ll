; An assumption narrows the inputs.
; OPTIONS --assume=src:%x=>0
; EXPECT rewrite correct
define float @src(float %x) {
  %r = call float @llvm.fabs.f32(float %x)
  ret float %r
}

define float @tgt(float %x) {
  ret float %x
}
