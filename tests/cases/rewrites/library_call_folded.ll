; `abs` cannot give just anything, so a run that makes up its result is no counterexample.
; EXPECT rewrite unknown
define i32 @src(i32 %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %r
}

declare i32 @abs(i32)
