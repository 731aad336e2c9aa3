; A loop is searched for a counterexample.
; EXPECT rewrite wrong value
define float @src(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds float, ptr %p, i64 %i
  %v = load float, ptr %at
  %more = fadd float %sum, %v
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
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds float, ptr %p, i64 %i
  %v = load float, ptr %at
  %more = fadd float %sum, %v
  %next = add nsw i64 %i, 1
  %go = icmp slt i64 %next, %n
  br i1 %go, label %loop, label %end
end:
  ret float %more
}
