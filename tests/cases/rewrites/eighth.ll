; One eighth is exact.
; EXPECT rewrite correct
define double @src(double %v) {
  %r = fdiv double %v, 8.0
  ret double %r
}

define double @tgt(double %v) {
  %r = fmul double %v, 0.125
  ret double %r
}
