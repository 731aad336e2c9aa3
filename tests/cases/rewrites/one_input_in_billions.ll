; The two differ for one x and one y, which no sampling finds.
; EXPECT rewrite wrong value
define i1 @src(float %x, float %y) {
  %a = fadd float %x, 1.75
  %b = fsub float %y, %x
  %p = fcmp oeq float %a, 1234.5
  %q = fcmp oeq float %b, 987.25
  %r = and i1 %p, %q
  ret i1 %r
}

define i1 @tgt(float %x, float %y) {
  ret i1 false
}
