; Scaling up cannot reach zero.
; EXPECT rewrite correct
define i1 @src(double %v) {
  %big = fmul double %v, 1000.0
  %r = fcmp ogt double %big, 0.0
  ret i1 %r
}

define i1 @tgt(double %v) {
  %r = fcmp ogt double %v, 0.0
  ret i1 %r
}
