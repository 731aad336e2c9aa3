; And so may a new attribute of an argument.
; EXPECT rewrite unknown
define ptr @src(ptr %p) {
  ret ptr %p
}

define ptr @tgt(ptr nonnull %p) {
  ret ptr %p
}
