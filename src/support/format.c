#include "support/format.h"

const FpFormat fp_formats[] = {
    [FORMAT_HALF] = {11, -14, 16, 0x1p-24, 0x1p-14 - 0x1p-24, 0x1p-14, 65504, .has_intervals = true},
    [FORMAT_BFLOAT] = {8, -126, 16, 0x1p-133, 0x1p-126 - 0x1p-133, 0x1p-126, 0x1.fep127,
                       .has_intervals = true},
    [FORMAT_FLOAT] = {24, -126, 32, 0x1p-149, 0x1p-126 - 0x1p-149, 0x1p-126, FLT_MAX, .has_intervals = true},
    [FORMAT_DOUBLE] = {53, -1022, 64, DBL_TRUE_MIN, DBL_MIN - DBL_TRUE_MIN, DBL_MIN, DBL_MAX,
                       .has_intervals = true},
    [FORMAT_FP128] = {113, -16382, 128, DBL_TRUE_MIN, DBL_TRUE_MIN, DBL_TRUE_MIN, DBL_MAX, .is_wide = true,
                      .has_intervals = true},
    [FORMAT_X86_FP80] = {64, -16382, 80, DBL_TRUE_MIN, DBL_TRUE_MIN, DBL_TRUE_MIN, DBL_MAX, .is_wide = true},
    // A sum of two doubles, so it ends where they do. LLVM calls it subnormal if either is, whatever its
    // size.
    [FORMAT_PPC_FP128] = {53, -1022, 128, DBL_TRUE_MIN, DBL_MAX, DBL_TRUE_MIN, DBL_MAX, .is_wide = true},
};

static uint64_t infinity_bits(const FpFormat *format) {
  return (uint64_t)(3 - 2 * format->min_exponent) << (format->precision - 1);
}

uint64_t format_encode(const FpFormat *format, double magnitude) {
  if (format->precision >= DBL_MANT_DIG)
    return double_bits(magnitude);
  if (isinf(magnitude))
    return infinity_bits(format);
  int ulp = ulp_exponent(format, magnitude);
  // A normal's leading one carries into the exponent field.
  return ((uint64_t)(ulp - format_grain(format)) << (format->precision - 1)) +
         (uint64_t)(magnitude * power_of_two(-ulp));
}

double format_decode(const FpFormat *format, uint64_t bits) {
  if (format->precision >= DBL_MANT_DIG)
    return double_from_bits(bits);
  if (bits >= infinity_bits(format))
    return bits == infinity_bits(format) ? INFINITY : NAN;
  uint64_t field = bits >> (format->precision - 1), scale = field ? field - 1 : 0;
  return (double)(bits - (scale << (format->precision - 1))) *
         power_of_two((int)scale + format_grain(format));
}

uint64_t format_bits(const FpFormat *format, double number) {
  if (isnan(number))
    return infinity_bits(format) | UINT64_C(1) << (format->precision - 2);
  return format_encode(format, format_round(format, fabs(number))) | (uint64_t)(signbit(number) != 0)
                                                                         << (format->bits - 1);
}

double format_next(const FpFormat *format, double magnitude) {
  return isinf(magnitude) ? magnitude : format_decode(format, format_encode(format, magnitude) + 1);
}

double format_previous(const FpFormat *format, double magnitude) {
  return magnitude == 0 ? 0 : format_decode(format, format_encode(format, magnitude) - 1);
}

double format_value(const FpFormat *format, uint64_t bits) {
  uint64_t sign = UINT64_C(1) << (MIN(format->bits, 64) - 1);
  return copysign(format_decode(format, bits & (sign - 1)), bits & sign ? -1 : 1);
}
