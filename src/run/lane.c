#include "run/lane.h"

Lane execute_lane(const LaneWork *work, bool *is_undefined) {
  const Lane *operands = work->operands;
  Op op = work->op;
  if (op == OP_SELECT)
    return operands[0].is_open ? operands[0] : operands[operands[0].bits ? 1 : 2];
  *is_undefined = op_has(op, DIVIDES) && operands[1].is_open;
  if (op != OP_FREEZE && (operands[0].is_poison || operands[1].is_poison || operands[2].is_poison))
    return POISON_LANE;
  if (operands[0].is_open || operands[1].is_open || operands[2].is_open)
    return OPEN_LANE;
  if (op_family(op) == FAMILY_MOVE)
    return op == OP_BITCAST && operands[0].is_loose_nan ? OPEN_LANE : operands[0];
  if (op_family(op) == FAMILY_INTEGER || op == OP_ICMP)
    return execute_integer(work->instruction, work->operand_types[0]->bits, operands, is_undefined);
  return execute_fp(work);
}

Lane check_limits(const Limits *limits, const IrType *type, Lane lane) {
  uint64_t mask = bit_mask(type->bits);
  bool is_broken = type_is_fp(type) ? (lane.is_loose_nan ? FC_NAN : class_of_bits(type, lane.bits)) &
                                          limits->excluded_classes
                                    : type_is_int(type) && limits->has_range &&
                                          ((lane.bits - limits->range_first) & mask) >
                                              ((limits->range_last - limits->range_first) & mask);
  return is_broken && !lane.is_open ? POISON_LANE : lane;
}
