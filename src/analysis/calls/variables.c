// Finds the internal variables that nothing writes. Their address must go only into loads, and the IR must
// account for each time that the text names them.
#include "analysis/calls/program.h"
#include "ir/places.h"

// NONE unless it is a variable with an initialiser.
static uint32_t variable_named(const Program *program, Str name) {
  const IrModule *module = &program->outside.module;
  uint32_t index = names_get(&module->table_names, name);
  return index != NONE && module->tables.data[index].is_variable ? index : NONE;
}

static uint32_t variable_behind(const Program *program, const IrFunction *function, ValueId id,
                                bool only_constants) {
  const IrValue *pointer = ir_value(function, id);
  for (uint32_t steps = 0;
       pointer->op == OP_GEP && (!only_constants || pointer->block == NONE) && steps < function->values.count;
       steps++)
    pointer = ir_operand(function, pointer, 0);
  return pointer->op == OP_GLOBAL ? variable_named(program, str_from(pointer->symbol)) : NONE;
}

static bool only_reads(const IrFunction *function, const IrValue *user, uint32_t operand) {
  return !ir_uses_operands(user) || user->op == OP_GEP ||
         (user->op == OP_LOAD && !(user->flags & FLAG_VOLATILE)) ||
         (operand == 1 && bulk_kind(function, user) == BULK_COPY);
}

// `unexplained` is all zeros before and after.
static void find_writes(Program *program, const Function *function, uint32_t *unexplained) {
  const IrFunction *ir = function->reading.ir;
  uint32_t *writers = program->variables.writers, variable;
  bool names_any = false;
  EACH(name, &function->reading.internal_mentions) {
    if ((variable = variable_named(program, *name)) != NONE)
      names_any = ++unexplained[variable];
  }
  for (ValueId id = 0; ir && names_any && id < ir->values.count; id++) {
    const IrValue *user = ir_value(ir, id);
    for (uint32_t i = 0; user->block != NONE && i < user->operand_count; i++) {
      if (id < ir->instruction_end &&
          (variable = variable_behind(program, ir, ir_written_operands(ir, id)[i], true)) != NONE)
        unexplained[variable] -= unexplained[variable] > 0;
      if (!only_reads(ir, user, i) &&
          (variable = variable_behind(program, ir, user->operands[i], false)) != NONE)
        writers[variable] = function->item;
    }
  }
  EACH(name, &function->reading.internal_mentions) {
    if ((variable = variable_named(program, *name)) != NONE && unexplained[variable])
      writers[variable] = function->item;
    if (variable != NONE)
      unexplained[variable] = 0;
  }
}

const Variables *program_variables(Program *program) {
  Variables *variables = &program->variables;
  uint32_t count = program->outside.module.tables.count;
  if (variables->writers)
    return variables;
  variables->writers = arena_indices(&program->analysis_arena, count + 1);
  variables->are_known = program_is_whole_module(program);
  uint32_t *unexplained = NEW(&program->analysis_arena, uint32_t, count);
  for (uint32_t i = 0; variables->are_known && i < program->functions.count; i++)
    find_writes(program, function_at(program, i), unexplained);
  EACH(name, &program->outside.internal_mentions) {
    if (variable_named(program, *name) != NONE)
      variables->writers[variable_named(program, *name)] = WRITTEN_FROM_OUTSIDE;
  }
  variables->hash = variables->are_known ? 3 : 1;
  for (uint32_t i = 0; i < count; i++)
    variables->hash =
        (variables->hash * UINT64_C(0x9e3779b97f4a7c15) + (variables->writers[i] == NONE ? 2 : 4)) | 1;
  return variables;
}

uint32_t program_writer_of(Program *program, Str name) {
  uint32_t variable = variable_named(program, name);
  return variable == NONE ? NONE : program_variables(program)->writers[variable];
}

bool program_never_writes(void *program, Str name) {
  return variable_named(program, name) != NONE && program_variables(program)->are_known &&
         program_writer_of(program, name) == NONE;
}
