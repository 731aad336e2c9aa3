; ninf moves from one arm to the select, so -inf, which took the other arm, becomes poison.
; EXPECT rewrite wrong poison
define float @src(float noundef %v) {
  %up = fcmp ogt float %v, 8.0
  %flip = fneg ninf float %v
  %r = select i1 %up, float %flip, float %v
  ret float %r
}

define float @tgt(float noundef %v) {
  %up = fcmp ogt float %v, 8.0
  %flip = fneg ninf float %v
  %r = select ninf i1 %up, float %flip, float %v
  ret float %r
}
