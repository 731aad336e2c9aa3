; Nothing says that the pointer may be read where the source does not read it.
; EXPECT rewrite unknown
define float @src(ptr noundef align 4 %p, i1 %c) {
entry:
  br i1 %c, label %read, label %end
read:
  %v = load float, ptr %p
  br label %end
end:
  %r = phi float [ %v, %read ], [ 0.0, %entry ]
  ret float %r
}

define float @tgt(ptr noundef align 4 %p, i1 %c) {
  %v = load float, ptr %p
  %r = select i1 %c, float %v, float 0.0
  ret float %r
}
