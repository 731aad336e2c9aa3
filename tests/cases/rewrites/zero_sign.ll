; A strict test becomes a loose one, and -0 turns into +0.
; EXPECT rewrite wrong value
define half @src(half %v) {
  %below = fcmp olt half %v, 0.0
  %r = select i1 %below, half 0.0, half %v
  ret half %r
}

define half @tgt(half %v) {
  %below = fcmp ole half %v, 0.0
  %r = select i1 %below, half 0.0, half %v
  ret half %r
}
