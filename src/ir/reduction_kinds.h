// LLVM 22's kinds of reduction.
#pragma once

// KIND(enumerator, LLVM's name, a word for people, identity)
#define REDUCTION_KINDS(KIND)                                                                                \
  KIND(ADD, Add, "sum", "0")                                                                                 \
  KIND(SUB, Sub, "difference", "0")                                                                          \
  KIND(ADD_WITH_SUBS, AddChainWithSubs, "sum", "0")                                                          \
  KIND(MUL, Mul, "product", "1")                                                                             \
  KIND(OR, Or, "bitwise or", "0")                                                                            \
  KIND(AND, And, "bitwise and", "-1")                                                                        \
  KIND(XOR, Xor, "parity", "0")                                                                              \
  KIND(SMIN, SMin, "minimum", "INT_MAX")                                                                     \
  KIND(SMAX, SMax, "maximum", "INT_MIN")                                                                     \
  KIND(UMIN, UMin, "minimum", "-1")                                                                          \
  KIND(UMAX, UMax, "maximum", "0")                                                                           \
  KIND(FADD, FAdd, "sum", "-0.0")                                                                            \
  KIND(FMULADD, FMulAdd, "sum of products", "-0.0")                                                          \
  KIND(FMUL, FMul, "product", "1.0")                                                                         \
  KIND(FMIN, FMin, "minimum", "inf")                                                                         \
  KIND(FMAX, FMax, "maximum", "-inf")                                                                        \
  KIND(FMINNUM, FMinNum, "minimum", "NaN")                                                                   \
  KIND(FMAXNUM, FMaxNum, "maximum", "NaN")                                                                   \
  KIND(FMINIMUM, FMinimum, "minimum", "inf")                                                                 \
  KIND(FMAXIMUM, FMaximum, "maximum", "-inf")                                                                \
  KIND(FMINIMUMNUM, FMinimumNum, "minimum", "NaN")                                                           \
  KIND(FMAXIMUMNUM, FMaximumNum, "maximum", "NaN")                                                           \
  KIND(ANY_OF, AnyOf, "any match", "the start value")                                                        \
  KIND(FIRST_SIGNED, FindFirstIVSMin, "first match", "INT_MAX")                                              \
  KIND(FIRST_UNSIGNED, FindFirstIVUMin, "first match", "-1")                                                 \
  KIND(LAST_SIGNED, FindLastIVSMax, "last match", "INT_MIN")                                                 \
  KIND(LAST_UNSIGNED, FindLastIVUMax, "last match", "0")

typedef enum {
  KIND_NONE,
#define ENUMERATE(kind, ...) KIND_##kind,
  REDUCTION_KINDS(ENUMERATE)
#undef ENUMERATE
} Kind;

static inline bool kind_is_maximum(Kind kind) {
  return kind == KIND_SMAX || kind == KIND_UMAX || kind == KIND_FMAX || kind == KIND_FMAXNUM ||
         kind == KIND_FMAXIMUM || kind == KIND_FMAXIMUMNUM;
}
static inline bool kind_is_extreme(Kind kind) {
  return kind_is_maximum(kind) || kind == KIND_SMIN || kind == KIND_UMIN || kind == KIND_FMIN ||
         kind == KIND_FMINNUM || kind == KIND_FMINIMUM || kind == KIND_FMINIMUMNUM;
}
