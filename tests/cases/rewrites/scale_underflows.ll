; Halving the least subnormal gives zero, so the sign test changes.
; EXPECT rewrite wrong value
define i1 @src(double %v) {
  %half = fmul double %v, 0.5
  %r = fcmp ogt double %half, 0.0
  ret i1 %r
}

define i1 @tgt(double %v) {
  %r = fcmp ogt double %v, 0.0
  ret i1 %r
}
