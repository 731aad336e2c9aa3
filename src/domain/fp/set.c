#include "domain/fp/set.h"

const char *const fp_class_names[] = {"snan",  "qnan",  "ninf", "nnorm", "nsub",
                                      "nzero", "pzero", "psub", "pnorm", "pinf"};

// The exponent of the lowest set bit.
static int grain_of(double magnitude) {
  uint64_t bits = double_bits(magnitude), field = bits >> 52;
  return (int)MAX(field, 1) - 1075 + __builtin_ctzll(bits | UINT64_C(1) << 52);
}

static void snap_to_grain(Magnitudes *side, int grain) {
  double step = power_of_two(MIN(grain, DBL_MAX_EXP - 1));
  if (grain_of(side->low) < grain)
    side->low = side->low < step ? step : (floor(side->low / step) + 1) * step;
  if (grain_of(side->high) < grain)
    side->high = side->high < step ? 0 : floor(side->high / step) * step;
}

// Of a side that has sized classes. Returns the grain that its magnitudes imply.
static inline int tidy_side(Magnitudes *place, unsigned *classes, int grain, const FpFormat *format,
                            int sign) {
  unsigned subnormal = with_sign(FC_SUB, sign), normal = with_sign(FC_NORM, sign);
  Magnitudes side = *place;
  double floor_size = *classes & subnormal ? 0 : format->least_normal;
  side.low = MAX(side.low, floor_size);
  if (!(*classes & normal))
    side.high = MIN(side.high, format->greatest_subnormal);
  if (grain > ulp_exponent(format, side.low) && !format->is_wide && side.low <= side.high)
    snap_to_grain(&side, grain);
  if (side.low > side.high) {
    *classes &= ~(subnormal | normal);
    return GRAIN_OF_ZERO;
  }
  *place = side;
  if (!format->is_wide) {
    *classes &= ~((side.low >= format->least_normal ? subnormal : 0) |
                  (side.high < format->least_normal ? normal : 0));
    return side.low == side.high ? grain_of(side.low) : ulp_exponent(format, side.low);
  }
  if (side.low > format->greatest_subnormal || grain >= format->min_exponent)
    *classes &= ~subnormal;
  if (!format->has_intervals) {
    *place = (Magnitudes){format->least, *classes & normal ? format->greatest : format->greatest_subnormal};
    return format_grain(format);
  }
  bool is_one_value = side.low == side.high && side.low > format->least && side.low < format->greatest;
  return is_one_value ? grain_of(side.low) : ulp_exponent(format, side.low);
}

void fp_tidy(FpSet *set, const FpFormat *format) {
  unsigned classes = set->classes;
  int implied = GRAIN_OF_ZERO;
#pragma GCC unroll 2
  for (int sign = 0; sign < 2; sign++) {
    if (classes & with_sign(FC_SIZED, sign))
      implied = MIN(implied, tidy_side(&set->side[sign], &classes, set->grain, format, sign));
    if (!(classes & with_sign(FC_SIZED, sign)))
      set->side[sign] = (Magnitudes){0, 0};
  }
  set->grain = (int16_t)MAX(set->grain, implied);
  set->classes = (uint16_t)(set->nan_signs ? classes : classes & ~(unsigned)FC_NAN);
  set->nan_signs = classes & FC_NAN ? set->nan_signs : 0;
}

FpSet fp_of_classes(const FpFormat *format, unsigned classes) {
  Magnitudes all = {format->least, format->greatest};
  FpSet set = {.side = {all, all},
               .classes = (uint16_t)classes,
               .grain = (int16_t)format_grain(format),
               .nan_signs = NAN_EITHER_SIGN};
  if (classes != FC_ALL)
    fp_tidy(&set, format);
  return set;
}

FpSet fp_of_value(const FpFormat *format, double value) {
  int sign = signbit(value) != 0;
  FpSet set = {.grain = (int16_t)format_grain(format), .nan_signs = NAN_EITHER_SIGN};
  if (isfinite(value) && value != 0)
    fp_include(&set, sign, (Magnitudes){fabs(value), fabs(value)});
  else
    set.classes = isnan(value) ? FC_QNAN : (uint16_t)with_sign(value == 0 ? FC_ZERO : FC_INF, sign);
  fp_tidy(&set, format);
  return set;
}

FpSet fp_of_constant(const FpFormat *format, uint64_t bits, uint32_t tag) {
  int sign = (int)(bits >> (MIN(format->bits, 64) - 1) & 1);
  double low = fabs(format_value(format, bits));
  double high = tag & CONSTANT_IS_ROUNDED ? MIN(format_next(format, low), format->greatest) : low;
  FpSet set = {
      .classes = tag & FC_ALL, .grain = (int16_t)format_grain(format), .nan_signs = (uint8_t)(1 << sign)};
  if (fp_has(&set, FC_SIZED))
    set.side[sign] = format->has_intervals ? (Magnitudes){MAX(low, format->least), high}
                                           : (Magnitudes){format->least, format->greatest};
  fp_tidy(&set, format);
  return set;
}

void fp_keep(FpSet *set, const FpFormat *format, unsigned classes) {
  if (!fp_has(set, ~classes))
    return;
  set->classes &= (uint16_t)classes;
  fp_tidy(set, format);
}

void fp_join(FpSet *into, const FpSet *other) {
  unsigned classes = into->classes | other->classes;
  for (int sign = 0; sign < 2; sign++)
    if (fp_has_side(other, sign))
      fp_include(into, sign, other->side[sign]);
  into->classes = (uint16_t)classes;
  into->grain = MIN(into->grain, other->grain);
  into->nan_signs |= other->nan_signs;
  const Leeway *a = &into->leeway, *b = &other->leeway;
  if (b->error)
    into->leeway = (Leeway){MAX(a->error, b->error), MAX(a->terms, b->terms), MAX(a->ceiling, b->ceiling),
                            MAX(a->depth, b->depth), a->traits | b->traits};
}

static bool side_is_within(const FpSet *set, const FpSet *other, int sign) {
  return !fp_has_side(set, sign) ||
         (set->side[sign].low >= other->side[sign].low && set->side[sign].high <= other->side[sign].high);
}

bool fp_is_within(const FpSet *set, const FpSet *other) {
  return !(set->classes & ~other->classes) && !(set->nan_signs & ~other->nan_signs) &&
         set->grain >= other->grain && side_is_within(set, other, 0) && side_is_within(set, other, 1);
}

void fp_meet(FpSet *into, const FpSet *other, const FpFormat *format) {
  for (int sign = 0; sign < 2; sign++)
    into->side[sign] = (Magnitudes){MAX(into->side[sign].low, other->side[sign].low),
                                    MIN(into->side[sign].high, other->side[sign].high)};
  into->classes &= other->classes;
  into->grain = MAX(into->grain, other->grain);
  into->nan_signs &= other->nan_signs;
  fp_tidy(into, format);
}

static double threshold_above(const FpFormat *format, double magnitude) {
  static const double thresholds[] = {1, 0x1p4, 0x1p8, 0x1p16, 0x1p40};
  for (size_t i = 0; i < COUNT_OF(thresholds); i++)
    if (magnitude <= thresholds[i])
      return MIN(thresholds[i], format->greatest);
  return format->greatest;
}

static uint16_t widened_size(uint16_t grown, uint16_t previous) {
  return grown > previous ? UNBOUNDED_LEEWAY : grown;
}

void fp_widen(FpSet *grown, const FpSet *previous, const FpFormat *format) {
  const Leeway *a = &grown->leeway, *b = &previous->leeway;
  grown->leeway = (Leeway){widened_size(a->error, b->error), widened_size(a->terms, b->terms),
                           widened_size(a->ceiling, b->ceiling), widened_size(a->depth, b->depth), a->traits};
  if (grown->grain < previous->grain && fp_has(previous, FC_SIZED))
    grown->grain = (int16_t)(grown->grain >= 0 ? 0 : format_grain(format));
  for (int sign = 0; sign < 2; sign++) {
    if (!fp_has_side(previous, sign))
      continue;
    Magnitudes wider = grown->side[sign];
    if (wider.high > previous->side[sign].high)
      wider.high = threshold_above(format, wider.high);
    if (wider.low < previous->side[sign].low) {
      wider.low = wider.low >= 1 ? 1 : wider.low >= 0x1p-10 ? 0x1p-10 : format->least;
      grown->grain = (int16_t)(grown->grain >= 0 ? 0 : format_grain(format));
    }
    if (wider.low != grown->side[sign].low || wider.high != grown->side[sign].high)
      fp_include(grown, sign, wider);
  }
  fp_tidy(grown, format);
}

// Of two bits, one for each sign.
static unsigned swapped_signs(unsigned signs) { return (signs >> 1 & 1) | (signs & 1) << 1; }

FpSet fp_negated(const FpSet *set) {
  FpSet negated = *set;
  negated.side[0] = set->side[1];
  negated.side[1] = set->side[0];
  negated.classes = (uint16_t)(mirrored(set->classes) | (set->classes & FC_NAN));
  negated.nan_signs = (uint8_t)swapped_signs(set->nan_signs);
  negated.leeway.traits =
      (uint16_t)((set->leeway.traits & ~LEEWAY_SIGNS) | swapped_signs(set->leeway.traits));
  return negated;
}

FpSet fp_absolute(const FpSet *set) {
  FpSet result = fp_negated(set);
  fp_join(&result, set);
  result.classes &= (uint16_t)~FC_NEGATIVE;
  result.side[1] = (Magnitudes){0, 0};
  result.nan_signs &= 1;
  result.leeway.traits &= (uint16_t)~LEEWAY_SIGN_1;
  return result;
}

FpSet fp_flushed(const FpSet *set, const FpFormat *format, unsigned handling) {
  FpSet result = *set;
  if (handling == DENORMAL_KEPT || !fp_has(set, FC_SUB))
    return result;
  if (handling & DENORMAL_SIGNED_ZERO)
    result.classes |= (fp_has(set, FC_PSUB) ? FC_PZERO : 0) | (fp_has(set, FC_NSUB) ? FC_NZERO : 0);
  if (handling & DENORMAL_POSITIVE_ZERO)
    result.classes |= FC_PZERO;
  if (!(handling & DENORMAL_KEPT))
    fp_keep(&result, format, ~(unsigned)FC_SUB);
  return result;
}

double fp_least(const FpSet *set) {
  return fp_has(set, FC_NINF)    ? -INFINITY
         : fp_has_side(set, 1)   ? -set->side[1].high
         : fp_has(set, FC_NZERO) ? -0.0
         : fp_has(set, FC_PZERO) ? 0.0
         : fp_has_side(set, 0)   ? set->side[0].low
                                 : INFINITY;
}

double fp_greatest(const FpSet *set) {
  FpSet negated = fp_negated(set);
  return -fp_least(&negated);
}

bool fp_is_integral(const FpSet *set) { return !fp_has(set, FC_NAN | FC_INF) && set->grain >= 0; }

// In a wide format, a bound that two sets share may stand for different values.
static bool may_be_below(double a, double b, const FpFormat *format) {
  return a < b || (a == b && format->is_wide && (fabs(a) == format->least || fabs(a) == format->greatest));
}

static FpSet equal_members(const FpSet *set, const FpSet *other, const FpFormat *format) {
  FpSet common = *other;
  common.classes = (uint16_t)((common.classes & FC_NUMBER) | (fp_has(other, FC_ZERO) ? FC_ZERO : 0));
  fp_meet(&common, set, format);
  return common;
}

unsigned fp_compare(const FpSet *a, const FpSet *b, const FpFormat *format) {
  unsigned outcomes =
      a->classes && b->classes && (fp_has(a, FC_NAN) || fp_has(b, FC_NAN)) ? CMP_UNORDERED : 0;
  if (!fp_has(a, FC_NUMBER) || !fp_has(b, FC_NUMBER))
    return outcomes;
  return outcomes | (may_be_below(fp_least(a), fp_greatest(b), format) ? CMP_LESS : 0) |
         (may_be_below(fp_least(b), fp_greatest(a), format) ? CMP_GREATER : 0) |
         (equal_members(a, b, format).classes ? CMP_EQUAL : 0);
}

static FpSet members_below(const FpSet *set, double bound, const FpFormat *format) {
  FpSet below = *set;
  below.classes &= bound == -INFINITY ? 0 : bound > 0 ? FC_NUMBER & ~FC_PINF : FC_NEGATIVE & ~FC_NZERO;
  if (bound > 0 && isfinite(bound))
    below.side[0].high = MIN(below.side[0].high, format->is_wide ? bound : format_previous(format, bound));
  if (bound < 0 && isfinite(bound))
    below.side[1].low = MAX(below.side[1].low, format->is_wide ? -bound : format_next(format, -bound));
  fp_tidy(&below, format);
  return below;
}

void fp_restrict(FpSet *set, unsigned outcomes, const FpSet *other, const FpFormat *format) {
  if ((outcomes & CMP_UNORDERED) && fp_has(other, FC_NAN))
    return;
  FpSet kept = *set, part;
  fp_keep(&kept, format, outcomes & CMP_UNORDERED ? FC_NAN : 0);
  if (!fp_has(other, FC_NUMBER))
    outcomes = 0;
  if (outcomes & CMP_EQUAL) {
    part = equal_members(set, other, format);
    fp_join(&kept, &part);
  }
  if (outcomes & CMP_LESS) {
    part = members_below(set, fp_greatest(other), format);
    fp_join(&kept, &part);
  }
  if (outcomes & CMP_GREATER) {
    part = fp_negated(set);
    part = members_below(&part, -fp_least(other), format);
    part = fp_negated(&part);
    fp_join(&kept, &part);
  }
  *set = kept;
}
