; Two computations of a NaN may give two NaNs, where one gives one.
; EXPECT rewrite wrong value
define <2 x half> @src(half noundef %x) {
  %s = call half @llvm.sqrt.f16(half %x)
  %v = insertelement <2 x half> poison, half %s, i64 0
  %r = insertelement <2 x half> %v, half %s, i64 1
  ret <2 x half> %r
}

define <2 x half> @tgt(half noundef %x) {
  %s = call half @llvm.sqrt.f16(half %x)
  %t = call half @llvm.sqrt.f16(half %x)
  %v = insertelement <2 x half> poison, half %s, i64 0
  %r = insertelement <2 x half> %v, half %t, i64 1
  ret <2 x half> %r
}
