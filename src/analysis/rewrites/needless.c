#include "analysis/rewrites/needless.h"

#include "analysis/findings/explanation.h"

// The operand that a minimum or a maximum always gives, or NONE.
static uint32_t winner_of(const IrValue *choice, const FpSet sets[2]) {
  if (fp_has(&sets[0], FC_NAN) || fp_has(&sets[1], FC_NAN) ||
      (mirrored(sets[0].classes) & sets[1].classes & FC_ZERO))
    return NONE;
  unsigned outcomes = fp_compare(&sets[0], &sets[1], format_of(choice->type)),
           losing = op_has(choice->op, IS_MAXIMUM) ? CMP_LESS : CMP_GREATER;
  return !(outcomes & losing) ? 0 : !(predicate_swapped(outcomes) & losing) ? 1 : NONE;
}

// The operand that the instruction leaves as it is, or NONE.
static uint32_t unchanged_operand(Reasoner *reasoner, ValueId id, const IrValue *value) {
  FpSet sets[2] = {};
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (!(sets[i] = fact_at_use(reasoner, value->operands[i], id).fp).classes)
      return NONE;
  return value->op != OP_FABS ? winner_of(value, sets) : fp_has(&sets[0], FC_NEGATIVE | FC_NAN) ? NONE : 0;
}

NeedlessList find_needless(const Findings *findings) {
  const IrFunction *function = findings->ir;
  NeedlessList found = {0};
  Reasoner reasoner = {0};
  Uses uses = ir_find_uses(function, findings->arena);
  for (ValueId id = function->argument_count; id < function->instruction_end; id++) {
    const IrValue *value = ir_value(function, id);
    const Fact *fact = fact_of(findings->facts, id);
    IndexVec users = users_of(&uses, id);
    if (!users.count || !value->name || !type_is_number(value->type) || fact_is_empty(fact, value->type))
      continue;
    if (op_is_test(value->op) && type_is_fp(ir_operand(function, value, 0)->type) &&
        int_is_constant(&fact->integer)) {
      bool decides = false;
      EACH(user, &users)
        decides |= ir_value(function, *user)->op == OP_BRANCH;
      PUSH(findings->arena, &found,
           (Needless){decides ? NEEDLESS_BRANCH : NEEDLESS_COMPARE, id, NONE, fact->integer.ones != 0});
    } else if (value->op == OP_FABS || (op_has(value->op, CHOOSES) && type_is_fp(value->type))) {
      reasoner = reasoner.flow ? reasoner : open_reasoner(findings);
      uint32_t operand = unchanged_operand(&reasoner, id, value);
      if (operand != NONE && ir_operand(function, value, operand)->name)
        PUSH(findings->arena, &found,
             (Needless){value->op == OP_FABS ? NEEDLESS_FABS : NEEDLESS_CLAMP, id, value->operands[operand],
                        false});
    }
  }
  return found;
}
