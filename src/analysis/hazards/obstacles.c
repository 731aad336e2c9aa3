// Says of each open hazard what stood in the way of a proof, and tries assumptions until one settles it.
#include "analysis/hazards/checker.h"

static bool follows_from_loop(const IrFunction *function, ValueId id, int depth) {
  const IrValue *value = ir_value(function, id);
  bool follows = value->op == OP_PHI && ir_loop_headed_by(function, value->block) && type_is_fp(value->type);
  for (uint32_t i = 0; depth && !follows && type_is_fp(value->type) && i < MIN(value->operand_count, 3); i++)
    follows = follows_from_loop(function, value->operands[i], depth - 1);
  return follows;
}

static Str obstacle_at(const Checker *checker, const Root *root, ValueId id) {
  enum { LOOP_DEPTH = 5 };
  const IrFunction *function = root->premises.function;
  ValueId unknown = find_sources(checker, root, id, FC_NAN, false).unknown;
  const IrValue *value = unknown == NONE ? NULL : ir_value(function, unknown);
  uint32_t line = value ? program_item(checker->program, root->function)->line + value->line + 1 : 0;
  if (ir_has_gaps(function))
    return STR("lines of this function are missing, so it cannot be run");
  if (value && value->op == OP_LOAD)
    return str_format(checker->arena, "the load on line %u may read anything%s", line,
                      checker->program->options.assumes_no_alias
                          ? ""
                          : "; if a store to other memory is why, the no-alias option helps");
  if (value)
    return str_format(checker->arena, "nothing is known of the value on line %u", line);
  if (function->rewriting_flags & (FLAG_REASSOC | FLAG_ARCP))
    return STR("no input was found for the formula as it is written, but fast-math flags allow others");
  return follows_from_loop(function, id, LOOP_DEPTH)
             ? STR("no input was found, but the bounds on what a loop builds up allow it")
             : STR("no input was found, but the operands' ranges allow it");
}

static bool is_open(const Hazard *hazard) {
  return !hazard->is_confirmed && !hazard->is_disproved && hazard->cause == NONE &&
         !hazard->assumption.length;
}

static void try_on_all_inputs(Checker *checker, const char *set) {
  bool *is_left = NEW(checker->arena, bool, checker->check.hazards.count), has_open = false;
  EACH(hazard, &checker->check.hazards)
    has_open |= is_open(hazard) && hazard->kind == HAZARD_BIRTH;
  if (!has_open)
    return;
  Assumptions narrower = assumptions_with_rest(checker, set, true);
  Root root = solve_root(checker, checker->check.function, &narrower);
  EACH(copy, &checker->copies) {
    const Hazard *hazard = &checker->check.hazards.data[copy->hazard];
    is_left[copy->hazard] |= !is_open(hazard) || hazard->kind != HAZARD_BIRTH || copy->root ||
                             (classes_born_at(&root, copy->id) & hazard->classes);
  }
  for (uint32_t i = 0; i < checker->check.hazards.count; i++)
    if (!is_left[i])
      checker->check.hazards.data[i].assumption =
          str_format(checker->arena, "%.*s:*=%s", STR_ARG(checker->check.name), set);
}

// For a hazard that has one copy, in the function's own lines.
static Str assumption_on_operand(const Checker *checker, ValueId id, const Hazard *hazard) {
  static const char *const sets[] = {">=0",        ">0",         "[-1,1]",  "finite and nonzero",
                                     "[1e-6,1e6]", "[-1e6,1e6]", "[-10,10]"};
  const Root *root = checker->roots.data;
  const IrFunction *function = root->premises.function;
  const IrValue *value = ir_value(function, id);
  for (size_t set = 0; set < COUNT_OF(sets); set++)
    for (uint32_t i = value->operand_count; i-- > 0;) {
      const IrValue *operand = ir_operand(function, value, i);
      if (!type_is_fp(operand->type) || !operand->name || value->operands[i] >= function->instruction_end)
        continue;
      Assumption assumption;
      Str text =
          str_format(checker->arena, "%.*s:%s=%s", STR_ARG(checker->check.name), operand->name, sets[set]);
      flow_move_before(root->flow, id);
      Fact fact = *flow_known(root->flow, value->operands[i]);
      if (parse_assumption(text, &assumption))
        apply_assumption_to(&fact, operand->type, &assumption);
      flow_suppose(root->flow, value->operands[i], fact);
      uint8_t notes = flow_notes_of(root->flow, value);
      flow_move_before(root->flow, NONE);
      if (fact.fp.classes && !(notes & (hazard->classes == FC_NAN ? MAKES_NAN : MAKES_INFINITY)))
        return text;
    }
  return (Str){0};
}

void explain_open_hazards(Checker *checker) {
  static const char *const sets[] = {"[-1e6,1e6]", "[1e-6,1e6]"};
  for (size_t i = 0; checker->check.assumes_finite && i < COUNT_OF(sets); i++)
    try_on_all_inputs(checker, sets[i]);
  uint32_t *counts = NEW(checker->arena, uint32_t, checker->check.hazards.count);
  EACH(copy, &checker->copies)
    counts[copy->hazard]++;
  EACH(copy, &checker->copies) {
    Hazard *hazard = &checker->check.hazards.data[copy->hazard];
    if (hazard->is_confirmed || hazard->cause != NONE || hazard->obstacle.length)
      continue;
    hazard->obstacle = hazard->kind == HAZARD_DEAD_TEST
                           ? STR("no input was found that brings a NaN here")
                           : obstacle_at(checker, &checker->roots.data[copy->root], copy->id);
    if (is_open(hazard) && hazard->kind == HAZARD_BIRTH && !copy->root && counts[copy->hazard] == 1)
      hazard->assumption = assumption_on_operand(checker, copy->id, hazard);
  }
}
