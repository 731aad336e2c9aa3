define i1 @check_too_late(float %x, float %y) {
  %q = fdiv nnan float %x, %y
  %is_nan = fcmp uno float %q, 0.0
  ret i1 %is_nan
}

define float @broken_promise() {
  %bad = fdiv nnan float 0.0, 0.0
  %frozen = freeze float %bad
  ret float %frozen
}
