// Turns items that LLVM 22 refuses into ones that it reads. Repairs keep every line on its number, and leave
// a note where they act.
#pragma once

#include "read/repair/paste.h"

enum { MAX_NOTES_IN_FUNCTION = 200 };

// Each returns whether it changed anything.
// For an item outside functions that may be in another version's syntax.
bool repair_module_item(Arena *arena, Paste *paste, Item *item);
// Outside functions, nothing shows what a missing type holds, so what names one is left out too.
bool refuse_users_of_missing_types(Arena *arena, Paste *paste);
// May also supply stand-ins for the function's types. The notes' offsets are in the item as it was.
bool repair_function(Arena *arena, const Paste *paste, Item *item, Str *prelude, Diagnostics *notes);
