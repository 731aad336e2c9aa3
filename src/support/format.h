// Floating-point formats, with their values held in doubles.
#pragma once

#include "support/str.h"

#include <float.h>
#include <math.h>

typedef enum {
  FORMAT_HALF,
  FORMAT_BFLOAT,
  FORMAT_FLOAT,
  FORMAT_DOUBLE,
  FORMAT_FP128,
  FORMAT_X86_FP80,
  FORMAT_PPC_FP128,
  FORMAT_COUNT
} FormatKind;

// The classes of values, numbered as in llvm.is.fpclass.
enum {
  FC_SNAN = 1 << 0,
  FC_QNAN = 1 << 1,
  FC_NINF = 1 << 2,
  FC_NNORM = 1 << 3,
  FC_NSUB = 1 << 4,
  FC_NZERO = 1 << 5,
  FC_PZERO = 1 << 6,
  FC_PSUB = 1 << 7,
  FC_PNORM = 1 << 8,
  FC_PINF = 1 << 9,
  FC_CLASS_COUNT = 10,

  FC_NAN = FC_SNAN | FC_QNAN,
  FC_INF = FC_NINF | FC_PINF,
  FC_NORM = FC_NNORM | FC_PNORM,
  FC_SUB = FC_NSUB | FC_PSUB,
  FC_ZERO = FC_NZERO | FC_PZERO,
  FC_SIZED = FC_SUB | FC_NORM, // finite and not zero
  FC_FINITE = FC_SIZED | FC_ZERO,
  FC_NEGATIVE = FC_NINF | FC_NNORM | FC_NSUB | FC_NZERO,
  FC_POSITIVE = FC_PZERO | FC_PSUB | FC_PNORM | FC_PINF,
  FC_NUMBER = FC_NEGATIVE | FC_POSITIVE,
  FC_ALL = FC_NAN | FC_NUMBER,
};

// A wide format has values that no double holds. For it, `least` stands for any smaller magnitude as well,
// and `greatest` for any greater finite one.
typedef struct {
  int precision, min_exponent; // the exponent of the least normal
  uint32_t bits;
  double least, greatest_subnormal, least_normal, greatest;
  bool is_wide;
  bool has_intervals; // false where only signs and classes are tracked
} FpFormat;

extern const FpFormat fp_formats[FORMAT_COUNT];

static inline uint64_t double_bits(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline double double_from_bits(uint64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// 0 or infinity outside the range of doubles.
static inline double power_of_two(int exponent) {
  return exponent > 1023     ? INFINITY
         : exponent >= -1022 ? double_from_bits((uint64_t)(exponent + 1023) << 52)
         : exponent >= -1074 ? double_from_bits(UINT64_C(1) << (exponent + 1074))
                             : 0;
}

// Of a positive, finite number.
static inline int exponent_of(double magnitude) {
  uint64_t bits = double_bits(magnitude);
  return bits >> 52 ? (int)(bits >> 52) - 1023 : -1011 - __builtin_clzll(bits);
}

// Every value of the format is a multiple of two to this power.
static inline int format_grain(const FpFormat *format) {
  return format->min_exponent - format->precision + 1;
}

// The exponent of one ulp, at this magnitude and at least at all greater ones.
static inline int ulp_exponent(const FpFormat *format, double magnitude) {
  return magnitude <= format->least_normal ? format_grain(format)
                                           : exponent_of(magnitude) - format->precision + 1;
}

// Rounds a magnitude to the nearest of the format, which may be 0 or infinity.
static inline double format_round(const FpFormat *format, double magnitude) {
  if (format->precision >= DBL_MANT_DIG)
    return magnitude;
  if (magnitude > 2 * format->greatest)
    return INFINITY;
  double shifter = power_of_two(ulp_exponent(format, magnitude) + DBL_MANT_DIG - 1);
  double rounded = (magnitude + shifter) - shifter;
  return rounded > format->greatest ? INFINITY : rounded;
}

// Between a magnitude of a narrow format, infinity included, and its bits without the sign.
uint64_t format_encode(const FpFormat *format, double magnitude);
double format_decode(const FpFormat *format, uint64_t bits);
// A number rounded to a narrow format, with its sign. Any NaN gives the positive, quiet one.
uint64_t format_bits(const FpFormat *format, double number);
// The neighbours of a magnitude of the format; for a wide one, the neighbouring doubles.
double format_next(const FpFormat *format, double magnitude);
double format_previous(const FpFormat *format, double magnitude);
// The value of an FP constant of the IR; for a wide format, rounded towards zero. A NaN keeps its sign.
double format_value(const FpFormat *format, uint64_t bits);
