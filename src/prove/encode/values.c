// Instructions on whole values: constants, those that move lanes, and those that work lane by lane.
#include "prove/encode/encoder.h"

TermLane *new_lanes(Encoder *encoder, const IrType *type) {
  uint32_t count = lane_count(type) == NONE ? 0 : lane_count(type);
  TermLane *lanes = NEW(encoder->encoding->arena, TermLane, MAX(count, 1U));
  for (uint32_t i = 0; i < count; i++) {
    lanes[i] = plain_lane(term_constant(encoder->terms, lane_type(type, i)->bits, 0));
    lanes[i].object =
        lane_type(type, i)->kind == TYPE_POINTER ? term_constant(encoder->terms, OBJECT_BITS, 0) : NEVER;
  }
  return lanes;
}

static const IrType *operand_type(const Encoder *encoder, const IrValue *user, uint32_t index) {
  return ir_operand(encoder->function, user, index)->type;
}

static Term constant_bits(Encoder *encoder, const IrValue *value) {
  const IrType *type = value->type;
  if (!type_is_int(type) || !value->index)
    return term_constant(encoder->terms, type->bits, value->bits);
  if (value->index == 1)
    give_up(encoder, "proofs do not cover a constant of more than 64 bits");
  return term_resize(encoder->terms, term_constant(encoder->terms, 64, value->bits), type->bits, true);
}

TermLane *encode_constant(Encoder *encoder, const IrValue *value) {
  TermLane *lanes = new_lanes(encoder, value->type);
  uint32_t count = lane_count(value->type), next = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (value->op == OP_CONSTANT)
      lanes[i].number = lanes[i].bits = constant_bits(encoder, value);
    lanes[i].poison = value->op == OP_POISON;
    lanes[i].undef = value->op == OP_UNDEF;
  }
  for (uint32_t i = 0; value->op == OP_COMPOSITE && i < value->operand_count; i++) {
    uint32_t more = lane_count(operand_type(encoder, value, i));
    memcpy(lanes + next, operand_lanes(encoder, value, i), more * sizeof *lanes);
    next += more;
  }
  if (value->op == OP_GLOBAL)
    *lanes = global_pointer(encoder, value);
  else if (value->op == OP_GEP && value->address)
    *lanes = encode_gep(encoder, value);
  else if (value->op == OP_GEP || value->op == OP_OTHER)
    give_up(encoder, "proofs do not cover one of this instruction's constants");
  return lanes;
}

static Term breaks_limits(Terms *terms, const Limits *limits, const IrType *type, TermLane lane) {
  unsigned classes = limits->excluded_classes, nans = classes & FC_NAN;
  if (type_is_fp(type))
    return classes
               ? has_class(terms, format_of(type), nans && nans != FC_NAN ? lane.bits : lane.number, classes)
               : NEVER;
  if (!type_is_int(type) || !limits->has_range)
    return NEVER;
  Term span = term_like(terms, lane.bits, limits->range_last - limits->range_first);
  return term_below(terms, span,
                    term_subtract(terms, lane.bits, term_like(terms, lane.bits, limits->range_first)));
}

TermLane *kept_promise(Encoder *encoder, const TermLane *lanes, const IrType *type, const Limits *limits,
                       bool is_noundef) {
  Terms *terms = encoder->terms;
  TermLane *kept = new_lanes(encoder, type);
  for (uint32_t i = 0; i < lane_count(type); i++) {
    bool is_limited = has_limits(limits) && type_is_number(lane_type(type, i));
    kept[i] = is_limited ? without_undef(encoder, lanes[i]) : lanes[i];
    Term breaks = breaks_limits(terms, limits, lane_type(type, i), kept[i]);
    kept[i].poison = term_or(terms, kept[i].poison, breaks);
    if (breaks != NEVER)
      steer_by(encoder, kept[i].is_rough);
    if (!is_noundef)
      continue;
    add_undefined(encoder, term_or(terms, kept[i].poison, lanes[i].undef));
    kept[i].poison = kept[i].undef = NEVER;
  }
  return kept;
}

static TermLane compute_lane(Encoder *encoder, LaneTerms work) {
  Terms *terms = encoder->terms;
  Term poison = NEVER, is_rough = NEVER;
  for (uint32_t i = 0; i < work.operand_count; i++) {
    work.operands[i] = without_undef(encoder, work.operands[i]);
    poison = term_or(terms, poison, work.operands[i].poison);
    is_rough = term_or(terms, is_rough, work.operands[i].is_rough);
  }
  TermLane lane = (op_family(work.op) == FAMILY_INTEGER || work.op == OP_ICMP ? encode_integer
                                                                              : encode_fp)(encoder, &work);
  if (lane.poison != NEVER || op_has(work.op, DIVIDES))
    steer_by(encoder, is_rough);
  lane.poison = term_or(terms, poison, lane.poison);
  lane.is_rough = term_or(terms, is_rough, lane.is_rough);
  return lane;
}

static void encode_lanewise(Encoder *encoder, const IrValue *value, Op op, const IrType *type, uint32_t count,
                            TermLane *result) {
  LaneTerms work = {op, value, type->scalar, .operand_count = count};
  const TermLane *operands[3];
  for (uint32_t i = 0; i < count; i++)
    operands[i] = passed_operand(encoder, value, i);
  for (uint32_t lane = 0; lane < lane_count(type); lane++) {
    for (uint32_t i = 0; i < count; i++) {
      work.operand_types[i] = operand_type(encoder, value, i)->scalar;
      work.operands[i] = operands[i][operand_type(encoder, value, i)->lanes ? lane : 0];
    }
    result[lane] = compute_lane(encoder, work);
  }
}

// From the first lane to the last.
static TermLane reduced(Encoder *encoder, const IrValue *call) {
  const IrType *type = call->type;
  const TermLane *lanes = passed_operand(encoder, call, call->operand_count - 1);
  TermLane result = call->operand_count == 1 ? *lanes : *passed_operand(encoder, call, 0);
  for (uint32_t i = call->operand_count == 1; i < operand_type(encoder, call, call->operand_count - 1)->lanes;
       i++)
    result = compute_lane(
        encoder, (LaneTerms){operations[call->op].parts[0], call, type, {type, type}, {result, lanes[i]}, 2});
  return result;
}

static TermLane selected(Encoder *encoder, const IrValue *select, uint32_t lane) {
  Terms *terms = encoder->terms;
  const TermLane *conditions = operand_lanes(encoder, select, 0), *then = operand_lanes(encoder, select, 1);
  TermLane condition = without_undef(encoder, conditions[operand_type(encoder, select, 0)->lanes ? lane : 0]),
           result = lane_ite(terms, condition.bits, then[lane], operand_lanes(encoder, select, 2)[lane]);
  result.poison = term_or(terms, condition.poison, result.poison);
  result.is_rough = term_or(terms, condition.is_rough, result.is_rough);
  return with_any_zero(encoder, select, lane_type(select->type, lane), result);
}

static TermLane frozen(Encoder *encoder, TermLane lane) {
  Terms *terms = encoder->terms;
  Term is_open = term_or(terms, lane.poison, lane.undef);
  lane.poison = lane.undef = NEVER;
  if (is_open == NEVER)
    return lane;
  TermLane any = plain_lane(new_choice(encoder, CHOICE_ANY_VALUE, width_of(terms, lane.bits), lane.number));
  any.object = lane.object == NEVER ? NEVER : new_choice(encoder, CHOICE_ANY_VALUE, OBJECT_BITS, lane.object);
  return lane_ite(terms, is_open, any, lane);
}

static void regroup(Encoder *encoder, const IrValue *cast, TermLane *result) {
  Terms *terms = encoder->terms;
  const IrType *from = operand_type(encoder, cast, 0)->scalar, *to = cast->type->scalar;
  const TermLane *source = passed_operand(encoder, cast, 0);
  if (from->bits != to->bits && !encoder->function->env.is_little_endian)
    give_up(encoder, "proofs cover the order of bytes only where it is little-endian");
  for (uint32_t lane = 0; lane < lane_count(cast->type); lane++) {
    for (uint32_t done = 0, width; done < to->bits; done += width) {
      uint32_t at = lane * to->bits + done;
      TermLane old = source[at / from->bits];
      old = from->bits < to->bits ? without_undef(encoder, old) : old;
      note_number(encoder->encoding, from, old);
      width = MIN(to->bits - done, from->bits - at % from->bits);
      old.bits = term_extract(terms, old.bits, at % from->bits, width);
      if (done) {
        old.bits = term_concat(terms, old.bits, result[lane].bits);
        old.poison = term_or(terms, old.poison, result[lane].poison);
        old.is_rough = term_or(terms, old.is_rough, result[lane].is_rough);
      }
      result[lane] = old;
    }
    result[lane].number = number_behind(encoder->encoding, to, result[lane].bits);
  }
}

static uint32_t first_lane_of(const IrType *aggregate, uint32_t member) {
  uint32_t first = 0;
  for (uint32_t i = 0; i < member; i++)
    first += lane_count(aggregate->members[i]);
  return first;
}

static void move_element(Encoder *encoder, const IrValue *value, TermLane *result) {
  Terms *terms = encoder->terms;
  const TermLane *source = operand_lanes(encoder, value, 0);
  uint32_t lanes = operand_type(encoder, value, 0)->lanes;
  TermLane index = without_undef(encoder, *operand_lanes(encoder, value, value->operand_count - 1));
  Term place = term_resize(terms, index.bits, MAX(width_of(terms, index.bits), 8U), false),
       is_beyond = term_or(terms, index.poison, term_at_most(terms, term_like(terms, place, lanes), place));
  *result = *source;
  for (uint32_t i = 0; i < lanes; i++) {
    Term is_there = term_equals(terms, place, i);
    if (value->op == OP_EXTRACT_ELEMENT)
      *result = lane_ite(terms, is_there, source[i], *result);
    else
      result[i] = lane_ite(terms, is_there, *operand_lanes(encoder, value, 1), source[i]);
  }
  for (uint32_t i = 0; i < lane_count(value->type); i++)
    result[i].poison = term_or(terms, result[i].poison, is_beyond);
  steer_by(encoder, index.is_rough);
}

// False if it is not one that has terms.
static bool move_parts(Encoder *encoder, const IrValue *value, TermLane *result) {
  const IrType *type = operand_type(encoder, value, 0);
  const TermLane *source = operand_lanes(encoder, value, 0);
  uint32_t count = lane_count(value->type);
  if (value->op == OP_EXTRACT_ELEMENT || value->op == OP_INSERT_ELEMENT) {
    move_element(encoder, value, result);
  } else if (value->op == OP_EXTRACT_VALUE && value->index != NONE) {
    memcpy(result, source + first_lane_of(type, value->index), count * sizeof *result);
  } else if (value->op == OP_INSERT_VALUE && value->index != NONE) {
    memcpy(result, source, count * sizeof *result);
    memcpy(result + first_lane_of(type, value->index), operand_lanes(encoder, value, 1),
           lane_count(operand_type(encoder, value, 1)) * sizeof *result);
  } else if (value->op == OP_SHUFFLE && value->mask) {
    for (uint32_t i = 0; i < count; i++)
      if (value->mask[i] < 0)
        result[i].poison = ALWAYS;
      else
        result[i] = operand_lanes(
            encoder, value, (uint32_t)value->mask[i] >= type->lanes)[(uint32_t)value->mask[i] % type->lanes];
  } else {
    return false;
  }
  return true;
}

static bool encode_by_op(Encoder *encoder, const IrValue *value, TermLane *result) {
  uint32_t count = lane_count(value->type);
  switch (value->op) {
  case OP_COPY: memcpy(result, passed_operand(encoder, value, 0), count * sizeof *result); return true;
  case OP_BITCAST: regroup(encoder, value, result); return true;
  case OP_ALLOCA: *result = encode_alloca(encoder, value); return true;
  case OP_LOAD:
  case OP_STORE:
  case OP_LIFETIME: return encode_access(encoder, value, result);
  case OP_CALL: return encode_bulk(encoder, value);
  case OP_GEP: *result = value->address ? encode_gep(encoder, value) : *result; return value->address;
  case OP_SELECT:
  case OP_FREEZE:
    for (uint32_t i = 0; i < count; i++)
      result[i] = value->op == OP_SELECT ? selected(encoder, value, i)
                                         : frozen(encoder, operand_lanes(encoder, value, 0)[i]);
    return true;
  case OP_ASSUME: {
    TermLane holds = *kept_promise(encoder, operand_lanes(encoder, value, 0), operand_type(encoder, value, 0),
                                   &(Limits){0}, true);
    add_undefined(encoder, term_not(encoder->terms, holds.bits));
    steer_by(encoder, holds.is_rough);
    return true;
  }
  default: return false;
  }
}

static bool encode_known(Encoder *encoder, const IrValue *value, TermLane *result) {
  Op op = value->op;
  const uint8_t *parts = operations[op].parts;
  switch (op_family(op)) {
  case FAMILY_OPAQUE:
  case FAMILY_MOVE: return encode_by_op(encoder, value, result);
  case FAMILY_PARTS: return op != OP_PERMUTE && move_parts(encoder, value, result);
  case FAMILY_EXCHANGE: return false;
  case FAMILY_REDUCTION:
    if (op_has(op, IS_UNORDERED) || !has_fp_terms(value, parts[0]))
      return false;
    *result = reduced(encoder, value);
    return true;
  case FAMILY_PAIR:
    for (uint32_t i = 0; i < 2; i++)
      encode_lanewise(encoder, value, parts[i], value->type->members[i], 1,
                      result + first_lane_of(value->type, i));
    return true;
  default:
    if (op_family(op) != FAMILY_INTEGER && op != OP_ICMP && (parts[0] || !has_fp_terms(value, op)))
      return false;
    encode_lanewise(encoder, value, op, value->type, value->operand_count, result);
    return true;
  }
}

TermLane *encode_instruction(Encoder *encoder, const IrValue *value) {
  TermLane *result = new_lanes(encoder, value->type);
  bool is_call = value->flags & FLAG_CALL;
  if (is_call && (!value->symbol || str_find(instruction_text(encoder, value), "[ \""))) {
    give_up(encoder, "proofs do not cover an indirect call, inline assembly or an operand bundle");
    return result;
  }
  if (value->dialect == DIALECT_PREDICATED || !encode_known(encoder, value, result))
    result = encode_other(encoder, value);
  if (is_call && lane_count(value->type))
    keep_vows(encoder, value, NONE, result, result->bits);
  return result;
}
