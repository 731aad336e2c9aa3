define float @kept(float nofpclass(nan inf zero) %x) {
  %exact = fdiv float %x, %x
  ret float %exact
}

define float @flushed(float nofpclass(nan inf zero) %x) #0 {
  %risky = fdiv float %x, %x
  ret float %risky
}

attributes #0 = {
  "denormal-fp-math"="preserve-sign,preserve-sign" }
