define float @src(float %x, float %y) {
  %difference = fsub float %x, %y
  %negated = fneg float %difference
  ret float %negated
}

define float @tgt(float %x, float %y) {
  %swapped = fsub float %y, %x
  ret float %swapped
}
