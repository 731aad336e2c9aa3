; A signalling NaN can take the least lane with it, so the minimum may be above that lane.

define half @gap(half noundef %x) {
  %v = insertelement <4 x half> <half 0.25, half 0.5, half -1.5, half 0.5>, half %x, i32 0
  %least = call half @llvm.vector.reduce.fmin.v4f16(<4 x half> %v)
  %r = fsub half %least, -1.0
  ret half %r
}

; EXPECT @gap %r may pnorm
