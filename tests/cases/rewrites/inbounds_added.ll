; A new `inbounds` may be broken, though no term shows it.
; EXPECT rewrite unknown
define ptr @src(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 4
  ret ptr %r
}

define ptr @tgt(ptr %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %r
}
