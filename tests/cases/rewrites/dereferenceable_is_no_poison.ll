; A `dereferenceable` pointer is not poison, even without `noundef`.
; EXPECT rewrite correct
define i8 @src(ptr dereferenceable(1) %p) {
  ret i8 0
}

define i8 @tgt(ptr dereferenceable(1) %p) {
  %unused = load i8, ptr %p
  ret i8 0
}
