// Makes a copy of a function in which more of what it does stands as plain values: small callees are inlined,
// a load is replaced by what was stored, and a repeated computation by the first. The function's own values,
// and the start of each of its blocks, keep their numbers.
#pragma once

#include "ir/ir.h"

typedef struct {
  // NULL for a function that must stay a call. It must not lead into a cycle of calls.
  const IrFunction *(*find_callee)(void *context, Str name);
  bool (*is_never_written)(void *context, Str global);
  void *context;
  IndexVec pinned;  // values whose users must go on using them
  bool inlines_all; // and not only the callees that their facts alone cannot stand for
  bool assumes_no_alias;
} ExpansionOptions;

// The function itself if there is nothing to gain.
const IrFunction *ir_expand(const IrFunction *function, const ExpansionOptions *options, Arena *arena);

// What an inlined call passes is copied to these values.
static inline ValueId inlined_argument(const InlinedCall *call, uint32_t index) {
  return call->first + index;
}
