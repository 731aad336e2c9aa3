// Writes the instructions that replace a call.
#include "analysis/libcalls/fold.h"

#include "ir/print.h"
#include "read/text/lexer.h"

#include <stdlib.h>

static Str plain_name(Arena *arena, const char *name) {
  return token_name(arena, (Token){TOKEN_LOCAL, str_from(name)});
}

static Str fresh_name(Fold *fold, const char *role) {
  Folder *folder = fold->folder;
  if (!folder->names.entries.count) {
    EACH(value, &folder->function->values) {
      if (value->name)
        names_put(fold->arena, &folder->names, plain_name(fold->arena, value->name), 0);
    }
    EACH(block, &folder->function->blocks)
      names_put(fold->arena, &folder->names, plain_name(fold->arena, block->name), 0);
  }
  Str own = plain_name(fold->arena, fold->call->name);
  Str stem = str_format(fold->arena, "%s%.*s.%s", own.length && is_digit(*own.data) ? "t" : "", STR_ARG(own),
                        role),
      name = stem;
  for (uint32_t number = 2; names_get(&folder->names, name) != NONE; number++)
    name = str_format(fold->arena, "%.*s%u", STR_ARG(stem), number);
  names_put(fold->arena, &folder->names, name, 0);
  return str_format(fold->arena, "%%%.*s", STR_ARG(spell_name(fold->arena, name)));
}

static void add_line(Fold *fold, Str line) {
  text_join(&fold->body, "\n", line);
  text_add(&fold->body, fold->text.debug_location);
}

Operand emit(Fold *fold, const char *role, Str type, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Str instruction = str_vformat(fold->arena, format, arguments);
  va_end(arguments);
  Operand result = {type, fresh_name(fold, role)};
  add_line(fold, str_format(fold->arena, "%.*s = %.*s", STR_ARG(result.text), STR_ARG(instruction)));
  return result;
}

static Str flag_words(const Fold *fold) {
  Str flags = ir_describe_flags(fold->arena, fold->flags);
  return flags.length ? str_format(fold->arena, "%.*s ", STR_ARG(flags)) : STR("");
}

// As an intrinsic's name spells a type: "<2 x float>" is "v2f32".
static Str type_suffix(const Fold *fold, Str type) {
  const char *integer = str_find(type, "i");
  Str digits = integer ? str_between(integer + 1, str_end(type)) : STR("");
  uint32_t bits = fold->type->bits;
  bool is_integer = str_consume_number(&digits, &bits);
  Str lanes = fold->type->lanes ? str_format(fold->arena, "v%u", fold->type->lanes) : STR("");
  return str_format(fold->arena, "%.*s%c%u", STR_ARG(lanes), is_integer ? 'i' : 'f', bits);
}

Str intrinsic_name(const Fold *fold, Str base) {
  return str_format(fold->arena, "llvm.%.*s.%.*s%s%.*s", STR_ARG(base),
                    STR_ARG(type_suffix(fold, fold->type->text)), str_is(base, "ldexp") ? "." : "",
                    STR_ARG(str_is(base, "ldexp") ? type_suffix(fold, STR("i32")) : STR("")));
}

Str integer_type(const Fold *fold, uint32_t bits) {
  return fold->type->lanes ? str_format(fold->arena, "<%u x i%u>", fold->type->lanes, bits)
                           : str_format(fold->arena, "i%u", bits);
}

// A call must use its callee's calling convention. A new library function gets that of the one it replaces.
static Str convention_of(const Fold *fold, Str callee) {
  const Source *source = fold->folder->input->source;
  const Item *item = source_find(source, &source->globals, callee);
  Str convention = str_trim(item                          ? read_convention(item->text)
                            : str_starts(callee, "llvm.") ? STR("")
                                                          : fold->text.convention);
  return convention.length ? str_format(fold->arena, "%.*s ", STR_ARG(convention)) : STR("");
}

static void declare(Fold *fold, Str callee, Str type, const Operand *operands, uint32_t count) {
  const Source *source = fold->folder->input->source;
  if (source_find(source, &source->globals, callee))
    return;
  EACH(known, &fold->result->declarations) {
    if (str_equal(known->name, callee))
      return;
  }
  Text types = {.arena = fold->arena};
  for (uint32_t i = 0; i < count; i++)
    text_join(&types, ", ", operands[i].type);
  PUSH(fold->arena, &fold->result->declarations,
       (Declaration){callee, str_format(fold->arena, "declare %.*s%.*s @%.*s(%.*s)",
                                        STR_ARG(convention_of(fold, callee)), STR_ARG(type), STR_ARG(callee),
                                        STR_ARG(text_str(&types)))});
}

Operand emit_call(Fold *fold, const char *role, Str callee, Str type, const Operand *operands,
                  uint32_t count) {
  Text arguments = {.arena = fold->arena};
  for (uint32_t i = 0; i < count; i++)
    text_join(&arguments, ", ",
              str_format(fold->arena, "%.*s %.*s", STR_ARG(operands[i].type), STR_ARG(operands[i].text)));
  declare(fold, callee, type, operands, count);
  bool takes_flags = type_is_fp(fold->type) && str_equal(type, fold->type->text);
  return emit(fold, role, type, "call %.*s%.*s%.*s @%.*s(%.*s)%s",
              STR_ARG(takes_flags ? flag_words(fold) : STR("")), STR_ARG(convention_of(fold, callee)),
              STR_ARG(type), STR_ARG(callee), STR_ARG(text_str(&arguments)),
              fold->folder->function->is_strictfp ? " strictfp" : "");
}

// A strictfp function may hold only the constrained forms of FP operations.
static Operand emit_constrained(Fold *fold, const char *role, const char *opcode, Str type,
                                const Operand *values, uint32_t count) {
  Operand operands[4] = {values[0], values[count - 1]};
  Text name = {.arena = fold->arena};
  text_format(&name, "llvm.experimental.constrained.%s.%.*s", opcode, STR_ARG(type_suffix(fold, type)));
  if (count == 1)
    text_format(&name, ".%.*s", STR_ARG(type_suffix(fold, values[0].type)));
  if (strcmp(opcode, "fptosi") != 0)
    operands[count++] = (Operand){STR("metadata"), STR("!\"round.dynamic\"")};
  operands[count++] = (Operand){STR("metadata"), STR("!\"fpexcept.strict\"")};
  return emit_call(fold, role, text_str(&name), type, operands, count);
}

Operand emit_arithmetic(Fold *fold, const char *role, const char *opcode, Operand a, Operand b) {
  if (*opcode == 'f' && fold->folder->function->is_strictfp)
    return emit_constrained(fold, role, opcode, a.type, (Operand[]){a, b}, 2);
  return emit(fold, role, a.type, "%s %.*s%.*s %.*s, %.*s", opcode,
              STR_ARG(*opcode == 'f' ? flag_words(fold) : STR("")), STR_ARG(a.type), STR_ARG(a.text),
              STR_ARG(b.text));
}

Operand emit_cast(Fold *fold, const char *role, const char *opcode, Operand value, Str type) {
  if (strstr(opcode, "fp") && fold->folder->function->is_strictfp)
    return emit_constrained(fold, role, opcode, type, &value, 1);
  return emit(fold, role, type, "%s %.*s %.*s to %.*s", opcode, STR_ARG(value.type), STR_ARG(value.text),
              STR_ARG(type));
}

Operand emit_splat(Fold *fold, Operand scalar) {
  Str type = str_format(fold->arena, "<%u x %.*s>", fold->type->lanes, STR_ARG(scalar.type));
  Operand first = emit(fold, "lane", type, "insertelement %.*s poison, %.*s %.*s, i64 0", STR_ARG(type),
                       STR_ARG(scalar.type), STR_ARG(scalar.text));
  return emit(fold, "splat", type, "shufflevector %.*s %.*s, %.*s poison, %.*s zeroinitializer",
              STR_ARG(type), STR_ARG(first.text), STR_ARG(type), STR_ARG(integer_type(fold, 32)));
}

void emit_store(Fold *fold, Operand value, Operand address) {
  add_line(fold, str_format(fold->arena, "store %.*s %.*s, %.*s %.*s", STR_ARG(value.type),
                            STR_ARG(value.text), STR_ARG(address.type), STR_ARG(address.text)));
}

static Str number_text(const Fold *fold, const FpFormat *format, double value) {
  Str decimal = str_format(fold->arena, "%.6e", value);
  if (isfinite(value) && strtod(decimal.data, NULL) == value)
    return decimal;
  uint64_t sign = signbit(value) && !isnan(value);
  if (format->bits == 16)
    return str_format(fold->arena, "0xH%04X",
                      isnan(value) ? 0x7e00 : (unsigned)(sign << 15 | format_encode(format, fabs(value))));
  return str_format(fold->arena, "0x%016llX",
                    isnan(value) ? 0x7ff8000000000000ULL : (unsigned long long)double_bits(value));
}

void emit_tolerance(Fold *fold, float ulps) {
  text_format(&fold->body, ", !fpmath !{float %.*s}",
              STR_ARG(number_text(fold, &fp_formats[TYPE_FLOAT], ulps)));
}

Operand constant_operand(const Fold *fold, const double *lanes, uint32_t count) {
  const IrType *type = fold->type;
  Text text = {.arena = fold->arena};
  for (uint32_t i = 0; i < count; i++) {
    Str number = number_text(fold, format_of(type), lanes[i]);
    if (!type->lanes)
      return (Operand){type->text, number};
    text_format(&text, "%s%.*s %.*s",
                count == 1 ? "splat ("
                : i        ? ", "
                           : "<",
                STR_ARG(type->scalar->text), STR_ARG(number));
  }
  text_add_char(&text, count == 1 ? ')' : '>');
  return (Operand){type->text, text_str(&text)};
}

static void add_edit(Fold *fold, uint32_t offset, uint32_t length, Str text) {
  PUSH(fold->arena, &fold->result->edits, (Edit){offset, length, text});
}

static void add_to_replacement(Fold *fold, Str lines) {
  Str *replacement = &fold->result->replacement;
  *replacement = replacement->length
                     ? str_format(fold->arena, "%.*s\n%.*s", STR_ARG(*replacement), STR_ARG(lines))
                     : lines;
}

void insert_body_before(Fold *fold, const IrValue *instruction) {
  Str lines = text_str(&fold->body);
  add_edit(fold, instruction->offset, 0, str_format(fold->arena, "%.*s\n", STR_ARG(lines)));
  add_to_replacement(fold, lines);
  fold->body = (Text){.arena = fold->arena};
}

// The call's name stays, so that no line that uses it has to change. IR has no plain copy, but a bitcast is
// one.
void finish_with(Fold *fold, Action action, Operand result, Str summary) {
  Str body = text_str(&fold->body);
  const char *newline = body.length ? memrchr(body.data, '\n', body.length) : NULL;
  Str last = newline ? str_between(newline + 1, str_end(body)) : body;
  if (!str_starts(last, str_format(fold->arena, "%.*s = ", STR_ARG(result.text)).data)) {
    add_line(fold, str_format(fold->arena, "%s = bitcast %.*s %.*s to %.*s", fold->call->name,
                              STR_ARG(fold->type->text), STR_ARG(result.text), STR_ARG(fold->type->text)));
    body = text_str(&fold->body);
  } else {
    body = str_format(fold->arena, "%.*s%s%.*s", (int)(last.data - body.data), body.data, fold->call->name,
                      STR_ARG(str_skip(last, result.text.length)));
  }
  add_edit(fold, fold->call->offset, fold->text.whole.length, body);
  add_to_replacement(fold, body);
  fold->result->action = action;
  fold->result->summary = summary;
  fold->result->hint = (Str){0};
}

void finish_as_call_to(Fold *fold, Action action, Str callee, Str summary) {
  const CallText *text = &fold->text;
  Str before = str_between(text->whole.data, text->convention.data),
      type = str_between(str_end(text->convention), text->callee.data),
      after = str_between(str_end(text->callee), str_end(text->whole));
  declare(fold, callee, fold->type->text, text->operands, text->argument_count);
  Str call = str_format(fold->arena, "%.*s%.*s%.*s@%.*s%.*s", STR_ARG(before),
                        STR_ARG(convention_of(fold, callee)), STR_ARG(type), STR_ARG(callee), STR_ARG(after));
  add_edit(fold, fold->call->offset, text->whole.length, call);
  fold->result->replacement = call;
  fold->result->action = action;
  fold->result->summary = summary;
  fold->result->hint = (Str){0};
}
