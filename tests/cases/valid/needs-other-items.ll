; These verify only beside the whole of what they name.
; EXPECT opens
; EXPECT @handler %r never nnorm
; EXPECT @pinned %r never nnorm
define void @parent() {
  %slot = alloca float
  call void (...) @llvm.localescape(ptr %slot)
  ret void
}

define float @handler(ptr %frame) {
  %slot = call ptr @llvm.localrecover(ptr @parent, ptr %frame, i32 0)
  %x = load float, ptr %slot
  %r = fmul float %x, %x
  ret float %r
}

define float @pinned(ptr %p) {
  %lanes = call <2 x float> @llvm.masked.load.v2f32.p0(ptr %p, i32 immarg 4, <2 x i1> splat (i1 true), <2 x float> poison)
  %x = extractelement <2 x float> %lanes, i32 0
  %r = fmul float %x, %x
  ret float %r
}

; LLVM's lexer complains of this constant, and goes on.
define fp128 @long_constant() {
  ret fp128 0xL00000000000000003fff00000000000000
}
