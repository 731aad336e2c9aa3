// Advice on types and constants.
#include "read/repair/explanation.h"

#include "read/llvm/formats.h"

static bool is_fp_name(Str type) { return is_fp_type((Token){TOKEN_WORD, type}); }

// Of a vector type, the type of its lanes; otherwise the type itself.
static Str lane_type(Str type) {
  const char *space = str_ends(type, ">") ? memrchr(type.data, ' ', type.length) : NULL;
  return space ? str_between(space + 1, str_end(type) - 1) : type;
}

static Str lanes_of(Str type) { return str_between(type.data, lane_type(type).data); }

static const char *conversion_between(Str from, Str to) {
  if (!str_equal(lanes_of(from), lanes_of(to)))
    return NULL;
  from = lane_type(from);
  to = lane_type(to);
  uint32_t from_bits = bits_of_type(from), to_bits = bits_of_type(to);
  if (!from_bits || !to_bits)
    return NULL;
  if (is_fp_name(from) != is_fp_name(to))
    return is_fp_name(from) ? "fptosi" : "sitofp";
  if (from_bits == to_bits)
    return NULL;
  return is_fp_name(from)      ? (from_bits < to_bits ? "fpext" : "fptrunc")
         : from_bits < to_bits ? "sext"
                               : "trunc";
}

static Str advice_on_conversion(Arena *arena, Str name, Str has, Str needs) {
  const char *conversion = conversion_between(has, needs);
  if (str_is(has, "ptr"))
    return str_format(arena, "If `%.*s` points to the value, `load` it first.", STR_ARG(name));
  if (str_is(needs, "i1"))
    return STR("A condition comes from a compare, such as `icmp ne` or `fcmp olt`.");
  if (conversion)
    return str_format(
        arena, "IR never converts by itself. Write `%s %.*s %.*s to %.*s` first, or change the type here.",
        conversion, STR_ARG(has), STR_ARG(name), STR_ARG(needs));
  if (str_among(has, "half bfloat") && str_among(needs, "half bfloat"))
    return str_format(arena,
                      "Neither type is wider, so go through `float`: `%%wide = fpext %.*s %.*s to float`, "
                      "then `fptrunc float %%wide to %.*s`.",
                      STR_ARG(has), STR_ARG(name), STR_ARG(needs));
  if (str_equal(has, lane_type(needs)))
    return STR("A scalar does not stand for a vector. Spread it with `insertelement` and `shufflevector`.");
  return STR("IR never converts by itself, so make the two types the same.");
}

bool explain_type_mismatch(Explanation *explanation) {
  if (!str_find(explanation->headline, "defined with type"))
    return false;
  Str name = quoted_part(explanation, 0), has = quoted_part(explanation, 1),
      needs = quoted_part(explanation, 2);
  say(explanation,
      str_format(explanation->arena, "`%.*s` is of type `%.*s`, but is used here as `%.*s`", STR_ARG(name),
                 STR_ARG(has), STR_ARG(needs)),
      advice_on_conversion(explanation->arena, name, has, needs));
  return true;
}

// How LLVM 22 needs a number of this type to be written; the text itself if that is all right.
static Str spelled_for(Arena *arena, Str type, Str number) {
  char spelled[FLOAT_LITERAL_SIZE];
  bool is_whole = !str_find(number, ".") && !str_find(number, "x") && !str_find(number, "e");
  if (!is_fp_name(type))
    return number;
  number = is_whole ? str_format(arena, "%.*s.0", STR_ARG(number)) : number;
  return respell_float_literal(type.data, type.length, number.data, number.length, spelled)
             ? str_copy(arena, str_from(spelled))
             : number;
}

static bool explain_suffix(Explanation *explanation) {
  Str literal = explanation->token.text, number = literal;
  while (number.length && strchr("fFhHlLuU", str_end(number)[-1]))
    number.length--;
  if (number.length == literal.length || !number.length || str_find(literal, "x") ||
      !(is_digit(str_end(number)[-1]) || str_ends(number, ".")))
    return false;
  Str spelled = spelled_for(explanation->arena, lane_type(explanation->type), number);
  say(explanation,
      str_format(explanation->arena, "`%.*s` has a suffix, which constants in IR do not", STR_ARG(literal)),
      str_format(explanation->arena, "The type in front says what it is. Write `%.*s`.", STR_ARG(spelled)));
  return true;
}

static void explain_bits(Explanation *explanation) {
  Arena *arena = explanation->arena;
  Str literal = explanation->token.text, type = explanation->type;
  Str spelled = spelled_for(arena, type, str_format(arena, "f%.*s", STR_ARG(literal)));
  say(explanation,
      str_format(arena, "`%.*s` is read as the bits of a `double`, whatever the type in front",
                 STR_ARG(literal)),
      str_format(arena, "For the `%.*s` with these bits, write `%.*s`.", STR_ARG(type), STR_ARG(spelled)));
}

bool explain_constant(Explanation *explanation) {
  Arena *arena = explanation->arena;
  Str literal = explanation->token.text, type = explanation->type, lane = lane_type(type);
  if (explanation->token.kind != TOKEN_NUMBER)
    return false;
  bool is_refused = str_starts(explanation->headline, "floating point constant") ||
                    str_starts(explanation->headline, "integer constant must");
  if (explain_suffix(explanation)) {
    move_to(explanation, literal.data);
  } else if (!is_refused) {
    return false;
  } else if (lane.data != type.data) {
    Str spelled = spelled_for(arena, lane, literal);
    say(explanation, str_format(arena, "this constant is a scalar, but its type is `%.*s`", STR_ARG(type)),
        str_format(arena, "To have it in every lane, write `splat (%.*s %.*s)`.", STR_ARG(lane),
                   STR_ARG(spelled)));
  } else if (is_fp_name(type) && spells_bits_of(explanation->token, (Token){TOKEN_WORD, type})) {
    explain_bits(explanation);
  } else if (is_fp_name(type) && str_starts(literal, "0x")) {
    say(explanation, str_format(arena, "this is not a value of type `%.*s`", STR_ARG(type)),
        STR("Digits after `0x` are the bits of a `double`, whose value must fit the type exactly. `0xH` "
            "starts those of a `half`."));
  } else if (is_fp_name(type)) {
    Str spelled = spelled_for(arena, type, literal);
    say(explanation, str_format(arena, "this constant is an integer, but its type is `%.*s`", STR_ARG(type)),
        str_format(arena, "Write `%.*s`.", STR_ARG(spelled)));
  } else if (bits_of_type(type)) {
    say(explanation,
        str_format(arena, "this constant is floating-point, but its type is `%.*s`", STR_ARG(type)),
        str_starts(literal, "0x")
            ? str_format(arena, "An integer in hexadecimal is written `u%.*s`.", STR_ARG(literal))
            : STR("An integer type takes a whole number with no point."));
  } else {
    say(explanation, STR("a number is no constant of this type"),
        STR("Write `null` for a pointer, and `zeroinitializer` for all zeros."));
  }
  return true;
}

bool explain_foreign_type(Explanation *explanation) {
  static const struct {
    const char *ours, *theirs;
  } types[] = {{"i1", "bool _Bool Bool boolean"},
               {"i8", "char byte u8 int8 uint8 int8_t uint8_t"},
               {"i16", "short u16 int16 uint16 int16_t uint16_t"},
               {"i32", "int unsigned uint u32 int32 uint32 int32_t uint32_t Int32"},
               {"i64", "long u64 int64 uint64 int64_t uint64_t size_t usize isize Int64"},
               {"half", "f16 fp16 float16 _Float16 Float16"},
               {"bfloat", "bf16 bfloat16"},
               {"float", "f32 fp32 float32 Float32 single"},
               {"double", "f64 fp64 float64 Float64"},
               {"fp128", "f128 float128 quad"},
               {"ptr", "pointer"}};
  Str word = explanation->token.text;
  for (size_t i = 0; i < COUNT_OF(types); i++) {
    if (!str_among(word, types[i].theirs))
      continue;
    say(explanation, str_format(explanation->arena, "`%.*s` is not a type in IR", STR_ARG(word)),
        str_format(explanation->arena, "Write `%s`.%s", types[i].ours,
                   *types[i].ours == 'i'
                       ? " An integer type gives only a width; each operation says whether it is signed."
                       : ""));
    return true;
  }
  return false;
}
