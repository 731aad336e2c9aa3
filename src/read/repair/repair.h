// Turns IR as people paste it into IR that LLVM 22 reads. Repairs run only on text that has failed as it is,
// keep every line on its number, and leave a note where they act.
#pragma once

#include "read/text/items.h"

enum { MAX_NOTES_IN_FUNCTION = 200 };

// Splits the text, after taking off any wrapper. Returns the text that was split: `pasted` itself if it is
// clean.
Str repair_and_split(Arena *arena, Str pasted, Source *source, Diagnostics *diagnostics);
// Rewrites the items outside functions that are in another version's syntax. Returns whether any were.
bool repair_module_items(Arena *arena, Source *source, Diagnostics *notes);
// Rewrites a definition that LLVM has refused, and may supply stand-ins for its types. Returns whether it
// did.
bool repair_function(Arena *arena, const Source *source, Item *item, Str *prelude, Diagnostics *notes);
