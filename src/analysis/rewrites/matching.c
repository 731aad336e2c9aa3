#include "analysis/rewrites/matching.h"

#include "ir/print.h"

#define MANY (NONE - 1)

static bool has_lasting_name(const IrValue *value) { return value->name && !is_digit(value->name[1]); }

static uint64_t shape_of(const IrFunction *function, const uint64_t *shapes, ValueId id, Arena *arena) {
  const IrValue *value = ir_value(function, id);
  uint64_t shape = mixed_bits(str_hash(value->type->text) + value->op) + value->predicate;
  if (value->op == OP_ARGUMENT)
    return shape + id;
  if (value->block == NONE && !value->operand_count)
    return shape + str_hash(ir_describe_value(arena, value));
  shape += value->op == OP_CALL && value->symbol ? str_hash(str_from(value->symbol)) : 0;
  bool commutes =
      value->op == OP_FADD || value->op == OP_FMUL || value->op == OP_PHI || op_has(value->op, CHOOSES);
  // What comes round a loop has no shape yet, and adds nothing.
  for (uint32_t i = 0; i < value->operand_count; i++)
    shape += mixed_bits(shapes[value->operands[i]] + (commutes ? 0 : i));
  return mixed_bits(shape);
}

static uint64_t *shapes_of(const IrFunction *function, Arena *arena) {
  uint64_t *shapes = NEW(arena, uint64_t, function->values.count);
  for (ValueId id = 0; id < function->values.count; id++)
    if (ir_value(function, id)->block == NONE)
      shapes[id] = shape_of(function, shapes, id, arena);
  EACH(block, &function->order)
    EACH(id, &ir_block(function, *block)->instructions)
      shapes[*id] = shape_of(function, shapes, *id, arena);
  return shapes;
}

// The so manieth of its shape.
static uint64_t place_among_like(Map *counts, uint64_t shape, Arena *arena) {
  uint32_t count = map_get(counts, shape) + 1;
  map_put(arena, counts, shape, count);
  return shape + count;
}

ValueId *match_values(const IrFunction *before, const IrFunction *after, Arena *arena) {
  const uint64_t *old_shapes = shapes_of(before, arena), *new_shapes = shapes_of(after, arena);
  ValueId *matches = arena_indices(arena, after->values.count);
  bool *is_taken = NEW(arena, bool, before->values.count);
  NameMap by_name = {0};
  Map by_shape = {0}, counts[2] = {{0}};
  for (ValueId id = 0; id < before->instruction_end; id++)
    if (has_lasting_name(ir_value(before, id)))
      names_put(arena, &by_name, str_from(ir_value(before, id)->name), id);
  for (ValueId id = 0; id < after->instruction_end; id++) {
    const IrValue *value = ir_value(after, id);
    ValueId old = has_lasting_name(value) ? names_get(&by_name, str_from(value->name)) : NONE;
    if (old != NONE && str_equal(ir_value(before, old)->type->text, value->type->text))
      is_taken[matches[id] = old] = true;
  }
  for (ValueId id = 0; id < before->instruction_end; id++)
    if (!is_taken[id] && old_shapes[id])
      map_put(arena, &by_shape, place_among_like(&counts[0], old_shapes[id], arena), id);
  for (ValueId id = 0; id < after->instruction_end; id++)
    if (matches[id] == NONE && new_shapes[id])
      matches[id] = map_get(&by_shape, place_among_like(&counts[1], new_shapes[id], arena));
  return matches;
}

// For each operation, whatever instructions it takes: the one instruction that is left, or MANY.
static Map leftovers(const IrFunction *function, const bool *is_matched, Arena *arena) {
  uint64_t *shapes = shapes_of(function, arena);
  memset(shapes + function->argument_count, 0,
         (function->instruction_end - function->argument_count) * sizeof *shapes);
  Map by_shape = {0};
  for (ValueId id = function->argument_count; id < function->instruction_end; id++) {
    uint64_t shape = shape_of(function, shapes, id, arena);
    if (!is_matched[id])
      map_put(arena, &by_shape, shape, map_get(&by_shape, shape) == NONE ? id : MANY);
  }
  return by_shape;
}

ValueId *match_instructions(const IrFunction *before, const IrFunction *after, Arena *arena) {
  ValueId *matches = match_values(before, after, arena);
  bool *is_taken = NEW(arena, bool, before->values.count), *has_match = NEW(arena, bool, after->values.count);
  for (ValueId id = 0; id < after->instruction_end; id++)
    if (matches[id] != NONE)
      is_taken[matches[id]] = has_match[id] = true;
  Map old = leftovers(before, is_taken, arena), recent = leftovers(after, has_match, arena);
  for (uint32_t i = 0; i < recent.count; i++) {
    MapEntry entry = recent.entries[i];
    if (entry.value != MANY && map_get(&old, entry.key) != MANY)
      matches[entry.value] = map_get(&old, entry.key);
  }
  return matches;
}
