#include "domain/fp/describe.h"

#include "ir/print.h"

#include <stdio.h>
#include <stdlib.h>

bool fp_hull(const FpSet *set, const IrType *type, double bounds[2]) {
  const FpFormat *format = format_of(type);
  if (!fp_has(set, FC_NUMBER))
    return false;
  bounds[0] = fp_least(set);
  bounds[1] = fp_greatest(set);
  for (int i = 0; i < 2 && format->is_wide; i++) {
    bool is_inner = (bounds[i] > 0) == (i == 0);
    if (fabs(bounds[i]) == (is_inner ? format->least : format->greatest))
      bounds[i] = copysign(is_inner ? 0 : INFINITY, bounds[i]);
  }
  return true;
}

static const char *sign_words(unsigned numbers) {
  bool has_zero = numbers & FC_ZERO;
  if (!(numbers & ~(unsigned)FC_ZERO))
    return "zero";
  if (!(numbers & FC_NEGATIVE & ~(unsigned)FC_NZERO))
    return has_zero ? ">= 0" : "> 0";
  if (!(numbers & FC_POSITIVE & ~(unsigned)FC_PZERO))
    return has_zero ? "<= 0" : "< 0";
  return has_zero ? "" : "nonzero";
}

static bool is_one_number(const FpSet *set, const IrType *type) {
  double bounds[2];
  return fp_hull(set, type, bounds) && double_bits(bounds[0]) == double_bits(bounds[1]);
}

static Str excluded_classes(Arena *arena, unsigned classes) {
  static const struct {
    unsigned classes;
    const char *words;
  } groups[] = {{FC_SUB, "subnormal"},
                {FC_NORM, "normal"},
                {FC_NINF, "-inf"},
                {FC_NNORM, "negative normal"},
                {FC_NSUB, "negative subnormal"},
                {FC_NZERO, "-0"},
                {FC_PZERO, "+0"},
                {FC_PSUB, "positive subnormal"},
                {FC_PNORM, "positive normal"},
                {FC_PINF, "+inf"},
                {FC_QNAN, "qNaN"},
                {FC_SNAN, "sNaN"}};
  Text text = {.arena = arena};
  unsigned unnamed = FC_ALL & ~classes;
  for (size_t i = 0; i < COUNT_OF(groups); i++) {
    if (groups[i].classes & ~unnamed)
      continue;
    unnamed &= ~groups[i].classes;
    text_join(&text, unnamed ? ", " : " or ", str_from(groups[i].words));
  }
  return str_format(arena, "never %.*s", STR_ARG(text_str(&text)));
}

static const char *size_words(const FpSet *set) {
  if (!fp_has(set, FC_FINITE))
    return "infinite";
  if (fp_has(set, FC_INF))
    return fp_has(set, FC_NAN) ? "" : "not NaN";
  return !fp_has(set, FC_SIZED) ? "" : set->grain >= 0 ? "whole" : "finite";
}

Str describe_classes(Arena *arena, const FpSet *set, const IrType *type) {
  unsigned numbers = set->classes & FC_NUMBER;
  if (!numbers)
    return set->classes ? STR("NaN") : STR("no value");
  if (set->classes == FC_ALL)
    return STR("anything");
  const char *or_nan = fp_has(set, FC_NAN) ? " or NaN" : "";
  if (is_one_number(set, type))
    return str_format(arena, "= %.*s%s", STR_ARG(ir_describe_number(arena, type, fp_least(set))), or_nan);
  const char *size = size_words(set), *sign = numbers & FC_FINITE ? sign_words(numbers) : "";
  if (*size && *sign)
    return str_format(arena, *or_nan ? "%s and %s, or NaN" : "%s, %s", size, sign);
  return *size || *sign ? str_format(arena, "%s%s%s", size, sign, or_nan)
                        : excluded_classes(arena, set->classes);
}

// Four digits, moved outwards if rounding would cut into the range.
static Str describe_bound(Arena *arena, double bound, double direction) {
  if (bound == floor(bound) && fabs(bound) < 1e7)
    return str_format(arena, "%.0f", bound);
  char digits[32];
  snprintf(digits, sizeof digits, "%.3e", bound);
  double shown = strtod(digits, NULL);
  if (isfinite(bound) && (shown - bound) * direction < 0) {
    const char *exponent = strchr(digits, 'e');
    char moved[48];
    snprintf(moved, sizeof moved, "%.3f%s",
             strtod(str_copy(arena, str_between(digits, exponent)).data, NULL) + direction * 0.001, exponent);
    shown = strtod(moved, NULL);
  }
  return isinf(shown) && isfinite(bound) ? (bound < 0 ? STR("-1.798e+308") : STR("1.798e+308"))
                                         : str_format(arena, "%.4g", shown);
}

// Rounding outwards can end on a number such as 1 or 0.5, which a reader would take to be in the range.
static bool looks_reached(Str shown, double bound) {
  double number = strtod(shown.data, NULL);
  char two_digits[32];
  snprintf(two_digits, sizeof two_digits, "%.1e", number);
  return number != bound && isfinite(number) &&
         (strtod(two_digits, NULL) == number || (number == floor(number) && fabs(number) < 1e4));
}

Str describe_range(Arena *arena, const FpSet *set, const IrType *type) {
  double bounds[2];
  if (!fp_hull(set, type, bounds) || is_one_number(set, type))
    return (Str){0};
  FpSet implied = fp_of_classes(format_of(type), set->classes);
  if (fp_least(&implied) == fp_least(set) && fp_greatest(&implied) == fp_greatest(set))
    return (Str){0};
  Str low = describe_bound(arena, bounds[0], -1), high = describe_bound(arena, bounds[1], 1);
  return str_format(arena, "%c%.*s, %.*s%c", looks_reached(low, bounds[0]) ? '(' : '[', STR_ARG(low),
                    STR_ARG(high), looks_reached(high, bounds[1]) ? ')' : ']');
}
