#include "domain/fp/conversions.h"

#include "domain/fp/rules.h"
#include "ir/evaluate.h"

void rule_convert(FpResults *results, const FpSet *a, const FpFormat *from) {
  const FpFormat *to = results->format;
  results_add_classes(results, a->classes & (FC_ZERO | FC_INF));
  results->grain = grain_in(a, from);
  results->cannot_overflow =
      !from->is_wide || (to->precision > from->precision && to->min_exponent <= from->min_exponent);
  results->is_rounded_twice = from->is_wide;
  if (!fp_has(a, FC_SUB))
    results->least_exponent = from->min_exponent;
  for (int sign = 0; sign < 2; sign++)
    if (fp_has_side(a, sign)) {
      Magnitudes x = real_bounds(a, sign, from);
      results_add(results, sign, x.low, x.high);
    }
}

void rule_from_integer(FpResults *results, const IntSet *a, uint32_t bits, bool is_signed) {
  results->grain = bits > 64 || !~a->zeros ? 0 : __builtin_ctzll(~a->zeros);
  results->cannot_overflow = bits < 1000;
  if (int_contains(a, 0))
    results_add_classes(results, FC_PZERO);
  for (int half = 0; half < 2; half++) {
    BitRange range = a->half[half];
    int sign = is_signed && half;
    if (sign && !range_is_empty(range))
      range = (BitRange){-range.last & bit_mask(bits), -range.first & bit_mask(bits)};
    if (range_is_empty(range) || !range.last)
      continue;
    results->is_rounded_twice = range.last >> DBL_MANT_DIG;
    if (bits > 64)
      results_add(results, sign, 1, power_of_two((int)bits - is_signed));
    else
      results_add(results, sign, (double)MAX(range.first, 1), (double)range.last);
  }
}

void rule_round(FpResults *results, Op op, const FpSet *a) {
  bool follows_mode = op == OP_RINT && results->rounding != ROUND_NEAREST;
  results_add_classes(results, a->classes & (FC_ZERO | FC_INF));
  // Every result is a value of the format already.
  results->rounding = ROUND_NEAREST;
  results->may_round_either_way = false;
  results->cannot_overflow = true;
  results->grain = MAX(a->grain, 0);
  for (int sign = 0; sign < 2; sign++) {
    if (!fp_has_side(a, sign))
      continue;
    Magnitudes x = real_bounds(a, sign, results->format);
    double direction = sign ? -1 : 1;
    double low =
        follows_mode ? floor(x.low) : fabs(math_evaluate(op, direction * MAX(x.low, DBL_TRUE_MIN), 0));
    double high = follows_mode ? ceil(x.high) : fabs(math_evaluate(op, direction * x.high, 0));
    if (low == 0)
      results_add_classes(results, with_sign(FC_ZERO, sign));
    if (high > 0)
      results_add(results, sign, MAX(low, 1), high);
  }
}

void rule_fraction(FpResults *results, Op op, const FpSet *a) {
  results->cannot_overflow = true;
  if (op == OP_FRACT) {
    results_add_classes(results, FC_PZERO | (a->classes & FC_NZERO));
    results_add(results, 0, 0, 1);
    if (fp_has(a, FC_INF))
      results_add_invalid(results);
    return;
  }
  results->grain = grain_in(a, results->format);
  for (int sign = 0; sign < 2; sign++) {
    Magnitudes x = real_bounds(a, sign, results->format);
    if (fp_has(a, with_sign(FC_ZERO | FC_INF, sign)) || x.high >= 1)
      results_add_classes(results, with_sign(FC_ZERO, sign));
    if (fp_has_side(a, sign) && a->grain < 0)
      results_add(results, sign, x.high < 1 ? x.low : 0, MIN(x.high, 1));
  }
}

void rule_mantissa(FpResults *results, const FpSet *a) {
  const FpFormat *format = results->format;
  results_add_classes(results, a->classes & (FC_ZERO | FC_INF));
  for (int sign = 0; sign < 2; sign++) {
    if (!fp_has_side(a, sign))
      continue;
    Magnitudes x = a->side[sign];
    int low_exponent, high_exponent;
    double low = frexp(x.low, &low_exponent), high = frexp(x.high, &high_exponent);
    if (low_exponent == high_exponent && !format->is_wide)
      results_add(results, sign, low, high);
    else
      results_add(results, sign, 0.5, format->is_wide ? 1 : format_previous(format, 1));
  }
}

// The bit patterns of each class of positive values, from zero to the quiet NaNs.
typedef struct {
  BitRange patterns;
  unsigned classes;
} Band;

enum { BAND_COUNT = 6 };

static void find_bands(const FpFormat *format, Band bands[BAND_COUNT]) {
  uint64_t normal = UINT64_C(1) << (format->precision - 1), infinity = sign_bit(format->bits) - normal;
  bands[0] = (Band){{0, 0}, FC_ZERO};
  bands[1] = (Band){{1, normal - 1}, FC_SUB};
  bands[2] = (Band){{normal, infinity - 1}, FC_NORM};
  bands[3] = (Band){{infinity, infinity}, FC_INF};
  bands[4] = (Band){{infinity + 1, infinity + normal / 2 - 1}, FC_SNAN};
  bands[5] = (Band){{infinity + normal / 2, infinity + normal - 1}, FC_QNAN};
}

FpSet fp_from_bits(const IntSet *bits, const FpFormat *format) {
  if (int_is_empty(bits) || format->is_wide)
    return fp_of_classes(format, int_is_empty(bits) ? 0 : FC_ALL);
  Band bands[BAND_COUNT];
  find_bands(format, bands);
  FpSet set = fp_empty();
  int low_zeros = ~bits->zeros ? MIN(__builtin_ctzll(~bits->zeros), format->precision - 1) : 0;
  for (int sign = 0; sign < 2; sign++) {
    uint64_t high = sign ? sign_bit(format->bits) : 0;
    for (const Band *band = bands; band < bands + BAND_COUNT && !range_is_empty(bits->half[sign]); band++) {
      BitRange range = int_matching(bits, (BitRange){MAX(band->patterns.first | high, bits->half[sign].first),
                                                     MIN(band->patterns.last | high, bits->half[sign].last)});
      if (range_is_empty(range))
        continue;
      if (band->classes & FC_SIZED) {
        Magnitudes sizes = {format_decode(format, range.first ^ high),
                            format_decode(format, range.last ^ high)};
        fp_include(&set, sign, sizes);
        set.grain = (int16_t)MIN(set.grain, ulp_exponent(format, sizes.low) + low_zeros);
      }
      set.classes |= (uint16_t)(band->classes & FC_NAN ? band->classes : with_sign(band->classes, sign));
      set.nan_signs |= (uint8_t)(band->classes & FC_NAN ? 1 << sign : 0);
    }
  }
  fp_tidy(&set, format);
  return set;
}

IntSet fp_to_bits(const FpSet *set, const FpFormat *format) {
  if (!set->classes || format->is_wide)
    return set->classes ? int_any(64) : int_empty();
  Band bands[BAND_COUNT];
  find_bands(format, bands);
  IntSet bits = {{{1, 0}, {1, 0}}, 0, 0};
  int low_zeros = fp_has(set, FC_NAN) ? 0 : format->precision - 1;
  for (int sign = 0; sign < 2; sign++) {
    uint64_t high = sign ? sign_bit(format->bits) : 0;
    unsigned classes =
        with_sign(set->classes, sign) | (set->nan_signs >> sign & 1 ? set->classes & FC_NAN : 0);
    for (const Band *band = bands; band < bands + BAND_COUNT; band++)
      if (classes & band->classes & ~(unsigned)FC_SIZED)
        int_include(&bits, format->bits, band->patterns.first | high, band->patterns.last | high);
    if (classes & FC_SIZED) {
      Magnitudes sizes = set->side[sign];
      int_include(&bits, format->bits, format_encode(format, sizes.low) | high,
                  format_encode(format, sizes.high) | high);
      low_zeros = MIN(low_zeros, set->grain - ulp_exponent(format, sizes.high));
    }
  }
  bits.zeros = bit_mask((uint32_t)MAX(low_zeros, 0));
  int_tidy(&bits, format->bits);
  return bits;
}

static Wide whole_part(double magnitude) {
  return magnitude < 0x1p64 ? (Wide)(uint64_t)magnitude : (Wide)1 << 64;
}

static IntSet exponents_of(const FpSet *set, const FpFormat *format, uint32_t bits) {
  FpSet sizes = fp_absolute(set);
  IntSet exponents = fp_has(set, ~(unsigned)FC_SIZED) ? int_constant(bits, 0) : int_empty();
  if (fp_has(set, FC_SIZED)) {
    IntSet more = format->is_wide ? int_range(bits, -16500, 16500)
                                  : int_range(bits, exponent_of(sizes.side[0].low) + 1,
                                              exponent_of(sizes.side[0].high) + 1);
    int_join(&exponents, &more);
  }
  return exponents;
}

IntSet fp_to_integer(Op op, const FpSet *set, const FpFormat *format, uint32_t bits, bool *may_be_poison) {
  bool saturates = op == OP_FPTOSI_SAT || op == OP_FPTOUI_SAT,
       is_signed = op != OP_FPTOUI && op != OP_FPTOUI_SAT;
  *may_be_poison = op == OP_FPTOSI || op == OP_FPTOUI;
  if (bits > 64)
    return int_any(bits);
  if (op == OP_EXPONENT)
    return exponents_of(set, format, bits);
  Wide least = is_signed ? -(Wide)sign_bit(bits) : 0, greatest = least + bit_mask(bits);
  IntSet result = {{{1, 0}, {1, 0}}, 0, 0};
  bool may_not_fit = fp_has(set, FC_NAN | FC_INF);
  if (fp_has(set, FC_ZERO | (saturates ? FC_NAN : 0)))
    int_include(&result, bits, 0, 0);
  for (int sign = 0; sign < 2; sign++) {
    if (saturates && fp_has(set, with_sign(FC_INF, sign)))
      int_include(&result, bits, sign ? least : greatest, sign ? least : greatest);
    if (!fp_has_side(set, sign))
      continue;
    Wide near = whole_part(set->side[sign].low), far = whole_part(set->side[sign].high) + (op == OP_LRINT);
    Wide first = sign ? -far : near, last = sign ? -near : far;
    may_not_fit |= first < least || last > greatest;
    if (saturates)
      int_include(&result, bits, MIN(MAX(first, least), greatest), MAX(MIN(last, greatest), least));
    else
      int_include(&result, bits, MAX(first, least), MIN(last, greatest));
  }
  *may_be_poison &= may_not_fit;
  int_tidy(&result, bits);
  return op == OP_LRINT && may_not_fit ? int_any(bits) : result;
}
