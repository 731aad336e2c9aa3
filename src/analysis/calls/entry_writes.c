// Finds what a function and its callees may write, by looking a few calls deep.
#include "analysis/calls/assumed.h"

static const EntryMemory *entry_memory_at(Program *program, uint32_t index, uint32_t depth);

static const EntryMemory *entry_memory_with(Program *program, const IrFunction *ir, uint32_t depth,
                                            Arena *arena) {
  const EntryMemory **of_callees = NEW(arena, const EntryMemory *, ir->callees.count);
  for (uint32_t i = 0; depth + 1 < WRITE_DEPTHS && i < ir->callees.count; i++) {
    uint32_t callee = function_named(program, ir->callees.data[i]);
    if (callee != NONE && function_at(program, callee)->reading.ir)
      of_callees[i] = entry_memory_at(program, callee, depth + 1);
  }
  EntryMemory memory = entry_memory_of(ir, of_callees, program->options.assumes_no_alias, arena);
  return arena_copy(arena, &memory, sizeof memory);
}

static const EntryMemory *entry_memory_at(Program *program, uint32_t index, uint32_t depth) {
  Function *function = function_at(program, index);
  program_find_components(program, index);
  if (!function->analysis.entry_memory[depth])
    function->analysis.entry_memory[depth] =
        entry_memory_with(program, function->reading.ir, depth, &program->analysis_arena);
  return function->analysis.entry_memory[depth];
}

const EntryMemory *program_entry_memory(Program *program, uint32_t index) {
  return entry_memory_at(program, index, 0);
}

const EntryMemory *entry_memory_of_expanded(Program *program, const IrFunction *ir, Arena *arena) {
  return entry_memory_with(program, ir, 0, arena);
}
