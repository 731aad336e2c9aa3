// Makes a function with parts missing into one that LLVM parses, without claiming anything about those parts.
#pragma once

#include "read/repair/rewriter.h"
#include "read/text/items.h"

// If the function has elisions, no closing brace or no header of its own, completes it and marks the item.
void fill_gaps(Draft *draft, Item *item);
// missing_types.c: definitions for the named types that the paste lacks; empty if there are none.
Str stand_in_types(Draft *draft, const Source *source);
