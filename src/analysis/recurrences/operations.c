// Whether a phi's chain applies one associative operation, and which. A choice counts as one if it is a
// minimum, a maximum, a logical and or or, a skipped step, or the taking of a value that only moves one way.
#include "analysis/recurrences/reduction.h"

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

bool add_operation(Reduction *reduction, ValueId id, Kind kind) {
  Kind combined = combined_kind(reduction->kind, kind);
  if (combined == KIND_NONE)
    return reject(reduction, id,
                  "`%s` is another kind of operation than `%s`, so the two cannot be regrouped",
                  name_of(reduction, id), name_of(reduction, reduction->first_operation));
  if (combined == KIND_FADD && (kind == KIND_FMULADD || reduction->kind == KIND_FMULADD))
    LLVM_MISSES(reduction, "the chain mixes `fadd` and `llvm.fmuladd`");
  if (reduction->kind == KIND_FMINNUM || reduction->kind == KIND_FMAXNUM)
    raise_obstacle(reduction->cycle, &reduction->result->naming, REMEDY_FLAGS,
                   "without `nnan nsz`, the vectorizer takes one `minnum` or `maxnum` only");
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

static void need_flags(Reduction *reduction, ValueId id, uint32_t flags) {
  if (flags & ~cycle_value(reduction->cycle, id)->flags)
    PUSH(reduction->cycle->arena, &reduction->result->needs, (FlagNeed){id, flags});
}

static void note_flags(Reduction *reduction, ValueId id, Kind kind) {
  Recurrence *result = reduction->result;
  const IrValue *value = cycle_value(reduction->cycle, id);
  result->common_flags &= value->flags;
  if (kind < KIND_FADD || kind > KIND_FMUL || (value->flags & FLAG_REASSOC))
    return;
  if (result->ordered_by == NONE)
    result->ordered_by = id;
  need_flags(reduction, id, FLAG_REASSOC);
}

static bool is_widening(const IrValue *value) {
  return value->op == OP_ZEXT || value->op == OP_SEXT || value->op == OP_FPEXT;
}

// How both values were widened from one type, or OP_OTHER if they were not.
static Op shared_widening(const Cycle *cycle, ValueId a, ValueId b) {
  const IrValue *left = cycle_value(cycle, a), *right = cycle_value(cycle, b);
  return is_widening(left) && left->op == right->op &&
                 cycle_value(cycle, left->operands[0])->type == cycle_value(cycle, right->operands[0])->type
             ? left->op
             : OP_OTHER;
}

// Values with zeros in front are never negative, so a signed compare orders them as unsigned ones.
static Kind narrowed_kind(Kind kind, Op widening) {
  return widening != OP_ZEXT ? kind : kind == KIND_SMIN ? KIND_UMIN : kind == KIND_SMAX ? KIND_UMAX : kind;
}

// The lesser or greater of two widened values is one of them, so it survives being narrowed again.
static Kind note_promotion(Reduction *reduction, Kind kind, ValueId a, ValueId b) {
  const Cycle *cycle = reduction->cycle;
  Op widening = shared_widening(cycle, a, b);
  if (widening == OP_OTHER || !kind_is_extreme(kind) ||
      cycle_value(cycle, cycle_unwidened(cycle, a))->type != cycle_value(cycle, cycle->phi)->type)
    return kind;
  reduction->promoted_steps++;
  return narrowed_kind(kind, widening);
}

static bool check_arithmetic(Reduction *reduction, ValueId id) {
  const Cycle *cycle = reduction->cycle;
  const IrValue *value = cycle_value(cycle, id);
  const char *name = name_of(reduction, id);
  Kind kind = kind_of(cycle, value);
  uint32_t own = 0;
  for (uint32_t i = 0; i < value->operand_count; i++)
    own = in_chain(cycle, value->operands[i]) ? i : own;
  if (kind == KIND_NONE)
    return reject(reduction, id, "`%s` is not an operation whose steps can be regrouped", name);
  if (own == 1 && (value->op == OP_SUB || value->op == OP_FSUB || value->op == OP_FDIV))
    return reject(reduction, id, "the running value is on the right of `%s`, which %s it", name,
                  value->op == OP_FDIV ? "inverts" : "negates");
  if (kind == KIND_FMULADD && own != 2)
    return reject(reduction, id, "`%s` multiplies the running value before it adds to it", name);
  if (value->op == OP_FMA || value->dialect > DIALECT_INTRINSIC)
    LLVM_MISSES(reduction, "the vectorizer does not take the call `%s` for an operation that reduces", name);
  note_flags(reduction, id, kind);
  return add_operation(reduction, id,
                       note_promotion(reduction, kind, value->operands[0], value->operands[1]));
}

static Kind kind_of_compare(const IrValue *compare, bool is_maximum) {
  if (compare->op == OP_FCMP)
    return is_maximum ? KIND_FMAX : KIND_FMIN;
  if (compare->predicate & CMP_SIGNED)
    return is_maximum ? KIND_SMAX : KIND_SMIN;
  return is_maximum ? KIND_UMAX : KIND_UMIN;
}

bool kind_fits_compare(Kind kind, const Cycle *cycle, const IrValue *compare) {
  Kind compared = kind_of_compare(compare, kind_is_maximum(kind));
  return compare->op == OP_FCMP || (compare->flags & FLAG_SAMESIGN) || compared == kind ||
         narrowed_kind(compared, shared_widening(cycle, compare->operands[0], compare->operands[1])) == kind;
}

// `widening` says how the compare's operands differ from the arms: OP_OTHER if they are the same values.
static Kind min_max_kind(const Cycle *cycle, const Choice *choice, Op *widening) {
  const IrValue *compare = cycle_value(cycle, choice->condition);
  if (!is_compare(compare))
    return KIND_NONE;
  ValueId left = compare->operands[0], right = compare->operands[1];
  *widening = OP_OTHER;
  if (cycle_value(cycle, left)->type != cycle_value(cycle, choice->if_true)->type) {
    if ((*widening = shared_widening(cycle, left, right)) == OP_OTHER)
      return KIND_NONE;
    left = cycle_unwidened(cycle, left);
    right = cycle_unwidened(cycle, right);
  }
  unsigned predicate = compare->predicate;
  if (cycle_same_value(cycle, left, choice->if_false) && cycle_same_value(cycle, right, choice->if_true))
    predicate = predicate_swapped(predicate);
  else if (!cycle_same_value(cycle, left, choice->if_true) ||
           !cycle_same_value(cycle, right, choice->if_false))
    return KIND_NONE;
  unsigned direction = predicate & (CMP_LESS | CMP_GREATER);
  if (direction != CMP_LESS && direction != CMP_GREATER)
    return KIND_NONE;
  return narrowed_kind(kind_of_compare(compare, direction == CMP_GREATER), *widening);
}

static bool has_no_nan_or_negative_zero(const Cycle *cycle, ValueId id) {
  return !fp_has(&fact_of(cycle->facts, id)->fp, FC_NAN | FC_NZERO) && fact_of(cycle->facts, id)->fp.classes;
}

static bool check_min_max(Reduction *reduction, ValueId id, const Choice *choice, Kind kind, Op widening) {
  const Cycle *cycle = reduction->cycle;
  const IrValue *value = cycle_value(cycle, id), *compare = cycle_value(cycle, choice->condition);
  reduction->promoted_steps += widening != OP_OTHER && value->type == cycle_value(cycle, cycle->phi)->type;
  if (widening == OP_OTHER)
    kind = note_promotion(reduction, kind, choice->if_true, choice->if_false);
  if (value->op == OP_PHI)
    LLVM_MISSES(
        reduction,
        "the vectorizer takes a min or max as a `select`, not as a branch; `simplifycfg` often makes one");
  if (reduction->compare_selects++)
    LLVM_MISSES(reduction, "the vectorizer takes only one compare and select in a chain");
  if (kind >= KIND_FMIN &&
      !(ignores_nan_and_zero_signs(cycle, value) && ignores_nan_and_zero_signs(cycle, compare))) {
    need_flags(reduction, choice->condition, FLAG_NNAN | FLAG_NSZ);
    need_flags(reduction, id, FLAG_NNAN | FLAG_NSZ);
    // The order cannot matter if the values are known to hold no NaN and only one zero.
    if (reduction->unordered == NONE && (!has_no_nan_or_negative_zero(cycle, choice->if_true) ||
                                         !has_no_nan_or_negative_zero(cycle, choice->if_false)))
      reduction->unordered = id;
    raise_obstacle(cycle, &reduction->result->naming, REMEDY_FLAGS,
                   "the vectorizer needs `nnan nsz` on the compare and the select");
  }
  reduction->result->common_flags &= value->flags | compare->flags;
  return add_operation(reduction, id, kind);
}

// A select between two running values skips some steps.
static void note_guard(Reduction *reduction, const Choice *choice) {
  const Cycle *cycle = reduction->cycle;
  const IrValue *step = cycle_value(cycle, choice->if_true);
  bool is_fp = step->op == OP_FADD || step->op == OP_FSUB || step->op == OP_FMUL;
  if (cycle_value(cycle, choice->if_false)->op != OP_PHI || step->op == OP_PHI)
    LLVM_MISSES(reduction,
                "the vectorizer takes a guard only as `select(compare, phi op x, phi)`, in that order");
  else if (!is_fp && step->op != OP_ADD && step->op != OP_SUB && step->op != OP_MUL)
    LLVM_MISSES(reduction, "the vectorizer takes a `select` as a guard only around add, sub or mul");
  else if (step->operands[cycle_value(cycle, step->operands[0])->op != OP_PHI] != choice->if_false)
    LLVM_MISSES(reduction, "the vectorizer takes a guard only around a single operation on the phi");
  else if (!is_lone_compare(cycle, choice->condition))
    LLVM_MISSES(reduction, "the guard must be a compare with no other user");
  if (is_fp && (step->flags & FLAGS_FAST) != FLAGS_FAST) {
    raise_obstacle(cycle, &reduction->result->naming, REMEDY_FLAGS,
                   "a guarded FP operation needs all of `fast`");
    need_flags(reduction, choice->if_true, FLAGS_FAST);
  }
}

static bool is_zero_or_one(const Cycle *cycle, ValueId id) {
  const IrType *type = cycle_value(cycle, id)->type;
  return type_is_int(type) && type->bits <= 64 && ~fact_of(cycle->facts, id)->integer.zeros <= 1;
}

static bool is_number(const Cycle *cycle, ValueId id, uint64_t number) {
  return ir_is_int_constant(cycle_value(cycle, id)) && cycle_value(cycle, id)->bits == number;
}

// Whether it reads a running value that is 0 or 1 as a truth, as C does. `== 0` gives the opposite one.
static bool tests_truth(const Cycle *cycle, ValueId id) {
  const IrValue *value = cycle_value(cycle, id);
  bool is_test = value->op == OP_TRUNC ? value->type->bits == 1
                                       : value->op == OP_ICMP && predicate_is_equality(value->predicate) &&
                                             is_number(cycle, value->operands[1], 0);
  return is_test && is_zero_or_one(cycle, value->operands[0]);
}

// `a ? b : 0` is an and, and `a ? 1 : b` an or, where a is the running value.
static Kind logical_kind(const Cycle *cycle, const Choice *choice) {
  const IrValue *condition = cycle_value(cycle, choice->condition);
  if ((is_compare(condition) && !tests_truth(cycle, choice->condition)) ||
      !in_chain(cycle, choice->condition) || !is_zero_or_one(cycle, choice->if_true) ||
      !is_zero_or_one(cycle, choice->if_false))
    return KIND_NONE;
  bool is_negated = condition->op == OP_ICMP && condition->predicate == CMP_EQUAL;
  return is_number(cycle, is_negated ? choice->if_true : choice->if_false, 0)   ? KIND_AND
         : is_number(cycle, is_negated ? choice->if_false : choice->if_true, 1) ? KIND_OR
                                                                                : KIND_NONE;
}

static bool reject_steered(Reduction *reduction, ValueId id) {
  return reject(reduction, id, "the running value decides which value `%s` takes, as in a state machine",
                name_of(reduction, id));
}

static bool check_choice(Reduction *reduction, ValueId id, const Choice *choice) {
  const Cycle *cycle = reduction->cycle;
  int arms = in_chain(cycle, choice->if_true) + in_chain(cycle, choice->if_false);
  Op widening = OP_OTHER;
  Kind kind = arms == 1 ? min_max_kind(cycle, choice, &widening) : KIND_NONE;
  if (kind != KIND_NONE)
    return check_min_max(reduction, id, choice, kind, widening);
  if (arms == 1)
    return check_replacement(reduction, id, choice);
  if (!arms) {
    kind = logical_kind(cycle, choice);
    reduction->is_logical = true;
    LLVM_MISSES(reduction, "the vectorizer does not take a %s for a logical and or or",
                cycle_value(cycle, id)->op == OP_PHI ? "branch" : "`select`");
    return kind == KIND_NONE ? reject_steered(reduction, id) : add_operation(reduction, id, kind);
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
  if (cycle->steered_by[id] != NONE)
    return reject_steered(reduction, id);
  for (uint32_t i = 0; i < phi->operand_count; i++)
    if (comes_from_latch(cycle, phi, i) && !in_chain(cycle, phi->operands[i]))
      return reject(reduction, id, "on one path `%s` starts again from `%s`", name_of(reduction, id),
                    name_of(reduction, phi->operands[i]));
  if (id != cycle->phi && cycle->function->loops.data[block->loop].header == phi->block)
    LLVM_MISSES(reduction, "the chain passes through an inner loop");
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
  if (tests_truth(cycle, id) && value->predicate != CMP_EQUAL) {
    LLVM_MISSES(reduction, "the chain changes its width at `%s`", name_of(reduction, id));
    reduction->truth_test = id;
    return true;
  }
  if ((op_resizes_integer(value->op) || value->op == OP_FPEXT || value->op == OP_FPTRUNC) &&
      value->type->bits >= cycle_value(cycle, cycle->phi)->type->bits) {
    LLVM_MISSES(reduction, "the chain changes its width at `%s`", name_of(reduction, id));
    reduction->cast = id;
    return true;
  }
  return check_arithmetic(reduction, id);
}

static bool uses_running_value_twice(const Cycle *cycle, ValueId id) {
  const IrValue *value = cycle_value(cycle, id);
  uint32_t count = 0;
  for (uint32_t i = 0; kind_of(cycle, value) != KIND_NONE && i < value->operand_count; i++)
    count += in_chain(cycle, value->operands[i]);
  return count > 1;
}

// Only some operations compute their low bits from their operands' low bits alone.
static bool check_widths(Reduction *reduction) {
  Kind kind = reduction->kind;
  bool is_logical = kind == KIND_AND || kind == KIND_OR || kind == KIND_XOR;
  bool keeps_low_bits =
      is_logical || kind == KIND_ADD || kind == KIND_SUB || kind == KIND_ADD_WITH_SUBS || kind == KIND_MUL;
  ValueId change = reduction->truth_test != NONE && !is_logical ? reduction->truth_test
                   : keeps_low_bits                             ? NONE
                   : reduction->mask != NONE || reduction->promoted_steps == reduction->operations
                       ? reduction->mask
                       : reduction->cast;
  return change == NONE || reject(reduction, change, "`%s` changes the running value between the steps",
                                  name_of(reduction, change));
}

bool check_operations(Reduction *reduction) {
  const Cycle *cycle = reduction->cycle;
  // This comes first, since what one of two paths does to the value says little about the whole.
  EACH(id, &cycle->chain) {
    if (uses_running_value_twice(cycle, *id))
      return reject(reduction, *id, "`%s` uses the running value twice", name_of(reduction, *id));
  }
  EACH(id, &cycle->chain) {
    if (!check_link(reduction, *id))
      return false;
  }
  if (!reduction->operations)
    return reject(reduction, cycle->phi, "no operation combines it with anything");
  if (!check_widths(reduction))
    return false;
  if (reduction->kind >= KIND_ANY_OF && cycle->chain.count > 2 + (uint32_t)(reduction->kind == KIND_ANY_OF))
    LLVM_MISSES(reduction, "the vectorizer takes this form only with a single `select`");
  return true;
}
