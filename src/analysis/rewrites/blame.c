// The flags that a rewrite adds and drops, and what a pass did that makes it wrong.
#include "analysis/rewrites/rewrite.h"

#include "analysis/rewrites/matching.h"
#include "ir/print.h"

FlagChanges find_flag_changes(const Rewrite *rewrite) {
  enum { WRITTEN_FLAGS = FLAG_IN_REGROUPING - 1 };
  const IrFunction *before = rewrite->functions[SOURCE], *after = rewrite->functions[TARGET];
  FlagChanges changes = {0};
  if (!before || !after)
    return changes;
  const ValueId *matches = match_instructions(before, after, rewrite->arena);
  for (ValueId id = after->argument_count; id < after->instruction_end; id++) {
    const IrValue *value = ir_value(after, id),
                  *old = matches[id] == NONE ? nullptr : ir_value(before, matches[id]);
    uint32_t changed =
        old && old->op == value->op && value->name ? (old->flags ^ value->flags) & WRITTEN_FLAGS : 0;
    if (changed)
      PUSH(rewrite->arena, &changes, (FlagChange){id, changed & value->flags, changed & old->flags});
  }
  return changes;
}

// As in "0.0 / 0.0", with what the run gave an instruction.
static Str phrase_operands(const Rewrite *rewrite, const IrValue *value) {
  const IrFunction *function = rewrite->functions[TARGET];
  const char *sign = value->op == OP_FADD || value->op == OP_ADD   ? " + "
                     : value->op == OP_FSUB || value->op == OP_SUB ? " - "
                     : value->op == OP_FMUL || value->op == OP_MUL ? " * "
                     : value->op == OP_FDIV                        ? " / "
                                                                   : nullptr;
  Text text = {.arena = rewrite->arena};
  for (uint32_t i = 0; sign && i < value->operand_count; i++)
    text_join(
        &text, sign,
        describe_exactly(rewrite->arena, ir_operand(function, value, i)->type,
                         &rewrite->refinement.difference->runs[TARGET].trace.values[value->operands[i]]));
  return sign ? text_str(&text) : STR("an input");
}

Str blame_pass(const Rewrite *rewrite) {
  static const char *const deeds[] = {[DIFFERS_IN_VALUE] = "changed the result",
                                      [DIFFERS_IN_POISON] = "brought in poison",
                                      [DIFFERS_IN_MEMORY] = "changed what is left in memory",
                                      [DIFFERS_IN_DEFINEDNESS] = "brought in undefined behaviour"};
  const Difference *difference = rewrite->refinement.difference;
  FlagChanges changes = find_flag_changes(rewrite);
  EACH(change, &changes) {
    const IrValue *value = ir_value(rewrite->functions[TARGET], change->value);
    uint32_t guilty = change->added & rewrite->broken_flags;
    if (change->value == rewrite->parting[TARGET] && guilty)
      return str_format(rewrite->arena, "%.*s added `%.*s` to `%s`, which %.*s breaks",
                        STR_ARG(rewrite->pass), STR_ARG(ir_describe_all_flags(rewrite->arena, guilty)),
                        value->name, STR_ARG(phrase_operands(rewrite, value)));
  }
  return str_format(rewrite->arena, "%.*s %s", STR_ARG(rewrite->pass), deeds[difference->kind]);
}
