; Two stores become one of a vector.
; EXPECT rewrite correct
define void @src(ptr %p, float %x) {
  %q = getelementptr inbounds float, ptr %p, i64 1
  store float %x, ptr %p
  store float 2.0, ptr %q
  ret void
}

define void @tgt(ptr %p, float %x) {
  %v = insertelement <2 x float> <float poison, float 2.0>, float %x, i64 0
  store <2 x float> %v, ptr %p, align 4
  ret void
}
