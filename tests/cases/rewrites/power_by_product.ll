; The error of `pow` may explain each difference here.
; OPTIONS --assume=src:%x=[1,2]
; EXPECT rewrite unknown
define double @src(double noundef nofpclass(nan) %x) {
  %r = call double @llvm.pow.f64(double %x, double 3.0)
  ret double %r
}

define double @tgt(double noundef nofpclass(nan) %x) {
  %s = fmul double %x, %x
  %r = fmul double %s, %x
  ret double %r
}
