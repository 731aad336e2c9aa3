// What a hazard is, in a few words.
#include "analysis/hazards/checker.h"
#include "analysis/reasons/reasons.h"
#include "ir/print.h"

#include <ctype.h>

static const char *name_of_classes(unsigned classes) { return classes == FC_NAN ? "NaN" : "an infinity"; }

Str describe_possible(const Checker *checker, const Root *root, ValueId id, const Hazard *hazard) {
  const IrValue *value = ir_value(root->premises.function, id);
  if (hazard->kind == HAZARD_DEAD_TEST)
    return str_format(checker->arena, "`%s` makes this test for NaN constant", hazard->promise);
  if (hazard->kind == HAZARD_BROKEN_PROMISE)
    return str_format(checker->arena, "%s may come here", name_of_classes(hazard->classes));
  flow_move_before(root->flow, id);
  const char *how = hazard->classes == FC_NAN ? how_nan_arises(root->flow, value)
                                              : how_infinity_arises(value, flow_notes(root->flow, id));
  flow_move_before(root->flow, NONE);
  return str_format(checker->arena, "%s may come from %s", name_of_classes(hazard->classes), how);
}

// As in "0 / 0" or "sqrt(-0.25)".
static Str describe_computation(Arena *arena, const IrType *type, const Meeting *meeting) {
  static const char *const signs[OP_COUNT] = {
      [OP_FADD] = "+", [OP_FSUB] = "-", [OP_FMUL] = "*", [OP_FDIV] = "/"};
  Str numbers[3];
  for (uint32_t i = 0; i < 3; i++)
    numbers[i] = ir_describe_number(arena, type, meeting->operands[i]);
  if (signs[meeting->op])
    return str_format(arena, "%.*s %s %.*s", STR_ARG(numbers[0]), signs[meeting->op], STR_ARG(numbers[1]));
  if (meeting->op == OP_FMA || meeting->op == OP_FMULADD || meeting->op == OP_MAD)
    return str_format(arena, "%.*s * %.*s + %.*s", STR_ARG(numbers[0]), STR_ARG(numbers[1]),
                      STR_ARG(numbers[2]));
  Text text = {.arena = arena};
  for (const char *letter = operations[meeting->op].name; *letter; letter++)
    text_add_char(&text, (char)tolower(*letter));
  for (uint32_t i = 0; i < meeting->operand_count; i++)
    text_format(&text, "%s%.*s", i ? ", " : "(", STR_ARG(numbers[i]));
  text_add_char(&text, ')');
  return text_str(&text);
}

Str describe_meeting(const Checker *checker, const Hazard *hazard, const Meeting *meeting) {
  Arena *arena = checker->arena;
  if (hazard->kind == HAZARD_DEAD_TEST)
    return str_format(arena, "a NaN comes to this test, which `%s` makes constant", hazard->promise);
  if (hazard->kind == HAZARD_BROKEN_PROMISE)
    return str_format(arena, "%s comes here", name_of_classes(hazard->classes));
  const IrFunction *function = function_at(checker->program, hazard->function)->reading.ir;
  const IrValue *value = ir_value(function, hazard->id);
  const IrType *first = ir_operand(function, value, 0)->type, *type = type_is_fp(first) ? first : value->type;
  Str computation = describe_computation(arena, type, meeting);
  bool is_step = meeting->op != value->op && op_family(value->op) == FAMILY_REDUCTION;
  return str_format(arena, "%.*s gives %s%s%s%s", STR_ARG(computation),
                    hazard->classes == FC_NAN ? "NaN"
                    : meeting->result < 0     ? "-inf"
                                              : "inf",
                    is_step ? " within `" : "", is_step ? value->symbol : "", is_step ? "`" : "");
}

Str describe_caveat(const Checker *checker, const Catch *caught) {
  Text text = {.arena = checker->arena};
  EACH(name, &caught->trace.unknown_calls)
    text_join(&text, "; ",
              str_format(text.arena,
                         op_family(operation_named(*name).op) == FAMILY_EXCHANGE
                             ? "every thread at `@%.*s` has these inputs"
                             : "it rests on what the unknown `@%.*s` does",
                         STR_ARG(*name)));
  if (caught->needs_choice)
    text_join(&text, "; ",
              usual_choice(checker->hunt.world.module) == CHOICE_FIRST
                  ? STR("it needs multiply-adds to be fused")
                  : STR("it needs multiply-adds not to be fused"));
  if (caught->trace.end != RUN_RETURNED)
    text_join(&text, "; ", STR("the run was not followed to its end"));
  return text_str(&text);
}
