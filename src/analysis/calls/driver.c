// Runs the dataflow in an order that lets facts cross calls: results upwards, and arguments downwards.
//
// A call gets its callee's "general" facts, which hold for any arguments, so nothing that a caller learns
// rests on itself. What is "reported" of an internal function starts from the join of what all its callers
// pass. That is sound only if every caller is in the paste and the function is in no cycle of calls.
#include "analysis/calls/assumed.h"

enum { FIRST_STEPS = 16 };

static void need_general_facts(Program *program, uint32_t root) {
  bool is_deep = !program->options.is_quick;
  program_find_components(program, root);
  Arena arena = {0};
  CallStep first_steps[FIRST_STEPS];
  CallSteps path = {first_steps, 0, FIRST_STEPS};
  for (uint32_t entering = root; entering != NONE || path.count;) {
    if (entering != NONE && function_at(program, entering)->reading.ir &&
        !function_at(program, entering)->analysis.general[is_deep])
      PUSH(&arena, &path, (CallStep){entering, 0});
    entering = NONE;
    if (!path.count)
      break;
    CallStep *step = &LAST(&path);
    Function *function = function_at(program, step->function);
    if (step->next_callee == function->analysis.callees.count) {
      function->analysis.general[is_deep] = program_analyse(program, step->function, false, NULL);
      path.count--;
      continue;
    }
    uint32_t callee = function->analysis.callees.data[step->next_callee++];
    if (callee != NONE && function_at(program, callee)->analysis.component != function->analysis.component)
      entering = callee;
  }
  arena_free(&arena);
}

// What the callers pass, or NULL if some call is never analysed or does not fit.
static Fact *join_arguments(Program *program, uint32_t index) {
  const IrFunction *callee = function_at(program, index)->reading.ir;
  Fact *arguments = NEW(&program->analysis_arena, Fact, callee->argument_count);
  bool is_called = false;
  for (uint32_t i = 0; i < callee->argument_count; i++)
    arguments[i] = fact_empty(ir_value(callee, i)->type);
  EACH(site, &program->callers.sites[index]) {
    const Facts *facts = function_at(program, site->function)->analysis.reported[!program->options.is_quick];
    const IrValue *call = ir_value(facts->function, site->call);
    if (!facts->is_reached[call->block])
      continue;
    const Fact *passed = facts->call_arguments ? facts->call_arguments[site->call] : NULL;
    if (!passed)
      return NULL;
    is_called = true;
    for (uint32_t i = 0; i < callee->argument_count; i++)
      fact_join(&arguments[i], &passed[i], ir_value(callee, i)->type);
  }
  return is_called ? arguments : NULL;
}

// The arguments, which may be NULL for any, are narrowed by what the user assumes.
static void settle_reported_facts(Program *program, uint32_t index, Fact *arguments) {
  Function *function = function_at(program, index);
  bool is_deep = !program->options.is_quick;
  function->analysis.assumes_callers = arguments || function->kept.general[is_deep].bounds.count;
  function->analysis.reported[is_deep] =
      arguments || program_assumptions(program, index)->all.count
          ? program_analyse(program, index, true,
                            assumed_arguments(program, index, program_assumptions(program, index), arguments,
                                              &program->analysis_arena))
          : function->analysis.general[is_deep];
}

const Facts *program_facts(Program *program, uint32_t index) {
  bool is_deep = !program->options.is_quick;
  Arena arena = {0};
  CallSteps path = {&(CallStep){index, 0}, 1, 1};
  while (path.count) {
    CallStep *step = &LAST(&path);
    Function *function = function_at(program, step->function);
    need_general_facts(program, step->function);
    if (!function->reading.ir || function->analysis.reported[is_deep]) {
      path.count--;
    } else if (!function->reading.ir->argument_count || !program_knows_callers(program, step->function)) {
      settle_reported_facts(program, step->function, NULL);
    } else if (step->next_callee < program->callers.sites[step->function].count) {
      CallStep caller = {program->callers.sites[step->function].data[step->next_callee++].function, 0};
      PUSH(&arena, &path, caller);
    } else {
      settle_reported_facts(program, step->function, join_arguments(program, step->function));
    }
  }
  arena_free(&arena);
  return function_at(program, index)->analysis.reported[is_deep];
}

uint32_t program_entries(Program *program, uint32_t function, const Facts *entries[MAX_ENTRIES]) {
  if (!program_has_all_callers(program, function))
    return 0;
  Arena arena = {0};
  bool *is_queued = NEW(&arena, bool, program->functions.count);
  IndexVec queue = {&function, 1, 1};
  uint32_t count = 0;
  is_queued[function] = true;
  for (uint32_t next = 0; next < queue.count && count < MAX_ENTRIES; next++) {
    if (!program_has_all_callers(program, queue.data[next])) {
      entries[count++] = program_facts(program, queue.data[next]);
      continue;
    }
    const typeof(*program->callers.sites) *sites = &program->callers.sites[queue.data[next]];
    EACH(site, sites) {
      if (!is_queued[site->function])
        PUSH(&arena, &queue, site->function);
      is_queued[site->function] = true;
    }
  }
  arena_free(&arena);
  return count;
}
