define float @halve_ten_times() {
entry:
  %x = alloca float
  %i = alloca i32
  store float 1.0, ptr %x
  store i32 0, ptr %i
  br label %test

test:
  %0 = load i32, ptr %i
  %more = icmp slt i32 %0, 10
  br i1 %more, label %body, label %done

body:
  %1 = load float, ptr %x
  %half = fmul float %1, 0.5
  store float %half, ptr %x
  %next = add nsw i32 %0, 1
  store i32 %next, ptr %i
  br label %test

done:
  %result = load float, ptr %x
  ret float %result
}
