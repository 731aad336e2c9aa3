// Which value of a function's earlier version each value of the later one stands for.
#pragma once

#include "ir/ir.h"

// NONE where there is none. A value goes by its name, unless that is a number, which each pass hands out
// afresh. Otherwise it goes by what it computes from what, whatever its flags.
ValueId *match_values(const IrFunction *before, const IrFunction *after, Arena *arena);
// Also matches each that is left over, if both have only one such operation left. Its operands may differ.
ValueId *match_instructions(const IrFunction *before, const IrFunction *after, Arena *arena);
