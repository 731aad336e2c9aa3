define float @clamps(float nofpclass(snan) %x) {
  %a = call float @llvm.maxnum.f32(float %x, float 0.0)
  %drops = call float @llvm.minnum.f32(float %a, float 1.0)
  %b = call float @llvm.maximum.f32(float %x, float 0.0)
  %keeps = call float @llvm.minimum.f32(float %b, float 1.0)
  ret float %drops
}
