define float @largest(ptr %data, i64 %count) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %best = phi float [ 0.0, %entry ], [ %kept, %loop ]
  %at = getelementptr float, ptr %data, i64 %i
  %x = load float, ptr %at
  %larger = fcmp ogt float %x, %best
  %kept = select i1 %larger, float %x, float %best
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done

done:
  ret float %kept
}
