// Pairs of phis that do one job: a Kahan sum with its compensation, and a minimum or maximum with its index.
// Each is matched step by step along the whole chain, so unrolled copies count and near misses do not.
#include "analysis/recurrences/cycle.h"

#include "ir/counter.h"

enum { MAX_UNROLLED_STEPS = 32, MAX_PAIRED_PHIS = 64 };

// One step of a minimum or a maximum.
typedef struct {
  ValueId running, candidate;
} Extreme;

const char *idiom_name(Idiom idiom) {
  static const char *const names[] = {"", "kahan", "argmin", "argmax"};
  return names[idiom];
}

static ValueId next_of(const Cycle *cycle, const Recurrence *recurrence) {
  return phi_next(cycle->function, cycle->loop, cycle_value(cycle, recurrence->phi));
}

static const IrValue *if_operation(const Cycle *cycle, ValueId id, Op op) {
  return id != NONE && in_loop(cycle, id) && cycle_value(cycle, id)->op == op ? cycle_value(cycle, id) : NULL;
}

// The earlier compensation within a term, which is `x - c` or, where c has the other sign, `x + c`.
static ValueId compensation_in(const Cycle *cycle, ValueId term, bool is_subtracted,
                               const Recurrence *error) {
  const IrValue *value = cycle_value(cycle, term);
  if (value->op == OP_FMULADD || value->op == OP_FMA) {
    const IrValue *negation = if_operation(cycle, value->operands[2], OP_FNEG);
    return !is_subtracted ? value->operands[2] : negation ? negation->operands[0] : NONE;
  }
  if (value->op != (is_subtracted ? OP_FSUB : OP_FADD))
    return NONE;
  EACH(id, &error->chain) {
    if (*id == value->operands[0] && !is_subtracted)
      return *id;
  }
  return value->operands[1];
}

// Goes back over one step: t = s + y, and c = (t - s) - y or y - (t - s).
static bool undo_kahan_step(const Cycle *cycle, const Recurrence *error, ValueId *sum,
                            ValueId *compensation) {
  const IrValue *total = if_operation(cycle, *sum, OP_FADD),
                *lost = if_operation(cycle, *compensation, OP_FSUB);
  for (uint32_t side = 0; total && lost && side < 2; side++) {
    const IrValue *gained = if_operation(cycle, lost->operands[side], OP_FSUB);
    ValueId term = lost->operands[!side];
    if (!gained || gained->operands[0] != *sum ||
        total->operands[total->operands[0] == term] != gained->operands[1] ||
        total->operands[total->operands[0] != term] != term)
      continue;
    *sum = gained->operands[1];
    *compensation = compensation_in(cycle, term, side == 0, error);
    return true;
  }
  return false;
}

static bool is_kahan_pair(const Cycle *cycle, const Recurrence *total, const Recurrence *error) {
  ValueId sum = next_of(cycle, total), compensation = next_of(cycle, error);
  for (int step = 0; step < MAX_UNROLLED_STEPS && undo_kahan_step(cycle, error, &sum, &compensation); step++)
    if (sum == total->phi && compensation == error->phi)
      return true;
  return false;
}

static void pair(Recurrence *own, const Recurrence *other, Idiom idiom, const char *label) {
  own->idiom = idiom;
  own->partner = other->phi;
  own->label = label;
}

static void describe_kahan(const Cycle *cycle, Recurrence *sum, Recurrence *error) {
  pair(sum, error, IDIOM_KAHAN, "Kahan sum");
  pair(error, sum, IDIOM_KAHAN, "Kahan compensation");
  bool may_cancel = cycle_value(cycle, next_of(cycle, error))->flags & FLAG_REASSOC;
  sum->cause = error->cause =
      str_format(cycle->arena, "`%s` carries the rounding error of `%s` into the next step%s",
                 cycle_name(cycle, error->phi), cycle_name(cycle, sum->phi),
                 may_cancel ? "; its `reassoc` lets LLVM simplify that error to 0"
                            : ", so the steps must stay in sequence");
  sum->blamed = error->blamed = next_of(cycle, error);
  sum->refusal = error->refusal =
      (Obstacle){REMEDY_NONE, STR("a Kahan sum needs each step's rounding error before the next")};
}

// The predicate under which the choice takes a new index, as `candidate predicate running value`.
static unsigned taking_predicate(const Cycle *cycle, const Choice *choice, bool takes_if_true,
                                 const Extreme *step) {
  const IrValue *compare = cycle_value(cycle, choice->condition);
  if (compare->op != OP_ICMP && compare->op != OP_FCMP)
    return 0;
  unsigned predicate = compare->predicate ^ (takes_if_true ? 0U : CMP_ORDERED);
  for (uint32_t side = 0; side < 2; side++)
    if (cycle_same_value(cycle, cycle_unwidened(cycle, compare->operands[side]),
                         cycle_unwidened(cycle, step->candidate)) &&
        cycle_unwidened(cycle, compare->operands[!side]) == cycle_unwidened(cycle, step->running))
      return side ? predicate_swapped(predicate) : predicate;
  return 0;
}

static bool is_among(const IndexVec *chain, ValueId id) {
  EACH(member, chain) {
    if (*member == id)
      return true;
  }
  return false;
}

static bool read_extreme(const Cycle *cycle, const Recurrence *recurrence, ValueId id, Extreme *step) {
  id = cycle_value(cycle, id)->op == OP_TRUNC || cycle_value(cycle, id)->op == OP_FPTRUNC
           ? cycle_value(cycle, id)->operands[0]
           : id;
  const IrValue *value = cycle_value(cycle, id);
  Choice choice;
  if (!cycle_choice(cycle, id, &choice)) {
    if (value->op == OP_PHI || value->operand_count != 2)
      return false;
    choice = (Choice){NONE, value->operands[0], value->operands[1]};
  }
  *step = is_among(&recurrence->chain, choice.if_true) ? (Extreme){choice.if_true, choice.if_false}
                                                       : (Extreme){choice.if_false, choice.if_true};
  return true;
}

// The outcomes of `candidate ? running value` for which every step takes the new index; 0 if it is no pair.
static unsigned outcomes_of_pair(const Cycle *cycle, const Recurrence *extreme, const Recurrence *index) {
  ValueId best = next_of(cycle, extreme), place = next_of(cycle, index);
  unsigned wanted = kind_is_maximum(extreme->operation) ? CMP_GREATER : CMP_LESS, outcomes = 0;
  for (int steps = 0; steps < MAX_UNROLLED_STEPS && best != NONE && place != NONE; steps++) {
    Choice choice;
    Extreme step;
    if (!cycle_choice(cycle, place, &choice) || !read_extreme(cycle, extreme, best, &step))
      return 0;
    bool takes_if_true = !is_among(&index->chain, choice.if_true);
    unsigned predicate = taking_predicate(cycle, &choice, takes_if_true, &step);
    if ((predicate & (CMP_LESS | CMP_GREATER)) != wanted ||
        (outcomes && outcomes != (predicate & CMP_ORDERED)) ||
        !kind_fits_compare(extreme->operation, cycle, cycle_value(cycle, choice.condition)) ||
        takes_if_true != is_among(&index->chain, choice.if_false))
      return 0;
    outcomes = predicate & CMP_ORDERED;
    best = cycle_unwidened(cycle, step.running);
    place = takes_if_true ? choice.if_false : choice.if_true;
    if (best == extreme->phi && place == index->phi)
      return outcomes;
  }
  return 0;
}

// LLVM takes such a pair only as an intrinsic and a select, keeping the last of equal values.
static void judge_pair(Cycle *cycle, Recurrence *extreme, const Recurrence *index, bool keeps_last) {
  if (!extreme->shares_partial)
    return;
  Choice choice;
  cycle_choice(cycle, next_of(cycle, index), &choice);
  ValueId taken = choice.if_true == index->phi ? choice.if_false : choice.if_true;
  taken = cycle_value(cycle, taken)->op == OP_TRUNC ? cycle_value(cycle, taken)->operands[0] : taken;
  const char *reason =
      !keeps_last ? "LLVM takes such a pair only if it keeps the last of equal values, as `<=` or `>=` does"
      : cycle_value(cycle, next_of(cycle, extreme))->op == OP_SELECT
          ? "LLVM takes such a pair only with the intrinsic for the minimum or maximum"
      : users_of(&cycle->uses, extreme->phi).count != 2 ? NULL
      : !is_header_phi(cycle, taken) ||
              (index->operation != KIND_LAST_SIGNED && index->operation != KIND_LAST_UNSIGNED)
          ? "LLVM takes such a pair only if the index is a rising counter itself"
          : "";
  if (reason)
    extreme->refusal = (Obstacle){*reason ? REMEDY_NONE : REMEDY_NOT_NEEDED, str_from(reason)};
}

static void describe_extreme(Cycle *cycle, Recurrence *extreme, Recurrence *index, unsigned outcomes) {
  bool is_maximum = outcomes & CMP_GREATER, keeps_last = outcomes & CMP_EQUAL;
  Idiom idiom = is_maximum ? IDIOM_ARGMAX : IDIOM_ARGMIN;
  pair(extreme, index, idiom, is_maximum ? "argmax value" : "argmin value");
  pair(index, extreme, idiom, is_maximum ? "argmax index" : "argmin index");
  judge_pair(cycle, extreme, index, keeps_last);
  extreme->cause = str_format(cycle->arena, "its partial values decide `%s`, the place of the %s %s",
                              cycle_name(cycle, index->phi), keeps_last ? "last" : "first",
                              is_maximum ? "maximum" : "minimum");
  extreme->blamed = index->phi;
  if (!extreme->shares_partial && extreme->category != CATEGORY_REDUCTION)
    extreme->refusal =
        (Obstacle){REMEDY_NONE, STR("LLVM takes such a pair only as one integer intrinsic and one `select`, "
                                    "and only if nothing but the index is used afterwards")};
}

void find_idioms(Cycle *cycle, Recurrence *entries, uint32_t count) {
  for (Recurrence *own = entries; count <= MAX_PAIRED_PHIS && own < entries + count; own++) {
    bool is_fp = type_is_fp(cycle_value(cycle, own->phi)->type);
    for (Recurrence *other = entries; other < entries + count && !own->idiom && own->chain.count; other++) {
      if (other == own || other->idiom || !other->chain.count)
        continue;
      unsigned outcomes =
          kind_is_extreme(own->operation) && other->takes_counter ? outcomes_of_pair(cycle, own, other) : 0;
      if (outcomes)
        describe_extreme(cycle, own, other, outcomes);
      else if (is_fp && is_kahan_pair(cycle, own, other))
        describe_kahan(cycle, own, other);
    }
  }
}
