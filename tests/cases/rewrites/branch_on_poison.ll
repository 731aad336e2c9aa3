; A select becomes a branch, and a branch on poison is undefined behaviour.
; EXPECT rewrite wrong undefined
define float @src(float noundef %v) {
  %big = fcmp nnan ogt float %v, 1.0
  %r = select i1 %big, float 1.0, float 0.0
  ret float %r
}

define float @tgt(float noundef %v) {
entry:
  %big = fcmp nnan ogt float %v, 1.0
  br i1 %big, label %one, label %zero
one:
  ret float 1.0
zero:
  ret float 0.0
}
