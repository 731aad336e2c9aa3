// FP operations as circuits. Each computes its exact result, or enough digits with a last one that is set if
// any later one is, and one rounder does the rest.
#include "prove/solve/circuit.h"
#include "prove/terms/numbers.h"

// digits * 2^exponent
typedef struct {
  Word digits, exponent;
} Exact;

// Enough for any exponent on the way, with its sign.
static uint32_t exponent_width(const FpFormat *format) {
  return MAX(format->bits - (uint32_t)format->precision + 3, 9U);
}

static Word plus(Circuit *circuit, Word word, int64_t amount) {
  return word_add(circuit, word, word_constant(circuit, word.width, amount));
}

static Exact unpack(Circuit *circuit, const FpFormat *format, Word size, uint32_t width) {
  uint32_t fraction = (uint32_t)format->precision - 1;
  Word field = word_slice(size, fraction, format->bits - 1 - fraction);
  Wire is_normal = word_any(circuit, field);
  Word exponent = word_resize(circuit, field, width, LOW);
  exponent.bits[0] = gate_or(circuit, exponent.bits[0], is_normal ^ 1);
  return (Exact){word_resize(circuit, word_slice(size, 0, fraction), fraction + 1, is_normal),
                 plus(circuit, exponent, format_grain(format) - 1)};
}

// The same value with more digits at the low end.
static Exact padded(Circuit *circuit, Exact x, uint32_t width) {
  uint32_t more = MAX(width, x.digits.width) - x.digits.width;
  return (Exact){word_concat(circuit, x.digits, word_constant(circuit, more, 0)),
                 plus(circuit, x.exponent, -(int64_t)more)};
}

// With its highest digit set, unless it is zero.
static Exact normalised(Circuit *circuit, Exact x) {
  uint32_t width = x.digits.width;
  Word amount = word_constant(circuit, x.exponent.width, 0);
  for (int stage = 31 - __builtin_clz(MAX(width, 2U) - 1); stage >= 0 && width > 1; stage--) {
    uint32_t step = 1U << stage;
    amount.bits[stage] = word_any(circuit, word_slice(x.digits, width - step, step)) ^ 1;
    x.digits =
        word_mux(circuit, amount.bits[stage],
                 word_concat(circuit, word_slice(x.digits, 0, width - step), word_constant(circuit, step, 0)),
                 x.digits);
  }
  return (Exact){x.digits, word_subtract(circuit, x.exponent, amount)};
}

static Word shifted_with_sticky(Circuit *circuit, Word digits, Word amount) {
  Wire lost = LOW;
  Word result = word_resize(circuit, word_shift_right(circuit, digits, amount, &lost), digits.width, LOW);
  result.bits[0] = gate_or(circuit, result.bits[0], lost);
  return result;
}

static Word rounded(Circuit *circuit, const FpFormat *format, Exact x) {
  uint32_t precision = (uint32_t)format->precision, field_width = format->bits - precision;
  Wire is_zero = word_any(circuit, x.digits) ^ 1;
  x = padded(circuit, normalised(circuit, x), precision + 2);
  uint32_t dropped = x.digits.width - precision - 2;
  Word digits = word_resize(circuit, word_slice(x.digits, dropped, precision + 2), precision + 2, LOW),
       zero = word_constant(circuit, x.exponent.width, 0),
       above_least = plus(circuit, x.exponent, (int64_t)x.digits.width - 1 - format->min_exponent);
  digits.bits[0] = word_any(circuit, word_slice(x.digits, 0, dropped + 1));
  Wire is_subnormal = word_top(above_least);
  digits = shifted_with_sticky(
      circuit, digits, word_mux(circuit, is_subnormal, word_subtract(circuit, zero, above_least), zero));
  Word field = word_mux(circuit, is_subnormal, zero, plus(circuit, above_least, 1)),
       truncated =
           word_concat(circuit, word_slice(field, 0, field_width), word_slice(digits, 2, precision - 1));
  // A carry out of the fraction goes to the exponent, and so at last gives infinity.
  Wire goes_up = gate_and(circuit, digits.bits[1], gate_or(circuit, digits.bits[0], digits.bits[2])),
       fits = word_below(circuit, field, word_constant(circuit, field.width, (int64_t)bit_mask(field_width)));
  Word nothing = word_constant(circuit, truncated.width, 0),
       finite = word_add_with(circuit, truncated, nothing, &goes_up),
       infinity = word_constant(circuit, truncated.width, (int64_t)infinite_size(format));
  return word_mux(circuit, is_zero, nothing, word_mux(circuit, fits, finite, infinity));
}

// The first is the larger, and has a leading one unless both have the least exponent.
static Exact sum(Circuit *circuit, Exact x, Exact y, Wire subtracts) {
  enum { GUARD_DIGITS = 3 };
  uint32_t width = x.digits.width + GUARD_DIGITS;
  Word distance = word_subtract(circuit, x.exponent, y.exponent),
       aligned = shifted_with_sticky(circuit, padded(circuit, y, width).digits, distance);
  x = padded(circuit, x, width);
  Word term = word_flipped(circuit, word_resize(circuit, aligned, width + 1, LOW), subtracts);
  return (Exact){word_add_with(circuit, word_resize(circuit, x.digits, width + 1, LOW), term, &subtracts),
                 x.exponent};
}

static Exact either(Circuit *circuit, Wire condition, Exact then, Exact otherwise) {
  Word digits = word_mux(circuit, condition, then.digits, otherwise.digits);
  return (Exact){digits, word_mux(circuit, condition, then.exponent, otherwise.exponent)};
}

static Exact product(Circuit *circuit, Exact x, Exact y) {
  Word digits = word_product(circuit, x.digits, y.digits, 2 * x.digits.width);
  return (Exact){digits, word_add(circuit, x.exponent, y.exponent)};
}

static Exact quotient(Circuit *circuit, Exact x, Exact y) {
  uint32_t precision = x.digits.width, count = precision + 3;
  x = normalised(circuit, x);
  y = normalised(circuit, y);
  Word rest = word_resize(circuit, x.digits, precision + 1, LOW),
       divisor = word_resize(circuit, y.digits, precision + 1, LOW),
       digits = word_constant(circuit, count + 1, 0);
  for (uint32_t i = count; i > 0; i--) {
    digits.bits[i] = word_take(circuit, &rest, divisor);
    rest = word_shift_in(circuit, rest, LOW);
  }
  digits.bits[0] = word_any(circuit, rest);
  return (Exact){digits, plus(circuit, word_subtract(circuit, x.exponent, y.exponent), -(int64_t)count)};
}

// The first is the larger. It takes a step for each exponent that may lie between the two.
static Exact remainder_of(Circuit *circuit, const FpFormat *format, Exact x, Exact y) {
  x = normalised(circuit, x);
  y = normalised(circuit, y);
  Word distance = word_subtract(circuit, x.exponent, y.exponent),
       rest = word_resize(circuit, x.digits, x.digits.width + 1, LOW),
       divisor = word_resize(circuit, y.digits, rest.width, LOW);
  word_take(circuit, &rest, divisor);
  for (int step = 0; step < 1 - format->min_exponent - format_grain(format); step++) {
    Wire goes_on = word_below(circuit, word_constant(circuit, distance.width, step), distance);
    rest = word_mux(circuit, goes_on, word_shift_in(circuit, rest, LOW), rest);
    word_take(circuit, &rest, divisor);
  }
  return (Exact){rest, y.exponent};
}

// Digit by digit, from an even exponent.
static Exact root(Circuit *circuit, Exact x) {
  uint32_t count = x.digits.width + 2;
  x = padded(circuit, normalised(circuit, x), 2 * count - 1);
  Word square = word_resize(circuit, x.digits, 2 * count, LOW), rest = word_constant(circuit, count + 2, 0),
       digits = rest;
  square = word_mux(circuit, x.exponent.bits[0], word_shift_in(circuit, square, LOW), square);
  for (uint32_t i = 2 * count; i > 0; i -= 2) {
    rest = word_shift_in(circuit, word_shift_in(circuit, rest, square.bits[i - 1]), square.bits[i - 2]);
    Word trial = word_shift_in(circuit, word_shift_in(circuit, digits, LOW), HIGH);
    digits = word_shift_in(circuit, digits, word_take(circuit, &rest, trial));
  }
  Word halved = word_resize(circuit, word_slice(x.exponent, 1, x.exponent.width - 1), x.exponent.width,
                            word_top(x.exponent));
  digits = word_shift_in(circuit, digits, word_any(circuit, rest));
  return (Exact){word_slice(digits, 0, count + 1), plus(circuit, halved, -1)};
}

static Word order_key(Circuit *circuit, Exact x) {
  return word_concat(circuit, plus(circuit, x.exponent, (int64_t)sign_bit(x.exponent.width)), x.digits);
}

static Word fused(Circuit *circuit, const FpFormat *format, Exact x, Exact y, Wire sign, Word addend) {
  Exact p = normalised(circuit, product(circuit, x, y)),
        z = padded(circuit, normalised(circuit, unpack(circuit, format, addend, x.exponent.width)),
                   p.digits.width);
  Word p_key = order_key(circuit, p), z_key = order_key(circuit, z);
  Wire has_addend = word_any(circuit, z.digits),
       z_leads = gate_and(circuit, has_addend, word_below(circuit, p_key, z_key)),
       subtracts = gate_xor(circuit, sign, word_top(addend));
  Exact larger = either(circuit, z_leads, z, p),
        result = sum(circuit, larger, either(circuit, z_leads, p, z), subtracts);
  sign = gate_mux(circuit, z_leads, word_top(addend), sign);
  sign = gate_and(circuit, sign, word_any(circuit, result.digits));
  return word_resize(circuit, rounded(circuit, format, result), format->bits, sign);
}

// A signed integer, held to where a larger one would scale no further.
static Word clamped(Circuit *circuit, Word integer, uint32_t width) {
  Wire sign = word_top(integer);
  integer = word_resize(circuit, integer, MAX(integer.width, width), sign);
  uint32_t kept = width - 2;
  Word size = word_flipped(circuit, integer, sign), result = word_constant(circuit, width, 0);
  Wire is_huge = word_any(circuit, word_slice(size, kept, size.width - kept));
  for (uint32_t i = 0; i < kept; i++)
    result.bits[i] = gate_or(circuit, is_huge, size.bits[i]);
  return word_flipped(circuit, result, sign);
}

static Word converted(Circuit *circuit, const FpFormat *to, const FpFormat *from, Word size,
                      const Word *scale) {
  Exact x = unpack(circuit, from, size, MAX(exponent_width(to), exponent_width(from)));
  if (scale)
    x.exponent = word_add(circuit, x.exponent, clamped(circuit, *scale, x.exponent.width));
  Word infinity = word_constant(circuit, size.width, (int64_t)infinite_size(from)),
       nan = word_constant(circuit, to->bits - 1, (int64_t)quiet_nan_size(to)),
       special = word_mux(circuit, word_below(circuit, infinity, size), nan,
                          word_constant(circuit, to->bits - 1, (int64_t)infinite_size(to))),
       finite = rounded(circuit, to, x);
  return word_mux(circuit, word_below(circuit, size, infinity), finite, special);
}

Word fp_circuit(Circuit *circuit, Node node, const Word operands[3]) {
  const FpFormat *format = &fp_formats[node.detail & UINT8_MAX];
  uint32_t width = exponent_width(format);
  Word a = operands[0], b = node.op == T_FP_ROOT ? a : operands[1];
  if (node.op == T_FROM_INTEGER)
    return rounded(circuit, format,
                   (Exact){a, word_constant(circuit, MAX(width, 35U - (uint32_t)__builtin_clz(a.width)), 0)});
  if (node.op == T_CONVERT || node.op == T_SCALE)
    return converted(circuit, format, node.op == T_SCALE ? format : &fp_formats[node.detail >> 8], a,
                     node.op == T_SCALE ? &b : NULL);
  Wire swaps = node.op == T_FP_SUM ? word_below(circuit, a, b) : LOW;
  Exact x = unpack(circuit, format, word_mux(circuit, swaps, b, a), width),
        y = unpack(circuit, format, word_mux(circuit, swaps, a, b), width);
  switch (node.op) {
  case T_FP_SUM: return rounded(circuit, format, sum(circuit, x, y, operands[2].bits[0]));
  case T_FP_PRODUCT: return rounded(circuit, format, product(circuit, x, y));
  case T_FP_QUOTIENT: return rounded(circuit, format, quotient(circuit, x, y));
  case T_FP_REMAINDER: return rounded(circuit, format, remainder_of(circuit, format, x, y));
  case T_FP_ROOT: return rounded(circuit, format, root(circuit, x));
  default: return fused(circuit, format, x, y, word_top(a), operands[2]);
  }
}
