; Results need not be flushed.
; EXPECT rewrite correct
define float @src(float %x) "denormal-fp-math"="preserve-sign,ieee" {
  %r = fmul float %x, 1.0
  ret float %r
}

define float @tgt(float %x) "denormal-fp-math"="preserve-sign,ieee" {
  ret float %x
}
