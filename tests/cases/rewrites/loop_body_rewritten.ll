; Each iteration does the same.
; EXPECT rewrite correct
define float @src(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds float, ptr %p, i64 %i
  %v = load float, ptr %at
  %half = fdiv float %v, 2.0
  %more = fadd float %sum, %half
  %next = add nsw i64 %i, 1
  %go = icmp slt i64 %next, %n
  br i1 %go, label %loop, label %end
end:
  ret float %more
}

define float @tgt(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds float, ptr %p, i64 %i
  %v = load float, ptr %at
  %half = fmul float %v, 0.5
  %more = fadd float %half, %sum
  %next = add nsw i64 %i, 1
  %go = icmp slt i64 %next, %n
  br i1 %go, label %loop, label %end
end:
  ret float %more
}
