; llvm.coro.id needs its table in full, which a stand-in is not.
; EXPECT opens
@parts = constant [1 x ptr] [ptr @f]
define void @f() {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr @parts)
  ret void
}
