define float @sum(ptr %values, i64 %count) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %step, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %next, %loop ]
  %at = getelementptr float, ptr %values, i64 %i
  %value = load float, ptr %at
  %next = fadd reassoc float %sum, %value
  %step = add nuw i64 %i, 1
  %more = icmp ult i64 %step, %count
  br i1 %more, label %loop, label %done

done:
  ret float %next
}
