#include "ir/print.h"

#include "support/library.h"
#include "support/format.h"

#include <stdio.h>
#include <stdlib.h>

Str ir_describe_number(Arena *arena, const IrType *type, double value) {
  const FpFormat *format = format_of(type);
  if (isnan(value))
    return STR("nan");
  char digits[SHORTEST_DOUBLE_SIZE];
  double shown = value;
  bool is_whole = value == floor(value) && fabs(value) < 1e9;
  for (int precision = 1; !is_whole && format->precision < DBL_MANT_DIG && precision <= FLT_DECIMAL_DIG;
       precision++) {
    snprintf(digits, sizeof digits, "%.*g", precision, value);
    shown = strtod(digits, NULL);
    if (format_round(format, fabs(shown)) == fabs(value))
      break;
  }
  return str_copy(arena, (Str){digits, (uint32_t)format_shortest(shown, digits)});
}

Str ir_describe_value(Arena *arena, const IrValue *value) {
  if (value->name)
    return str_from(value->name);
  if (ir_is_int_constant(value))
    return str_format(arena, "%lld", (long long)sign_extend(value->bits, MAX(value->type->bits, 2)));
  if (value->op == OP_CONSTANT && type_is_fp(value->type)) {
    Str number = ir_describe_number(arena, value->type, format_value(format_of(value->type), value->bits));
    bool looks_whole = !str_find(number, ".") && !str_find(number, "e") && !str_find(number, "n");
    return looks_whole ? str_format(arena, "%.*s.0", STR_ARG(number)) : number;
  }
  if (value->op == OP_GLOBAL)
    return str_format(arena, "@%s", value->symbol);
  return value->op == OP_UNDEF    ? STR("undef")
         : value->op == OP_POISON ? STR("poison")
         : value->block == NONE   ? STR("constant")
                                  : STR("temporary");
}

Str ir_describe_flags(Arena *arena, uint32_t flags) {
  static const char *const names[] = {"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"};
  if ((flags & FLAGS_FAST) == FLAGS_FAST)
    return STR("fast");
  Text text = {.arena = arena};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (flags >> i & 1)
      text_join(&text, " ", str_from(names[i]));
  return text_str(&text);
}

Str ir_describe_all_flags(Arena *arena, uint32_t flags) {
  static const struct {
    uint32_t flag;
    const char *word;
  } words[] = {{FLAG_NUW, "nuw"},           {FLAG_NSW, "nsw"},   {FLAG_EXACT, "exact"},
               {FLAG_DISJOINT, "disjoint"}, {FLAG_NNEG, "nneg"}, {FLAG_SAMESIGN, "samesign"}};
  Text text = {.arena = arena};
  text_add(&text, ir_describe_flags(arena, flags));
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (flags & words[i].flag)
      text_join(&text, " ", str_from(words[i].word));
  return text_str(&text);
}
