// What the inputs of a run are called: in the IR, and in the source where there is debug info.
#pragma once

#include "read/debug_info.h"
#include "run/literals.h"
#include "run/search.h"

typedef struct {
  Str name;
  SourceType type;
} Parameter;

typedef struct {
  Arena *arena;
  const Source *source;
  const IrFunction *function;
  Parameter *parameters; // of each argument
} Naming;

Naming naming_of(const Source *source, const Item *definition, const IrFunction *function, Arena *arena);

// An intrinsic goes without its target and its types, as in "tid.x".
Str brief_callee(const char *symbol);
// An argument, a lane of one, a call's result, or a place in the memory that a pointer leads to, as in
// "%p[+4]".
Str slot_name(const Naming *naming, const InputSlot *slots, uint32_t index);
// The same as in "m->roughness"; empty if the source has no name for it.
Str source_name(const Naming *naming, const InputSlot *slots, uint32_t index);
// The second if there is one, and else the first, without a sigil that it can do without.
Str plain_name(const Naming *naming, const InputSlot *slots, uint32_t index);
// Of a value of the function: its variable, or the field that it loads. Empty if there is none.
Str name_in_source(const Naming *naming, const Item *definition, ValueId id);
// Of a number in memory that is an element of an array by its offset; NONE otherwise.
uint32_t element_index(const InputSlot *slot);
Str slot_value(Arena *arena, const Trace *trace, uint32_t index);

// As in "%x = -0.0, %p[+4] = 1.0", or by the names in the source.
Str describe_inputs(const Naming *naming, const Trace *trace);
// As in "n=2, x={1, 2}".
Str describe_briefly(const Naming *naming, const Trace *trace);
