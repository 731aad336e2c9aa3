// LLVM's errors in plain words, and warnings of the mistakes that it accepts.
#pragma once

#include "ir/ir.h"
#include "read/text/items.h"

// `offsets` are as in a ShimError, but within the item.
Diagnostic explain_error(Arena *arena, const Item *item, Str llvm_message, const uint32_t offsets[2]);
void warn_of_accepted_mistakes(Arena *arena, const IrFunction *function, Diagnostics *diagnostics);
// What it means that a name, with its sigil, got a stand-in.
Str stand_in_note(Arena *arena, Str name);
