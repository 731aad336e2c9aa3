; A call sees the same value.
; EXPECT rewrite correct
define void @src(float %x) {
  %a = fmul float %x, 2.0
  call void @use(float %a)
  ret void
}

define void @tgt(float %x) {
  %a = fadd float %x, %x
  call void @use(float %a)
  ret void
}

declare void @use(float)
