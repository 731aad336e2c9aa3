; Both sides take the same sine.
; EXPECT rewrite correct
define float @src(float %x, float %y) {
  %s = call float @llvm.sin.f32(float %x)
  %n = fneg float %s
  %r = fsub float %y, %n
  ret float %r
}

define float @tgt(float %x, float %y) {
  %s = call float @llvm.sin.f32(float %x)
  %r = fadd float %s, %y
  ret float %r
}
