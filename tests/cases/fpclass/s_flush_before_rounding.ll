; Half of the double just below 2^-1021 rounds up to the least normal, but x86 flushes it.

define double @half_of(i1 %c) #0 {
  %x = select i1 %c, double 0x001FFFFFFFFFFFFF, double 1.0
  %r = fmul double %x, 0.5
  ret double %r
}

attributes #0 = { "denormal-fp-math"="preserve-sign,preserve-sign" }

; EXPECT @half_of %r may pzero
