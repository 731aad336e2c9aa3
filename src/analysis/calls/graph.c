// Who calls whom: the cycles of calls, and the internal functions whose callers are all known.
#include "analysis/calls/program.h"

static void discover(Program *program, uint32_t index) {
  Function *function = function_at(program, index);
  Analysis *analysis = &function->analysis;
  if (!function->is_read)
    program_read(program, index, index + 1);
  PUSH(&program->analysis_arena, &program->analysed, index);
  analysis->search_order = analysis->lowest_reached = ++program->searches;
  uint32_t count = function->reading.ir ? function->reading.ir->callees.count : 0;
  analysis->callees = (IndexVec){NEW_RAW(&program->analysis_arena, uint32_t, count), count, count};
  for (uint32_t i = 0; i < count; i++) {
    analysis->callees.data[i] = function_named(program, function->reading.ir->callees.data[i]);
    analysis->is_recursive |= analysis->callees.data[i] == index;
  }
}

// Tarjan's search.
void program_find_components(Program *program, uint32_t root) {
  if (function_at(program, root)->analysis.search_order)
    return;
  Arena *arena = &program->path_arena;
  arena_reset(arena);
  CallSteps path = {0};
  IndexVec open = {0};
  for (uint32_t entering = root; entering != NONE || path.count;) {
    if (entering != NONE) {
      discover(program, entering);
      PUSH(arena, &path, (CallStep){entering, 0});
      PUSH(arena, &open, entering);
      entering = NONE;
    }
    CallStep *step = &LAST(&path);
    Analysis *own = &function_at(program, step->function)->analysis;
    if (step->next_callee < own->callees.count) {
      uint32_t callee = own->callees.data[step->next_callee];
      const Analysis *theirs = callee == NONE ? own : &function_at(program, callee)->analysis;
      if (!theirs->search_order) {
        entering = callee;
        continue;
      }
      if (!theirs->component)
        own->lowest_reached = MIN(own->lowest_reached, theirs->lowest_reached);
      step->next_callee++;
      continue;
    }
    path.count--;
    bool is_cycle = LAST(&open) != step->function;
    while (own->lowest_reached == own->search_order && !own->component) {
      Analysis *member = &function_at(program, POP(&open))->analysis;
      member->component = own->search_order;
      member->is_recursive |= is_cycle;
    }
  }
}

bool program_is_whole_module(Program *program) {
  if (program->paste.is_excerpt || program->paste.source.has_dangling_attributes ||
      program->outside.lacks_context)
    return false;
  if (!program->supplier.read_all(program->supplier.owner))
    return false;
  EACH(function, &program->functions) {
    const Item *item = &program->paste.source.items.data[(*function)->item];
    if ((*function)->reading.lacks_context || item->is_repeat || item->is_contested)
      return false;
  }
  return true;
}

static bool is_internal(const Program *program, uint32_t index) {
  return item_is_internal(program_item(program, index));
}

static void count_mentions(const Program *program, const StrVec *names, uint32_t *mentions) {
  EACH(name, names) {
    if (function_named(program, *name) != NONE)
      mentions[function_named(program, *name)]++;
  }
}

// An internal function's address is not taken if it is mentioned no more often than it is called. A
// function that has an error has mentions, but no calls.
static void find_call_sites(Program *program, uint32_t *mentions) {
  Callers *callers = &program->callers;
  for (uint32_t index = 0; index < program->functions.count; index++) {
    const Function *function = function_at(program, index);
    count_mentions(program, &function->reading.internal_mentions, mentions);
    for (ValueId id = 0; function->reading.ir && function->reading.internal_mentions.count &&
                         id < function->reading.ir->instruction_end;
         id++) {
      const IrValue *call = ir_value(function->reading.ir, id);
      uint32_t callee = call->flags & FLAG_DEFINED
                            ? function_named(program, function->reading.ir->callees.data[call->index])
                            : NONE;
      if (callee != NONE && is_internal(program, callee))
        PUSH(&program->analysis_arena, &callers->sites[callee], (CallSite){index, id});
    }
  }
  count_mentions(program, &program->outside.internal_mentions, mentions);
}

static void find_callers(Program *program) {
  Arena *arena = &program->analysis_arena;
  Callers *callers = &program->callers;
  uint32_t count = program->functions.count;
  *callers = (Callers){true, NEW(arena, typeof(*callers->sites), count), NEW(arena, bool, count),
                       callers->is_called};
  if (!program_is_whole_module(program))
    return;
  uint32_t *mentions = NEW(arena, uint32_t, count);
  find_call_sites(program, mentions);
  bool *is_reached = NEW(arena, bool, count);
  IndexVec work = {0};
  for (uint32_t index = 0; index < count; index++)
    if (!is_internal(program, index) && function_at(program, index)->reading.internal_mentions.count)
      PUSH(arena, &work, index);
  while (work.count) {
    const Function *caller = function_at(program, POP(&work));
    EACH(name, &caller->reading.internal_mentions) {
      uint32_t callee = function_named(program, *name);
      if (callee == NONE || is_reached[callee])
        continue;
      is_reached[callee] = true;
      callers->are_all_known[callee] = mentions[callee] == callers->sites[callee].count;
      PUSH(arena, &work, callee);
    }
  }
}

bool program_has_all_callers(Program *program, uint32_t index) {
  if (!function_at(program, index)->reading.ir->is_internal)
    return false;
  if (!program->callers.is_built)
    find_callers(program);
  return program->callers.are_all_known[index];
}

bool program_knows_callers(Program *program, uint32_t index) {
  const Function *function = function_at(program, index);
  return !function->analysis.is_recursive && program_has_all_callers(program, index);
}

bool program_is_called(Program *program, uint32_t index) {
  if (!program->callers.is_called) {
    bool is_read = program->supplier.read_all(program->supplier.owner),
         *is_called = NEW(&program->analysis_arena, bool, program->functions.count);
    for (uint32_t caller = 0; is_read && caller < program->functions.count; caller++) {
      const IrFunction *ir = function_at(program, caller)->reading.ir;
      for (uint32_t i = 0; ir && i < ir->callees.count; i++) {
        uint32_t callee = function_named(program, ir->callees.data[i]);
        if (callee != NONE && callee != caller)
          is_called[callee] = true;
      }
    }
    program->callers.is_called = is_called;
  }
  return program->callers.is_called[index];
}
