; Where inputs are flushed, a product by one is no copy.
; EXPECT rewrite wrong value
define float @src(float %x) "denormal-fp-math"="preserve-sign" {
  %r = fmul float %x, 1.0
  ret float %r
}

define float @tgt(float %x) "denormal-fp-math"="preserve-sign" {
  ret float %x
}
