// The values of a run, as people read and type them. What is printed reads back as the same bits.
#pragma once

#include "run/machine.h"

Str describe_lane(Arena *arena, const IrType *type, uint64_t bits, bool is_loose_nan);
Str describe_datum(Arena *arena, const IrType *type, const Datum *datum);
// With poison and undef by name, and each NaN as the bits that it has.
Str describe_exactly(Arena *arena, const IrType *type, const Datum *datum);
// The text must end in a NUL. Returns NULL, or the rest of a sentence about the text that says what is wrong.
const char *parse_lane(Str text, const IrType *type, uint64_t *bits);
