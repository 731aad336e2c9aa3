#include "analysis/libcalls/mangling.h"

static bool parse_scalar(Str *text, Parameter *parameter) {
  static const struct {
    const char *code;
    TypeKind kind;
    uint32_t bits;
  } scalars[] = {{"f", TYPE_FLOAT, 32},    {"d", TYPE_DOUBLE, 64}, {"Dh", TYPE_HALF, 16},
                 {"DF16_", TYPE_HALF, 16}, {"i", TYPE_INT, 32},    {"j", TYPE_INT, 32}};
  for (size_t i = 0; i < COUNT_OF(scalars); i++)
    if (str_consume(text, scalars[i].code)) {
      parameter->kind = scalars[i].kind;
      parameter->bits = scalars[i].bits;
      return true;
    }
  return false;
}

// In these functions a substitution always stands for the first parameter.
static bool parse_parameter(Str *text, MangledName *name) {
  Parameter parameter = {.is_pointer = str_consume(text, "P")};
  uint32_t length;
  while (parameter.is_pointer && (str_consume(text, "K") || str_consume(text, "V") || str_starts(*text, "U")))
    if (str_consume(text, "U")) {
      if (!str_consume_number(text, &length) || length > text->length)
        return false;
      *text = str_skip(*text, length);
    }
  if (name->parameter_count && (str_consume(text, "S_") || str_consume(text, "S0_"))) {
    Parameter first = name->parameters[0];
    parameter = (Parameter){first.kind, first.bits, first.lanes, parameter.is_pointer};
  } else if ((str_consume(text, "Dv") &&
              (!str_consume_number(text, &parameter.lanes) || !str_consume(text, "_") ||
               parameter.lanes < 2 || parameter.lanes > MAX_PARTS)) ||
             !parse_scalar(text, &parameter)) {
    return false;
  }
  name->parameters[name->parameter_count++] = parameter;
  return true;
}

NameStatus parse_mangled_name(Str symbol, MangledName *name) {
  Str parameters;
  *name = (MangledName){0};
  if (!split_mangled_name(symbol, &name->base, &parameters))
    return str_starts(symbol, "_Z") && symbol.length > 2 && is_digit(symbol.data[2]) ? NAME_IS_MALFORMED
                                                                                     : NAME_IS_FOREIGN;
  name->prefix = str_consume(&name->base, "native_") ? STR("native_")
                 : str_consume(&name->base, "half_") ? STR("half_")
                                                     : STR("");
  name->op = str_is(name->base, "divide")  ? OP_FDIV
             : str_is(name->base, "recip") ? OP_RECIPROCAL
                                           : operation_of_opencl(name->base);
  if (name->op == OP_CALL)
    return NAME_IS_FOREIGN;
  while (parameters.length && name->parameter_count < COUNT_OF(name->parameters))
    if (!parse_parameter(&parameters, name))
      return NAME_IS_MALFORMED;
  return parameters.length || !name->parameter_count ? NAME_IS_MALFORMED : NAME_IS_KNOWN;
}

static bool is_type_of(Parameter parameter, const IrType *type) {
  return parameter.is_pointer ? type->kind == TYPE_POINTER && !type->lanes
                              : type->kind == parameter.kind && type->bits == parameter.bits &&
                                    type->lanes == parameter.lanes && !type->is_scalable;
}

bool name_fits_call(const MangledName *name, const IrFunction *function, const IrValue *call) {
  const char *letters = operations[name->op].signature + 2;
  if (strlen(letters) != name->parameter_count || call->operand_count != name->parameter_count ||
      !type_is_fp(call->type) || (call->flags & FLAG_MISMATCHED))
    return false;
  bool has_own_type = false;
  for (uint32_t i = 0; i < name->parameter_count; i++) {
    Parameter parameter = name->parameters[i];
    bool may_be_scalar = name->op == OP_MINNUM || name->op == OP_MAXNUM || (name->op == OP_LDEXP && i == 1);
    bool has_kind =
        letters[i] == 'p'
            ? parameter.is_pointer
            : !parameter.is_pointer && parameter.kind == (letters[i] == 'i' ? TYPE_INT : call->type->kind);
    if (!has_kind ||
        !is_type_of(parameter, ir_value(function, ir_written_operands(
                                                      function, (ValueId)(call - function->values.data))[i])
                                   ->type) ||
        (parameter.lanes != call->type->lanes && !(may_be_scalar && !parameter.lanes)))
      return false;
    has_own_type |= is_type_of(parameter, call->type);
  }
  return has_own_type;
}

Str mangle(Arena *arena, Str prefix, const char *base, const IrType *type, const char *rest) {
  const char *code = type->kind == TYPE_HALF ? "Dh" : type->kind == TYPE_FLOAT ? "f" : "d";
  Str vector = type->lanes ? str_format(arena, "Dv%u_", type->lanes) : STR("");
  Text text = {.arena = arena};
  text_format(&text, "_Z%zu%.*s%s%.*s%s", prefix.length + strlen(base), STR_ARG(prefix), base,
              STR_ARG(vector), code);
  for (; *rest; rest++) {
    if (*rest == 'p' || is_digit(*rest))
      text_add(&text, *rest == 'p' ? STR("P") : str_format(arena, "PU3AS%c", *rest));
    if (*rest == 'i')
      text_format(&text, "%.*si", STR_ARG(vector));
    else
      text_add(&text, type->lanes ? STR("S_") : str_from(code));
  }
  return text_str(&text);
}
