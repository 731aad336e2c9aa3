// Instructions that the facts show to be needless, and small rewrites that take them out.
#pragma once

#include "analysis/findings/findings.h"

// From the least to the most that is gained.
typedef enum { NEEDLESS_FABS, NEEDLESS_CLAMP, NEEDLESS_COMPARE, NEEDLESS_BRANCH } NeedlessKind;

typedef struct {
  NeedlessKind kind;
  ValueId value;
  ValueId replacement; // NONE for a compare
  bool is_true;
} Needless;

typedef VEC(Needless) NeedlessList;

// needless.c
NeedlessList find_needless(const Findings *findings);

// slices.c: each gives a module with a @src that has the instruction and a @tgt that does without.
// In a slice, what lies more than `depth` instructions before it is an argument, and it is called
// SLICE_RESULT.
#define SLICE_RESULT "%r"
Str slice_as_pair(const Findings *findings, const Needless *needless, uint32_t depth, bool keeps_branches);
Str function_as_pair(const Findings *findings, const Needless *needless);
