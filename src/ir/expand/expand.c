#include "ir/expand/expander.h"

enum { MAX_EXPANDED_VALUES = 200000 };

ValueId add_value(Expander *expander, IrValue value) {
  value.operands = arena_copy(expander->arena, value.operands, value.operand_count * sizeof(ValueId));
  PUSH(expander->arena, &expander->function->values, value);
  return expander->function->values.count - 1;
}

ValueId insert_value(Expander *expander, IrValue value, ValueId before) {
  value.block = value_at(expander, before)->block;
  value.line = value_at(expander, before)->line;
  value.flags |= FLAG_SYNTHETIC;
  ValueId id = add_value(expander, value);
  PUSH(expander->arena, &expander->insertions, (Insertion){id, before});
  return id;
}

ValueId add_integer(Expander *expander, uint32_t number) {
  static const IrType type = {TYPE_INT, 32, .scalar = &type};
  return add_value(expander, (IrValue){.op = OP_CONSTANT, .type = &type, .bits = number, .block = NONE});
}

bool replace_uses(Expander *expander, ValueId id, ValueId by) {
  const IrValue *value = value_at(expander, id);
  bool says_more = has_limits(&ir_promise(expander->function, value)->limits) ||
                   (value->flags & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ | FLAG_LIMITS_OPERANDS));
  EACH(pinned, &expander->options->pinned)
    says_more |= *pinned == id;
  if (says_more && type_is_number(value->type))
    return false;
  map_put(expander->arena, &expander->replacements, id, by);
  return expander->has_changed = true;
}

void turn_into_copy(Expander *expander, ValueId id, ValueId of) {
  IrValue *value = value_at(expander, id);
  value->op = OP_COPY;
  value->operands = arena_copy(expander->arena, &of, sizeof of);
  value->operand_count = 1;
  value->flags &= ~(uint32_t)FLAG_EFFECTS;
  value->flags |= replace_uses(expander, id, of) ? FLAG_PROMOTED : 0;
  expander->has_changed = true;
}

ValueId replacement_of(const Expander *expander, ValueId id) {
  for (ValueId next; (next = map_get(&expander->replacements, id)) != NONE;)
    id = next;
  return id;
}

void replace_operands(const Expander *expander, ValueId id) {
  const IrValue *value = value_at(expander, id);
  for (uint32_t i = 0; i < value->operand_count; i++)
    value->operands[i] = replacement_of(expander, value->operands[i]);
}

static void place_insertions(Expander *expander) {
  IrFunction *function = expander->function;
  Arena *arena = expander->arena;
  IndexVec *before = NEW(arena, IndexVec, function->values.count);
  EACH(insertion, &expander->insertions)
    PUSH(arena, &before[insertion->before], insertion->id);
  EACH(block, &function->blocks) {
    IndexVec phis = {0}, others = {0};
    EACH(id, &block->instructions) {
      PUSH(arena, &before[*id], *id);
      EACH(placed, &before[*id])
        PUSH(arena, value_at(expander, *placed)->op == OP_PHI ? &phis : &others, *placed);
    }
    EACH(id, &others)
      PUSH(arena, &phis, *id);
    block->instructions = phis;
  }
  expander->insertions.count = 0;
}

void settle_changes(Expander *expander) {
  if (expander->insertions.count)
    place_insertions(expander);
  for (ValueId id = 0; expander->replacements.count && id < expander->function->values.count; id++)
    replace_operands(expander, id);
}

// Nothing runs an expanded function, so it may load lanes that the mask leaves out.
static void spell_out_masked_load(Expander *expander, ValueId id) {
  IrValue call = *value_at(expander, id);
  ValueId load = insert_value(expander,
                              (IrValue){.op = OP_LOAD,
                                        .type = call.type,
                                        .name = call.name,
                                        .operands = call.operands,
                                        .operand_count = 1,
                                        .flags = FLAG_EFFECTS},
                              id);
  ValueId operands[] = {call.operands[call.operand_count - 2], load, call.operands[call.operand_count - 1]};
  IrValue *select = value_at(expander, id);
  memcpy(select->operands, operands, sizeof operands);
  select->op = OP_SELECT;
  select->operand_count = 3;
  select->flags &= ~(uint32_t)(FLAG_EFFECTS | FLAG_CALL);
  select->promise = 0;
  expander->has_changed = true;
}

static void spell_out_loads(Expander *expander) {
  const ExpansionOptions *options = expander->options;
  for (ValueId id = 0, count = expander->function->values.count; id < count; id++) {
    IrValue *value = value_at(expander, id);
    if (value->op == OP_GLOBAL && options->is_never_written(options->context, str_from(value->symbol)))
      expander->has_changed |= value->index = 1;
    else if (ir_is_masked_load(expander->function, value))
      spell_out_masked_load(expander, id);
  }
}

// Code that has been optimised, and touches no memory, has nothing to gain.
static bool may_gain(const IrFunction *function) {
  bool has_load = false;
  for (ValueId id = function->argument_count; id < function->instruction_end && !has_load; id++)
    has_load = ir_value(function, id)->op == OP_LOAD || ir_is_masked_load(function, ir_value(function, id)) ||
               bulk_kind(function, ir_value(function, id));
  return has_load || function->callees.count || function->written_operands;
}

const IrFunction *ir_expand(const IrFunction *function, const ExpansionOptions *options, Arena *arena) {
  if (ir_is_partial(function) || function->may_be_resumed || function->irreducible_entry != NONE ||
      function->values.count > MAX_EXPANDED_VALUES || !may_gain(function))
    return function;
  IrFunction *expanded = NEW_RAW(arena, IrFunction, 1);
  Expander expander = {.function = expanded, .options = options, .arena = arena};
  copy_with_callees(&expander, function);
  spell_out_loads(&expander);
  settle_changes(&expander);
  ir_analyse_control_flow(expanded, arena, arena);
  if (expanded->inlined.count && !options->pinned.count)
    ir_promote_slots(expanded, arena, arena);
  if (function->env.has_layout) {
    replace_loads(&expander);
    replace_loads_of_filled_arrays(&expander);
  }
  ir_spread_rewriting_flags(expanded);
  replace_repeated_fp(&expander);
  ir_mark_loads(expanded, arena);
  return expander.has_changed ? expanded : function;
}
