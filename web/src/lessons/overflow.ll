define half @square(i8 %small, i16 %large) {
  %a = uitofp i8 %small to half
  %fits = fmul half %a, %a
  %b = sitofp i16 %large to half
  %overflows = fmul half %b, %b
  ret half %overflows
}
