; Poison is worse than undef.
; EXPECT rewrite wrong poison
define <2 x float> @src(float %x) {
  %r = insertelement <2 x float> undef, float %x, i64 0
  ret <2 x float> %r
}

define <2 x float> @tgt(float %x) {
  %r = insertelement <2 x float> poison, float %x, i64 0
  ret <2 x float> %r
}
