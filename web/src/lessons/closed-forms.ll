define i64 @closed_forms(ptr %data, i64 %count) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %triangle = phi i64 [ 0, %entry ], [ %t, %loop ]
  %power = phi i64 [ 1, %entry ], [ %p, %loop ]
  %hash = phi i64 [ 0, %entry ], [ %h, %loop ]
  %at = getelementptr i64, ptr %data, i64 %i
  %x = load i64, ptr %at
  %t = add i64 %triangle, %i
  %p = mul i64 %power, 3
  %both = add i64 %triangle, %power
  store i64 %both, ptr %at
  %scaled = mul i64 %hash, 31
  %h = add i64 %scaled, %x
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done

done:
  ret i64 %h
}
