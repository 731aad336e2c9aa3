; These hold of the body.
; EXPECT rewrite correct
define float @src(ptr %p) {
  %r = load float, ptr %p
  ret float %r
}

define float @tgt(ptr readonly captures(none) %p) nounwind willreturn memory(argmem: read) {
  %r = load float, ptr %p
  ret float %r
}
