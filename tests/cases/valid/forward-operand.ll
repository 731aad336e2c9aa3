; An operand may be defined further down the text.
; EXPECT opens
; EXPECT @f %r never nnorm
define float @f(float %x) {
entry:
  br label %later
done:
  %r = call float @llvm.fabs.f32(float %v)
  ret float %r
later:
  %v = fadd float %x, 1.0
  br label %done
}
