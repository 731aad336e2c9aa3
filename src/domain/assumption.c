#include "domain/assumption.h"

#include <stdlib.h>
#include <strings.h>

static const AssumedRange ANYTHING = {
    .classes = FC_ALL, .low = {.value = -INFINITY}, .high = {.value = INFINITY}};

static bool consume_sign(Str *text, const char *sign) {
  *text = str_trim(*text);
  return str_consume(text, sign);
}

static bool consume_word(Str *text, const char *word) {
  Str rest = str_trim(*text);
  uint32_t length = (uint32_t)strlen(word);
  if (rest.length < length || strncasecmp(rest.data, word, length) != 0)
    return false;
  rest = str_skip(rest, length);
  if (rest.length && (is_letter(*rest.data) || is_digit(*rest.data) || *rest.data == '.'))
    return false;
  *text = rest;
  return true;
}

// 0 if no class is named.
static unsigned consume_classes(Str *text) {
  static const struct {
    const char *name;
    unsigned classes;
  } groups[] = {{"nan", FC_NAN},
                {"inf", FC_INF},
                {"infinite", FC_INF},
                {"-inf", FC_NINF},
                {"+inf", FC_PINF},
                {"zero", FC_ZERO},
                {"-0", FC_NZERO},
                {"+0", FC_PZERO},
                {"nonzero", FC_NUMBER & ~FC_ZERO},
                {"sub", FC_SUB},
                {"subnormal", FC_SUB},
                {"norm", FC_NORM},
                {"normal", FC_NORM},
                {"finite", FC_FINITE},
                {"any", FC_NUMBER | FC_NAN},
                {"number", FC_NUMBER},
                {"positive", FC_POSITIVE & ~FC_PZERO},
                {"negative", FC_NEGATIVE & ~FC_NZERO}};
  for (size_t i = 0; i < COUNT_OF(groups); i++)
    if (consume_word(text, groups[i].name))
      return groups[i].classes;
  for (unsigned i = 0; i < FC_CLASS_COUNT; i++)
    if (consume_word(text, fp_class_names[i]))
      return 1U << i;
  return 0;
}

static bool consume_number(Str *text, double *number) {
  char *end;
  *number = strtod(text->data, &end);
  bool is_number = end != text->data && !isnan(*number);
  *text = str_between(end, MAX(end, str_end(*text)));
  return is_number;
}

// As in "(0,1]", ">=0" or "1.5". A side that is not given is left as it is.
static bool consume_bounds(Str *text, AssumedBound *low, AssumedBound *high) {
  if ((low->is_open = consume_sign(text, "(")) || consume_sign(text, "["))
    return consume_number(text, &low->value) && consume_sign(text, ",") &&
           consume_number(text, &high->value) &&
           ((high->is_open = consume_sign(text, ")")) || consume_sign(text, "]"));
  AssumedBound *side = consume_sign(text, ">") ? low : consume_sign(text, "<") ? high : NULL;
  bool has_equals = consume_sign(text, "=");
  if (side) {
    side->is_open = !has_equals;
    return consume_number(text, &side->value);
  }
  bool is_number = consume_number(text, &low->value);
  *high = *low;
  return is_number;
}

static void tighten(AssumedBound *bound, AssumedBound other, double inwards) {
  if (other.value == bound->value ? other.is_open : other.value * inwards > bound->value * inwards)
    *bound = other;
}

// Narrows the range by one term.
static bool consume_term(Str *text, AssumedRange *range) {
  bool is_negated = consume_word(text, "not");
  unsigned classes = consume_classes(text);
  if (classes || is_negated) {
    range->classes &= is_negated ? ~classes : classes;
    return classes;
  }
  AssumedRange term = ANYTHING;
  if (!consume_bounds(text, &term.low, &term.high))
    return false;
  range->has_bounds = true;
  tighten(&range->low, term.low, 1);
  tighten(&range->high, term.high, -1);
  return true;
}

static bool starts_with_condition(Str text) {
  return consume_sign(&text, "<") || consume_sign(&text, ">") || consume_word(&text, "not");
}

// A comma means "or", as in "zero,nan", but "and" beside a condition, as in "finite, > 0".
static bool read_set(Str text, Assumption *assumption) {
  for (AssumedRange range = ANYTHING;;) {
    bool is_condition = starts_with_condition(text),
         is_negated = consume_word(&(Str){text.data, text.length}, "not");
    if (!consume_term(&text, &range))
      return false;
    if (consume_word(&text, "and"))
      continue;
    bool has_comma = consume_sign(&text, ","), has_or = consume_word(&text, "or");
    // "not nan, inf" could mean either.
    if (is_negated && consume_classes(&(Str){text.data, text.length}))
      return false;
    text = str_trim(text);
    if (has_comma && !has_or && text.length && (is_condition || starts_with_condition(text)))
      continue;
    if (!range.classes ||
        (range.has_bounds && (assumption->range.has_bounds || range.low.value > range.high.value)))
      return false;
    if (range.has_bounds)
      assumption->range = range;
    else
      assumption->classes |= range.classes;
    if (!text.length || (!has_comma && !has_or))
      return !text.length && !has_or;
    range = ANYTHING;
  }
}

// A function's name may hold colons, so a sigil tells best where the place starts. NULL if there is none.
static const char *colon_before_place(Str text) {
  static const char *const starts[] = {":%", ":@", ":*"};
  for (size_t i = 0; i < COUNT_OF(starts); i++)
    if (str_find(text, starts[i]))
      return str_find(text, starts[i]);
  Str head = str_split(&text, '=');
  return memrchr(head.data, ':', head.length);
}

bool parse_assumption(Str text, Assumption *assumption) {
  const char *argument = colon_before_place(text);
  if (!argument)
    return false;
  // A quoted name may hold a "=", and so may the set.
  Str rest = str_between(argument, str_end(text));
  if (str_consume(&rest, ":%\"") || str_consume(&rest, ":@\""))
    str_split(&rest, '"');
  const char *equals = str_find(rest, "=");
  if (!equals || equals == argument + 1)
    return false;
  *assumption = (Assumption){.function = str_between(text.data, argument),
                             .place = str_between(argument + 1, equals),
                             .text = str_trim(str_between(equals + 1, str_end(text)))};
  str_consume(&assumption->function, "@");
  return read_set(assumption->text, assumption);
}

static Wide clamped_whole(double number) {
  return fabs(number) < 0x1p63 ? (Wide)(int64_t)number
         : number < 0          ? INT64_MIN
         : number < 0x1p64     ? (Wide)(uint64_t)number
                               : UINT64_MAX;
}

// A side without a bound ends where signed numbers do, unless the source says otherwise, so that "> 0" means
// what it does in C.
static IntSet assumed_integers(const AssumedRange *range, uint32_t bits, bool is_unsigned) {
  AssumedBound low = range->low, high = range->high;
  Wide first = low.is_open ? clamped_whole(floor(low.value)) + 1 : clamped_whole(ceil(low.value));
  Wide last = high.is_open ? clamped_whole(ceil(high.value)) - 1 : clamped_whole(floor(high.value));
  Wide half = (Wide)sign_bit(bits);
  if (isinf(low.value))
    first = is_unsigned ? 0 : -half;
  if (isinf(high.value))
    last = first < half && !is_unsigned ? half - 1 : 2 * half - 1;
  return int_range(bits, first, last);
}

static void restrict_to(FpSet *set, AssumedBound bound, unsigned side, const FpFormat *format) {
  FpSet limit = fp_of_value(format, copysign(format_round(format, fabs(bound.value)), bound.value));
  fp_restrict(set, side | (bound.is_open ? 0 : CMP_EQUAL), &limit, format);
}

void apply_assumption_to(Fact *fact, const IrType *type, const Assumption *assumption) {
  if (type_is_int(type)) {
    IntSet range = assumed_integers(&assumption->range, type->bits, assumption->is_unsigned);
    int_meet(&fact->integer, &range, type->bits);
    return;
  }
  const FpFormat *format = format_of(type);
  FpSet allowed = fp_of_classes(format, assumption->range.classes),
        named = fp_of_classes(format, assumption->classes);
  restrict_to(&allowed, assumption->range.low, CMP_GREATER, format);
  restrict_to(&allowed, assumption->range.high, CMP_LESS, format);
  fp_join(&allowed, &named);
  fp_meet(&fact->fp, &allowed, format);
}

const char assumption_says_nothing[] = "its type and attributes allow nothing else anyway";

const char *assumption_problem(const Assumption *assumption, const IrType *type, const Limits *limits) {
  if (!type_is_fp(type) && !(type_is_int(type) && type->bits <= 64))
    return "only floating-point numbers and integers of up to 64 bits take assumptions";
  if (type_is_int(type) && (assumption->classes || assumption->range.classes != FC_ALL))
    return "an integer takes a number or bounds, such as `>0`, and no classes";
  Fact given = fact_any(type, MAY_BE_POISON);
  fact_apply_limits(&given, type, limits);
  Fact assumed = given;
  apply_assumption_to(&assumed, type, assumption);
  return fact_is_empty(&assumed, type)                  ? "its type and attributes allow no such value"
         : fact_has_same_values(&assumed, &given, type) ? assumption_says_nothing
                                                        : NULL;
}
