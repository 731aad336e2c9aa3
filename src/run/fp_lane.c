// FP instructions. Each value comes from its row's evaluator; this file adds flags, modes and signalling
// NaNs.
#include "run/lane.h"

#include "ir/evaluate.h"

unsigned class_of_bits(const IrType *type, uint64_t bits) {
  const FpFormat *format = format_of(type);
  double value = format_value(format, bits), size = fabs(value);
  if (isnan(value))
    return bits >> (format->precision - 2) & 1 ? FC_QNAN : FC_SNAN;
  unsigned either = isinf(size)                   ? FC_INF
                    : size == 0                   ? FC_ZERO
                    : size < format->least_normal ? FC_SUB
                                                  : FC_NORM;
  return either & (signbit(value) ? FC_NEGATIVE : FC_POSITIVE);
}

static Lane of_number(const IrType *type, double number) {
  return (Lane){.bits = bits_of_number(type, number), .is_loose_nan = isnan(number)};
}

// Of the ways to treat a subnormal input that the function's mode allows, keeping it comes first.
static double input_value(FpEnv env, const IrType *type, Lane lane) {
  double value = format_value(format_of(type), lane.bits);
  unsigned handling = env_denormals(env, type).input;
  if ((handling & DENORMAL_KEPT) || !(class_of_bits(type, lane.bits) & FC_SUB))
    return value;
  return handling & DENORMAL_SIGNED_ZERO ? copysign(0, value) : 0;
}

// Near enough that rounding it to the instruction's type gives what rounding the integer would.
static double integer_value(const LaneWork *work, const IrType *from, uint64_t bits) {
  bool is_unsigned = op_has(work->op, FROM_INTEGER) && !op_has(work->op, IS_SIGNED);
  bool is_negative = !is_unsigned && sign_extend(bits, from->bits) < 0;
  uint64_t size = is_negative ? -bits & bit_mask(from->bits) : bits;
  double number = work->type->bits == 64 ? (double)size
                                         : sum_rounded_to_odd((double)(size & ~(uint64_t)UINT32_MAX),
                                                              (double)(size & UINT32_MAX));
  return is_negative ? -number : number;
}

static Lane to_integer(const LaneWork *work, double whole) {
  const IrType *type = work->type;
  bool is_signed = op_has(work->op, IS_SIGNED);
  double limit = power_of_two((int)type->bits - is_signed), least = is_signed ? -limit : 0;
  if (whole >= least && whole < limit)
    return lane_of_integer(type, whole < 0 ? (uint64_t)(int64_t)whole : (uint64_t)whole);
  if (op_has(work->op, SATURATES))
    return lane_of_integer(type, isnan(whole) ? 0
                                 : whole > 0  ? bit_mask(type->bits) >> is_signed
                                 : is_signed  ? sign_bit(type->bits)
                                              : 0);
  bool is_poison = op_has(work->op, MAY_POISON) && env_trusts_flags(work->env) &&
                   work->instruction->dialect != DIALECT_CONSTRAINED;
  return is_poison ? POISON_LANE : OPEN_LANE;
}

static Lane sign_operation(const LaneWork *work, const Lane operands[3]) {
  uint64_t sign = sign_bit(work->type->bits);
  Lane result = operands[0];
  if (work->op == OP_COPYSIGN && operands[1].is_loose_nan)
    return OPEN_LANE;
  result.bits = work->op == OP_FNEG
                    ? result.bits ^ sign
                    : (result.bits & ~sign) | (work->op == OP_COPYSIGN ? operands[1].bits & sign : 0);
  return result;
}

static Lane class_test(const LaneWork *work, const IrType *type, const Lane operands[3]) {
  unsigned classes = operations[work->op].tested_classes;
  classes = classes ? classes : (unsigned)operands[1].bits;
  if (operands[0].is_loose_nan && (classes & FC_NAN) && (classes & FC_NAN) != FC_NAN)
    return OPEN_LANE;
  return lane_of_integer(work->type, (class_of_bits(type, operands[0].bits) & classes) != 0);
}

static Lane compare(const LaneWork *work, double x, double y) {
  unsigned outcome = x < y ? CMP_LESS : x > y ? CMP_GREATER : x == y ? CMP_EQUAL : CMP_UNORDERED;
  return lane_of_integer(work->type, (work->instruction->predicate & outcome) != 0);
}

static Lane rounded_result(const LaneWork *work, double value, bool has_signalling) {
  NanPolicy policy = operations[work->op].nan_policy;
  // Some targets give a NaN for a signalling one where a quiet one would not show.
  if (has_signalling && !isnan(value) && policy != NANS_IGNORED)
    return OPEN_LANE;
  Lane result = of_number(work->type, value);
  unsigned handling = env_denormals(work->env, work->type).output;
  if (handling == DENORMAL_KEPT || !(class_of_bits(work->type, result.bits) & FC_SUB))
    return result;
  return !work->choice || (handling & DENORMAL_KEPT)
             ? OPEN_LANE
             : of_number(work->type, handling & DENORMAL_SIGNED_ZERO ? copysign(0, value) : 0);
}

Lane execute_fp(const LaneWork *work) {
  const Lane *operands = work->operands;
  const IrType *first = work->operand_types[0];
  Op op = work->op;
  double x[3] = {0}, value;
  bool has_signalling = false, has_subnormal = false;
  if (work->instruction->dialect == DIALECT_PREDICATED)
    return OPEN_LANE;
  for (uint32_t i = 0; i < work->operand_count; i++) {
    const IrType *type = work->operand_types[i];
    unsigned class = type_is_fp(type) ? class_of_bits(type, operands[i].bits) : 0;
    if (class & classes_poisoned_by(work->instruction->flags, work->env))
      return POISON_LANE;
    has_signalling |= class == FC_SNAN;
    has_subnormal |= class & FC_SUB;
    x[i] = class ? input_value(work->env, type, operands[i]) : integer_value(work, type, operands[i].bits);
  }
  if (op_has(op, SETS_SIGN))
    return sign_operation(work, operands);
  if (op_family(op) == FAMILY_CLASS_TEST)
    return class_test(work, first, operands);
  if (op == OP_FCMP)
    return compare(work, x[0], x[1]);
  if ((work->instruction->flags & FLAG_NNEG) && operands[0].bits >= sign_bit(first->bits))
    return POISON_LANE;
  bool gives_fp = type_is_fp(work->type);
  bool is_directed =
      work->instruction->rounding != ROUND_NEAREST && work->instruction->rounding != ROUND_DYNAMIC;
  // The exact value is one that a rough instruction may give.
  if ((!dialect_has_one_result(work->instruction->dialect) && (!work->choice || has_subnormal)) ||
      (is_directed && (gives_fp || op_has(op, FOLLOWS_MODE))) ||
      !evaluate_operation(op, format_of(gives_fp ? work->type : first), x, work->choice, &value))
    return OPEN_LANE;
  return gives_fp ? rounded_result(work, value, has_signalling) : to_integer(work, value);
}
