; Leaving out a call to a hint leaves none of its words behind.
; EXPECT opens
define void @f() {
  call void @llvm.experimental.noalias.scope.decl(metadata !0) nounwind
  ret void
}
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
