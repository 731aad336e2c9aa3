define float @src(i1 %c, float %x, float %y) {
  %minus_x = fneg ninf float %x
  %minus_y = fneg float %y
  %result = select i1 %c, float %minus_x, float %minus_y
  ret float %result
}

define float @tgt(i1 %c, float %x, float %y) {
  %chosen = select i1 %c, float %x, float %y
  %result = fneg ninf float %chosen
  ret float %result
}
