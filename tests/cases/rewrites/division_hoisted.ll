; The divisor may be zero where the source does not divide.
; EXPECT rewrite wrong undefined
define i32 @src(i32 noundef %a, i32 noundef %b) {
entry:
  %z = icmp eq i32 %b, 0
  br i1 %z, label %end, label %divide
divide:
  %q = udiv i32 %a, %b
  br label %end
end:
  %r = phi i32 [ 0, %entry ], [ %q, %divide ]
  ret i32 %r
}

define i32 @tgt(i32 noundef %a, i32 noundef %b) {
  %z = icmp eq i32 %b, 0
  %q = udiv i32 %a, %b
  %r = select i1 %z, i32 0, i32 %q
  ret i32 %r
}
