; The labels of an indirectbr are blocks, not values.
; EXPECT opens
define float @f(ptr %to) {
entry:
  indirectbr ptr %to, [label %a, label %b]
a:
  ret float 1.0
b:
  ret float 2.0
}
