#include "analysis/reasons/reasons.h"

#include "domain/fp/describe.h"
#include "ir/print.h"

Str name_of_value(const Reasoner *reasoner, ValueId id) {
  const IrValue *value = ir_value(flow_function(reasoner->flow), id);
  Str name = value->op == OP_RET ? STR("the result") : ir_describe_value(reasoner->arena, value);
  const InlinedCall *inlined = ir_inlined_call(flow_function(reasoner->flow), id);
  if (value->name && inlined)
    return str_format(reasoner->arena, "`%.*s` of `@%.*s`", STR_ARG(name), STR_ARG(inlined->callee->name));
  Str in_source = id < reasoner->naming->function->instruction_end
                      ? name_in_source(reasoner->naming, reasoner->definition, id)
                      : (Str){0};
  if (value->name && in_source.length && !str_equal(in_source, str_skip(name, 1)))
    return str_format(reasoner->arena, "`%.*s` (`%.*s`)", STR_ARG(name), STR_ARG(in_source));
  return value->name ? str_format(reasoner->arena, "`%.*s`", STR_ARG(name)) : name;
}

Str phrase_claim(Arena *arena, const IrType *type, const Fact *claim) {
  if (type_is_fp(type)) {
    Str range = describe_range(arena, &claim->fp, type);
    return str_format(arena, "%.*s%s%.*s", STR_ARG(describe_classes(arena, &claim->fp, type)),
                      range.length ? ", within " : "", STR_ARG(range));
  }
  if (!type_is_int(type) || int_is_empty(&claim->integer))
    return STR("restricted");
  if (type->bits == 1 && int_is_constant(&claim->integer))
    return claim->integer.ones ? STR("always true") : STR("always false");
  IntSet any = int_any(type->bits);
  for (int is_signed = 1; is_signed >= 0; is_signed--) {
    Wide least = int_least(&claim->integer, type->bits, is_signed),
         greatest = int_greatest(&claim->integer, type->bits, is_signed);
    if (least != int_least(&any, type->bits, is_signed) ||
        greatest != int_greatest(&any, type->bits, is_signed))
      return is_signed ? str_format(arena, "within [%lld, %lld]", (long long)least, (long long)greatest)
                       : str_format(arena, "within [%llu, %llu] as unsigned", (unsigned long long)least,
                                    (unsigned long long)greatest);
  }
  return STR("restricted in its bits");
}

// 1, 2 and 3 stand for the operands.
static const char *template_for(const IrValue *value, bool is_same) {
  static const char *const templates[OP_COUNT] = {
      [OP_FADD] = "adds 1 and 2",
      [OP_ADD] = "adds 1 and 2",
      [OP_FSUB] = "subtracts 2 from 1",
      [OP_SUB] = "subtracts 2 from 1",
      [OP_FMUL] = "multiplies 1 by 2",
      [OP_MUL] = "multiplies 1 by 2",
      [OP_FDIV] = "divides 1 by 2",
      [OP_UDIV] = "divides 1 by 2",
      [OP_SDIV] = "divides 1 by 2",
      [OP_FREM] = "is the remainder of 1 by 2",
      [OP_UREM] = "is the remainder of 1 by 2",
      [OP_SREM] = "is the remainder of 1 by 2",
      [OP_FNEG] = "negates 1",
      [OP_FABS] = "is the absolute value of 1",
      [OP_COPYSIGN] = "is 1 with the sign of 2",
      [OP_FMA] = "multiplies 1 by 2 and adds 3",
      [OP_FMULADD] = "multiplies 1 by 2 and adds 3",
      [OP_SQRT] = "is the square root of 1",
      [OP_FPEXT] = "widens 1",
      [OP_ZEXT] = "widens 1",
      [OP_SEXT] = "widens 1",
      [OP_FPTRUNC] = "narrows 1",
      [OP_TRUNC] = "narrows 1",
      [OP_SITOFP] = "converts the integer 1",
      [OP_UITOFP] = "converts the unsigned integer 1",
      [OP_FPTOSI] = "converts 1",
      [OP_FPTOUI] = "converts 1",
      [OP_BITCAST] = "has the bits of 1",
      [OP_AND] = "keeps the bits of 1 that 2 has",
      [OP_OR] = "joins the bits of 1 and 2",
      [OP_XOR] = "flips the bits of 1 that 2 has",
      [OP_SHL] = "shifts 1 left by 2",
      [OP_LSHR] = "shifts 1 right by 2",
      [OP_ASHR] = "shifts 1 right by 2",
      [OP_SELECT] = "chooses 2 if 1 holds, and otherwise 3",
      [OP_FREEZE] = "freezes 1",
      [OP_COPY] = "is 1",
      [OP_RET] = "is 1",
      [OP_FCMP] = "compares 1 with 2",
      [OP_ICMP] = "compares 1 with 2",
      [OP_EXTRACT_ELEMENT] = "is a lane of 1",
      [OP_INSERT_ELEMENT] = "puts 2 into 1",
      [OP_SHUFFLE] = "takes its lanes from 1 and 2",
      [OP_EXTRACT_VALUE] = "is a member of 1",
      [OP_INSERT_VALUE] = "puts 2 into 1",
      [OP_ANY_ELEMENT] = "loads one of the values that its array was filled with",
      [OP_ANY_STORED] = "loads an element that an earlier loop has stored",
      [OP_LOAD] = "is loaded from a global that nothing writes"};
  if (is_same && value->op == OP_FMUL)
    return "is the square of 1";
  if (value->op == OP_COPY && (value->flags & FLAG_MAY_BE_FORWARDED))
    return "loads 1 again, since nothing in between can write there";
  if (value->op == OP_COPY && (value->flags & FLAG_PROMOTED))
    return "loads 1 back from its stack slot";
  return templates[value->op];
}

Str phrase_operation(const Reasoner *reasoner, ValueId id) {
  const IrValue *value = ir_value(flow_function(reasoner->flow), id);
  if (value->op == OP_COPY && (value->flags & FLAG_DEFINED))
    return str_format(reasoner->arena, "is what `@%s` returns, which is %.*s", value->symbol,
                      STR_ARG(name_of_value(reasoner, value->operands[0])));
  if (op_family(value->op) == FAMILY_EXCHANGE)
    return str_format(reasoner->arena, "comes from what the threads at this call have as %.*s",
                      STR_ARG(name_of_value(reasoner, value->operands[op_has(value->op, EXCHANGES_SECOND)])));
  const char *template =
      template_for(value, value->operand_count > 1 && value->operands[0] == value->operands[1]);
  Text text = {.arena = reasoner->arena};
  for (; template && *template; template++)
    text_add(&text, is_digit(*template) ? name_of_value(reasoner, value->operands[*template - '1'])
                                        : (Str){template, 1});
  if (template)
    return text_str(&text);
  text_format(&text, "is `%s`", (value->flags & FLAG_CALL) && value->symbol ? value->symbol : "computed");
  for (uint32_t i = 0; i < MIN(value->operand_count, 3); i++)
    text_format(&text, "%s%.*s", i ? " and " : " of ", STR_ARG(name_of_value(reasoner, value->operands[i])));
  return text_str(&text);
}
