// An operation's results are found for each pair of its operands' signs, wrapped to the width and joined.
// Known bits are found apart from the ranges; both hold, so int_tidy may narrow each by the other.
#include "domain/integer/transfer.h"

#include "domain/integer/spans.h"

static Span clipped(Span span, uint32_t bits, bool is_signed) {
  Wide least = is_signed ? -(Wide)sign_bit(bits) : 0;
  return (Span){MAX(span.first, least), MIN(span.last, least + bit_mask(bits))};
}

static uint32_t trailing_ones(uint64_t value) { return ~value ? (uint32_t)__builtin_ctzll(~value) : 64; }

// Either reading is right for an operation that wraps, but only that of its flag can use the flag. Signed
// factors keep a product within 128 bits.
static bool reads_signed(const IntStep *step) {
  return op_has(step->op, IS_SIGNED) ||
         (op_has(step->op, MAY_WRAP) && (step->flags & (FLAG_NSW | FLAG_NUW)) == FLAG_NSW);
}

static void add_known_bits(IntSet *result, const IntSet *a, const IntSet *b, bool is_subtraction) {
  uint64_t b_ones = is_subtraction ? b->zeros : b->ones, b_zeros = is_subtraction ? b->ones : b->zeros;
  // A bit is known where both inputs are, and the least and the greatest sum agree.
  uint64_t least = a->ones + b_ones + is_subtraction, greatest = ~a->zeros + ~b_zeros + is_subtraction;
  uint64_t known = (a->zeros | a->ones) & (b_zeros | b_ones) & ~(least ^ greatest);
  result->zeros = ~least & known;
  result->ones = least & known;
}

static void shift_known_bits(IntSet *result, Op op, const IntSet *a, const IntSet *amount, uint32_t bits) {
  uint64_t least = (uint64_t)int_least(amount, bits, false);
  if (least >= bits)
    return;
  if (op == OP_SHL) {
    result->zeros =
        int_is_constant(amount) ? ~(~a->zeros << least) : bit_mask(trailing_ones(a->zeros) + (uint32_t)least);
    result->ones = int_is_constant(amount) ? a->ones << least : 0;
  } else if (int_is_constant(amount)) {
    result->zeros = (a->zeros & bit_mask(bits)) >> least;
    result->ones = a->ones >> least;
  }
}

// The high bits that follow from the ranges are left to int_tidy.
static void find_known_bits(IntSet *result, const IntStep *step) {
  const IntSet *a = step->operands[0], *b = step->operands[1];
  switch (step->op) {
  case OP_ADD:
  case OP_SUB: add_known_bits(result, a, b, step->op == OP_SUB); break;
  case OP_MUL: result->zeros = bit_mask(trailing_ones(a->zeros) + trailing_ones(b->zeros)); break;
  case OP_SHL:
  case OP_LSHR:
  case OP_ASHR: shift_known_bits(result, step->op, a, b, step->bits); break;
  case OP_AND:
    result->zeros = a->zeros | b->zeros;
    result->ones = a->ones & b->ones;
    break;
  case OP_OR:
    result->zeros = a->zeros & b->zeros;
    result->ones = a->ones | b->ones;
    break;
  case OP_XOR:
    result->zeros = (a->zeros & b->zeros) | (a->ones & b->ones);
    result->ones = (a->zeros & b->ones) | (a->ones & b->zeros);
    break;
  case OP_TRUNC:
  case OP_ZEXT:
  case OP_SEXT:
    result->zeros = a->zeros & bit_mask(step->operand_bits);
    result->ones = a->ones;
    break;
  default: break;
  }
}

static IntSet funnel_shift(const IntStep *step) {
  uint32_t bits = step->bits;
  if (!int_is_constant(step->operands[2]))
    return int_any(bits);
  uint64_t amount = step->operands[2]->ones % bits;
  if (!amount)
    return *step->operands[step->op == OP_FSHR];
  IntSet up = int_constant(bits, step->op == OP_FSHL ? amount : bits - amount),
         down = int_constant(bits, bits - up.ones);
  IntSet high = int_transfer(&(IntStep){OP_SHL, 0, bits, bits, {step->operands[0], &up}});
  IntSet low = int_transfer(&(IntStep){OP_LSHR, 0, bits, bits, {step->operands[1], &down}});
  return int_transfer(&(IntStep){OP_OR, 0, bits, bits, {&high, &low}});
}

IntSet int_transfer(const IntStep *step) {
  static const IntSet unused = {{{0, 0}, {1, 0}}, UINT64_MAX, 0};
  const IntSet *a = step->operands[0],
               *b = op_has(step->op, IS_UNARY | RESIZES) ? &unused : step->operands[1];
  if (int_is_empty(a) || int_is_empty(b))
    return int_empty();
  if (step->bits > 64 || step->operand_bits > 64)
    return int_any(step->bits);
  if (op_has(step->op, FUNNELS))
    return funnel_shift(step);

  bool is_signed = reads_signed(step), cannot_wrap = step->flags & (is_signed ? FLAG_NSW : FLAG_NUW);
  IntSet result = {{{1, 0}, {1, 0}}, 0, 0};
  for (int i = 0; i < (step->flags & FLAG_NNEG ? 1 : 2); i++)
    for (int j = 0; j < 2 && !range_is_empty(a->half[i]); j++) {
      if (range_is_empty(b->half[j]))
        continue;
      Span span = span_of_results(step->op, step->operand_bits, is_signed, a->half[i], b->half[j]);
      if (cannot_wrap)
        span = clipped(span, step->bits, is_signed);
      // With both flags, two operands that are not negative cannot give a negative result.
      if (!i && !j && (step->flags & FLAG_NSW) && step->op != OP_TRUNC)
        span.last = MIN(span.last, (Wide)sign_bit(step->bits) - 1);
      int_include(&result, step->bits, span.first, span.last);
    }
  find_known_bits(&result, step);
  int_tidy(&result, step->bits);
  return result;
}

bool int_may_create_poison(const IntStep *step) {
  if (step->flags & (FLAG_NSW | FLAG_NUW | FLAG_EXACT | FLAG_DISJOINT | FLAG_NNEG))
    return true;
  if (op_has(step->op, SHIFTS))
    return step->bits > 64 || int_greatest(step->operands[1], step->bits, false) >= step->bits;
  return op_has(step->op, MAY_POISON) && int_may_be(step->operands[1], true);
}

static IntSet operand_of_mask(const IntSet *result, uint64_t mask, uint32_t bits) {
  uint64_t sign = sign_bit(bits), dropped = ~mask & (sign - 1);
  IntSet operand = int_any(bits);
  if (dropped == smear(dropped))
    for (int half = 0; half < 2; half++) {
      BitRange range = result->half[mask & sign ? half : 0];
      uint64_t high = half ? sign : 0;
      operand.half[half] =
          range_is_empty(range) ? range : (BitRange){range.first | high, range.last | dropped | high};
    }
  operand.zeros = result->zeros & mask;
  operand.ones = result->ones & mask;
  int_tidy(&operand, bits);
  return operand;
}

static IntSet operand_of_right_shift(const IntSet *result, Op op, int amount, uint32_t bits) {
  IntSet operand = {{{1, 0}, {1, 0}}, result->zeros << amount, result->ones << amount};
  for (int half = 0; half < 2; half++) {
    Span span = read_range(result->half[half], bits, op == OP_ASHR);
    span = clipped((Span){span.first * ((Wide)1 << amount), (span.last + 1) * ((Wide)1 << amount) - 1}, bits,
                   op == OP_ASHR);
    if (!range_is_empty(result->half[half]))
      int_include(&operand, bits, span.first, span.last);
  }
  int_tidy(&operand, bits);
  return operand;
}

IntSet int_operand_given(const IntStep *step, uint32_t index, const IntSet *result) {
  uint32_t bits = step->operand_bits;
  const IntSet *other = step->operands[!index];
  IntSet operand = int_any(bits);
  if (bits > 64 || step->bits > 64 || int_is_empty(result))
    return operand;
  switch (step->op) {
  case OP_ADD: return int_transfer(&(IntStep){OP_SUB, 0, bits, bits, {result, other}});
  case OP_SUB:
    return int_transfer(index ? &(IntStep){OP_SUB, 0, bits, bits, {other, result}}
                              : &(IntStep){OP_ADD, 0, bits, bits, {result, other}});
  case OP_XOR: return int_transfer(&(IntStep){OP_XOR, 0, bits, bits, {result, other}});
  case OP_ZEXT:
  case OP_SEXT: return int_transfer(&(IntStep){OP_TRUNC, 0, bits, step->bits, {result}});
  case OP_LSHR:
  case OP_ASHR:
    return !index && int_is_constant(other) && other->ones < MIN(bits, 63)
               ? operand_of_right_shift(result, step->op, (int)other->ones, bits)
               : operand;
  case OP_AND:
    if (int_is_constant(other))
      return operand_of_mask(result, other->ones, bits);
    operand.ones = result->ones;
    break;
  case OP_OR:
    operand.zeros = result->zeros;
    operand.ones = result->ones & other->zeros;
    break;
  case OP_TRUNC:
    operand.zeros = result->zeros & bit_mask(step->bits);
    operand.ones = result->ones;
    break;
  default: break;
  }
  int_tidy(&operand, bits);
  return operand;
}
