// The inputs of a run, as people read and type them.
#pragma once

#include "run/literals.h"
#include "run/search.h"

// An argument, a lane of one, or a place in the memory that a pointer leads to.
Str slot_name(Arena *arena, const IrFunction *function, const Trace *trace, uint32_t index);
Str slot_value(Arena *arena, const Trace *trace, uint32_t index);
// As in "%x = -0.0, %p[+4] = 1.0".
Str describe_inputs(Arena *arena, const IrFunction *function, const Trace *trace);

// docs/cli.md has the syntax. Every input that the run reads must be given, and every one that is given must
// be read. Returns what is wrong with the text, or nothing.
Str run_with_typed_inputs(const WitnessQuestion *question, Str text, Arena *arena, Trace *trace);
