; The dataflow's rules bound a math function.
; EXPECT rewrite correct
define i1 @src(float %x) {
  %e = call float @llvm.exp.f32(float %x)
  %r = fcmp olt float %e, 0.0
  ret i1 %r
}

define i1 @tgt(float %x) {
  ret i1 false
}
