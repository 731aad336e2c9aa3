// Makes a function with parts missing into one that LLVM accepts, without claiming anything about those
// parts.
#pragma once

#include "read/text/items.h"

// For a function that has elisions, no closing brace or no header of its own. Returns whether it is one.
bool fill_gaps(Arena *arena, Item *item, Diagnostics *notes);
// Definitions for the named types that the paste lacks; empty if there are none.
Str stand_in_types(Arena *arena, const Source *source, const Item *item, Diagnostics *notes);
