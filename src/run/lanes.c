// One lane of one arithmetic instruction.
#include "run/machine.h"

#include "domain/fp/transfer.h"
#include "ir/evaluate.h"

static const Lane OPEN = {.is_open = true}, POISON = {.is_open = true, .is_poison = true};

unsigned class_of_bits(const IrType *type, uint64_t bits) {
  const FpFormat *format = format_of(type);
  double value = format_value(format, bits), size = fabs(value);
  if (isnan(value))
    return bits >> (format->precision - 2) & 1 ? FC_QNAN : FC_SNAN;
  return with_sign(isinf(size)                   ? FC_INF
                   : size == 0                   ? FC_ZERO
                   : size < format->least_normal ? FC_SUB
                                                 : FC_NORM,
                   signbit(value) != 0);
}

uint64_t bits_of_number(const IrType *type, double number) {
  const FpFormat *format = format_of(type);
  if (isnan(number))
    return format_encode(format, INFINITY) | UINT64_C(1) << (format->precision - 2);
  return format_encode(format, format_round(format, fabs(number))) |
         (signbit(number) ? sign_bit(format->bits) : 0);
}

static Lane of_number(const IrType *type, double number) {
  return (Lane){.bits = bits_of_number(type, number), .is_loose_nan = isnan(number)};
}
static Lane of_integer(const IrType *type, Wide number) {
  return (Lane){.bits = (uint64_t)number & bit_mask(type->bits)};
}

// Of the ways to treat a subnormal input that the function's mode allows, keeping it comes first.
static double input_value(const IrFunction *function, const IrType *type, Lane lane) {
  double value = format_value(format_of(type), lane.bits);
  unsigned handling = fp_denormal_mode(function, type).input;
  if ((handling & DENORMAL_KEPT) || !(class_of_bits(type, lane.bits) & FC_SUB))
    return value;
  return handling & DENORMAL_SIGNED_ZERO ? copysign(0, value) : 0;
}

// Rounding to odd keeps enough of what was lost for a second rounding, to a narrower type, to be right.
static double sum_rounded_to_odd(double a, double b) {
  double sum = a + b, from_b = sum - a, error = (a - (sum - from_b)) + (b - from_b);
  if (!isfinite(sum) || error == 0 || (double_bits(sum) & 1))
    return sum;
  return double_from_bits(double_bits(sum) + ((error > 0) == (sum > 0) ? 1 : UINT64_MAX));
}

static double fused(const IrType *type, const double x[3]) {
  return type->bits == 64 ? fma(x[0], x[1], x[2]) : sum_rounded_to_odd(x[0] * x[1], x[2]);
}

static Lane min_or_max(const IrValue *instruction, const double x[3], bool has_signalling) {
  Op op = instruction->op;
  bool is_max = op == OP_MAXNUM || op == OP_MAXIMUM || op == OP_MAXIMUMNUM,
       is_loose = op == OP_MINNUM || op == OP_MAXNUM;
  if (is_loose && (has_signalling || (x[0] == x[1] && signbit(x[0]) != signbit(x[1]))))
    return OPEN;
  if (isnan(x[0]) || isnan(x[1]))
    return of_number(instruction->type, op == OP_MINIMUM || op == OP_MAXIMUM ? NAN
                                        : isnan(x[0])                        ? x[1]
                                                                             : x[0]);
  bool is_first_less = x[0] < x[1] || (x[0] == x[1] && signbit(x[0]));
  return of_number(instruction->type, x[is_first_less == is_max]);
}

static Lane arithmetic(const IrValue *instruction, const double x[3], bool has_signalling) {
  const IrType *type = instruction->type;
  Op op = instruction->op;
  switch (op) {
  case OP_FADD: return of_number(type, x[0] + x[1]);
  case OP_FSUB: return of_number(type, x[0] - x[1]);
  case OP_FMUL: return of_number(type, x[0] * x[1]);
  case OP_FDIV: return of_number(type, x[0] / x[1]);
  case OP_FREM: return of_number(type, fmod(x[0], x[1]));
  case OP_REMAINDER: return of_number(type, remainder(x[0], x[1]));
  case OP_FDIM: return of_number(type, fdim(x[0], x[1]));
  case OP_FMA: return of_number(type, fused(type, x));
  case OP_FMULADD:
  case OP_MAD: {
    // The target chooses whether to fuse, so the result counts only where that makes no difference.
    Lane together = of_number(type, fused(type, x)), product = of_number(type, x[0] * x[1]);
    return together.bits == bits_of_number(type, format_value(format_of(type), product.bits) + x[2])
               ? together
               : OPEN;
  }
  case OP_FPEXT:
  case OP_FPTRUNC: return of_number(type, x[0]);
  case OP_LDEXP: return of_number(type, ldexp(x[0], (int)MIN(MAX(x[1], -5000), 5000)));
  case OP_SATURATE:
    return x[0] == 0 && signbit(x[0]) ? OPEN : of_number(type, x[0] > 1 ? 1 : x[0] > 0 ? x[0] : 0);
  case OP_POWI:
    return fabs(x[1]) <= 2 && !has_signalling
               ? of_number(type, x[1] == -2 ? 1 / format_round(format_of(type), x[0] * x[0])
                                            : math_evaluate(op, x[0], x[1]))
               : OPEN;
  default: break;
  }
  if (op >= OP_MINNUM && op <= OP_MAXIMUMNUM)
    return min_or_max(instruction, x, has_signalling);
  bool is_known = (op >= OP_POWN && op <= OP_HYPOT) || (op >= OP_FLOOR && op <= OP_RINT) ||
                  (op >= OP_SQRT && op != OP_SIN_TURNS && op != OP_COS_TURNS);
  double result = is_known ? math_evaluate(op, x[0], x[1]) : 0;
  return is_known && (isnan(result) || !has_signalling) ? of_number(type, result) : OPEN;
}

static Lane from_integer(const IrValue *instruction, const IrType *from, uint64_t bits) {
  bool is_negative = instruction->op == OP_SITOFP && sign_extend(bits, from->bits) < 0;
  uint64_t size = is_negative ? -bits & bit_mask(from->bits) : bits;
  double number = instruction->type->bits == 64 ? (double)size
                                                : sum_rounded_to_odd((double)(size & ~(uint64_t)UINT32_MAX),
                                                                     (double)(size & UINT32_MAX));
  return (instruction->flags & FLAG_NNEG) && bits >= sign_bit(from->bits)
             ? POISON
             : of_number(instruction->type, is_negative ? -number : number);
}

static Lane to_integer(const IrValue *instruction, double x) {
  Op op = instruction->op;
  uint32_t bits = instruction->type->bits;
  bool is_signed = op == OP_FPTOSI || op == OP_FPTOSI_SAT,
       saturates = op == OP_FPTOSI_SAT || op == OP_FPTOUI_SAT;
  double limit = power_of_two((int)bits - is_signed), least = is_signed ? -limit : 0, whole = trunc(x);
  if (whole >= least && whole < limit)
    return of_integer(instruction->type, whole < 0 ? (Wide)(int64_t)whole : (Wide)(uint64_t)whole);
  if (!saturates)
    return POISON;
  return of_integer(instruction->type, isnan(x)    ? 0
                                       : x > 0     ? (Wide)(bit_mask(bits) >> is_signed)
                                       : is_signed ? (Wide)sign_bit(bits)
                                                   : 0);
}

static Lane sign_operation(const IrValue *instruction, const Lane operands[3]) {
  uint64_t sign = sign_bit(instruction->type->bits);
  Lane result = operands[0];
  if (instruction->op == OP_COPYSIGN && operands[1].is_loose_nan)
    return OPEN;
  result.bits = instruction->op == OP_FNEG
                    ? result.bits ^ sign
                    : (result.bits & ~sign) | (instruction->op == OP_COPYSIGN ? operands[1].bits & sign : 0);
  return result;
}

static Lane class_test(const IrValue *instruction, const IrType *type, const Lane operands[3]) {
  Op op = instruction->op;
  unsigned classes = op == OP_IS_FPCLASS  ? (unsigned)operands[1].bits
                     : op == OP_IS_NAN    ? FC_NAN
                     : op == OP_IS_INF    ? FC_INF
                     : op == OP_IS_FINITE ? FC_FINITE
                                          : FC_NORM;
  if (operands[0].is_loose_nan && (classes & FC_NAN) && (classes & FC_NAN) != FC_NAN)
    return OPEN;
  return of_integer(instruction->type, (class_of_bits(type, operands[0].bits) & classes) != 0);
}

static Lane execute_fp(const IrFunction *function, const IrValue *instruction, const Lane operands[3]) {
  const IrType *first = ir_operand(function, instruction, 0)->type;
  Op op = instruction->op;
  double x[3] = {0};
  bool has_signalling = false;
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const IrType *type = ir_operand(function, instruction, i)->type;
    unsigned class = type_is_fp(type) ? class_of_bits(type, operands[i].bits) : 0;
    if (((instruction->flags & FLAG_NNAN) && (class & FC_NAN)) ||
        ((instruction->flags & FLAG_NINF) && (class & FC_INF)))
      return POISON;
    has_signalling |= class == FC_SNAN;
    x[i] =
        class ? input_value(function, type, operands[i]) : (double)sign_extend(operands[i].bits, type->bits);
  }
  if (op <= OP_COPYSIGN)
    return sign_operation(instruction, operands);
  if (op >= OP_IS_FPCLASS)
    return class_test(instruction, first, operands);
  if (op == OP_FCMP)
    return of_integer(instruction->type, (instruction->predicate & (x[0] < x[1]    ? CMP_LESS
                                                                    : x[0] > x[1]  ? CMP_GREATER
                                                                    : x[0] == x[1] ? CMP_EQUAL
                                                                                   : CMP_UNORDERED)) != 0);
  if (op >= OP_FPTOSI && op <= OP_FPTOUI_SAT)
    return to_integer(instruction, x[0]);
  if (instruction->dialect == DIALECT_AMDGCN ||
      (instruction->rounding != ROUND_NEAREST && instruction->rounding != ROUND_DYNAMIC) || !fp_has_rule(op))
    return OPEN;
  if (op == OP_SITOFP || op == OP_UITOFP)
    return from_integer(instruction, first, operands[0].bits);
  if (op == OP_CANONICALIZE)
    return fp_denormal_mode(function, first).output & DENORMAL_KEPT ||
                   !(class_of_bits(first, operands[0].bits) & FC_SUB)
               ? of_number(first, x[0])
               : OPEN;
  Lane result = arithmetic(instruction, x, has_signalling);
  bool may_flush = fp_denormal_mode(function, instruction->type).output != DENORMAL_KEPT;
  return may_flush && (class_of_bits(instruction->type, result.bits) & FC_SUB) ? OPEN : result;
}

static bool wraps(const IrValue *instruction, Wide unsigned_result, Wide signed_result) {
  uint32_t bits = instruction->type->bits;
  return ((instruction->flags & FLAG_NUW) &&
          unsigned_result != (Wide)((uint64_t)unsigned_result & bit_mask(bits))) ||
         ((instruction->flags & FLAG_NSW) && signed_result != sign_extend((uint64_t)signed_result, bits));
}

static Lane checked(const IrValue *instruction, Wide unsigned_result, Wide signed_result) {
  return wraps(instruction, unsigned_result, signed_result) ? POISON
                                                            : of_integer(instruction->type, signed_result);
}

static Lane divide(const IrValue *instruction, Wide a, Wide b, bool *is_undefined) {
  *is_undefined = b == 0 || (b == -1 && a == -(Wide)sign_bit(instruction->type->bits));
  if (*is_undefined || ((instruction->flags & FLAG_EXACT) && a % b))
    return POISON;
  return of_integer(instruction->type,
                    instruction->op == OP_UDIV || instruction->op == OP_SDIV ? a / b : a % b);
}

static Lane count_bits(const IrValue *instruction, uint64_t a, bool zero_is_poison) {
  int bits = (int)instruction->type->bits;
  if (instruction->op == OP_CTPOP)
    return of_integer(instruction->type, __builtin_popcountll(a));
  if (!a)
    return zero_is_poison ? POISON : of_integer(instruction->type, bits);
  return of_integer(instruction->type,
                    instruction->op == OP_CTTZ ? __builtin_ctzll(a) : __builtin_clzll(a) - (64 - bits));
}

static Lane execute_integer(const IrValue *instruction, uint32_t bits, const Lane operands[3],
                            bool *is_undefined) {
  const IrType *type = instruction->type;
  uint64_t a = operands[0].bits, b = operands[1].bits, turn = operands[2].bits % bits;
  Wide sa = sign_extend(a, bits), sb = sign_extend(b, bits), product;
  bool is_inexact_shift = b >= bits || ((instruction->flags & FLAG_EXACT) && (a & bit_mask((uint32_t)b)));
  switch (instruction->op) {
  case OP_ADD: return checked(instruction, (Wide)a + b, sa + sb);
  case OP_SUB: return checked(instruction, (Wide)a - b, sa - sb);
  case OP_MUL:
    return checked(instruction, __builtin_mul_overflow((Wide)a, (Wide)b, &product) ? -1 : product, sa * sb);
  case OP_SHL: return b >= bits ? POISON : checked(instruction, (Wide)a << b, sa * ((Wide)1 << b));
  case OP_UDIV:
  case OP_UREM: return divide(instruction, a, b, is_undefined);
  case OP_SDIV:
  case OP_SREM: return divide(instruction, sa, sb, is_undefined);
  case OP_LSHR: return is_inexact_shift ? POISON : of_integer(type, a >> b);
  case OP_ASHR: return is_inexact_shift ? POISON : of_integer(type, sa >> b);
  case OP_AND: return of_integer(type, a & b);
  case OP_OR: return (instruction->flags & FLAG_DISJOINT) && (a & b) ? POISON : of_integer(type, a | b);
  case OP_XOR: return of_integer(type, a ^ b);
  case OP_TRUNC: return checked(instruction, a, sa);
  case OP_ZEXT: return (instruction->flags & FLAG_NNEG) && sa < 0 ? POISON : of_integer(type, a);
  case OP_SEXT: return of_integer(type, sa);
  case OP_SMIN: return of_integer(type, MIN(sa, sb));
  case OP_SMAX: return of_integer(type, MAX(sa, sb));
  case OP_UMIN: return of_integer(type, MIN(a, b));
  case OP_UMAX: return of_integer(type, MAX(a, b));
  case OP_ABS: return b && a == sign_bit(bits) ? POISON : of_integer(type, sa < 0 ? -sa : sa);
  case OP_FSHL: return of_integer(type, turn ? a << turn | b >> (bits - turn) : a);
  case OP_FSHR: return of_integer(type, turn ? a << (bits - turn) | b >> turn : b);
  case OP_ICMP: {
    bool is_less = instruction->predicate & CMP_SIGNED ? sa < sb : a < b;
    if ((instruction->flags & FLAG_SAMESIGN) && (sa < 0) != (sb < 0))
      return POISON;
    return of_integer(type, (instruction->predicate & (a == b    ? CMP_EQUAL
                                                       : is_less ? CMP_LESS
                                                                 : CMP_GREATER)) != 0);
  }
  default: return count_bits(instruction, a, b);
  }
}

Lane execute_lane(const IrFunction *function, const IrValue *instruction, const Lane operands[3],
                  bool *is_undefined) {
  Op op = instruction->op;
  if (op == OP_SELECT)
    return operands[0].is_open ? operands[0] : operands[operands[0].bits ? 1 : 2];
  *is_undefined = op >= OP_UDIV && op <= OP_SREM && operands[1].is_open;
  if (op != OP_FREEZE && (operands[0].is_poison || operands[1].is_poison || operands[2].is_poison))
    return POISON;
  if (operands[0].is_open || operands[1].is_open || operands[2].is_open)
    return OPEN;
  if (op == OP_FREEZE)
    return operands[0];
  if (op == OP_BITCAST)
    return operands[0].is_loose_nan ? OPEN : operands[0];
  if ((op >= OP_ADD && op <= OP_ICMP) || op >= OP_SMIN)
    return execute_integer(instruction, ir_operand(function, instruction, 0)->type->bits, operands,
                           is_undefined);
  return execute_fp(function, instruction, operands);
}

Lane check_promises(const IrFunction *function, const IrValue *value, const IrType *type, Lane lane) {
  const Promise *promise =
      value->op == OP_RET ? &function->promises.data[function->return_promise] : ir_promise(function, value);
  unsigned poisoned = promise->excluded_classes | (value->flags & FLAG_NNAN ? FC_NAN : 0) |
                      (value->flags & FLAG_NINF ? FC_INF : 0);
  bool is_broken = type_is_fp(type)
                       ? (lane.is_loose_nan ? FC_NAN : class_of_bits(type, lane.bits)) & poisoned
                       : type_is_int(type) && promise->has_range &&
                             ((lane.bits - promise->range_first) & bit_mask(type->bits)) >
                                 ((promise->range_last - promise->range_first) & bit_mask(type->bits));
  return is_broken && !lane.is_open ? POISON : lane;
}
