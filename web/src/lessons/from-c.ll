; float spread(float a, float b) {
;   float mean = (a + b) / 2;
;   float var = (a * a + b * b) / 2 - mean * mean;
;   return sqrtf(var);
; }

; irlens: assume *=[-1e6,1e6]
define float @spread(float %a, float %b) !dbg !3 {
  %sum = fadd float %a, %b, !dbg !5
  %mean = fmul float %sum, 0.5, !dbg !5
  %aa = fmul float %a, %a, !dbg !6
  %bb = fmul float %b, %b, !dbg !6
  %squares = fadd float %aa, %bb, !dbg !6
  %half = fmul float %squares, 0.5, !dbg !6
  %mm = fmul float %mean, %mean, !dbg !6
  %var = fsub float %half, %mm, !dbg !6
  %safe = call float @llvm.maxnum.f32(float %var, float 0.0), !dbg !7
  %root = call float @llvm.sqrt.f32(float %var), !dbg !7
  ret float %root, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "spread.c", directory: ".", source: "float spread(float a, float b) {\0A  float mean = (a + b) / 2;\0A  float var = (a * a + b * b) / 2 - mean * mean;\0A  return sqrtf(var);\0A}\0A")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "spread", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 2, column: 19, scope: !3)
!6 = !DILocation(line: 3, column: 35, scope: !3)
!7 = !DILocation(line: 4, column: 10, scope: !3)
