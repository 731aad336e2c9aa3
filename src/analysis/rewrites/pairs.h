// Which functions are versions of one another.
#pragma once

#include "support/str.h"

typedef struct Program Program;

typedef struct {
  Program *program;
  uint32_t function;
} Version;

typedef struct {
  Version before, after;
} VersionPair;

typedef VEC(VersionPair) VersionPairs;

// Each function that has an earlier version, in order. That is in `earlier`, unless that is NULL.
VersionPairs pair_versions(Program *earlier, Program *program, Arena *arena);
