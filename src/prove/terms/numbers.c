#include "prove/terms/numbers.h"

enum { MAX_ARMS = 6 }; // over which an operation is spread

static Term size_operation(Terms *terms, TermOp op, const FpFormat *format, Term a, Term b, Term c) {
  return term_make(terms, op, format->bits - 1, a, b, c, kind_of(format));
}

static double constant_size(const Terms *terms, const FpFormat *format, Term size) {
  return is_constant(terms, size) ? format_decode(format, node_of(terms, size).detail) : NAN;
}

Term has_class(Terms *terms, const FpFormat *format, Term bits, unsigned classes) {
  Term size = size_of(terms, format, bits), sign = term_sign(terms, bits),
       is_small = term_below(terms, size, size_term(terms, format, format->least_normal)),
       is_quiet = term_extract(terms, bits, (uint32_t)format->precision - 2, 1);
  const struct {
    unsigned set, clear;
    Term test, bit;
  } kinds[] = {{FC_QNAN, FC_SNAN, is_nan(terms, format, bits), is_quiet},
               {FC_NINF, FC_PINF, is_infinite(terms, format, bits), sign},
               {FC_NZERO, FC_PZERO, is_zero(terms, format, bits), sign},
               {FC_NSUB, FC_PSUB, term_unless(terms, is_small, is_zero(terms, format, bits)), sign},
               {FC_NNORM, FC_PNORM, term_unless(terms, is_finite(terms, format, bits), is_small), sign}};
  Term result = NEVER;
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    result = term_or(terms, result,
                     term_and(terms, kinds[i].test,
                              term_ite(terms, kinds[i].bit, (classes & kinds[i].set) != 0,
                                       (classes & kinds[i].clear) != 0)));
  return result;
}

Term number_precedes(Terms *terms, const FpFormat *format, Term x, Term y) {
  Term a = size_of(terms, format, x), b = size_of(terms, format, y), sign = term_sign(terms, x),
       is_larger = term_below(terms, b, a),
       by_size = term_ite(terms, sign, is_larger, term_below(terms, a, b));
  return term_ite(terms, term_xor(terms, sign, term_sign(terms, y)), sign, by_size);
}

Term number_compare(Terms *terms, const FpFormat *format, unsigned predicate, Term x, Term y) {
  if (comes_first(terms, y, x))
    return number_compare(terms, format, predicate_swapped(predicate), y, x);
  if (predicate & CMP_UNORDERED)
    return term_not(terms, number_compare(terms, format, ~predicate & CMP_ORDERED, x, y));
  Term x_is_nan = is_nan(terms, format, x), is_unordered = term_or(terms, x_is_nan, is_nan(terms, format, y)),
       x_is_zero = is_zero(terms, format, x),
       are_zeros = term_and(terms, x_is_zero, is_zero(terms, format, y)),
       is_equal = term_or(terms, are_zeros, term_equal(terms, x, y)),
       if_unequal = term_ite(terms, number_precedes(terms, format, x, y), (predicate & CMP_LESS) != 0,
                             (predicate & CMP_GREATER) != 0);
  return term_unless(terms, term_ite(terms, is_equal, (predicate & CMP_EQUAL) != 0, if_unequal),
                     is_unordered);
}

typedef Term NumberOperation(Terms *terms, const FpFormat *format, Term x, Term y);

// Where both operands are chosen by one condition, the operation goes into its arms, which the other function
// is likelier to share. NONE otherwise.
static Term spread(Terms *terms, const FpFormat *format, NumberOperation *operation, Term x, Term y) {
  Node a = node_of(terms, size_of(terms, format, x)), b = node_of(terms, size_of(terms, format, y));
  Term condition = a.operands[0], arms[2];
  if (a.op != T_ITE || b.op != T_ITE || condition != b.operands[0] || MAX(a.arms, b.arms) > MAX_ARMS ||
      term_arm(terms, x, condition, true) == x || term_arm(terms, y, condition, true) == y)
    return NONE;
  for (int truth = 0; truth < 2; truth++)
    arms[truth] =
        operation(terms, format, term_arm(terms, x, condition, truth), term_arm(terms, y, condition, truth));
  return term_ite(terms, condition, arms[true], arms[false]);
}

static Term size_sum(Terms *terms, const FpFormat *format, Term a, Term b, Term subtracts) {
  return size_operation(terms, T_FP_SUM, format, a, b, subtracts);
}

Term number_sum(Terms *terms, const FpFormat *format, Term x, Term y) {
  Term a = size_of(terms, format, x), b = size_of(terms, format, y),
       result = spread(terms, format, number_sum, x, y);
  if (result != NONE)
    return result;
  if (term_is(terms, a, 0) == term_is(terms, b, 0) ? comes_first(terms, b, a) : term_is(terms, a, 0))
    return number_sum(terms, format, y, x);
  Term x_sign = term_sign(terms, x), y_sign = term_sign(terms, y);
  if (term_is(terms, b, 0))
    return term_concat(terms, term_and(terms, x_sign, term_implies(terms, is_zero(terms, format, a), y_sign)),
                       a);
  Term unless_b = term_ite(terms, term_below(terms, b, a), x_sign, term_and(terms, x_sign, y_sign)),
       sign = term_ite(terms, term_below(terms, a, b), y_sign, unless_b);
  return term_concat(terms, sign, size_sum(terms, format, a, b, term_xor(terms, x_sign, y_sign)));
}

static Term size_product(Terms *terms, const FpFormat *format, Term a, Term b) {
  Term factor = is_constant(terms, a) ? a : b, other = factor == a ? b : a;
  double known = constant_size(terms, format, factor);
  return known == 1   ? other
         : known == 2 ? size_sum(terms, format, other, other, NEVER)
                      : size_operation(terms, T_FP_PRODUCT, format, a, b, NEVER);
}

static Term sign_of_product(Terms *terms, Term x, Term y) {
  Term sign = term_sign(terms, x);
  return term_xor(terms, sign, term_sign(terms, y));
}

Term number_product(Terms *terms, const FpFormat *format, Term x, Term y) {
  Term a = size_of(terms, format, x), b = size_of(terms, format, y),
       result = spread(terms, format, number_product, x, y);
  return result != NONE ? result
                        : term_concat(terms, sign_of_product(terms, x, y), size_product(terms, format, a, b));
}

static Term size_quotient(Terms *terms, const FpFormat *format, Term a, Term b) {
  double divisor = constant_size(terms, format, b), inverse = format_round(format, 1 / divisor);
  bool has_exact_inverse = isfinite(inverse) && inverse > 0 && divisor == power_of_two(exponent_of(divisor));
  return has_exact_inverse ? size_product(terms, format, a, size_term(terms, format, inverse))
                           : size_operation(terms, T_FP_QUOTIENT, format, a, b, NEVER);
}

Term number_quotient(Terms *terms, const FpFormat *format, Term x, Term y) {
  Term a = size_of(terms, format, x), b = size_of(terms, format, y),
       result = spread(terms, format, number_quotient, x, y);
  return result != NONE
             ? result
             : term_concat(terms, sign_of_product(terms, x, y), size_quotient(terms, format, a, b));
}

Term number_remainder(Terms *terms, const FpFormat *format, Term x, Term y) {
  Term a = size_of(terms, format, x), b = size_of(terms, format, y),
       result = spread(terms, format, number_remainder, x, y);
  return result != NONE ? result
                        : term_concat(terms, term_sign(terms, x),
                                      size_operation(terms, T_FP_REMAINDER, format, a, b, NEVER));
}

Term number_root(Terms *terms, const FpFormat *format, Term x) {
  Term sign = term_sign(terms, x), is_negative = term_unless(terms, sign, is_zero(terms, format, x)),
       root = size_operation(terms, T_FP_ROOT, format, size_of(terms, format, x), NEVER, NEVER);
  return term_concat(terms, sign, term_ite(terms, is_negative, size_term(terms, format, NAN), root));
}

// Whether multiplying the two loses nothing, whatever they are if they are not constants.
static bool is_exact_product(const Terms *terms, const FpFormat *format, Term a, Term b) {
  double x = constant_size(terms, format, a), y = constant_size(terms, format, b), product = x * y;
  // Nearer to zero, the error of a product of doubles could itself be lost.
  return x == 1 || y == 1 || x == 0 || y == 0 ||
         (product > 0x1p-900 && format_round(format, product) == product && fma(x, y, -product) == 0);
}

Term number_fused(Terms *terms, const FpFormat *format, Term x, Term y, Term z) {
  Term a = size_of(terms, format, x), b = size_of(terms, format, y), sign = sign_of_product(terms, x, y);
  if (is_exact_product(terms, format, a, b))
    return number_sum(terms, format, number_product(terms, format, x, y), z);
  put_in_order(terms, &a, &b);
  if (!term_is(terms, size_of(terms, format, z), 0))
    return term_make(terms, T_FP_FUSED, format->bits, term_concat(terms, sign, a), b, z, kind_of(format));
  Term a_is_zero = is_zero(terms, format, a), has_zero = term_or(terms, a_is_zero, is_zero(terms, format, b));
  sign = term_and(terms, sign, term_implies(terms, has_zero, term_sign(terms, z)));
  return term_concat(terms, sign, size_product(terms, format, a, b));
}

Term number_scaled(Terms *terms, const FpFormat *format, Term x, Term exponent) {
  Term sign = term_sign(terms, x);
  return term_concat(terms, sign,
                     size_operation(terms, T_SCALE, format, size_of(terms, format, x), exponent, NEVER));
}

static bool holds_all_of(const FpFormat *wide, const FpFormat *narrow) {
  return wide->precision >= narrow->precision && wide->min_exponent <= narrow->min_exponent;
}

static Term size_converted(Terms *terms, const FpFormat *to, const FpFormat *from, Term size);

// The same size in the narrower format, or NONE if it may not fit.
static Term narrowed(Terms *terms, const FpFormat *to, const FpFormat *from, Term size) {
  Node node = node_of(terms, size);
  double known = constant_size(terms, from, size);
  bool fits = node.op == T_CONVERT ? holds_all_of(to, &fp_formats[node.detail >> 8])
                                   : !isnan(known) && format_round(to, known) == known;
  return fits ? size_converted(terms, to, from, size) : NONE;
}

// Rounding first to a format with 2p + 2 digits changes no result of these operations in one with p, by
// S. Figueroa, "When is double rounding innocuous?" (1995). The wider format must not underflow meanwhile.
static Term computed_narrowly(Terms *terms, const FpFormat *to, const FpFormat *from, Node node) {
  bool stays_normal = from->min_exponent <= 2 * format_grain(to) || node.op == T_FP_SUM ||
                      node.op == T_FP_ROOT || node.op == T_FP_REMAINDER;
  if (node.op < T_FP_SUM || node.op > T_FP_ROOT || from->precision < 2 * to->precision + 2 ||
      !holds_all_of(from, to) || !stays_normal)
    return NONE;
  Term a = narrowed(terms, to, from, node.operands[0]),
       b = node.op == T_FP_ROOT ? NEVER : narrowed(terms, to, from, node.operands[1]);
  return a == NONE || b == NONE     ? NONE
         : node.op == T_FP_PRODUCT  ? size_product(terms, to, a, b)
         : node.op == T_FP_QUOTIENT ? size_quotient(terms, to, a, b)
                                    : size_operation(terms, node.op, to, a, b, node.operands[2]);
}

static Term size_converted(Terms *terms, const FpFormat *to, const FpFormat *from, Term size) {
  Node node = node_of(terms, size);
  if (to == from)
    return size;
  if (node.op == T_CONVERT && holds_all_of(from, &fp_formats[node.detail >> 8]))
    return size_converted(terms, to, &fp_formats[node.detail >> 8], node.operands[0]);
  if (node.op == T_ITE && node.arms <= MAX_ARMS) {
    Term then = size_converted(terms, to, from, node.operands[1]);
    return term_ite(terms, node.operands[0], then, size_converted(terms, to, from, node.operands[2]));
  }
  Term direct = computed_narrowly(terms, to, from, node);
  return direct != NONE ? direct
                        : term_make(terms, T_CONVERT, to->bits - 1, size, NEVER, NEVER,
                                    kind_of(to) | kind_of(from) << 8);
}

Term number_converted(Terms *terms, const FpFormat *to, const FpFormat *from, Term x) {
  Term sign = term_sign(terms, x);
  return term_concat(terms, sign, size_converted(terms, to, from, size_of(terms, from, x)));
}

Term number_from_integer(Terms *terms, const FpFormat *format, Term integer, bool is_signed) {
  Term sign = is_signed ? term_sign(terms, integer) : NEVER, size = term_negate_if(terms, sign, integer);
  // Without its leading zeros, the same value at two widths is one term.
  for (Node node; (node = node_of(terms, size)).op == T_CONCAT && term_is(terms, node.operands[0], 0);)
    size = node.operands[1];
  return term_concat(terms, sign, size_operation(terms, T_FROM_INTEGER, format, size, NEVER, NEVER));
}

static uint32_t fraction_bits(const FpFormat *format) { return (uint32_t)format->precision - 1; }
static uint64_t exponent_bias(const FpFormat *format) { return (uint64_t)(1 - format->min_exponent); }

// The exponent's field less this much, in a width that suits a shift.
static Term exponent_less(Terms *terms, const FpFormat *format, Term x, uint64_t less, uint32_t width) {
  Term field = term_resize(
      terms, term_extract(terms, x, fraction_bits(format), format->bits - 1 - fraction_bits(format)), width,
      false);
  return term_subtract(terms, field, term_like(terms, field, less));
}

// From one upwards, a size is rounded by adding to the bits of its fraction and then clearing them.
Term number_rounded(Terms *terms, const FpFormat *format, Term x, Rounding rounding) {
  Term size = size_of(terms, format, x), sign = term_sign(terms, x), zero = term_like(terms, size, 0),
       one = size_term(terms, format, 1), half = size_term(terms, format, 0.5),
       exponent = exponent_less(terms, format, x, exponent_bias(format), format->bits - 1),
       mask = term_binary(terms, T_SHIFT_RIGHT, term_like(terms, size, bit_mask(fraction_bits(format))),
                          exponent),
       added, reaches_one;
  if (rounding == ROUND_NEAREST || rounding == ROUND_TIES_AWAY) {
    Term unit = term_add(terms, mask, term_like(terms, size, 1)),
         is_even = rounding == ROUND_NEAREST ? term_equals(terms, term_and(terms, size, unit), 0) : NEVER;
    added = term_ite(terms, is_even, mask, unit);
    added = term_binary(terms, T_SHIFT_RIGHT, added, term_like(terms, size, 1));
    reaches_one = rounding == ROUND_NEAREST ? term_below(terms, half, size) : term_at_most(terms, half, size);
  } else {
    Term grows = rounding == ROUND_DOWN ? sign : rounding == ROUND_UP ? term_not(terms, sign) : NEVER;
    added = term_ite(terms, grows, mask, zero);
    reaches_one = term_unless(terms, grows, is_zero(terms, format, x));
  }
  Term large = term_unless(terms, term_add(terms, size, added), mask),
       small = term_ite(terms, reaches_one, one, zero);
  return term_concat(terms, sign, term_ite(terms, term_below(terms, size, one), small, large));
}

// Whether a size is below two to this power.
static Term is_below_power(Terms *terms, const FpFormat *format, Term size, uint32_t exponent) {
  return term_below(terms, size, size_term(terms, format, power_of_two((int)exponent)));
}

Term number_to_integer(Terms *terms, const FpFormat *format, Term x, uint32_t width, bool is_signed,
                       Term *fits) {
  uint32_t working = MAX(MAX(width, (uint32_t)format->precision), 16U);
  Term size = size_of(terms, format, x), sign = term_sign(terms, x),
       digits = term_concat(terms, ALWAYS, term_extract(terms, x, 0, fraction_bits(format))),
       shift = exponent_less(terms, format, x, exponent_bias(format) + fraction_bits(format), working);
  digits = term_resize(terms, digits, working, false);
  Term left = term_binary(terms, T_SHIFT_LEFT, digits, shift),
       right = term_binary(terms, T_SHIFT_RIGHT, digits, term_negate_if(terms, ALWAYS, shift)),
       whole = term_extract(terms, term_ite(terms, term_sign(terms, shift), right, left), 0, width),
       result = term_negate_if(terms, is_signed ? sign : NEVER, whole),
       if_positive = is_below_power(terms, format, size, width - is_signed),
       if_negative = is_below_power(terms, format, size, is_signed ? width : 0);
  // Of the sizes that fit the width, a negative number may have those whose negation is not positive.
  Term is_wrapped =
      term_unless(terms, term_not(terms, term_sign(terms, result)), term_equals(terms, whole, 0));
  *fits = term_ite(terms, sign, term_unless(terms, if_negative, is_signed ? is_wrapped : NEVER), if_positive);
  return result;
}

Term number_exponent(Terms *terms, const FpFormat *format, Term x) {
  enum { WIDTH = 16 };
  Term normal = exponent_less(terms, format, x, exponent_bias(format) - 1, WIDTH),
       zeros = term_leading_zeros(terms, term_extract(terms, x, 0, fraction_bits(format))),
       subnormal = term_subtract(terms, normal, term_resize(terms, zeros, WIDTH, false)),
       least = size_term(terms, format, format->least_normal);
  return term_ite(terms, term_below(terms, size_of(terms, format, x), least), subnormal, normal);
}
