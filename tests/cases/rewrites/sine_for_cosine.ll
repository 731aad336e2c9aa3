; No error explains this.
; EXPECT rewrite wrong value
define float @src(float %x) {
  %r = call float @llvm.sin.f32(float %x)
  ret float %r
}

define float @tgt(float %x) {
  %r = call float @llvm.cos.f32(float %x)
  ret float %r
}
