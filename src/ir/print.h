// Values and flags as people read them.
#pragma once

#include "ir/ir.h"

// Its name, or a constant's value.
Str ir_describe_value(Arena *arena, const IrValue *value);
// The fewest digits that tell a value apart from its neighbours in its type.
Str ir_describe_number(Arena *arena, const IrType *type, double value);
// The fast-math flags among these, as IR spells them.
Str ir_describe_flags(Arena *arena, uint32_t flags);
// And those of integer operations.
Str ir_describe_all_flags(Arena *arena, uint32_t flags);
