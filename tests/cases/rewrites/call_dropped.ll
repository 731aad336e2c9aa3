; What a call does is not known.
; EXPECT rewrite unknown
define void @src(float %x) {
  call void @use(float %x)
  ret void
}

define void @tgt(float %x) {
  ret void
}

declare void @use(float)
