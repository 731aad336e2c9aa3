; The call may read what is stored.
; EXPECT rewrite unknown
define void @src(ptr %p, float %x) {
  store float %x, ptr %p
  call void @use(float %x)
  ret void
}

define void @tgt(ptr %p, float %x) {
  call void @use(float %x)
  store float %x, ptr %p
  ret void
}

declare void @use(float)
