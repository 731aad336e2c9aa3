// Finds what a function and its callees may write, by looking a few calls deep.
#include "analysis/calls/assumed.h"

static const EntryMemory *entry_memory_at(Program *program, uint32_t index, uint32_t depth) {
  Function *function = function_at(program, index);
  if (function->analysis.entry_memory[depth])
    return function->analysis.entry_memory[depth];
  if (!function->analysis.search_order)
    program_find_components(program, index);
  Arena *arena = &program->analysis_arena;
  const IndexVec *callees = &function->analysis.callees;
  const EntryMemory **of_callees = NEW(arena, const EntryMemory *, callees->count);
  for (uint32_t i = 0; depth + 1 < WRITE_DEPTHS && i < callees->count; i++)
    if (callees->data[i] != NONE && function_at(program, callees->data[i])->reading.ir)
      of_callees[i] = entry_memory_at(program, callees->data[i], depth + 1);
  EntryMemory memory =
      entry_memory_of(function->reading.ir, of_callees, program->options.assumes_no_alias, arena);
  return function->analysis.entry_memory[depth] = arena_copy(arena, &memory, sizeof memory);
}

const EntryMemory *program_entry_memory(Program *program, uint32_t index) {
  return entry_memory_at(program, index, 0);
}
