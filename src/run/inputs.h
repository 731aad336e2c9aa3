// The inputs of a run, as people read and type them.
#pragma once

#include "run/search.h"

Str describe_datum(Arena *arena, const IrType *type, const Datum *datum);
// An argument, a lane of one, or a place in the memory that a pointer leads to.
Str slot_name(Arena *arena, const IrFunction *function, const Trace *trace, uint32_t index);
Str slot_value(Arena *arena, const Trace *trace, uint32_t index);
// As in "%x = -0.0, %p[+4] = 1.0".
Str describe_inputs(Arena *arena, const IrFunction *function, const Trace *trace);

// Returns NULL, or what is wrong with the text.
const char *run_with_typed_inputs(const WitnessQuestion *question, Str text, Arena *arena, Trace *trace);
