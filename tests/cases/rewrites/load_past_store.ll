; The two pointers may be one, so the load cannot move above the store.
; EXPECT rewrite wrong value
define float @src(ptr %p, ptr %q) {
  store float 1.0, ptr %p
  %r = load float, ptr %q
  ret float %r
}

define float @tgt(ptr %p, ptr %q) {
  %r = load float, ptr %q
  store float 1.0, ptr %p
  ret float %r
}
