// A run of the interpreter that follows what a proof has found.
#pragma once

#include "prove/proof.h"
#include "run/names.h"

typedef struct {
  Trace trace;
  Datum *unkept;    // each value before its promises were kept
  uint32_t *moment; // at which it was last computed
  Lane inputs[MAX_INPUTS];
} Replay;
