// Facts outlive edits. A function is analysed again only if its text, its callees' facts or its arguments
// have changed, which is found out when its facts are next asked for.
#include "analysis/calls/assumed.h"

// The facts of many functions share memory, so those that are outdated can only be freed with all others.
enum { TOLERATED_STALE_VALUES = 30000 };

void program_forget_facts(Program *program) {
  program_note_edit(program);
  EACH(function, &program->functions)
    (*function)->kept = (KeptFacts){0};
  pool_free(&program->pool);
  arena_free(&program->fact_arena);
  program->live_values = program->stale_values = 0;
}

static void drop(Program *program, Kept *kept) {
  program->live_values -= kept->value_count;
  program->stale_values += kept->value_count;
  *kept = (Kept){0};
}

void program_drop_facts_of(Program *program, Function *function) {
  for (int is_deep = 0; is_deep < 2; is_deep++) {
    drop(program, &function->kept.general[is_deep]);
    drop(program, &function->kept.particular[is_deep]);
  }
}

void program_note_edit(Program *program) {
  EACH(index, &program->analysed)
    function_at(program, *index)->analysis = (Analysis){0};
  arena_reset(&program->analysis_arena);
  program->analysed = (IndexVec){0};
  program->callers = (Callers){0};
  program->variables = (Variables){0};
  program->shader = NULL;
  program->searches = 0;
}

void program_trim_facts(Program *program) {
  if (program->stale_values > MAX(program->live_values / 2, TOLERATED_STALE_VALUES))
    program_forget_facts(program);
}

static bool are_same_bounds(Bounds a, Bounds b) {
  for (uint32_t i = 0; a.count == b.count && i < a.count; i++)
    if (a.data[i].value != b.data[i].value || a.data[i].lane != b.data[i].lane ||
        a.data[i].type != b.data[i].type || !fact_equal(&a.data[i].fact, &b.data[i].fact, a.data[i].type))
      return false;
  return a.count == b.count;
}

// But for the bounds.
static bool still_hold(Program *program, const Function *function, const Kept *kept, const Fact *arguments) {
  const Facts *facts = kept->facts;
  if (!facts || !arguments != !facts->arguments ||
      facts->world.assumes_no_alias != program->options.assumes_no_alias ||
      (kept->variables_hash && kept->variables_hash != program_variables(program)->hash))
    return false;
  for (uint32_t i = 0; i < function->analysis.callees.count; i++)
    if (facts->callees[i] != usable_facts(program, function, function->analysis.callees.data[i]))
      return false;
  for (uint32_t i = 0; arguments && i < function->reading.ir->argument_count; i++)
    if (!fact_equal(&arguments[i], &facts->arguments[i], ir_value(function->reading.ir, i)->type))
      return false;
  return true;
}

static void *kept_copy(Program *program, const void *data, size_t count, size_t size) {
  return data ? arena_copy(&program->fact_arena, data, count * size) : NULL;
}

static Kept analyse(Program *program, const IrFunction *written, const Facts *premises, Arena *scratch) {
  FlowWorld world = program_world(program);
  Kept kept = {.value_count = written->values.count, .bounds = premises->assumed};
  kept.bounds.data = kept_copy(program, kept.bounds.data, kept.bounds.count, sizeof(Bound));
  if (world.is_deep && rests_on_variables(program, premises->function))
    kept.variables_hash = program_variables(program)->hash;
  Facts *facts = NEW_RAW(&program->fact_arena, Facts, 1);
  *facts =
      (Facts){.function = written,
              .callees = (const Facts **)kept_copy(program, (const void *)premises->callees,
                                                   written->callees.count, sizeof(Facts *)),
              .arguments = kept_copy(program, premises->arguments, written->argument_count, sizeof(Fact))};
  EACH(bound, &kept.bounds) {
    if (bound->value < written->instruction_end)
      PUSH(&program->fact_arena, &facts->assumed, *bound);
  }
  flow_analyse(facts, premises, &world, &program->fact_arena, scratch);
  kept.facts = facts;
  return kept;
}

const Facts *program_analyse(Program *program, uint32_t index, bool takes_assumptions,
                             const Fact *arguments) {
  Function *function = function_at(program, index);
  Kept *kept =
      &(takes_assumptions ? function->kept.particular : function->kept.general)[!program->options.is_quick];
  bool may_hold = still_hold(program, function, kept, arguments);
  if (may_hold && !kept->bounds.count && !program->options.assumptions.count)
    return kept->facts;
  // Finding the premises may read other functions, which takes the program's scratch arena.
  Arena *arena = &program->flow_arena;
  arena_reset(arena);
  Facts premises = program_premises(
      program, index,
      (PremiseOptions){.assumptions = takes_assumptions ? program_assumptions(program, index) : NULL}, arena);
  if (may_hold && are_same_bounds(kept->bounds, premises.assumed))
    return kept->facts;
  drop(program, kept);
  premises.arguments = arguments;
  *kept = analyse(program, function->reading.ir, &premises, arena);
  program->live_values += kept->value_count;
  return kept->facts;
}
