// What the branches above a loop say of the values that it starts from. An edge that dominates the header was
// taken after those values were last computed, so its condition holds whenever the loop is entered.
#include "analysis/recurrences/counting.h"

#include "domain/integer/transfer.h"
#include "ir/print.h"

enum { MAX_DOMINATORS = 24, MAX_ASSUMPTION_DISTANCE = 16, MAX_CONDITION_DEPTH = 3, MAX_OPERAND_DEPTH = 3 };

Relation relation_of(const IrValue *compare, bool truth) {
  return (Relation){compare->operands[0], compare->operands[1],
                    compare->predicate ^ (truth ? 0U : CMP_ORDERED), compare->flags & FLAG_SAMESIGN};
}

static bool is_constant_truth(const IrValue *value, bool truth) {
  return ir_is_int_constant(value) && value->bits == truth;
}

bool split_condition(const IrFunction *function, const IrValue *condition, bool truth, ValueId parts[2]) {
  bool is_select =
      condition->op == OP_SELECT && is_constant_truth(ir_operand(function, condition, 1 + truth), !truth);
  if (!is_select && condition->op != (truth ? OP_AND : OP_OR))
    return false;
  parts[0] = condition->operands[0];
  parts[1] = condition->operands[is_select ? 2 - truth : 1];
  return true;
}

ValueId negated_condition(const IrFunction *function, const IrValue *condition) {
  return condition->op == OP_XOR && is_constant_truth(ir_operand(function, condition, 1), true)
             ? condition->operands[0]
             : NONE;
}

static void add_guard(Counting *counting, ValueId id, bool truth, int depth) {
  const IrFunction *function = counting->cycle->function;
  const IrValue *condition = ir_value(function, id);
  ValueId parts[2], negated = negated_condition(function, condition);
  if (condition->op == OP_ICMP && counting->guard_count < MAX_GUARDS) {
    counting->guards[counting->guard_count++] = relation_of(condition, truth);
  } else if (depth && negated != NONE) {
    add_guard(counting, negated, !truth, depth - 1);
  } else if (depth && split_condition(function, condition, truth, parts)) {
    add_guard(counting, parts[0], truth, depth - 1);
    add_guard(counting, parts[1], truth, depth - 1);
  }
}

static bool is_entered_by_one_edge(const IrFunction *function, BlockId block) {
  uint32_t entries = 0;
  EACH(predecessor, &ir_block(function, block)->predecessors) {
    if (!ir_dominates(function, block, *predecessor) && ++entries > 1)
      return false;
  }
  return true;
}

static void add_assumptions(Counting *counting, BlockId block) {
  const IrFunction *function = counting->cycle->function;
  IndexVec instructions = ir_block(function, block)->instructions;
  for (uint32_t i = 1; i <= MIN(instructions.count, MAX_ASSUMPTION_DISTANCE); i++) {
    const IrValue *value = ir_value(function, instructions.data[instructions.count - i]);
    if (value->op == OP_ASSUME && value->operand_count)
      add_guard(counting, value->operands[0], true, MAX_CONDITION_DEPTH);
  }
}

void find_guards(Counting *counting) {
  const IrFunction *function = counting->cycle->function;
  BlockId block = counting->cycle->loop->header;
  for (int hops = 0; hops < MAX_DOMINATORS && ir_block(function, block)->position && !ir_is_partial(function);
       hops++) {
    BlockId above = ir_block(function, block)->dominator;
    const IrValue *branch = ir_terminator(function, above);
    if (branch->op == OP_BRANCH && branch->operand_count && is_entered_by_one_edge(function, block))
      add_guard(counting, branch->operands[0], ir_block(function, above)->successors.data[0] == block,
                MAX_CONDITION_DEPTH);
    if (function->has_assumptions)
      add_assumptions(counting, above);
    block = above;
  }
}

static const IntSet *set_anywhere(const Counting *counting, ValueId id) {
  return &fact_of(counting->cycle->facts, id)->integer;
}

static bool has_integer_rule(const IrValue *value) {
  return op_family(value->op) == FAMILY_INTEGER && value->operand_count <= 2 && value->type->bits <= 64;
}

static IntStep step_of_value(const Counting *counting, const IrValue *value, const IntSet *first,
                             const IntSet *last) {
  return (IntStep){value->op,
                   0,
                   value->type->bits,
                   cycle_value(counting->cycle, value->operands[0])->type->bits,
                   {first, last, last}};
}

// The guard may be about the value itself, or about a result of it such as `%n - 1`.
static void apply_guard(const Counting *counting, ValueId id, IntSet *set, ValueId tested, unsigned predicate,
                        ValueId other) {
  const IrValue *value = cycle_value(counting->cycle, tested);
  uint32_t bits = cycle_value(counting->cycle, id)->type->bits;
  if (int_is_empty(set_anywhere(counting, other)))
    return;
  if (tested == id) {
    int_restrict(set, predicate, set_anywhere(counting, other), bits);
  } else if (has_integer_rule(value) && value->operands[0] == id) {
    IntStep step = step_of_value(counting, value, set,
                                 set_anywhere(counting, value->operands[value->operand_count - 1]));
    IntSet results = *set_anywhere(counting, tested);
    int_restrict(&results, predicate, set_anywhere(counting, other), step.bits);
    IntSet allowed = int_is_empty(&results) ? results : int_operand_given(&step, 0, &results);
    int_meet(set, &allowed, bits);
  }
}

// A mask that only clears low bits rounds down, so it keeps the order of its operands.
static IntSet results_of(const IntStep *step) {
  const IntSet *operand = step->operands[0], *mask = step->operands[1];
  Wide greatest = int_greatest(operand, step->operand_bits, false);
  bool rounds_down = step->op == OP_AND && int_is_constant(mask) && mask->ones &&
                     (mask->ones | (mask->ones - 1)) == smear(mask->ones) && greatest <= smear(mask->ones);
  return rounds_down ? int_range(step->bits, int_least(operand, step->bits, false) & mask->ones,
                                 greatest & mask->ones)
                     : int_transfer(step);
}

static IntSet set_on_entry(const Counting *counting, ValueId id, int depth) {
  const IrValue *value = cycle_value(counting->cycle, id);
  IntSet set = *set_anywhere(counting, id);
  if (!counting->guard_count || int_is_constant(&set) || value->type->bits > 64)
    return set;
  if (depth && has_integer_rule(value) &&
      cycle_value(counting->cycle, value->operands[0])->type->bits <= 64) {
    IntSet first = set_on_entry(counting, value->operands[0], depth - 1);
    IntSet last = value->operand_count > 1 ? set_on_entry(counting, value->operands[1], depth - 1) : first;
    if (int_is_empty(&first) || int_is_empty(&last))
      return int_empty();
    IntStep step = step_of_value(counting, value, &first, &last);
    IntSet results = results_of(&step);
    int_meet(&set, &results, value->type->bits);
  }
  for (uint32_t i = 0; i < 2 * counting->guard_count && !int_is_empty(&set); i++) {
    // The outermost come first, since `n != 1` narrows only once `n > 0` has.
    const Relation *guard = &counting->guards[counting->guard_count - 1 - i / 2];
    if (i % 2)
      apply_guard(counting, id, &set, guard->right, predicate_swapped(guard->predicate), guard->left);
    else
      apply_guard(counting, id, &set, guard->left, guard->predicate, guard->right);
  }
  return set;
}

static bool is_vscale(const IrValue *value) {
  return value->op == OP_CALL && value->symbol && str_starts(str_from(value->symbol), "llvm.vscale.");
}

Formula number_on_entry(const Counting *counting, ValueId id, bool is_signed) {
  const IrValue *value = cycle_value(counting->cycle, id);
  uint32_t bits = width_of(counting, id);
  IntSet set = type_is_int(value->type) ? set_on_entry(counting, id, MAX_OPERAND_DEPTH) : int_any(bits);
  if (int_is_empty(&set) || (fact_of(counting->cycle->facts, id)->taint & MAY_BE_UNDEF))
    return (Formula){0};
  if (int_is_constant(&set))
    return formula_constant(counting->algebra, int_least(&set, bits, is_signed));
  if (!value->name && value->op != OP_GLOBAL)
    return (Formula){0};
  Symbol symbol = {.text = ir_describe_value(counting->algebra.arena, value),
                   .binding = BINDS_TIGHTLY,
                   .value = value,
                   .trailing_zeros = (uint8_t)__builtin_ctzll(~set.zeros),
                   .least = int_least(&set, bits, is_signed),
                   .greatest = int_greatest(&set, bits, is_signed)};
  if (is_vscale(value) && !is_signed)
    symbol.least = MAX(symbol.least, 1);
  if (!range_is_empty(set.half[1]))
    symbol.readings = is_signed ? READS_SIGNED : READS_UNSIGNED;
  if (symbol.readings == READS_SIGNED && counting->marks_signed)
    symbol.text = str_format(counting->algebra.arena, "signed(%.*s)", STR_ARG(symbol.text));
  return formula_of_symbol(counting->algebra, symbol);
}

static void read_guard(Counting *counting, const Relation *guard, Reading reading) {
  Progression left = progression_of(counting, guard->left, reading),
              right = progression_of(counting, guard->right, reading);
  Formula gap = guard->predicate & CMP_LESS ? formula_subtract(counting->algebra, right.first, left.first)
                                            : formula_subtract(counting->algebra, left.first, right.first);
  gap = formula_plus(counting->algebra, gap, guard->predicate & CMP_EQUAL ? 0 : -1);
  if (left.is_exact && right.is_exact && gap.count)
    PUSH(counting->algebra.arena, &counting->non_negatives, gap);
}

// Guards against constants are already in the ranges of the symbols.
static void read_guards(Counting *counting) {
  counting->has_read_guards = true;
  for (uint32_t i = 0; i < counting->guard_count; i++) {
    const Relation *guard = &counting->guards[i];
    if (predicate_is_equality(guard->predicate) ||
        (ir_is_int_constant(cycle_value(counting->cycle, guard->right)) &&
         !has_integer_rule(cycle_value(counting->cycle, guard->left))))
      continue;
    if (guard->has_same_signs || (guard->predicate & CMP_SIGNED))
      read_guard(counting, guard, AS_SIGNED);
    if (guard->has_same_signs || !(guard->predicate & CMP_SIGNED))
      read_guard(counting, guard, AS_UNSIGNED);
  }
}

bool is_at_least(Counting *counting, Formula formula, Whole least) {
  if (!formula.is_known || span_of_formula(formula).greatest < least)
    return false;
  if (span_of_formula(formula).least >= least)
    return true;
  if (!counting->has_read_guards)
    read_guards(counting);
  EACH(gap, &counting->non_negatives) {
    Formula rest = formula_subtract(counting->algebra, formula, *gap);
    if (rest.is_known && span_of_formula(rest).least >= least)
      return true;
  }
  return false;
}
