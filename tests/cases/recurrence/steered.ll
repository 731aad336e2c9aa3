; A phi that steers a branch depends on itself through what the branch picks.
; EXPECT @any %seen recurrence reduction Or
; EXPECT @toggle %state recurrence unknown
; EXPECT @two_latches %state recurrence unknown
; EXPECT @reported_max %m recurrence scan
define i1 @any(ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %join ]
  %seen = phi i1 [ false, %entry ], [ %seen.next, %join ]
  br i1 %seen, label %join, label %look
look:
  %p = getelementptr i1, ptr %a, i32 %i
  %x = load i1, ptr %p
  br label %join
join:
  %seen.next = phi i1 [ true, %loop ], [ %x, %look ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i1 %seen.next
}

define i8 @toggle() {
entry:
  br label %loop
loop:
  %state = phi i8 [ 0, %entry ], [ %state.next, %join ]
  switch i8 %state, label %join [ i8 0, label %zero  i8 1, label %one ]
zero:
  br label %join
one:
  br label %join
join:
  %state.next = phi i8 [ 0, %loop ], [ 1, %zero ], [ 2, %one ]
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret i8 %state.next
}

define void @two_latches() {
entry:
  br label %loop
loop:
  %state = phi i8 [ 0, %entry ], [ 5, %low ], [ 1, %high ]
  %is.low = icmp ult i8 %state, 3
  br i1 %is.low, label %low, label %high
low:
  br label %loop
high:
  br label %loop
}

; The call happens only at each new record, so the partial maxima matter.
define i32 @reported_max() {
entry:
  br label %loop
loop:
  %m = phi i32 [ 0, %entry ], [ %m.next, %join ]
  %x = call i32 @sample()
  %record = icmp sgt i32 %x, %m
  br i1 %record, label %report, label %join
report:
  call void @announce()
  br label %join
join:
  %m.next = phi i32 [ %x, %report ], [ %m, %loop ]
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret i32 %m.next
}

declare i1 @more()
declare i32 @sample()
declare void @announce()
