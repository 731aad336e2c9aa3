#include "domain/integer/transfer.h"

// A range read as integers.
typedef struct {
  Wide first, last;
} Span;

static Span read_range(BitRange range, uint32_t bits, bool is_signed) {
  return is_signed ? (Span){sign_extend(range.first, bits), sign_extend(range.last, bits)}
                   : (Span){range.first, range.last};
}

static Span corners(Wide a, Wide b, Wide c, Wide d) {
  return (Span){MIN(MIN(a, b), MIN(c, d)), MAX(MAX(a, b), MAX(c, d))};
}

static Span clipped(Span span, uint32_t bits, bool is_signed) {
  Wide least = is_signed ? -(Wide)sign_bit(bits) : 0;
  return (Span){MAX(span.first, least), MIN(span.last, least + bit_mask(bits))};
}

static uint32_t trailing_ones(uint64_t value) { return ~value ? (uint32_t)__builtin_ctzll(~value) : 64; }
static uint32_t bit_length(uint64_t value) { return value ? 64 - (uint32_t)__builtin_clzll(value) : 0; }

// Dividing 128-bit numbers is a slow library call, and these always fit in 64 bits but for the sign.
static Wide quotient(Wide a, Wide b) {
  Wide size = (uint64_t)(a < 0 ? -a : a) / (uint64_t)(b < 0 ? -b : b);
  return (a < 0) != (b < 0) ? -size : size;
}

static Span remainder_of(Span a, Span b) {
  Wide least_divisor = b.first > 0 ? b.first : -b.last, bound = MAX(b.last, -b.first) - 1;
  if (b.first == b.last && quotient(a.first, b.first) == quotient(a.last, b.first))
    return (Span){a.first - quotient(a.first, b.first) * b.first,
                  a.last - quotient(a.last, b.first) * b.first};
  if (MAX(a.last, -a.first) < least_divisor)
    return a;
  return a.first < 0 ? (Span){MAX(a.first, -bound), 0} : (Span){0, MIN(a.last, bound)};
}

// With a constant mask, a bitwise operation often keeps or reverses the order of a range.
static Span bitwise(Op op, BitRange a, BitRange b) {
  if (a.first == a.last && b.first != b.last) {
    BitRange constant = a;
    a = b;
    b = constant;
  }
  uint64_t varying = smear(a.first ^ a.last), other_varying = smear(b.first ^ b.last);
  uint64_t touched = (op == OP_AND ? ~b.first : b.first) & varying;
  if (!other_varying && (op == OP_XOR ? touched == 0 || touched == varying : touched == smear(touched))) {
    uint64_t first = op == OP_AND ? a.first & b.first : op == OP_OR ? a.first | b.first : a.first ^ b.first;
    uint64_t last = op == OP_AND ? a.last & b.first : op == OP_OR ? a.last | b.first : a.last ^ b.first;
    return (Span){MIN(first, last), MAX(first, last)};
  }
  uint64_t a_least = a.first & ~varying, a_most = a.first | varying;
  uint64_t b_least = b.first & ~other_varying, b_most = b.first | other_varying;
  if (op == OP_AND)
    return (Span){a_least & b_least, MIN(a_most & b_most, MIN(a.last, b.last))};
  if (op == OP_OR)
    return (Span){MAX(a_least | b_least, MAX(a.first, b.first)),
                  MIN((Wide)(a_most | b_most), (Wide)a.last + b.last)};
  return (Span){(a.first ^ b.first) & ~(varying | other_varying),
                (a.first ^ b.first) | varying | other_varying};
}

static bool reads_signed(const IntStep *step) {
  switch (step->op) {
  case OP_ADD:
  case OP_SUB:
  case OP_TRUNC: return (step->flags & (FLAG_NSW | FLAG_NUW)) == FLAG_NSW;
  case OP_MUL: // signed factors keep the product within 128 bits
  case OP_SHL:
  case OP_SDIV:
  case OP_SREM:
  case OP_ASHR:
  case OP_SMIN:
  case OP_SMAX:
  case OP_SEXT:
  case OP_ABS: return true;
  default: return false;
  }
}

static bool is_shift(Op op) { return op == OP_SHL || op == OP_LSHR || op == OP_ASHR; }

// The exact results for operands that each have one sign.
static Span results_for(const IntStep *step, BitRange left, BitRange right) {
  uint32_t bits = step->operand_bits;
  bool is_signed = reads_signed(step);
  Span a = read_range(left, bits, is_signed), b = read_range(right, bits, is_signed && !is_shift(step->op));
  if (is_shift(step->op))
    b.last = MIN(b.last, bits - 1);
  if (step->op >= OP_UDIV && step->op <= OP_SREM && b.first == 0)
    b.first = 1;
  if (b.first > b.last)
    return b;
  switch (step->op) {
  case OP_ADD: return (Span){a.first + b.first, a.last + b.last};
  case OP_SUB: return (Span){a.first - b.last, a.last - b.first};
  case OP_SHL: b = (Span){(Wide)1 << (int)b.first, (Wide)1 << (int)b.last}; __attribute__((fallthrough));
  case OP_MUL: return corners(a.first * b.first, a.first * b.last, a.last * b.first, a.last * b.last);
  case OP_UDIV:
  case OP_SDIV:
    return corners(quotient(a.first, b.first), quotient(a.first, b.last), quotient(a.last, b.first),
                   quotient(a.last, b.last));
  case OP_UREM:
  case OP_SREM: return remainder_of(a, b);
  case OP_LSHR:
  case OP_ASHR:
    return corners(a.first >> (int)b.first, a.first >> (int)b.last, a.last >> (int)b.first,
                   a.last >> (int)b.last);
  case OP_AND:
  case OP_OR:
  case OP_XOR: return bitwise(step->op, left, right);
  case OP_SMIN:
  case OP_UMIN: return (Span){MIN(a.first, b.first), MIN(a.last, b.last)};
  case OP_SMAX:
  case OP_UMAX: return (Span){MAX(a.first, b.first), MAX(a.last, b.last)};
  case OP_ABS: return a.first < 0 ? (Span){-a.last, -a.first} : a;
  case OP_CTLZ: return (Span){bits - bit_length(left.last), bits - bit_length(left.first)};
  case OP_CTTZ: return (Span){0, left.first ? bit_length(left.last) - 1 : bits};
  case OP_CTPOP: return (Span){left.first != 0, bit_length(left.last)};
  default: return a; // casts
  }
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

static bool is_unary(Op op) { return (op >= OP_TRUNC && op <= OP_SEXT) || (op >= OP_ABS && op <= OP_CTPOP); }

IntSet int_transfer(const IntStep *step) {
  static const IntSet unused = {{{0, 0}, {1, 0}}, UINT64_MAX, 0};
  const IntSet *a = step->operands[0], *b = is_unary(step->op) ? &unused : step->operands[1];
  if (int_is_empty(a) || int_is_empty(b))
    return int_empty();
  if (step->bits > 64 || step->operand_bits > 64)
    return int_any(step->bits);
  if (step->op == OP_FSHL || step->op == OP_FSHR)
    return funnel_shift(step);

  bool is_signed = reads_signed(step), cannot_wrap = step->flags & (is_signed ? FLAG_NSW : FLAG_NUW);
  IntSet result = {{{1, 0}, {1, 0}}, 0, 0};
  for (int i = 0; i < (step->flags & FLAG_NNEG ? 1 : 2); i++)
    for (int j = 0; j < 2 && !range_is_empty(a->half[i]); j++) {
      if (range_is_empty(b->half[j]))
        continue;
      Span span = results_for(step, a->half[i], b->half[j]);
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
  if (is_shift(step->op))
    return step->bits > 64 || int_greatest(step->operands[1], step->bits, false) >= step->bits;
  return step->op >= OP_ABS && step->op <= OP_CTTZ && int_may_be(step->operands[1], true);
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
