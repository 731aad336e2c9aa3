define float @guarded_log(float %x) {
entry:
  %positive = fcmp ogt float %x, 0.0
  br i1 %positive, label %yes, label %no

yes:
  %log = call float @llvm.log.f32(float %x)
  ret float %log

no:
  %rest = fneg float %x
  ret float %rest
}
