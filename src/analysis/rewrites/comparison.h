// The facts gained and lost between two versions of a function.
#pragma once

#include "analysis/findings/findings.h"

typedef struct {
  Str name;
  uint32_t line;
  Str before, after;
  unsigned gained, lost; // the classes that are newly ruled out, and those that no longer are
} Change;

typedef VEC(Change) Changes;

typedef struct {
  Changes changes;
  unsigned newly_promised;                    // classes that are gained only by becoming poison
  uint32_t unmatched_before, unmatched_after; // FP values that the other version has no match for
} Comparison;

// Neither may be broken.
Comparison compare_versions(const Findings *before, const Findings *after);
