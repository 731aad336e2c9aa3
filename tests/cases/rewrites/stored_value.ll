; The difference is in memory.
; EXPECT rewrite wrong memory
define void @src(ptr noundef %out, float %v) {
  %r = fmul float %v, 0.0
  store float %r, ptr %out
  ret void
}

define void @tgt(ptr noundef %out, float %v) {
  store float 0.0, ptr %out
  ret void
}
