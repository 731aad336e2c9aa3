; With `noalias` it can.
; EXPECT rewrite correct
define float @src(ptr noalias %p, ptr %q) {
  store float 1.0, ptr %p
  %r = load float, ptr %q
  ret float %r
}

define float @tgt(ptr noalias %p, ptr %q) {
  %r = load float, ptr %q
  store float 1.0, ptr %p
  ret float %r
}
