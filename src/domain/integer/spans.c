// Each operation is monotonic in each operand of one sign, or is bounded by the bits that a range fixes, so
// its results lie between those at the corners.
#include "domain/integer/spans.h"

typedef struct {
  Op op;
  uint32_t bits;
  BitRange left, right;
  Span a, b; // the same, as integers; a divisor is not 0, and a shift is less than the width
} Operands;

static Span corners(Wide a, Wide b, Wide c, Wide d) {
  return (Span){MIN(MIN(a, b), MIN(c, d)), MAX(MAX(a, b), MAX(c, d))};
}

static uint32_t bit_length(uint64_t value) { return value ? 64 - (uint32_t)__builtin_clzll(value) : 0; }

// Dividing 128-bit numbers is a slow library call, and these always fit in 64 bits but for the sign.
static Wide quotient(Wide a, Wide b) {
  Wide size = (uint64_t)(a < 0 ? -a : a) / (uint64_t)(b < 0 ? -b : b);
  return (a < 0) != (b < 0) ? -size : size;
}

static Span span_of_remainder(const Operands *in) {
  Span a = in->a, b = in->b;
  Wide least_divisor = b.first > 0 ? b.first : -b.last, bound = MAX(b.last, -b.first) - 1;
  if (b.first == b.last && quotient(a.first, b.first) == quotient(a.last, b.first))
    return (Span){a.first - quotient(a.first, b.first) * b.first,
                  a.last - quotient(a.last, b.first) * b.first};
  if (MAX(a.last, -a.first) < least_divisor)
    return a;
  return a.first < 0 ? (Span){MAX(a.first, -bound), 0} : (Span){0, MIN(a.last, bound)};
}

// With a constant mask, a bitwise operation often keeps or reverses the order of a range.
static Span span_of_bitwise(const Operands *in) {
  Op op = in->op;
  BitRange a = in->left, b = in->right;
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

static Span products(Span a, Span b) {
  return corners(a.first * b.first, a.first * b.last, a.last * b.first, a.last * b.last);
}

static Span span_of_same(const Operands *in) { return in->a; }
static Span span_of_product(const Operands *in) { return products(in->a, in->b); }

static Span span_of_sum(const Operands *in) {
  return (Span){in->a.first + in->b.first, in->a.last + in->b.last};
}

static Span span_of_difference(const Operands *in) {
  return (Span){in->a.first - in->b.last, in->a.last - in->b.first};
}

static Span span_of_quotient(const Operands *in) {
  Span a = in->a, b = in->b;
  return corners(quotient(a.first, b.first), quotient(a.first, b.last), quotient(a.last, b.first),
                 quotient(a.last, b.last));
}

static Span span_of_left_shift(const Operands *in) {
  return products(in->a, (Span){(Wide)1 << (int)in->b.first, (Wide)1 << (int)in->b.last});
}

static Span span_of_right_shift(const Operands *in) {
  int least = (int)in->b.first, most = (int)in->b.last;
  return corners(in->a.first >> least, in->a.first >> most, in->a.last >> least, in->a.last >> most);
}

static Span span_of_minimum(const Operands *in) {
  return (Span){MIN(in->a.first, in->b.first), MIN(in->a.last, in->b.last)};
}

static Span span_of_maximum(const Operands *in) {
  return (Span){MAX(in->a.first, in->b.first), MAX(in->a.last, in->b.last)};
}

static Span span_of_size(const Operands *in) {
  return in->a.first < 0 ? (Span){-in->a.last, -in->a.first} : in->a;
}

static Span span_of_leading_zeros(const Operands *in) {
  return (Span){in->bits - bit_length(in->left.last), in->bits - bit_length(in->left.first)};
}

static Span span_of_trailing_zeros(const Operands *in) {
  return (Span){0, in->left.first ? bit_length(in->left.last) - 1 : in->bits};
}

static Span span_of_ones(const Operands *in) {
  return (Span){in->left.first != 0, bit_length(in->left.last)};
}

static Span (*const rules[OP_COUNT])(const Operands *) = {
#define INTEGER(name, signature, traits, rule, ...) [OP_##name] = (rule),
#include "ir/operations.def"
};

Span span_of_results(Op op, uint32_t operand_bits, bool is_signed, BitRange left, BitRange right) {
  Operands in = {.op = op,
                 .bits = operand_bits,
                 .left = left,
                 .right = right,
                 .a = read_range(left, operand_bits, is_signed),
                 .b = read_range(right, operand_bits, is_signed && !op_has(op, SHIFTS))};
  if (op_has(op, SHIFTS))
    in.b.last = MIN(in.b.last, operand_bits - 1);
  if (op_has(op, DIVIDES) && in.b.first == 0)
    in.b.first = 1;
  if (in.b.first > in.b.last)
    return in.b;
  return rules[op] ? rules[op](&in) : (Span){INT64_MIN, UINT64_MAX};
}
