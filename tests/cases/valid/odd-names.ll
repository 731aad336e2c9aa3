; No name is taken for one that irlens or LLVM makes up.
; EXPECT opens
; EXPECT @f %irlens.a never nnorm
; EXPECT @ %r never nnorm
@llvm.level = global float 1.0
@llvm.used = appending global [1 x ptr] [ptr @llvm.level], section
"llvm.metadata"

define float @""(float %x) {
  %r = fmul float %x, %x
  ret float %r
}

define float @f(float %x) {
$start:
  call void @"llvm.dbg.value"(metadata float %x, metadata !0, metadata !DIExpression())
  %level = load float, ptr @llvm.level
  %irlens.a = fmul float %level, %level
  call void asm "", "~{r0
},~{r1}"()
  ret float %irlens.a
}

declare void @"llvm.dbg.value"(metadata, metadata, metadata)
nounwind

!odd\3Aname = !{}
!0 = !DILocalVariable(scope: !1)
!1 = distinct !DISubprogram()
