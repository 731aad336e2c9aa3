; A constant table is read.
; EXPECT rewrite correct
define float @src(i1 %c) {
  %i = zext i1 %c to i64
  %at = getelementptr inbounds [2 x float], ptr @table, i64 0, i64 %i
  %r = load float, ptr %at
  ret float %r
}

define float @tgt(i1 %c) {
  %r = select i1 %c, float 3.0, float 2.0
  ret float %r
}

@table = constant [2 x float] [float 2.0, float 3.0], align 4
