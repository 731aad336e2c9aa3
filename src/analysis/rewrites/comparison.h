// The facts gained and lost between two versions of a function.
#pragma once

#include "analysis/findings/findings.h"

typedef struct {
  uint32_t before, after; // functions
} VersionPair;

typedef VEC(VersionPair) VersionPairs;

typedef struct {
  Str name;
  uint32_t line;
  Str before, after;
  unsigned gained, lost; // the classes that are newly ruled out, and those that no longer are
} Change;

typedef VEC(Change) Changes;

// Each function that has an earlier version, in order.
VersionPairs pair_versions(const Program *program, Arena *arena);
// Neither may be broken.
Changes compare_versions(const Findings *before, const Findings *after);
