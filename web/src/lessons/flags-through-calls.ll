target triple = "dxil-pc-shadermodel6.6-library"

define float @precise_third(float %x) {
  %wide = fpext float %x to double
  %third = fdiv double %wide, 3.0
  %narrow = fptrunc double %third to float
  ret float %narrow
}

define float @shade(float %x) {
  %y = call float @precise_third(float %x)
  ret float %y
}

define float @plain(float %x) {
  %y = fmul float %x, 0.25
  ret float %y
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
