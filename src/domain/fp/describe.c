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
  static const char *const words[] = {"sNaN", "qNaN", "-inf",       "-normal", "-subnormal",
                                      "-0",   "+0",   "+subnormal", "+normal", "+inf"};
  Text text = {.arena = arena};
  if (!(classes & FC_SUB))
    text_add(&text, STR("subnormal"));
  for (int i = 0; i < FC_CLASS_COUNT; i++)
    if (!((classes | (classes & FC_SUB ? 0 : FC_SUB)) >> i & 1))
      text_join(&text, ", ", str_from(words[i]));
  return str_format(arena, "never %.*s", STR_ARG(text_str(&text)));
}

Str describe_classes(Arena *arena, const FpSet *set, const IrType *type) {
  unsigned numbers = set->classes & FC_NUMBER;
  if (!numbers)
    return set->classes ? STR("NaN") : STR("no value");
  if (set->classes == FC_ALL)
    return STR("anything");
  Text text = {.arena = arena};
  if (is_one_number(set, type)) {
    text_format(&text, "= %.*s", STR_ARG(ir_describe_number(arena, type, fp_least(set))));
  } else {
    text_add(&text, !(numbers & FC_FINITE) ? STR("infinite")
                    : !(numbers & FC_INF)
                        ? (numbers & FC_SIZED ? (set->grain >= 0 ? STR("whole") : STR("finite")) : STR(""))
                    : fp_has(set, FC_NAN) ? STR("")
                                          : STR("not NaN"));
    text_join(&text, ", ", str_from(numbers & FC_FINITE ? sign_words(numbers) : ""));
  }
  if (!text.count)
    return excluded_classes(arena, set->classes);
  if (fp_has(set, FC_NAN))
    text_add(&text, STR(" or NaN"));
  return text_str(&text);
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

Str describe_range(Arena *arena, const FpSet *set, const IrType *type) {
  double bounds[2];
  if (!fp_hull(set, type, bounds) || is_one_number(set, type))
    return (Str){0};
  FpSet implied = fp_of_classes(format_of(type), set->classes);
  if (fp_least(&implied) == fp_least(set) && fp_greatest(&implied) == fp_greatest(set))
    return (Str){0};
  return str_format(arena, "[%.*s, %.*s]", STR_ARG(describe_bound(arena, bounds[0], -1)),
                    STR_ARG(describe_bound(arena, bounds[1], 1)));
}
