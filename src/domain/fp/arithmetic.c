// IEEE 754's basic operations. For operands of one sign each, the exact result is monotonic in both, so it
// lies between those of the bounds, and rounding keeps that order. Zeros and infinities are taken apart, by
// class.
#include "domain/fp/rules.h"

// The exact product of two sized values, or one such value alone.
typedef struct {
  int sign, precision, grain;
  Magnitudes first, second;
} Term;

static Term term_of(const FpSet *set, int sign, const FpFormat *format) {
  return (Term){sign, format->precision, grain_in(set, format), real_bounds(set, sign, format), {1, 1}};
}

// Products of narrower formats than double are exact in a double.
static double multiply_add(const FpFormat *format, double a, double b, double c) {
  return format->precision < DBL_MANT_DIG || b == 1 ? a * b + c : fma(a, b, c);
}

// Rounding keeps order, so the many parts of a sum or a product can be joined first and rounded once.
typedef struct {
  FpResults *results;
  bool may_join;
  Magnitudes side[2];
  int grain;
} Hull;

static Hull hull_for(FpResults *results) {
  bool is_plain = results_are_exact(results) && results->rounding == ROUND_NEAREST &&
                  !results->may_round_either_way && !results->format->is_wide;
  return (Hull){results, is_plain, {{INFINITY, 0}, {INFINITY, 0}}, GRAIN_OF_ZERO};
}

// A part that may wholly vanish or overflow would only stretch the others.
static inline void add_part(Hull *hull, int sign, double low, double high, int grain) {
  const FpFormat *format = hull->results->format;
  if (!hull->may_join || high < format->least || low > format->greatest) {
    hull->results->grain = grain;
    results_add(hull->results, sign, low, high);
    return;
  }
  double least = grain >= format_grain(format) ? MIN(power_of_two(grain), format->greatest) : 0;
  Magnitudes *side = &hull->side[sign];
  side->low = MIN(side->low, MAX(low, least));
  side->high = MAX(side->high, MAX(high, least));
  hull->grain = MIN(hull->grain, grain);
}

static void finish_hull(const Hull *hull) {
  hull->results->grain = hull->grain;
  for (int sign = 0; sign < 2; sign++)
    if (hull->side[sign].high > 0)
      results_add(hull->results, sign, hull->side[sign].low, hull->side[sign].high);
}

static void add_cancellation(FpResults *results) {
  results_add_classes(results, results->rounding == ROUND_DYNAMIC ? FC_ZERO
                               : results->rounding == ROUND_DOWN  ? FC_NZERO
                                                                  : FC_PZERO);
}

static void add_term(Hull *hull, const Term *term) {
  add_part(hull, term->sign, term->first.low * term->second.low, term->first.high * term->second.high,
           term->grain);
}

// Whether a range has a multiple of 2^grain.
static bool has_multiple(double low, double high, int grain) {
  double step = power_of_two(grain);
  return !(step > low * DBL_EPSILON) || isinf(step) || MAX(ceil(low / step), 1) * step <= high;
}

static void add_sum(Hull *hull, const Term *term, const FpSet *addend, int sign) {
  FpResults *results = hull->results;
  const FpFormat *format = results->format;
  Magnitudes c = real_bounds(addend, sign, format);
  int grain = MIN(term->grain, grain_in(addend, format));
  if (sign == term->sign) {
    double low = multiply_add(format, term->first.low, term->second.low, c.low);
    results->least_exponent = format_grain(format);
    add_part(hull, sign, low, multiply_add(format, term->first.high, term->second.high, c.high), grain);
    results->least_exponent = NO_GRAIN;
    return;
  }
  double low = multiply_add(format, term->first.low, term->second.low, -c.high);
  double high = multiply_add(format, term->first.high, term->second.high, -c.low);
  // Two values that nearly cancel are both about as large as the greater lower bound, and so differ by its
  // ulp.
  double term_low = MIN(term->first.low * term->second.low, DBL_MAX), larger = MAX(term_low, c.low);
  double gap = larger > 0 ? power_of_two(exponent_of(larger) - term->precision - (term->second.low != 1)) : 0;
  // A fused difference can be too small for the host to tell from zero.
  bool may_hide = format->precision >= DBL_MANT_DIG && grain < DBL_MIN_EXP - DBL_MANT_DIG;
  bool may_reach = low < 0 || (low == 0 && may_hide), may_exceed = high > 0 || (high == 0 && may_hide);
  results->cannot_overflow = term->precision == format->precision;
  if (may_exceed)
    add_part(hull, term->sign, MAX(low, gap), MAX(high, gap), grain);
  if (may_reach)
    add_part(hull, sign, MAX(-high, gap), MAX(-low, gap), grain);
  results->cannot_overflow = false;
  if (low <= 0 && high >= 0 &&
      (term->precision != format->precision ||
       has_multiple(larger, MIN(term->first.high, c.high), MAX(term->grain, addend->grain))))
    add_cancellation(results);
}

static void add_to_term(Hull *hull, const Term *term, const FpSet *addend) {
  if (fp_has(addend, FC_ZERO)) {
    hull->results->cannot_overflow = term->precision == hull->results->format->precision;
    add_term(hull, term);
    hull->results->cannot_overflow = false;
  }
  for (int sign = 0; sign < 2; sign++)
    if (fp_has_side(addend, sign))
      add_sum(hull, term, addend, sign);
}

// All sums in which the left operand, given by its classes, is a zero or an infinity, or the right is
// infinite.
static void add_special_sums(Hull *hull, unsigned left, const FpSet *addend) {
  FpResults *results = hull->results;
  unsigned right = addend->classes, opposed = left & mirrored(right);
  results_add_classes(results, (left & right & (FC_INF | FC_ZERO)) | (right & FC_FINITE ? left & FC_INF : 0) |
                                   (left & FC_FINITE ? right & FC_INF : 0));
  if (opposed & FC_INF)
    results_add_invalid(results);
  if (opposed & FC_ZERO)
    add_cancellation(results);
  results->cannot_overflow = true;
  for (int sign = 0; sign < 2 && (left & FC_ZERO); sign++)
    if (fp_has_side(addend, sign)) {
      Term alone = term_of(addend, sign, results->format);
      add_term(hull, &alone);
    }
  results->cannot_overflow = false;
}

static void add_sums(FpResults *results, const FpSet *a, const FpSet *b) {
  Hull hull = hull_for(results);
  add_special_sums(&hull, a->classes, b);
  for (int sign = 0; sign < 2; sign++)
    if (fp_has_side(a, sign)) {
      Term term = term_of(a, sign, results->format);
      add_to_term(&hull, &term, b);
    }
  finish_hull(&hull);
}

static void add_scaled(FpResults *results, const FpSet *a, int least_exponent, int greatest_exponent) {
  const FpFormat *format = results->format;
  results_add_classes(results, a->classes & (FC_ZERO | FC_INF));
  results->grain = MAX(grain_in(a, format) + least_exponent, NO_GRAIN);
  results->cannot_overflow = greatest_exponent <= 0;
  if (least_exponent >= 0 && !fp_has(a, FC_SUB))
    results->least_exponent = format->min_exponent;
  for (int sign = 0; sign < 2; sign++)
    if (fp_has_side(a, sign)) {
      Magnitudes x = real_bounds(a, sign, format);
      results_add(results, sign, ldexp(x.low, least_exponent), ldexp(x.high, greatest_exponent));
    }
}

static int clamped_exponent(Wide exponent) { return (int)MIN(MAX(exponent, -40000), 40000); }

void rule_ldexp(FpResults *results, const FpStep *step) {
  add_scaled(results, step->operands[0], clamped_exponent(int_least(step->integer, step->integer_bits, true)),
             clamped_exponent(int_greatest(step->integer, step->integer_bits, true)));
}

void rule_add(FpResults *results, const FpStep *step) {
  if (step->is_same)
    add_scaled(results, step->operands[0], 1, 1);
  else
    add_sums(results, step->operands[0], step->operands[1]);
}

// Two numbers differ by the least subnormal or more, so their difference is zero only if they are equal.
static void keep_to_relation(FpResults *results, unsigned relation) {
  unsigned excluded = (relation & NOT_ABOVE ? FC_POSITIVE & ~FC_ZERO : 0) |
                      (relation & NOT_BELOW ? FC_NEGATIVE & ~FC_ZERO : 0);
  if (!results_are_exact(results))
    return;
  if (relation & NOT_EQUAL)
    excluded |= FC_ZERO | FC_NAN;
  if (relation & WITHIN_ONE) {
    excluded |= FC_INF;
    for (int sign = 0; sign < 2; sign++)
      results->set.side[sign].high = MIN(results->set.side[sign].high, 1);
  }
  results->set.classes &= (uint16_t)~excluded;
  results->notes &=
      (fp_has(&results->set, FC_NAN) ? MAKES_NAN : 0) | (fp_has(&results->set, FC_INF) ? MAKES_INFINITY : 0);
}

void rule_subtract(FpResults *results, const FpStep *step) {
  const FpSet *a = step->operands[0];
  if (!step->is_same) {
    FpSet negated = fp_negated(step->operands[1]);
    add_sums(results, a, &negated);
    if (step->relation)
      keep_to_relation(results, step->relation);
    return;
  }
  if (fp_has(a, FC_FINITE))
    add_cancellation(results);
  if (fp_has(a, FC_INF))
    results_add_invalid(results);
}

// These classes, times a factor of those.
static unsigned signed_by(unsigned classes, unsigned factor) {
  return (factor & FC_POSITIVE ? classes : 0) | (factor & FC_NEGATIVE ? mirrored(classes) : 0);
}

// The classes of the products in which a factor is zero or infinite.
static unsigned special_products(FpResults *results, unsigned a, unsigned b, bool is_same) {
  if (is_same)
    return (a & FC_ZERO ? FC_PZERO : 0) | (a & FC_INF ? FC_PINF : 0);
  if (((a & FC_ZERO) && (b & FC_INF)) || ((a & FC_INF) && (b & FC_ZERO)))
    results_add_invalid(results);
  return signed_by(a & FC_ZERO, b & FC_FINITE) | signed_by(b & FC_ZERO, a & FC_FINITE) |
         signed_by(a & FC_INF, b & ~(unsigned)FC_ZERO) | signed_by(b & FC_INF, a & ~(unsigned)FC_ZERO);
}

static uint32_t product_terms(const FpFormat *format, const FpSet *a, const FpSet *b, bool is_same,
                              Term terms[4]) {
  uint32_t count = 0;
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++)
      if (fp_has_side(a, i) && fp_has_side(b, j) && (!is_same || i == j))
        terms[count++] = (Term){i ^ j, 2 * format->precision, grain_in(a, format) + grain_in(b, format),
                                real_bounds(a, i, format), real_bounds(b, j, format)};
  return count;
}

void rule_multiply(FpResults *results, const FpStep *step) {
  const FpSet *a = step->operands[0], *b = step->operands[1];
  bool is_same = step->is_same;
  Term terms[4];
  results_add_classes(results, special_products(results, a->classes, b->classes, is_same));
  Hull hull = hull_for(results);
  for (uint32_t i = product_terms(results->format, a, b, is_same, terms); i-- > 0;)
    add_term(&hull, &terms[i]);
  finish_hull(&hull);
}

void rule_fma(FpResults *results, const FpStep *step) {
  const FpSet *a = step->operands[0], *b = step->operands[1], *c = step->operands[2];
  bool is_square = step->is_same;
  Term terms[4];
  uint32_t count = product_terms(results->format, a, b, is_square, terms);
  Hull hull = hull_for(results);
  add_special_sums(&hull,
                   special_products(results, a->classes, b->classes, is_square) | (count ? FC_PNORM : 0), c);
  results->is_rounded_twice = true;
  for (uint32_t i = 0; i < count; i++)
    add_to_term(&hull, &terms[i], c);
  finish_hull(&hull);
}

void rule_divide(FpResults *results, const FpStep *step) {
  const FpSet *a = step->operands[0], *b = step->operands[1];
  if (step->is_same) {
    if (fp_has(a, FC_SIZED))
      results_add_value(results, 1);
    if (fp_has(a, FC_ZERO | FC_INF))
      results_add_invalid(results);
    return;
  }
  // Dividing by zero is multiplying by infinity, and the reverse.
  unsigned inverse = b->classes & FC_SIZED;
  for (int sign = 0; sign < 2; sign++)
    inverse |= with_sign((with_sign(b->classes, sign) & FC_ZERO ? FC_INF : 0) |
                             (with_sign(b->classes, sign) & FC_INF ? FC_ZERO : 0),
                         sign);
  double most =
             step->relation & NOT_LARGER ? power_of_two((int)(step->relation >> DOUBLINGS_SHIFT)) : INFINITY,
         least = step->relation & NOT_SMALLER ? 1 : 0;
  unsigned possible = FC_ALL & ~(isinf(most) ? 0 : FC_INF) & ~(least > 0 ? FC_ZERO : 0);
  results_add_classes(results, special_products(results, a->classes, inverse, false) & possible);
  results->notes |= fp_has(a, FC_SIZED) && fp_has(b, FC_ZERO) && isinf(most) ? HAS_POLE : 0;
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++)
      if (fp_has_side(a, i) && fp_has_side(b, j)) {
        Magnitudes top = real_bounds(a, i, results->format), bottom = real_bounds(b, j, results->format);
        double low = MAX(top.low / bottom.high, least), high = MIN(top.high / bottom.low, most);
        if (low <= high)
          results_add(results, i ^ j, low, high);
      }
}

// A remainder is exact, so no rounding mode moves it.
void rule_remainder(FpResults *results, const FpStep *step) {
  const FpSet *a = step->operands[0], *b = step->operands[1];
  bool is_same = step->is_same;
  Op op = step->op;
  const FpFormat *format = results->format;
  FpSet divisor = fp_absolute(b);
  if ((fp_has(a, FC_INF) && fp_has(b, FC_NUMBER)) || (fp_has(b, FC_ZERO) && fp_has(a, FC_NUMBER)))
    results_add_invalid(results);
  if (is_same)
    results_add_classes(results, (fp_has_side(a, 0) ? FC_PZERO : 0) | (fp_has_side(a, 1) ? FC_NZERO : 0));
  if (is_same || !fp_has(b, FC_SIZED | FC_INF))
    return;
  results_add_classes(results, a->classes & FC_ZERO);
  results->rounding = ROUND_NEAREST;
  results->cannot_overflow = true;
  Magnitudes y =
      fp_has_side(&divisor, 0) ? real_bounds(&divisor, 0, format) : (Magnitudes){INFINITY, INFINITY};
  double share = op == OP_FREM ? 1 : 0.5;
  for (int sign = 0; sign < 2; sign++) {
    if (!fp_has_side(a, sign))
      continue;
    Magnitudes x = real_bounds(a, sign, format);
    results->grain = grain_in(a, format);
    if (fp_has(b, FC_INF) || x.high < y.low * share)
      results_add(results, sign, x.low, x.high);
    if (!fp_has(b, FC_SIZED) || x.high < y.low * share)
      continue;
    results->grain = MIN(results->grain, grain_in(b, format));
    if (op == OP_FREM && x.low == x.high && y.low == y.high) {
      results_add_value(results, copysign(fmod(x.low, y.low), sign ? -1 : 1));
      continue;
    }
    results_add_classes(results, with_sign(FC_ZERO, sign));
    results_add(results, sign, 0, MIN(x.high, y.high));
    if (op == OP_REMAINDER)
      results_add(results, !sign, 0, MIN(x.high, y.high));
  }
}

// Adds the members of `set` that can win against some member of `other`.
static void add_winners(FpResults *results, Op op, const FpSet *set, const FpSet *other) {
  NanPolicy policy = operations[op].nan_policy;
  bool is_max = op_has(op, IS_MAXIMUM), ignores_nan = policy != NANS_PASSED;
  bool orders_zeros = policy != NANS_QUIET_IGNORED; // LangRef says both of minnum and maxnum
  FpSet winners = *set, rivals = *other;
  fp_keep(&winners, results->format, FC_NUMBER);
  if (!ignores_nan || !fp_has(other, FC_NAN)) {
    fp_keep(&rivals, results->format, FC_NUMBER);
    fp_restrict(&winners, CMP_EQUAL | (is_max ? CMP_GREATER : CMP_LESS), &rivals, results->format);
    if (orders_zeros && !with_sign(rivals.classes, is_max))
      fp_keep(&winners, results->format, ~with_sign(FC_ZERO, is_max));
  }
  fp_join(&results->set, &winners);
}

void rule_min_max(FpResults *results, const FpStep *step) {
  add_winners(results, step->op, step->operands[0], step->operands[1]);
  add_winners(results, step->op, step->operands[1], step->operands[0]);
}
