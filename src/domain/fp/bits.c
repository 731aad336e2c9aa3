// Within one sign, bit patterns have the order of their magnitudes, so a range of one is a range of the
// other.
#include "domain/fp/bits.h"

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
