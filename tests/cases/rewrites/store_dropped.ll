; A store that is not overwritten is seen.
; EXPECT rewrite wrong memory
define void @src(ptr %p, i1 %c) {
  store i32 1, ptr %p
  br i1 %c, label %again, label %end
again:
  store i32 2, ptr %p
  br label %end
end:
  ret void
}

define void @tgt(ptr %p, i1 %c) {
  br i1 %c, label %again, label %end
again:
  store i32 2, ptr %p
  br label %end
end:
  ret void
}
