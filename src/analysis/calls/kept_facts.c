// Facts outlive edits. A function is analysed again only if its text, its callees' facts or its arguments
// have changed, which is found out when its facts are next asked for.
#include "analysis/calls/program.h"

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
  program->shader = NULL;
  program->searches = 0;
}

void program_trim_facts(Program *program) {
  if (program->stale_values > MAX(program->live_values / 2, TOLERATED_STALE_VALUES))
    program_forget_facts(program);
}

FlowWorld program_world(Program *program) {
  return (FlowWorld){&program->outside.module, &program->pool, !program->options.is_quick};
}

// Within a cycle of calls no result is known, so that the answer does not depend on where the search began.
static const Facts *usable_facts(const Program *program, const Function *caller, uint32_t index) {
  const Function *callee = index == NONE ? NULL : function_at(program, index);
  if (!callee || !callee->reading.ir || !ir_stands_for_calls(callee->reading.ir) ||
      callee->analysis.component == caller->analysis.component)
    return NULL;
  return callee->analysis.general[!program->options.is_quick];
}

static bool still_hold(const Program *program, const Function *function, const Facts *facts,
                       const Fact *arguments, Bounds assumed) {
  if (!arguments != !facts->arguments || assumed.count != facts->assumed.count)
    return false;
  for (uint32_t i = 0; i < assumed.count; i++)
    if (assumed.data[i].value != facts->assumed.data[i].value ||
        assumed.data[i].lane != facts->assumed.data[i].lane ||
        !fact_equal(&assumed.data[i].fact, &facts->assumed.data[i].fact,
                    ir_value(facts->function, assumed.data[i].value)->type))
      return false;
  for (uint32_t i = 0; i < function->analysis.callees.count; i++)
    if (facts->callees[i] != usable_facts(program, function, function->analysis.callees.data[i]))
      return false;
  for (uint32_t i = 0; arguments && i < function->reading.ir->argument_count; i++)
    if (!fact_equal(&arguments[i], &facts->arguments[i], ir_value(function->reading.ir, i)->type))
      return false;
  return true;
}

const Facts *program_analyse(Program *program, Function *function, Kept pair[2], const Fact *arguments,
                             Bounds assumed) {
  FlowWorld world = program_world(program);
  Kept *kept = &pair[world.is_deep];
  if (kept->facts && still_hold(program, function, kept->facts, arguments, assumed))
    return kept->facts;
  drop(program, kept);
  Arena *arena = &program->fact_arena;
  const IrFunction *ir = function->reading.ir;
  const Facts **callees = NEW_RAW(arena, const Facts *, ir->callees.count);
  for (uint32_t i = 0; i < ir->callees.count; i++)
    callees[i] = usable_facts(program, function, function->analysis.callees.data[i]);
  Facts *facts = NEW_RAW(arena, Facts, 1);
  *facts = (Facts){.function = ir,
                   .callees = callees,
                   .assumed = {arena_copy(arena, assumed.data, assumed.count * sizeof(Bound)), assumed.count,
                               assumed.count},
                   .arguments =
                       arguments ? arena_copy(arena, arguments, ir->argument_count * sizeof(Fact)) : NULL};
  arena_reset(&program->scratch);
  flow_analyse(facts, &world, arena, &program->scratch);
  *kept = (Kept){facts, ir->values.count};
  program->live_values += ir->values.count;
  return facts;
}
