// LLVM's errors in plain words, and warnings of the mistakes that it accepts. Offsets in the results are in
// the item as it was split.
#pragma once

#include "ir/ir.h"
#include "read/llvm/complaint.h"

Diagnostic explain_error(Arena *arena, const Item *item, const Complaint *complaint);

// warnings.c
// For a complaint that may come from what the paste lacks.
Diagnostic explain_doubt(const Item *item, const Complaint *complaint);
void warn_of_accepted_mistakes(Arena *arena, const IrFunction *function, Diagnostics *diagnostics);
// What it means that a name, with its sigil, got a stand-in.
Diagnostic stand_in_note(Arena *arena, const Item *item, const Mention *mention);
