; The target stores through an argument that it says it only reads.
; EXPECT rewrite unknown
define void @src(ptr %p) {
  store i8 0, ptr %p
  ret void
}

define void @tgt(ptr readonly %p) {
  store i8 0, ptr %p
  ret void
}
