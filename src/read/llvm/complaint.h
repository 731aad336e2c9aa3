// What LLVM has against an item, with places in that item.
#pragma once

#include "read/llvm/shim.h"
#include "read/text/unit.h"

// What an error can depend on, beside the line that it names.
typedef enum {
  RESTS_ON_NOTHING,
  RESTS_ON_FLOW,     // the function's other blocks and edges
  RESTS_ON_ANYTHING, // also what a unit changes or a paste lacks
} Footing;

typedef struct {
  Str message; // empty if there is no complaint
  // Of a parser error: its byte, in the first. Of a verifier error: the instructions that it names. NONE
  // where there is none.
  uint32_t offsets[2];
  Footing footing;
} Complaint;

// `offset` is in the item, or NONE.
Complaint parser_complaint(Arena *arena, const char *message, uint32_t offset);
// The first error in the verifier's report that rests on no more than `most`.
Complaint verifier_complaint(Arena *arena, const char *report, Footing most, const Unit *unit,
                             const Item *item);
