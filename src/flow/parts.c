// Constants, and the instructions that move or combine the lanes of vectors and the members of aggregates.
#include "flow/flow.h"

#include "fpclass/conversions.h"
#include "fpclass/transfer.h"
#include "intrange/transfer.h"

static Fact poison(const IrType *type) {
  Fact fact = fact_empty(type);
  fact.taint = MAY_BE_POISON;
  return fact;
}

// Copies a value's members to a place in an aggregate's; returns how many there are.
static uint32_t spread_members(const ValueFact *value, const IrType *type, Fact *members) {
  if (type->kind != TYPE_AGGREGATE) {
    *members = value->whole;
    return 1;
  }
  for (uint32_t i = 0; i < type->member_count; i++)
    members[i] = value_part(value, type, i);
  return type->member_count;
}

static void evaluate_composite(Flow *flow, const IrValue *value, ValueFact *result) {
  Fact parts[MAX_PARTS], whole = fact_empty(value->type);
  for (uint32_t i = 0, next = 0; i < value->operand_count; i++)
    if (part_count(value->type))
      next += spread_members(&flow->facts[value->operands[i]], ir_operand(flow->function, value, i)->type,
                             parts + next);
    else
      fact_join(&whole, flow_operand(flow, value, i), value->type);
  if (part_count(value->type))
    value_set_parts(flow->arena, result, value->type, parts);
  else
    value_set(result, whole);
}

void flow_evaluate_constant(Flow *flow, const IrValue *value, ValueFact *result) {
  const IrType *type = value->type;
  if (value->op == OP_COMPOSITE)
    evaluate_composite(flow, value, result);
  else if (value->op == OP_POISON)
    value_set(result, poison(type));
  else if (value->op == OP_CONSTANT && type_is_fp(type))
    value_set(result, (Fact){.fp = fp_of_constant(value)});
  else if (ir_is_int_constant(value))
    value_set(result, (Fact){.integer = int_constant(type->bits, value->bits)});
  else
    value_set(result, fact_any(type, value->op == OP_UNDEF   ? MAY_BE_UNDEF
                                     : value->op == OP_OTHER ? MAY_BE_POISON | MAY_BE_UNDEF
                                                             : 0));
}

static uint8_t index_taint(const Fact *index, const IrType *index_type, const IrType *vector) {
  bool is_within = !int_is_empty(&index->integer) &&
                   int_greatest(&index->integer, index_type->bits, false) < vector->lanes;
  return index->taint | (is_within ? 0 : MAY_BE_POISON);
}

static void extract_element(Flow *flow, const IrValue *value, ValueFact *result) {
  const IrType *vector = ir_operand(flow->function, value, 0)->type;
  const ValueFact *source = &flow->facts[value->operands[0]];
  const Fact *index = flow_operand(flow, value, 1);
  Fact fact = source->is_split ? fact_empty(value->type) : source->whole;
  for (uint32_t lane = 0; source->is_split && lane < vector->lanes; lane++)
    if (int_contains(&index->integer, lane))
      fact_join(&fact, &source->parts[lane], value->type);
  fact.taint |= index_taint(index, ir_operand(flow->function, value, 1)->type, vector);
  value_set(result, fact);
}

static void insert_element(Flow *flow, const IrValue *value, ValueFact *result) {
  const IrType *type = value->type;
  const ValueFact *source = &flow->facts[value->operands[0]];
  const Fact *element = flow_operand(flow, value, 1), *index = flow_operand(flow, value, 2);
  uint8_t taint = index_taint(index, ir_operand(flow->function, value, 2)->type, type);
  Fact lanes[MAX_PARTS];
  for (uint32_t lane = 0; lane < MAX(part_count(type), 1); lane++) {
    lanes[lane] = value_part(source, type, lane);
    if (part_count(type) && int_is_constant(&index->integer) && index->integer.ones == lane)
      lanes[lane] = *element;
    else if (!part_count(type) || int_contains(&index->integer, lane))
      fact_join(&lanes[lane], element, type);
    lanes[lane].taint |= taint;
  }
  if (part_count(type))
    value_set_parts(flow->arena, result, type, lanes);
  else
    value_set(result, lanes[0]);
}

static void permute(Flow *flow, const IrValue *value, ValueFact *result) {
  Fact fact = poison(value->type);
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (ir_operand(flow->function, value, i)->type->lanes)
      fact_join(&fact, flow_operand(flow, value, i), value->type);
  value_set(result, fact);
}

static void shuffle(Flow *flow, const IrValue *value, ValueFact *result) {
  const IrType *source = ir_operand(flow->function, value, 0)->type;
  const IrValue *first = ir_operand(flow->function, value, 0);
  if (value->type->is_scalable && first->op == OP_INSERT_ELEMENT &&
      int_is_constant(&flow_operand(flow, first, 2)->integer) &&
      !flow_operand(flow, first, 2)->integer.ones) {
    // A scalable shuffle can only repeat lane 0, or be poison.
    value_set(result, *flow_operand(flow, first, 1));
    result->whole.taint |= MAY_BE_POISON;
    return;
  }
  if (!value->mask) {
    permute(flow, value, result);
    return;
  }
  Fact lanes[MAX_PARTS];
  for (uint32_t lane = 0; lane < value->type->lanes; lane++) {
    uint32_t from = (uint32_t)value->mask[lane];
    lanes[lane] = value->mask[lane] < 0 ? poison(value->type)
                                        : value_part(&flow->facts[value->operands[from >= source->lanes]],
                                                     source, from % source->lanes);
  }
  value_set_parts(flow->arena, result, value->type, lanes);
}

static void access_member(Flow *flow, const IrValue *value, ValueFact *result) {
  Fact members[MAX_PARTS];
  spread_members(&flow->facts[value->operands[0]], ir_operand(flow->function, value, 0)->type, members);
  if (value->op == OP_INSERT_VALUE)
    spread_members(&flow->facts[value->operands[1]], ir_operand(flow->function, value, 1)->type,
                   members + value->index);
  if (value->type->kind == TYPE_AGGREGATE)
    value_set_parts(flow->arena, result, value->type,
                    members + (value->op == OP_INSERT_VALUE ? 0 : value->index));
  else
    value_set(result, members[value->index]);
}

static Fact lane_as_bits(const ValueFact *value, const IrType *type, uint32_t lane) {
  Fact fact = value_part(value, type, lane);
  if (type_is_fp(type))
    fact.integer = fp_to_bits(&fact.fp, format_of(type));
  return fact;
}

static IntSet apply(Op op, uint32_t bits, uint32_t operand_bits, IntSet a, IntSet b) {
  return int_transfer(&(IntStep){op, 0, bits, operand_bits, {&a, &b}});
}

// A bitcast between little-endian lanes of which one width is a multiple of the other.
static bool regroup_bits(Flow *flow, const IrValue *value, ValueFact *result) {
  const IrType *from = ir_operand(flow->function, value, 0)->type, *to = value->type;
  const ValueFact *source = &flow->facts[value->operands[0]];
  if (!type_is_number(from) || !type_is_number(to) || from->bits > 64 || to->bits > 64 ||
      flow->function->is_big_endian || (to->lanes && !part_count(to)) ||
      MAX(from->bits, to->bits) % MIN(from->bits, to->bits))
    return false;
  Fact lanes[MAX_PARTS];
  for (uint32_t lane = 0; lane < MAX(to->lanes, 1); lane++) {
    uint32_t start = lane * to->bits;
    Fact bits = lane_as_bits(source, from, start / from->bits);
    if (from->bits > to->bits) {
      bits.integer =
          apply(OP_LSHR, from->bits, from->bits, bits.integer, int_constant(from->bits, start % from->bits));
      bits.integer = apply(OP_TRUNC, to->bits, from->bits, bits.integer, bits.integer);
    } else {
      bits.integer = apply(OP_ZEXT, to->bits, from->bits, bits.integer, bits.integer);
    }
    for (uint32_t shift = from->bits; shift < to->bits; shift += from->bits) {
      Fact next = lane_as_bits(source, from, (start + shift) / from->bits);
      IntSet moved =
          apply(OP_SHL, to->bits, to->bits, apply(OP_ZEXT, to->bits, from->bits, next.integer, next.integer),
                int_constant(to->bits, shift));
      bits.integer = apply(OP_ADD, to->bits, to->bits, bits.integer, moved);
      bits.taint |= next.taint;
    }
    lanes[lane] = bits;
    if (type_is_fp(to))
      lanes[lane].fp = fp_from_bits(&bits.integer, format_of(to));
  }
  flow->steps += 4 * (uint64_t)MAX(to->lanes, from->lanes);
  if (to->lanes)
    value_set_parts(flow->arena, result, to, lanes);
  else
    value_set(result, lanes[0]);
  return true;
}

// One FP operation under the instruction's flags and modes.
static FpSet compute(Flow *flow, const IrValue *value, const IrType *type, Op op, const FpSet *a,
                     const FpSet *b, const FpSet *c) {
  FpStep step = fp_step_for(flow->function, value, type, type);
  step.op = op;
  step.operands[0] = a;
  step.operands[1] = b;
  step.operands[2] = c;
  step.operand_count = c ? 3 : b ? 2 : 1;
  step.is_same = op == OP_FMULADD && a == b;
  flow->steps++;
  return fp_transfer(&step).set;
}

// All that any grouping of these terms can give.
static FpSet in_any_order(Flow *flow, const IrValue *value, Op op, FpSet terms, uint32_t most_rounds) {
  for (uint32_t round = 0; round < most_rounds; round++) {
    FpSet grown = compute(flow, value, value->type, op, &terms, &terms, NULL);
    fp_join(&grown, &terms);
    if (round >= MAX_PARTS)
      fp_widen(&grown, &terms, format_of(value->type));
    if (fp_equal(&grown, &terms))
      break;
    terms = grown;
  }
  return terms;
}

static FpSet reduce(Flow *flow, const IrValue *value) {
  static const Op steps[] = {OP_FADD, OP_FMUL, OP_MINNUM, OP_MAXNUM, OP_MINIMUM, OP_MAXIMUM};
  Op op = steps[value->op - OP_REDUCE_FADD];
  const IrType *vector = ir_operand(flow->function, value, value->operand_count - 1)->type;
  const ValueFact *source = &flow->facts[value->operands[value->operand_count - 1]];
  bool has_start = value->operand_count == 2;
  FpSet total = flow_operand(flow, value, 0)->fp;
  if (!has_start || !part_count(vector) || (value->flags & FLAG_REASSOC)) {
    fp_join(&total, &source->whole.fp);
    return in_any_order(flow, value, op, total, part_count(vector) ? vector->lanes : NONE);
  }
  for (uint32_t lane = 0; lane < vector->lanes; lane++) {
    Fact term = value_part(source, vector, lane);
    total = compute(flow, value, value->type, op, &total, &term.fp, NULL);
  }
  return total;
}

// The operands are the lanes of one vector and then of the other; they may be fused and added in any order.
static FpSet dot_product(Flow *flow, const IrValue *value) {
  uint32_t terms = value->operand_count / 2;
  FpSet total = fp_of_classes(format_of(value->type), FC_ZERO);
  for (uint32_t round = 0; round < terms; round++) {
    FpSet grown = total;
    for (uint32_t i = 0; i < terms; i++) {
      const Fact *a = flow_operand(flow, value, i), *b = flow_operand(flow, value, terms + i);
      FpSet copy = b->fp;
      FpSet sum = compute(flow, value, value->type, OP_FMULADD, &a->fp,
                          a->taint & MAY_BE_UNDEF ? &copy : &b->fp, &total);
      fp_join(&grown, &sum);
    }
    total = grown;
  }
  return in_any_order(flow, value, OP_FADD, total, 1);
}

static void evaluate_pair(Flow *flow, const IrValue *value, ValueFact *result) {
  static const Op halves[][2] = {
      {OP_FREXP_PART, OP_EXPONENT}, {OP_MODF_PART, OP_FTRUNC}, {OP_SIN, OP_COS}, {OP_SINPI, OP_COSPI}};
  Fact members[2];
  for (uint32_t i = 0; i < 2; i++) {
    IrValue half = *value;
    half.op = (uint8_t)halves[value->op - OP_FREXP][i];
    half.type = value->type->members[i];
    members[i] = flow_evaluate_lane(flow, &half, (const Fact *[3]){flow_operand(flow, value, 0)});
    // The exponent of a NaN or an infinity is unspecified.
    if (half.op == OP_EXPONENT && fp_has(&flow_operand(flow, value, 0)->fp, FC_NAN | FC_INF))
      members[i] = fact_any(half.type, members[i].taint);
  }
  value_set_parts(flow->arena, result, value->type, members);
}

static void set_fp_result(Flow *flow, const IrValue *value, ValueFact *result, FpSet set) {
  Fact fact = {.fp = set, .taint = MAY_BE_POISON};
  for (uint32_t i = 0; i < value->operand_count; i++)
    fact.taint |= flow_operand(flow, value, i)->taint;
  value_set(result, fact);
}

bool flow_evaluate_parts(Flow *flow, const IrValue *value, ValueFact *result) {
  switch (value->op) {
  case OP_EXTRACT_ELEMENT: extract_element(flow, value, result); return true;
  case OP_INSERT_ELEMENT: insert_element(flow, value, result); return true;
  case OP_SHUFFLE: shuffle(flow, value, result); return true;
  case OP_PERMUTE: permute(flow, value, result); return true;
  case OP_BITCAST: return regroup_bits(flow, value, result);
  case OP_DOT: set_fp_result(flow, value, result, dot_product(flow, value)); return true;
  case OP_EXTRACT_VALUE:
  case OP_INSERT_VALUE:
    if (value->index != NONE)
      access_member(flow, value, result);
    return value->index != NONE;
  default: break;
  }
  if (value->op >= OP_REDUCE_FADD && value->op <= OP_REDUCE_MAXIMUM)
    set_fp_result(flow, value, result, reduce(flow, value));
  else if (value->op >= OP_FREXP && value->op <= OP_SINCOSPI)
    evaluate_pair(flow, value, result);
  else
    return false;
  return true;
}
