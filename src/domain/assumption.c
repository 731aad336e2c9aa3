#include "domain/assumption.h"

#include <stdlib.h>

static unsigned classes_named(Str name) {
  static const struct {
    const char *name;
    unsigned classes;
  } groups[] = {{"nan", FC_NAN},
                {"inf", FC_INF},
                {"zero", FC_ZERO},
                {"sub", FC_SUB},
                {"norm", FC_NORM},
                {"finite", FC_FINITE},
                {"number", FC_NUMBER},
                {"positive", FC_POSITIVE & ~FC_PZERO},
                {"negative", FC_NEGATIVE & ~FC_NZERO}};
  for (size_t i = 0; i < COUNT_OF(groups); i++)
    if (str_is(name, groups[i].name))
      return groups[i].classes;
  for (unsigned i = 0; i < FC_CLASS_COUNT; i++)
    if (str_is(name, fp_class_names[i]))
      return 1U << i;
  return 0;
}

static bool read_bound(Str *text, const char *closer, double *bound) {
  char *end;
  *bound = strtod(text->data, &end);
  bool has_number = end != text->data && !isnan(*bound);
  *text = str_trim(str_between(end, str_end(*text)));
  return has_number && str_consume(text, closer);
}

bool parse_assumption(Str text, Assumption *assumption) {
  const char *argument = str_find(text, ":%"),
             *equals = text.length ? memrchr(text.data, '=', text.length) : NULL;
  if (!argument || !equals || equals < argument)
    return false;
  Str rest = str_trim(str_between(equals + 1, str_end(text)));
  *assumption = (Assumption){str_between(text.data, argument), str_between(argument + 1, equals), rest,
                             .has_range = str_consume(&rest, "[")};
  str_consume(&assumption->function, "@");
  if (assumption->has_range &&
      (!read_bound(&rest, ",", &assumption->low) || !read_bound(&rest, "]", &assumption->high) ||
       assumption->low > assumption->high || (rest.length && !str_consume(&rest, ","))))
    return false;
  while (rest.length) {
    unsigned classes = classes_named(str_trim(str_split(&rest, ',')));
    if (!classes)
      return false;
    assumption->classes |= classes;
  }
  return assumption->has_range || assumption->classes;
}

static Wide clamped_whole(double number) {
  return fabs(number) < 0x1p63 ? (Wide)(int64_t)number
         : number < 0          ? INT64_MIN
         : number < 0x1p64     ? (Wide)(uint64_t)number
                               : UINT64_MAX;
}

ValueId assumed_argument(const Assumption *assumption, const IrFunction *function) {
  for (ValueId id = 0; id < function->argument_count && str_equal(assumption->function, function->name);
       id++) {
    const IrType *type = ir_value(function, id)->type;
    if (str_is(assumption->argument, ir_value(function, id)->name) &&
        (type_is_fp(type) || (type_is_int(type) && type->bits <= 64 && !assumption->classes)))
      return id;
  }
  return NONE;
}

void apply_assumption_to(Fact *fact, const IrType *type, const Assumption *assumption) {
  if (type_is_int(type)) {
    IntSet range =
        int_range(type->bits, clamped_whole(ceil(assumption->low)), clamped_whole(floor(assumption->high)));
    int_meet(&fact->integer, &range, type->bits);
    return;
  }
  const FpFormat *format = format_of(type);
  FpSet allowed = fp_of_classes(format, assumption->has_range ? FC_NUMBER : 0),
        named = fp_of_classes(format, assumption->classes);
  for (int is_high = 0; is_high < 2 && assumption->has_range; is_high++) {
    double bound = is_high ? assumption->high : assumption->low;
    FpSet limit = fp_of_value(format, copysign(format_round(format, fabs(bound)), bound));
    fp_restrict(&allowed, CMP_EQUAL | (is_high ? CMP_LESS : CMP_GREATER), &limit, format);
  }
  fp_join(&allowed, &named);
  fp_meet(&fact->fp, &allowed, format);
}
