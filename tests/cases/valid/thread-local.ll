; The stand-in for a thread-local is one too.
; EXPECT opens
@total = thread_local global float 0.0
define float @f() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @total)
  %r = load float, ptr %p
  ret float %r
}
