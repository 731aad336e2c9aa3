; A back end that learns the operand folds this compare as if nothing were flushed, so both edges can be taken.

define float @above_zero(float noundef nofpclass(nan inf zero norm nsub) %x) #0 {
  %c = fcmp ogt float %x, 0.0
  br i1 %c, label %yes, label %no
yes:
  %kept = fneg float %x
  ret float %kept
no:
  %flushed = fneg float %x
  ret float %flushed
}

attributes #0 = { "denormal-fp-math"="preserve-sign,preserve-sign" }

; EXPECT @above_zero %kept may nsub
; EXPECT @above_zero %flushed may nsub
