// Which functions are versions of one another.
#pragma once

#include "support/str.h"

typedef struct Program Program;

typedef struct {
  Program *program;
  uint32_t function;
  const uint32_t *lines; // if it was spliced together: where each of its lines is in the paste
} Version;

typedef struct {
  Version before, after;
  Str pass;      // that lies between them, or several of which the dump does not tell which; may be empty
  uint32_t step; // that pass's place in the timeline
  bool is_unchanged, may_rest_on_callers;
} VersionPair;

typedef VEC(VersionPair) VersionPairs;

// Each function that has an earlier version, in order. That is in `earlier`, unless that is NULL.
VersionPairs pair_versions(Program *earlier, Program *program, Arena *arena);
