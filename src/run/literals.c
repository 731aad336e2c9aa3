#include "run/literals.h"

#include "ir/print.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

static uint64_t signalling_nan(const FpFormat *format) {
  return format_encode(format, INFINITY) | UINT64_C(1) << (format->precision - 3);
}

Str describe_lane(Arena *arena, const IrType *type, uint64_t bits, bool is_loose_nan) {
  if (type->kind == TYPE_POINTER)
    return STR("a pointer");
  if (type_is_int(type) && type->bits == 1)
    return bits ? STR("true") : STR("false");
  if (type_is_fp(type) && (class_of_bits(type, bits) & FC_NAN) && !is_loose_nan &&
      bits != bits_of_number(type, NAN))
    return bits == signalling_nan(format_of(type)) ? STR("snan")
                                                   : str_format(arena, "0x%llX", (unsigned long long)bits);
  return ir_describe_value(arena, &(IrValue){.type = type, .bits = bits, .op = OP_CONSTANT});
}

static Str describe_known(Arena *arena, const IrType *type, Lane lane) {
  return lane.is_open ? STR("?") : describe_lane(arena, type, lane.bits, lane.is_loose_nan);
}

static Str describe_all(Arena *arena, const IrType *type, Lane lane) {
  Str text = lane.is_poison  ? STR("poison")
             : lane.is_undef ? STR("undef")
                             : describe_known(arena, type, lane);
  return type_is_fp(type) && str_starts(text, "0x") ? str_format(arena, "nan(%.*s)", STR_ARG(text)) : text;
}

static Str describe_lanes(Arena *arena, const IrType *type, const Datum *datum,
                          Str (*describe)(Arena *, const IrType *, Lane)) {
  Text text = {.arena = arena};
  for (uint32_t i = 0; i < datum_lanes(type); i++) {
    const IrType *lane_type = part_type(type, i);
    text_join(&text, ", ",
              lane_type->lanes || !datum_can_hold(lane_type) ? STR("?")
                                                             : describe(arena, lane_type, lane_of(datum, i)));
  }
  return str_format(arena,
                    type->lanes                    ? "<%.*s>"
                    : type->kind == TYPE_AGGREGATE ? "{%.*s}"
                                                   : "%.*s",
                    STR_ARG(text_str(&text)));
}

Str describe_datum(Arena *arena, const IrType *type, const Datum *datum) {
  return describe_lanes(arena, type, datum, describe_known);
}

Str describe_exactly(Arena *arena, const IrType *type, const Datum *datum) {
  return describe_lanes(arena, type, datum, describe_all);
}

static bool is_made_of(Str text, const char *characters) {
  return text.length && strspn(text.data, characters) == text.length;
}

static bool read_hex(Str digits, uint32_t most_digits, uint64_t *bits) {
  *bits = strtoull(digits.data, NULL, 16);
  return is_made_of(digits, "0123456789abcdefABCDEF") && digits.length <= most_digits;
}

static const char *parse_integer(Str text, uint32_t width, uint64_t *bits) {
  if (width == 1 && (str_is(text, "true") || str_is(text, "false"))) {
    *bits = str_is(text, "true");
    return NULL;
  }
  bool is_negative = str_consume(&text, "-"), is_hex = !is_negative && str_consume(&text, "0x");
  if (!is_negative && !is_hex)
    str_consume(&text, "+");
  if (!is_made_of(text, is_hex ? "0123456789abcdefABCDEF" : "0123456789"))
    return width == 1 ? "is neither true nor false" : "is not a whole number";
  errno = 0;
  uint64_t size = strtoull(text.data, NULL, is_hex ? 16 : 10);
  *bits = (is_negative ? -size : size) & bit_mask(width);
  return errno || size > (is_negative ? UINT64_C(1) << (width - 1) : bit_mask(width))
             ? "does not fit, signed or unsigned"
             : NULL;
}

// LLVM writes a constant of a narrower type as the bits of the equal double, with a NaN's payload at the top.
static const char *narrow_double(uint64_t wide, const IrType *type, uint64_t *bits) {
  const FpFormat *format = format_of(type);
  double number = double_from_bits(wide);
  uint32_t dropped = DBL_MANT_DIG - (uint32_t)format->precision;
  uint64_t payload = wide & bit_mask(DBL_MANT_DIG - 1);
  *bits = isnan(number)
              ? (wide >> 63) << (type->bits - 1) | format_encode(format, INFINITY) | payload >> dropped
              : bits_of_number(type, number);
  bool is_exact = isnan(number) ? !(payload & bit_mask(dropped)) : format_value(format, *bits) == number;
  return is_exact ? NULL : "has the bits of a double that this type cannot hold exactly";
}

static const char *parse_fp_bits(Str text, const IrType *type, uint64_t *bits) {
  enum { DOUBLE_DIGITS = 16 };
  uint32_t own_digits = type->bits / 4;
  bool is_marked = (type->kind == TYPE_HALF && str_consume(&text, "0xH")) ||
                   (type->kind == TYPE_BFLOAT && str_consume(&text, "0xR")) || str_consume(&text, "f0x");
  if (is_marked)
    return read_hex(text, own_digits, bits) && text.length == own_digits
               ? NULL
               : "does not have this type's number of hexadecimal digits";
  str_consume(&text, "0x");
  if (read_hex(text, own_digits, bits))
    return NULL;
  if (text.length == DOUBLE_DIGITS && read_hex(text, DOUBLE_DIGITS, bits))
    return narrow_double(*bits, type, bits);
  return "is neither this type's bits nor, in 16 digits, those of the equal double";
}

static const char *parse_fp(Str text, const IrType *type, uint64_t *bits) {
  bool has_exponent = str_find(text, "p") || str_find(text, "P");
  if (!has_exponent && (str_starts(text, "0x") || str_starts(text, "f0x")))
    return parse_fp_bits(text, type, bits);
  uint64_t sign = (uint64_t)str_starts(text, "-") << (type->bits - 1);
  Str size = str_skip(text, sign || str_starts(text, "+"));
  if (!strcasecmp(size.data, "nan") || !strcasecmp(size.data, "snan")) {
    *bits = sign |
            (size.length == STR("nan").length ? bits_of_number(type, NAN) : signalling_nan(format_of(type)));
    return NULL;
  }
  char *end;
  errno = 0;
  double number = strtod(text.data, &end);
  // Without an exponent, C and LLVM read hexadecimal digits differently.
  if (!text.length || *end || isnan(number) || (!has_exponent && !strncasecmp(size.data, "0x", 2)))
    return "is not a number such as 1.5, -0.0, 1e-9, inf, nan, snan, 0x1p-3 or LLVM's 0x3FF8000000000000";
  *bits = bits_of_number(type, number);
  double rounded = format_value(format_of(type), *bits);
  if (isinf(rounded) && (errno || !isinf(number)))
    return "is too large; infinity is written inf";
  return rounded == 0 && (errno || number != 0) ? "is too small to tell from zero" : NULL;
}

const char *parse_lane(Str text, const IrType *type, uint64_t *bits) {
  return type_is_fp(type) ? parse_fp(text, type, bits) : parse_integer(text, type->bits, bits);
}
