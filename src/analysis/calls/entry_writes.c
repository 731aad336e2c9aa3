// Finds which of a function's calls leave its caller's memory alone, by looking a few calls deep.
#include "analysis/calls/assumed.h"

static const EntryMemory *entry_memory_at(Program *program, uint32_t index, uint32_t depth) {
  Function *function = function_at(program, index);
  if (function->analysis.entry_memory[depth])
    return function->analysis.entry_memory[depth];
  if (!function->analysis.search_order)
    program_find_components(program, index);
  Arena *arena = &program->analysis_arena;
  const IndexVec *callees = &function->analysis.callees;
  bool *is_harmless = NEW(arena, bool, callees->count);
  for (uint32_t i = 0; depth + 1 < WRITE_DEPTHS && i < callees->count; i++)
    is_harmless[i] = callees->data[i] != NONE && function_at(program, callees->data[i])->reading.ir &&
                     entry_memory_at(program, callees->data[i], depth + 1)->writes_only_its_stack;
  EntryMemory memory = entry_memory_of(function->reading.ir, is_harmless, program->options.assumes_no_alias, arena);
  return function->analysis.entry_memory[depth] = arena_copy(arena, &memory, sizeof memory);
}

const EntryMemory *program_entry_memory(Program *program, uint32_t index) { return entry_memory_at(program, index, 0); }
