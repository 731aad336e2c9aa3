define i32 @prefix_sums(ptr %data, i64 %count) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %at = getelementptr i32, ptr %data, i64 %i
  %x = load i32, ptr %at
  %total = add i32 %sum, %x
  store i32 %total, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done

done:
  ret i32 %total
}
