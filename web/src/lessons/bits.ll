define float @random_unit(i32 noundef %random) {
  %fraction = lshr i32 %random, 9
  %bits = or i32 %fraction, 1065353216
  %one_to_two = bitcast i32 %bits to float
  %unit = fsub float %one_to_two, 1.0
  ret float %unit
}
