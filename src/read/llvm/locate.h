// Where the arguments, blocks and instructions of a parsed function are written, and under which names.
#pragma once

#include "read/llvm/shim.h"
#include "read/text/unit.h"

typedef struct {
  const char *name;             // with its sigil; NULL if it has none
  uint32_t line, offset;        // from the start of the function's text
  bool is_made_up;              // by a repair or an upgrade; of a block: it has no label
  uint32_t listed_predecessors; // of a block in a part of a function; 0 if there is no list
} Written;

typedef struct {
  Written *values; // the arguments, then the instructions
  Written *blocks;
  uint32_t argument_count, value_count, block_count;
} Locations;

// Comes between parsing and verifying. `item` is the text that the function was read from. Only the names
// live in `arena`.
Locations locate_function(ShimModule *module, LLVMValueRef function, const Unit *unit, const Item *item,
                          Arena *arena, Arena *scratch);
