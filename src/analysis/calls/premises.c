// Gathers what a function's flow starts from: its expansion, its callees' facts and the bounds on its values.
#include "analysis/calls/assumed.h"
#include "ir/expand/expand.h"

FlowWorld program_world(Program *program) {
  return (FlowWorld){&program->outside.module, &program->pool, !program->options.is_quick,
                     program->options.assumes_no_alias};
}

// Within a cycle of calls no result is known, so that the answer does not depend on where the search began.
const Facts *usable_facts(const Program *program, const Function *caller, uint32_t index) {
  const Function *callee = index == NONE ? NULL : function_at(program, index);
  if (!callee || !callee->reading.ir || !ir_stands_for_calls(callee->reading.ir) ||
      callee->analysis.component == caller->analysis.component)
    return NULL;
  return callee->analysis.general[!program->options.is_quick];
}

typedef struct {
  Program *program;
  const PremiseOptions *options;
} Expanding;

static const IrFunction *body_of(const Expanding *expanding, uint32_t index) {
  const PremiseOptions *options = expanding->options;
  return options->stand_in ? options->stand_in(options->context, index)
                           : function_at(expanding->program, index)->reading.ir;
}

// A change to such a callee, or to one of its own, gives it new facts, which is how its callers learn of
// that.
static const IrFunction *find_inlinable(void *context, Str name) {
  const Expanding *expanding = context;
  uint32_t index = function_named(expanding->program, name);
  const Function *callee = index == NONE ? NULL : function_at(expanding->program, index);
  return callee && callee->reading.ir && ir_stands_for_calls(callee->reading.ir) &&
                 !callee->analysis.is_recursive
             ? body_of(expanding, index)
             : NULL;
}

static bool is_never_written(void *context, Str name) {
  return program_never_writes(((Expanding *)context)->program, name);
}

bool rests_on_variables(const Program *program, const IrFunction *function) {
  for (ValueId id = function->instruction_end; id < function->values.count; id++) {
    const IrValue *value = ir_value(function, id);
    const ConstantTable *table =
        value->op == OP_GLOBAL ? module_initialiser(&program->outside.module, str_from(value->symbol)) : NULL;
    if (table && table->is_variable)
      return true;
  }
  return false;
}

static const IrFunction *expanded(Program *program, uint32_t index, const PremiseOptions *options,
                                  Arena *arena) {
  Expanding expanding = {program, options};
  ExpansionOptions expansion = {.find_callee = find_inlinable,
                                .is_never_written = is_never_written,
                                .context = &expanding,
                                .inlines_all = options->inlines_all,
                                .assumes_no_alias = program->options.assumes_no_alias};
  const IrFunction *function = body_of(&expanding, index);
  EACH(assumed, &options->assumptions->all) {
    if (assumed->value != NONE && assumed->value >= function->argument_count && !assumed->problem)
      PUSH(arena, &expansion.pinned, assumed->value);
  }
  return program->options.is_quick ? function : ir_expand(function, &expansion, arena);
}

Facts program_premises(Program *program, uint32_t index, PremiseOptions options, Arena *arena) {
  const Function *function = function_at(program, index);
  static const Assumptions none;
  options.assumptions = options.assumptions ? options.assumptions : &none;
  const IrFunction *ir = expanded(program, index, &options, arena);
  const Facts **callees = NEW_RAW(arena, const Facts *, ir->callees.count);
  for (uint32_t i = 0; i < ir->callees.count; i++)
    callees[i] =
        usable_facts(program, function,
                     i < function->analysis.callees.count ? function->analysis.callees.data[i]
                                                          : function_named(program, ir->callees.data[i]));
  return (Facts){.function = ir,
                 .callees = callees,
                 .assumed = program_bounds(program, index, ir, options.assumptions, arena)};
}
