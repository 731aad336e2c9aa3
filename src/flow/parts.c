// Constants, and the instructions that move or combine the lanes of vectors and the members of aggregates.
#include "flow/solver.h"

#include "domain/fp/bits.h"

static const ValueFact *poison(Flow *flow, const IrType *type) {
  return value_empty(flow->pool, type, MAY_BE_POISON);
}

static const ValueFact *operand(const Flow *flow, const IrValue *value, uint32_t index) {
  return flow->facts[value->operands[index]];
}

static const ValueFact *assembled(Flow *flow, const IrType *type, const ValueFact *const *parts) {
  return part_count(type) ? value_of_parts(flow->pool, type, parts, part_count(type)) : parts[0];
}

// Copies a value's members to a place in an aggregate's; returns how many there are.
static uint32_t spread_members(Flow *flow, const ValueFact *value, const ValueFact **members) {
  if (value->type->kind != TYPE_AGGREGATE) {
    *members = value_unsplit(flow->pool, value);
    return 1;
  }
  for (uint32_t i = 0; i < value->type->member_count; i++)
    members[i] = value_part(flow->pool, value, i);
  return value->type->member_count;
}

static const ValueFact *evaluate_composite(Flow *flow, const IrValue *value) {
  const ValueFact *parts[MAX_PARTS] = {value_empty(flow->pool, value->type, 0)};
  for (uint32_t i = 0, next = 0; i < value->operand_count; i++)
    if (part_count(value->type))
      next += spread_members(flow, operand(flow, value, i), parts + next);
    else
      parts[0] = value_join(flow->pool, parts[0], operand(flow, value, i));
  return assembled(flow, value->type, parts);
}

typedef struct {
  uint64_t bits;
  const IrType *type;
  uintptr_t tag;
} Number;

static Reply answer_number(FactPool *pool, Number key) {
  Fact fact = type_is_fp(key.type)
                  ? (Fact){.fp = fp_of_constant(format_of(key.type), key.bits, (uint32_t)key.tag)}
                  : (Fact){.integer = int_constant(key.type->bits, key.bits)};
  return (Reply){.value = value_of(pool, key.type, &fact)};
}

REMEMBERED(ask_number, Number, answer_number)

const ValueFact *flow_evaluate_constant(Flow *flow, const IrValue *value) {
  if (value->op == OP_CONSTANT && (type_is_fp(value->type) || ir_is_int_constant(value)))
    return ask_number(flow->pool, (Number){value->bits, value->type, value->index}).value;
  if (value->op == OP_COMPOSITE)
    return evaluate_composite(flow, value);
  if (value->op == OP_POISON)
    return poison(flow, value->type);
  return value_any(flow->pool, value->type,
                   value->op == OP_UNDEF   ? MAY_BE_UNDEF
                   : value->op == OP_OTHER ? MAY_BE_POISON | MAY_BE_UNDEF
                                           : 0);
}

static uint8_t index_taint(const ValueFact *index, const IrType *vector) {
  bool is_within =
      !value_is_empty(index) && int_greatest(&index->whole.integer, index->type->bits, false) < vector->lanes;
  return index->whole.taint | (is_within ? 0 : MAY_BE_POISON);
}

static const ValueFact *extract_element(Flow *flow, const IrValue *value) {
  const ValueFact *source = operand(flow, value, 0), *result = source;
  const Fact *index = flow_operand(flow, value, 1);
  if (source->parts && int_is_constant(&index->integer) && index->integer.ones < source->part_count) {
    result = source->parts[index->integer.ones];
  } else if (source->parts) {
    result = value_empty(flow->pool, value->type, 0);
    for (uint32_t lane = 0; lane < source->part_count; lane++)
      if (int_contains(&index->integer, lane))
        result = value_join(flow->pool, result, source->parts[lane]);
  }
  return value_tainted(flow->pool, result,
                       index_taint(operand(flow, value, 1), ir_operand(flow->function, value, 0)->type));
}

static const ValueFact *insert_element(Flow *flow, const IrValue *value) {
  const IrType *type = value->type;
  const ValueFact *source = operand(flow, value, 0), *element = operand(flow, value, 1), *lanes[MAX_PARTS];
  const Fact *index = flow_operand(flow, value, 2);
  uint32_t count = part_count(type);
  uint8_t taint = index_taint(operand(flow, value, 2), type);
  bool is_exact = count && int_is_constant(&index->integer) && index->integer.ones < count;
  for (uint32_t lane = 0; lane < MAX(count, 1); lane++) {
    lanes[lane] = value_part(flow->pool, source, lane);
    if (!is_exact && (!count || int_contains(&index->integer, lane)))
      lanes[lane] = value_join(flow->pool, lanes[lane], element);
  }
  if (is_exact)
    lanes[index->integer.ones] = element;
  for (uint32_t lane = 0; taint && lane < MAX(count, 1); lane++)
    lanes[lane] = value_tainted(flow->pool, lanes[lane], taint);
  return assembled(flow, type, lanes);
}

static const ValueFact *permute(Flow *flow, const IrValue *value) {
  const ValueFact *result = poison(flow, value->type);
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (ir_operand(flow->function, value, i)->type->lanes)
      result = value_join(flow->pool, result, value_unsplit(flow->pool, operand(flow, value, i)));
  return result;
}

static const ValueFact *shuffle(Flow *flow, const IrValue *value) {
  const IrValue *first = ir_operand(flow->function, value, 0);
  // A scalable shuffle can only repeat lane 0, or be poison.
  if (value->type->is_scalable && first->op == OP_INSERT_ELEMENT &&
      int_is_constant(&flow_operand(flow, first, 2)->integer) && !flow_operand(flow, first, 2)->integer.ones)
    return value_tainted(flow->pool, operand(flow, first, 1), MAY_BE_POISON);
  if (!value->mask)
    return permute(flow, value);
  const ValueFact *lanes[MAX_PARTS];
  for (uint32_t lane = 0; lane < value->type->lanes; lane++) {
    uint32_t from = (uint32_t)value->mask[lane], side = from >= first->type->lanes;
    lanes[lane] = value->mask[lane] < 0
                      ? poison(flow, value->type)
                      : value_part(flow->pool, operand(flow, value, side), from - side * first->type->lanes);
  }
  return value_of_parts(flow->pool, value->type, lanes, value->type->lanes);
}

static const ValueFact *access_member(Flow *flow, const IrValue *value) {
  const ValueFact *members[MAX_PARTS] = {0};
  spread_members(flow, operand(flow, value, 0), members);
  if (value->op == OP_INSERT_VALUE)
    spread_members(flow, operand(flow, value, 1), members + value->index);
  if (value->type->kind != TYPE_AGGREGATE)
    return members[value->index];
  return assembled(flow, value->type, members + (value->op == OP_INSERT_VALUE ? 0 : value->index));
}

static Fact lane_as_bits(Flow *flow, const ValueFact *value, uint32_t lane) {
  Fact fact = value_part(flow->pool, value, lane)->whole;
  if (type_is_fp(value->type))
    fact.integer = fp_to_bits(&fact.fp, format_of(value->type));
  return fact;
}

static IntSet apply(Op op, uint32_t bits, uint32_t operand_bits, IntSet a, IntSet b) {
  return int_transfer(&(IntStep){op, 0, bits, operand_bits, {&a, &b}});
}

// A bitcast between little-endian lanes of which one width is a multiple of the other.
static const ValueFact *regroup_bits(Flow *flow, const IrValue *value) {
  const IrType *from = ir_operand(flow->function, value, 0)->type, *to = value->type;
  const ValueFact *source = operand(flow, value, 0), *lanes[MAX_PARTS];
  if (!type_is_number(from) || !type_is_number(to) || from->bits > 64 || to->bits > 64 ||
      !flow->function->env.is_little_endian || (to->lanes && !part_count(to)) ||
      MAX(from->bits, to->bits) % MIN(from->bits, to->bits))
    return NULL;
  for (uint32_t lane = 0; lane < MAX(to->lanes, 1); lane++) {
    uint32_t start = lane * to->bits;
    Fact bits = lane_as_bits(flow, source, start / from->bits);
    if (from->bits > to->bits) {
      bits.integer =
          apply(OP_LSHR, from->bits, from->bits, bits.integer, int_constant(from->bits, start % from->bits));
      bits.integer = apply(OP_TRUNC, to->bits, from->bits, bits.integer, bits.integer);
    } else {
      bits.integer = apply(OP_ZEXT, to->bits, from->bits, bits.integer, bits.integer);
    }
    for (uint32_t shift = from->bits; shift < to->bits; shift += from->bits) {
      Fact next = lane_as_bits(flow, source, (start + shift) / from->bits);
      IntSet moved =
          apply(OP_SHL, to->bits, to->bits, apply(OP_ZEXT, to->bits, from->bits, next.integer, next.integer),
                int_constant(to->bits, shift));
      bits.integer = apply(OP_ADD, to->bits, to->bits, bits.integer, moved);
      bits.taint |= next.taint;
    }
    if (type_is_fp(to))
      bits.fp = fp_from_bits(&bits.integer, format_of(to));
    lanes[lane] = value_of(flow->pool, to, &bits);
  }
  flow->steps += 4 * (uint64_t)MAX(to->lanes, from->lanes);
  return assembled(flow, to, lanes);
}

static const ValueFact *evaluate_pair(Flow *flow, const IrValue *value) {
  const ValueFact *members[2];
  for (uint32_t i = 0; i < 2; i++) {
    IrValue half = *value;
    half.op = operations[value->op].parts[i];
    half.type = value->type->members[i];
    members[i] = flow_evaluate_whole(flow, &half);
  }
  return value_of_parts(flow->pool, value->type, members, 2);
}

static const ValueFact *any_operand(Flow *flow, const IrValue *value) {
  const ValueFact *joined = value_empty(flow->pool, value->type, 0);
  for (uint32_t i = 0; i < value->operand_count; i++)
    joined = value_join(flow->pool, joined, value_unsplit(flow->pool, operand(flow, value, i)));
  flow->steps += value->operand_count;
  return joined;
}

const ValueFact *flow_evaluate_parts(Flow *flow, const IrValue *value) {
  switch (value->op) {
  case OP_ANY_ELEMENT:
  case OP_ANY_STORED: return any_operand(flow, value);
  case OP_EXTRACT_ELEMENT: return extract_element(flow, value);
  case OP_INSERT_ELEMENT: return insert_element(flow, value);
  case OP_SHUFFLE: return shuffle(flow, value);
  case OP_PERMUTE: return permute(flow, value);
  case OP_BITCAST: return regroup_bits(flow, value);
  case OP_EXTRACT_VALUE:
  case OP_INSERT_VALUE: return value->index == NONE ? NULL : access_member(flow, value);
  default:
    return op_family(value->op) == FAMILY_REDUCTION  ? flow_evaluate_reduction(flow, value)
           : op_family(value->op) == FAMILY_EXCHANGE ? flow_evaluate_exchange(flow, value)
           : op_family(value->op) == FAMILY_PAIR     ? evaluate_pair(flow, value)
                                                     : NULL;
  }
}
