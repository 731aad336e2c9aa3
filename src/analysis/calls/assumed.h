// What the user's assumptions are about, and the bounds that follow from them.
#pragma once

#include "analysis/calls/program.h"
#include "ir/entry_memory.h"

// What one assumption applies to, in one function.
typedef struct {
  Assumption assumption;
  const char *problem; // why it has no effect, or NULL
  ValueId value;       // NONE if it is about memory, about all inputs, or names nothing
} Assumed;

struct Assumptions {
  VEC(Assumed) all;
  AssumedMemories memory;    // with the one about all inputs last
  const Assumption *on_rest; // "*"
};

// assumed.c
// The function must have been read, and not be broken. The answers hold until the next edit.
const Assumptions *program_assumptions(Program *program, uint32_t function);
// Of what a pointer argument leads to. NULL if the function loads no number from there.
const IrType *program_element_type(Program *program, uint32_t function, ValueId pointer);

// entry_writes.c
const EntryMemory *program_entry_memory(Program *program, uint32_t function);
const EntryMemory *entry_memory_of_expanded(Program *program, const IrFunction *ir, Arena *arena);

// bounds.c
bool may_assume_memory(const Program *program);
// What a function that the paste lacks returns, such as a texture's colour, or a member of that.
bool comes_from_unknown_call(const IrFunction *function, const IrValue *value);
// Of the instructions of `ir`, which is the function or an expansion of it: what follows from the memory that
// all its callers pass, and perhaps from its own assumptions.
Bounds program_bounds(Program *program, uint32_t function, const IrFunction *ir,
                      const Assumptions *assumptions, Arena *arena);
// Narrows the arguments by the function's assumptions. NULL stands for any.
Fact *assumed_arguments(Program *program, uint32_t function, const Assumptions *assumptions, Fact *arguments,
                        Arena *arena);
// The first load that may be anything only because something may have written there before. NONE if there is
// none.
ValueId load_left_unbounded(Program *program, uint32_t function, const AssumedMemory *memory);
