; From clang -O0, with names kept, and tidied:
;   float grow(float limit) {
;     float total = 1;
;     while (total < limit) {
;       if (total > 8) total = total + 8;
;       else total = total * 2;
;     }
;     return total;
;   }
define float @grow(float %limit) {
entry:
  %limit.addr = alloca float
  %total = alloca float
  store float %limit, ptr %limit.addr
  store float 1.000000e+00, ptr %total
  br label %while.cond

while.cond:
  %0 = load float, ptr %total
  %1 = load float, ptr %limit.addr
  %cmp = fcmp olt float %0, %1
  br i1 %cmp, label %while.body, label %while.end

while.body:
  %2 = load float, ptr %total
  %cmp1 = fcmp ogt float %2, 8.000000e+00
  br i1 %cmp1, label %if.then, label %if.else

if.then:
  %3 = load float, ptr %total
  %add = fadd float %3, 8.000000e+00
  store float %add, ptr %total
  br label %if.end

if.else:
  %4 = load float, ptr %total
  %mul = fmul float %4, 2.000000e+00
  store float %mul, ptr %total
  br label %if.end

if.end:
  br label %while.cond

while.end:
  %5 = load float, ptr %total
  ret float %5
}
