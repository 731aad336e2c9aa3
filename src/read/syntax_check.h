// Finds every item of a unit that LLVM cannot parse. The parser stops at its first error, so each is parsed
// alone. An owner that fails is parsed again just as it is written, so its error owes nothing to the unit.
#pragma once

#include "read/llvm/complaint.h"

typedef struct {
  const Item *item;
  bool is_owner;
  Complaint complaint;
} SyntaxError;

typedef VEC(SyntaxError) SyntaxErrors;

// While a type or the target has an error, only those are checked. `suspect` is an item that is known to fail
// in the unit, or NONE.
SyntaxErrors check_syntax(UnitRequest request, uint32_t suspect, Arena *arena);
