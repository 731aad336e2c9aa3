; With a small fraction the same rewrite is right.
; EXPECT rewrite correct
define i16 @src(i16 %n) {
  %real = uitofp i16 %n to float
  %sum = fadd float %real, 0.25
  %r = fptoui float %sum to i16
  ret i16 %r
}

define i16 @tgt(i16 %n) {
  ret i16 %n
}
