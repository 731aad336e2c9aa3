#include "domain/fact.h"

static bool side_is_well_formed(const FpSet *set, int sign, const FpFormat *format) {
  Magnitudes side = set->side[sign];
  if (!fp_has_side(set, sign))
    return side.low == 0 && side.high == 0;
  bool fits_classes = (fp_has(set, with_sign(FC_SUB, sign)) || side.low >= format->least_normal) &&
                      (fp_has(set, with_sign(FC_NORM, sign)) || side.high <= format->greatest_subnormal);
  return fits_classes && format->least <= side.low && side.low <= side.high && side.high <= format->greatest;
}

bool fact_is_well_formed(const Fact *fact, const IrType *type) {
  if (type_is_fp(type))
    return side_is_well_formed(&fact->fp, 0, format_of(type)) &&
           side_is_well_formed(&fact->fp, 1, format_of(type)) &&
           fp_has(&fact->fp, FC_NAN) == (fact->fp.nan_signs != 0);
  const IntSet *set = &fact->integer;
  uint64_t sign = sign_bit(fact_bits(type));
  return int_is_empty(set) ||
         (!(set->zeros & set->ones) && (range_is_empty(set->half[0]) || set->half[0].last < sign) &&
          (range_is_empty(set->half[1]) ||
           (set->half[1].first >= sign && set->half[1].last <= bit_mask(fact_bits(type)))));
}

void fact_join(Fact *into, const Fact *other, const IrType *type) {
  if (type_is_fp(type))
    fp_join(&into->fp, &other->fp);
  else
    int_join(&into->integer, &other->integer);
  into->taint |= other->taint;
}

// Leaves the taint as it is.
void fact_meet(Fact *into, const Fact *other, const IrType *type) {
  if (type_is_fp(type))
    fp_meet(&into->fp, &other->fp, format_of(type));
  else
    int_meet(&into->integer, &other->integer, fact_bits(type));
}

void fact_apply_limits(Fact *fact, const IrType *type, const Limits *limits) {
  if (type_is_fp(type) && fp_has(&fact->fp, limits->excluded_classes)) {
    fp_keep(&fact->fp, format_of(type), ~limits->excluded_classes);
    fact->taint |= MAY_BE_POISON;
  }
  if (type_is_int(type) && limits->has_range) {
    uint64_t extent = (limits->range_last - limits->range_first) & bit_mask(type->bits);
    IntSet range = int_range(type->bits, limits->range_first, (Wide)limits->range_first + extent);
    int_meet(&fact->integer, &range, type->bits);
    fact->taint |= MAY_BE_POISON;
  }
}
