// Whether a phi's chain applies one associative operation, and which.
#include "analysis/recurrences/reduction.h"

static const char *name_of(const Reduction *reduction, ValueId id) {
  return cycle_name(reduction->cycle, id);
}
static uint32_t use_count(const Cycle *cycle, ValueId id) { return users_of(&cycle->uses, id).count; }
static bool is_compare(const IrValue *value) { return value->op == OP_ICMP || value->op == OP_FCMP; }

static bool is_lone_compare(const Cycle *cycle, ValueId id) {
  return is_compare(cycle_value(cycle, id)) && use_count(cycle, id) == 1;
}

static bool ignores_nan_and_zero_signs(const Cycle *cycle, const IrValue *value) {
  return (cycle->function->assumes_no_nans && cycle->function->assumes_no_signed_zeros) ||
         (value->flags & (FLAG_NNAN | FLAG_NSZ)) == (FLAG_NNAN | FLAG_NSZ);
}

static Kind combined_kind(Kind a, Kind b) {
  Kind low = MIN(a, b), high = MAX(a, b);
  if (low == KIND_NONE || low == high)
    return high;
  if (high <= KIND_ADD_WITH_SUBS)
    return KIND_ADD_WITH_SUBS;
  if (low == KIND_FADD && high == KIND_FMULADD)
    return KIND_FADD;
  return (low == KIND_FMIN && high == KIND_FMINNUM) || (low == KIND_FMAX && high == KIND_FMAXNUM) ? high
                                                                                                  : KIND_NONE;
}

static bool add_operation(Reduction *reduction, ValueId id, Kind kind) {
  Kind combined = combined_kind(reduction->kind, kind);
  if (combined == KIND_NONE)
    return reject(reduction, id,
                  "`%s` is another kind of operation than `%s`, so the two cannot be regrouped",
                  name_of(reduction, id), name_of(reduction, reduction->first_operation));
  if (combined == KIND_FADD && (kind == KIND_FMULADD || reduction->kind == KIND_FMULADD))
    llvm_misses(reduction, "the chain mixes `fadd` and `llvm.fmuladd`");
  if (reduction->kind == KIND_FMINNUM || reduction->kind == KIND_FMAXNUM)
    llvm_misses(reduction, "without `nnan nsz` it takes one `minnum` or `maxnum` only");
  if (!reduction->operations++)
    reduction->first_operation = id;
  reduction->kind = combined;
  return true;
}

static Kind kind_of(const Cycle *cycle, const IrValue *value) {
  static const uint8_t kinds[OP_COUNT] = {[OP_ADD] = KIND_ADD,
                                          [OP_SUB] = KIND_SUB,
                                          [OP_MUL] = KIND_MUL,
                                          [OP_OR] = KIND_OR,
                                          [OP_AND] = KIND_AND,
                                          [OP_XOR] = KIND_XOR,
                                          [OP_SMIN] = KIND_SMIN,
                                          [OP_SMAX] = KIND_SMAX,
                                          [OP_UMIN] = KIND_UMIN,
                                          [OP_UMAX] = KIND_UMAX,
                                          [OP_FADD] = KIND_FADD,
                                          [OP_FSUB] = KIND_FADD,
                                          [OP_FMUL] = KIND_FMUL,
                                          [OP_FDIV] = KIND_FMUL,
                                          [OP_FMULADD] = KIND_FMULADD,
                                          [OP_FMA] = KIND_FMULADD,
                                          [OP_MINNUM] = KIND_FMINNUM,
                                          [OP_MAXNUM] = KIND_FMAXNUM,
                                          [OP_MINIMUM] = KIND_FMINIMUM,
                                          [OP_MAXIMUM] = KIND_FMAXIMUM,
                                          [OP_MINIMUMNUM] = KIND_FMINIMUMNUM,
                                          [OP_MAXIMUMNUM] = KIND_FMAXIMUMNUM};
  if ((value->op == OP_MINNUM || value->op == OP_MAXNUM) && ignores_nan_and_zero_signs(cycle, value))
    return value->op == OP_MINNUM ? KIND_FMIN : KIND_FMAX;
  return kinds[value->op];
}

static void note_flags(Reduction *reduction, ValueId id, Kind kind) {
  Recurrence *result = reduction->result;
  const IrValue *value = cycle_value(reduction->cycle, id);
  result->common_flags &= value->flags;
  if (kind < KIND_FADD || kind > KIND_FMUL || (value->flags & FLAG_REASSOC))
    return;
  if (result->ordered_by == NONE)
    result->ordered_by = id;
  PUSH(reduction->cycle->arena, &result->fix.instructions, id);
}

static bool check_arithmetic(Reduction *reduction, ValueId id) {
  const Cycle *cycle = reduction->cycle;
  const IrValue *value = cycle_value(cycle, id);
  const char *name = name_of(reduction, id);
  Kind kind = kind_of(cycle, value);
  uint32_t count = 0, own = 0;
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (in_chain(cycle, value->operands[i])) {
      count++;
      own = i;
    }
  if (kind == KIND_NONE)
    return reject(reduction, id, "`%s` is not an operation whose steps can be regrouped", name);
  if (count > 1)
    return reject(reduction, id, "`%s` uses the running value twice", name);
  if (own == 1 && (value->op == OP_SUB || value->op == OP_FSUB || value->op == OP_FDIV))
    return reject(reduction, id, "the running value is on the right of `%s`, so it is %s each time", name,
                  value->op == OP_FDIV ? "inverted" : "negated");
  if (kind == KIND_FMULADD && own != 2)
    return reject(reduction, id, "`%s` multiplies the running value before it adds to it", name);
  if (value->op == OP_FMA || value->dialect > DIALECT_INTRINSIC)
    llvm_misses(reduction, "it does not take the call `%s` for an operation that reduces", name);
  note_flags(reduction, id, kind);
  return add_operation(reduction, id, kind);
}

static Kind min_max_kind(const Cycle *cycle, const Choice *choice) {
  const IrValue *compare = cycle_value(cycle, choice->condition);
  if (!is_compare(compare))
    return KIND_NONE;
  unsigned predicate = compare->predicate;
  if (cycle_same_value(cycle, compare->operands[0], choice->if_false) &&
      cycle_same_value(cycle, compare->operands[1], choice->if_true))
    predicate = predicate_swapped(predicate);
  else if (!cycle_same_value(cycle, compare->operands[0], choice->if_true) ||
           !cycle_same_value(cycle, compare->operands[1], choice->if_false))
    return KIND_NONE;
  unsigned direction = predicate & (CMP_LESS | CMP_GREATER);
  if (direction != CMP_LESS && direction != CMP_GREATER)
    return KIND_NONE;
  Kind least = compare->op == OP_FCMP ? KIND_FMIN : predicate & CMP_SIGNED ? KIND_SMIN : KIND_UMIN;
  return least + (direction == CMP_GREATER);
}

static bool has_no_nan_or_negative_zero(const Cycle *cycle, ValueId id) {
  return !fp_has(&fact_of(cycle->facts, id)->fp, FC_NAN | FC_NZERO) && fact_of(cycle->facts, id)->fp.classes;
}

static bool check_min_max(Reduction *reduction, ValueId id, const Choice *choice, Kind kind) {
  const Cycle *cycle = reduction->cycle;
  const IrValue *value = cycle_value(cycle, id), *compare = cycle_value(cycle, choice->condition);
  if (use_count(cycle, choice->condition) != 1)
    reduction->shared_compare = choice->condition;
  if (value->op == OP_PHI)
    llvm_misses(reduction, "it takes a min or max as a `select`, not as a branch");
  if (reduction->compare_selects++)
    llvm_misses(reduction, "it takes only one compare and select in a chain");
  if (kind >= KIND_FMIN &&
      !(ignores_nan_and_zero_signs(cycle, value) && ignores_nan_and_zero_signs(cycle, compare))) {
    FlagFix fix = {"nnan nsz", "A NaN then makes the result poison, and either zero may be returned.", {0}};
    PUSH(cycle->arena, &fix.instructions, choice->condition);
    PUSH(cycle->arena, &fix.instructions, id);
    if (!(value->flags & FLAG_SYNTHETIC))
      reduction->result->fix = fix;
    // The order cannot matter if the values are known to hold no NaN and only one zero.
    if (!has_no_nan_or_negative_zero(cycle, choice->if_true) ||
        !has_no_nan_or_negative_zero(cycle, choice->if_false))
      return reject(reduction, id,
                    "without `nnan nsz` on both `%s` and `%s`, NaNs and the signs of zeros make the result "
                    "depend on the order",
                    name_of(reduction, choice->condition), name_of(reduction, id));
    llvm_misses(reduction, "it needs `nnan nsz` on the compare and the select");
  }
  reduction->result->common_flags &= value->flags | compare->flags;
  return add_operation(reduction, id, kind);
}

// The counter must only rise or only fall, and leave one value free to mean "no match".
static Kind index_kind(Cycle *cycle, ValueId index, const Series *series) {
  uint32_t bits = cycle_value(cycle, index)->type->bits;
  const IntSet *values = &fact_of(cycle->facts, index)->integer;
  IntSet any = int_any(bits), step = any;
  if (series->terms[1].is_constant)
    step = int_constant(bits, (uint64_t)series->terms[1].constant & bit_mask(bits));
  else if (series->terms[1].value && series->terms[1].value->type->bits == bits)
    step = fact_of(cycle->facts, series->terms[1].value - cycle->function->values.data)->integer;
  if (bits > 64 || int_is_empty(values) || int_is_empty(&step))
    return KIND_NONE;
  bool rises = int_least(&step, bits, true) > 0;
  if (!rises && int_greatest(&step, bits, true) >= 0)
    return KIND_NONE;
  Wide stride = rises ? int_greatest(&step, bits, true) : -int_least(&step, bits, true);
  for (int is_signed = 1; is_signed >= 0; is_signed--) {
    Wide below = int_least(values, bits, is_signed) - int_least(&any, bits, is_signed);
    Wide above = int_greatest(&any, bits, is_signed) - int_greatest(values, bits, is_signed);
    if ((rises ? below : above) > 0 && below + above >= stride)
      return (rises ? KIND_LAST_SIGNED : KIND_FIRST_SIGNED) + !is_signed;
  }
  return KIND_NONE;
}

// A choice between the running value and something new.
static bool check_replacement(Reduction *reduction, ValueId id, const Choice *choice) {
  Cycle *cycle = reduction->cycle;
  const IrValue *value = cycle_value(cycle, id);
  ValueId kept = in_chain(cycle, choice->if_true) ? choice->if_true : choice->if_false;
  ValueId fresh = kept == choice->if_true ? choice->if_false : choice->if_true;
  const char *name = name_of(reduction, id);
  if (value->op == OP_PHI || kept != cycle->phi || !is_compare(cycle_value(cycle, choice->condition)) ||
      !type_is_int(value->type))
    llvm_misses(
        reduction,
        "it takes this form only as one `select` on a compare, between the phi itself and an integer");
  if (reduction->operations &&
      (reduction->kind < KIND_ANY_OF || !cycle_same_value(cycle, fresh, reduction->replacement)))
    return reject(reduction, id, "`%s` can throw the running value away", name);
  reduction->replacement = fresh;
  if (is_invariant(cycle, fresh)) {
    if (in_loop(cycle, fresh))
      llvm_misses(reduction, "`%s` is computed inside the loop", name_of(reduction, fresh));
    return add_operation(reduction, id, KIND_ANY_OF);
  }
  Series series = type_is_int(value->type) ? series_of(cycle, fresh) : (Series){0};
  if (series.count != 2 || in_chain(cycle, choice->condition))
    return reject(
        reduction, id,
        "`%s` replaces the running value with `%s`, so only the order of iterations decides the result", name,
        name_of(reduction, fresh));
  Kind kind = series.is_exact ? index_kind(cycle, fresh, &series) : KIND_NONE;
  if (kind == KIND_NONE)
    return reject(
        reduction, id,
        "the index `%s` may wrap around or take every value, so the latest match need not be the extreme one",
        name_of(reduction, fresh));
  if (!is_lone_compare(cycle, choice->condition))
    llvm_misses(reduction, "the compare `%s` has other users", name_of(reduction, choice->condition));
  return add_operation(reduction, id, kind);
}

// A select between two running values skips some steps.
static void note_guard(Reduction *reduction, const Choice *choice) {
  const Cycle *cycle = reduction->cycle;
  const IrValue *step = cycle_value(cycle, choice->if_true);
  bool is_fp = step->op == OP_FADD || step->op == OP_FSUB || step->op == OP_FMUL;
  if (cycle_value(cycle, choice->if_false)->op != OP_PHI || step->op == OP_PHI)
    llvm_misses(reduction, "it takes a guard only as `select(compare, phi op x, phi)`, in that order");
  else if (!is_fp && step->op != OP_ADD && step->op != OP_SUB && step->op != OP_MUL)
    llvm_misses(reduction, "it takes a `select` as a guard only around add, sub or mul");
  else if (step->operands[cycle_value(cycle, step->operands[0])->op != OP_PHI] != choice->if_false)
    llvm_misses(reduction, "it takes a guard only around a single operation on the phi");
  else if (is_fp && (step->flags & FLAGS_FAST) != FLAGS_FAST)
    llvm_misses(reduction, "a guarded FP operation needs all of `fast`");
  else if (!is_lone_compare(cycle, choice->condition))
    llvm_misses(reduction, "the guard must be a compare with no other user");
}

static bool is_truth(const Cycle *cycle, ValueId id, bool truth) {
  return ir_is_int_constant(cycle_value(cycle, id)) && cycle_value(cycle, id)->bits == truth;
}

static bool check_choice(Reduction *reduction, ValueId id, const Choice *choice) {
  const Cycle *cycle = reduction->cycle;
  int arms = in_chain(cycle, choice->if_true) + in_chain(cycle, choice->if_false);
  Kind kind = arms == 1 ? min_max_kind(cycle, choice) : KIND_NONE;
  if (kind != KIND_NONE)
    return check_min_max(reduction, id, choice, kind);
  if (arms == 1)
    return check_replacement(reduction, id, choice);
  if (!arms && cycle_value(cycle, id)->type->bits == 1 &&
      (is_truth(cycle, choice->if_true, true) || is_truth(cycle, choice->if_false, false))) {
    llvm_misses(reduction, "it does not take a `select` for a logical and or or");
    return add_operation(reduction, id, is_truth(cycle, choice->if_true, true) ? KIND_OR : KIND_AND);
  }
  if (in_chain(cycle, choice->condition))
    return reject(reduction, choice->condition, "the guard `%s` looks at the running value",
                  name_of(reduction, choice->condition));
  if (cycle_value(cycle, id)->op == OP_SELECT)
    note_guard(reduction, choice);
  return true;
}

static bool check_join(Reduction *reduction, ValueId id) {
  const Cycle *cycle = reduction->cycle;
  const IrValue *phi = cycle_value(cycle, id);
  const IrBlock *block = ir_block(cycle->function, phi->block);
  for (uint32_t i = 0; i < phi->operand_count; i++)
    if (comes_from_latch(cycle, phi, i) && !in_chain(cycle, phi->operands[i]))
      return reject(reduction, id, "on one path `%s` starts again from `%s`", name_of(reduction, id),
                    name_of(reduction, phi->operands[i]));
  if (id != cycle->phi && cycle->function->loops.data[block->loop].header == phi->block)
    llvm_misses(reduction, "the chain passes through an inner loop");
  return true;
}

// A compare belongs to the chain only as part of a choice, which is judged there.
static bool steers_choice(const Cycle *cycle, ValueId id) {
  IndexVec users = users_of(&cycle->uses, id);
  EACH(user, &users) {
    const IrValue *value = cycle_value(cycle, *user);
    if (in_chain(cycle, *user) &&
        (value->op != OP_SELECT || value->operands[1] == id || value->operands[2] == id))
      return false;
  }
  return is_compare(cycle_value(cycle, id)) && id != cycle->next;
}

static bool is_low_mask(const Cycle *cycle, const IrValue *value) {
  const IrValue *mask = value->op == OP_AND ? ir_operand(cycle->function, value, 1) : NULL;
  return mask && ir_is_int_constant(mask) && mask->bits && mask->bits == smear(mask->bits) &&
         mask->bits != bit_mask(value->type->bits);
}

static bool check_link(Reduction *reduction, ValueId id) {
  const Cycle *cycle = reduction->cycle;
  const IrValue *value = cycle_value(cycle, id);
  Choice choice;
  if (steers_choice(cycle, id))
    return true;
  if (cycle_choice(cycle, id, &choice))
    return check_choice(reduction, id, &choice);
  if (value->op == OP_PHI)
    return check_join(reduction, id);
  if (is_low_mask(cycle, value) && reduction->mask == NONE && cycle->chain.count > 2 &&
      (value->operands[0] == cycle->phi || id == cycle->next)) {
    reduction->mask = id;
    return true;
  }
  if (op_resizes_integer(value->op) && value->type->bits >= cycle_value(cycle, cycle->phi)->type->bits) {
    llvm_misses(reduction, "the chain changes its width at `%s`", name_of(reduction, id));
    reduction->cast = id;
    return true;
  }
  return check_arithmetic(reduction, id);
}

bool check_operations(Reduction *reduction) {
  const Cycle *cycle = reduction->cycle;
  EACH(id, &cycle->chain) {
    if (!check_link(reduction, *id))
      return false;
  }
  if (!reduction->operations)
    return reject(reduction, cycle->phi, "no operation combines it with anything");
  // Only these compute their low bits from their operands' low bits alone.
  ValueId narrowing = reduction->mask != NONE ? reduction->mask : reduction->cast;
  if (narrowing != NONE && reduction->kind > KIND_XOR)
    return reject(reduction, narrowing, "`%s` changes the running value between the steps",
                  name_of(reduction, narrowing));
  if (reduction->kind >= KIND_ANY_OF && cycle->chain.count > 2 + (uint32_t)(reduction->kind == KIND_ANY_OF))
    llvm_misses(reduction, "it takes this form only with a single `select`");
  return true;
}
