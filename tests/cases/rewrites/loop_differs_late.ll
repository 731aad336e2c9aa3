; They part only in the hundredth iteration, which no search reaches.
; EXPECT rewrite unknown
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
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds float, ptr %p, i64 %i
  %v = load float, ptr %at
  %late = icmp eq i64 %i, 99
  %w = select i1 %late, float 1.0, float %v
  %more = fadd float %sum, %w
  %next = add nsw i64 %i, 1
  %go = icmp slt i64 %next, %n
  br i1 %go, label %loop, label %end
end:
  ret float %more
}
