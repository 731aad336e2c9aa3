; A signalling NaN can take the least lane with it, so the minimum may be above that lane.

define half @gap(half noundef %x, half noundef %y) {
entry:
  %v = insertelement <4 x half> <half 0.25, half 0.5, half -1.5, half 0.5>, half %x, i32 0
  %least = call half @llvm.vector.reduce.fmin.v4f16(<4 x half> %v)
  %is_above = fcmp oge half %y, -1.0
  br i1 %is_above, label %above, label %end
above:
  %r = fsub half %least, %y
  ret half %r
end:
  ret half 0.0
}

; EXPECT @gap %r may pnorm
