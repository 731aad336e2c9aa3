// Holds each `nnan`, `ninf` and `nofpclass` of the checked function against the facts that do without them.
#include "analysis/hazards/checker.h"

static bool has_operand_promise(const IrValue *value) {
  return (value->flags & (FLAG_NNAN | FLAG_NINF)) && value->op != OP_PHI && value->op != OP_SELECT;
}

// The classes of the value, and of the operands that its flags are about too: by the facts, or else in a
// witness.
static unsigned classes_at(const Checker *checker, const IrFunction *function, ValueId id,
                           const Catch *caught) {
  const IrValue *value = ir_value(function, id);
  unsigned classes = 0;
  for (uint32_t i = 0; i <= (has_operand_promise(value) ? value->operand_count : 0); i++) {
    ValueId other = i ? value->operands[i - 1] : id;
    if (type_is_fp(fact_type(function, ir_value(function, other))))
      classes |= caught && ir_value(function, other)->op != OP_CONSTANT
                     ? caught->seen[other]
                     : flow_known(checker->roots.data->flow, other)->fp.classes;
  }
  return classes;
}

static bool is_kept_by_proof(Checker *checker, const IrFunction *function, ValueId id, unsigned classes) {
  const IrValue *value = ir_value(function, id);
  bool is_kept = true;
  for (uint32_t i = 0; is_kept && i <= (has_operand_promise(value) ? value->operand_count : 0); i++) {
    ValueId other = i ? value->operands[i - 1] : id;
    is_kept = !type_is_fp(fact_type(function, ir_value(function, other))) ||
              !(flow_known(checker->roots.data->flow, other)->fp.classes & classes) ||
              is_disproved(checker, other, classes);
  }
  return is_kept;
}

// NULL if no witness brings one of the classes there.
static const Hazard *breaker_of(const Checker *checker, const IrFunction *function, ValueId id,
                                unsigned classes) {
  const Hazard *best = NULL;
  for (uint32_t i = 0; i < checker->check.hazards.count; i++) {
    const Hazard *hazard = &checker->check.hazards.data[i];
    const Catch *caught = &checker->catches[i];
    if (caught->is_found && (caught->seen[id] || !type_is_fp(ir_value(function, id)->type)) &&
        (classes_at(checker, function, id, caught) & classes) &&
        (!best || hazard_rank(hazard) < hazard_rank(best) ||
         (hazard_rank(hazard) == hazard_rank(best) && hazard->id == id)))
      best = hazard;
  }
  return best;
}

void check_promises(Checker *checker) {
  const Facts *facts = program_facts(checker->program, checker->check.function);
  const IrFunction *function = facts->function;
  Flow *flow = checker->roots.data->flow;
  for (ValueId id = 0; id < function->instruction_end; id++) {
    const IrValue *value = ir_value(function, id);
    if ((value->flags & (FLAG_SYNTHETIC | FLAG_PROMOTED)) ||
        (value->block != NONE && !facts->is_reached[value->block]))
      continue;
    unsigned promised = classes_poisoned_by(value->flags, function->env.fp) |
                        ir_promise(function, value)->limits.excluded_classes;
    unsigned resting = type_is_fp(fact_type(function, value))
                           ? flow_known(flow, id)->fp.classes & ~fact_of(facts, id)->fp.classes
                           : 0;
    resting &= checker->has_promises ? FC_NAN | FC_INF : promised;
    if (!promised && !resting)
      continue;
    flow_move_before(flow, value->block == NONE ? NONE : id);
    unsigned unproved = (classes_at(checker, function, id, NULL) & promised) | resting;
    flow_move_before(flow, NONE);
    const Hazard *breaker = unproved ? breaker_of(checker, function, id, unproved) : NULL;
    unproved = unproved && !breaker && is_kept_by_proof(checker, function, id, unproved) ? 0 : unproved;
    if (!promised && !unproved)
      continue;
    Written written = {checker->check.function, id};
    PromiseCheck check = {program_item(checker->program, written.function)->line + value->line,
                          promise_against(checker, written,
                                          breaker && (breaker->classes & unproved) ? breaker->classes
                                          : unproved                               ? unproved
                                                                                   : promised),
                          breaker    ? PROMISE_BROKEN
                          : unproved ? PROMISE_OPEN
                                     : PROMISE_PROVED,
                          {0}};
    Text text = {.arena = checker->arena};
    if (unproved)
      text_format(&text, "%s only by promise",
                  (unproved & FC_NAN) && (unproved & FC_INF) ? "finite"
                  : unproved & FC_NAN                        ? "not NaN"
                  : unproved & FC_INF                        ? "not infinite"
                                                             : "so");
    if (breaker)
      text_format(&text, "; `%s` breaks%s%.*s: %.*s",
                  breaker->promise ? breaker->promise
                  : check.promise  ? check.promise
                                   : "nofpclass",
                  breaker->witness.length ? " when " : "", STR_ARG(breaker->witness), STR_ARG(breaker->what));
    check.text = text_str(&text);
    PUSH(checker->arena, &checker->check.promises, check);
  }
}
