; The select's condition follows from the counter, but both arms bring the same step.
; EXPECT @f %i recurrence induction int

define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %small = icmp ult i32 %i, 8
  %one = add i32 %i, 1
  %other = add i32 %i, 1
  %next = select i1 %small, i32 %one, i32 %other
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}
