// Proves that one value is at most another, whenever neither is NaN, by a bounded search backwards from the
// two. It rests on their facts, on compares whose outcome is known where the flow stands, on what minima,
// maxima, selects and phis choose, and on the fact that rounding keeps order.
//
// Each value met dominates the place, or is what a phi that does was last given. So all are from one
// iteration of any loop, as long as the search does not pass a loop's header.
#include "flow/order.h"

enum { MAX_DEPTH = 5, STEPS_OF_ONE_SEARCH = 60, MAX_CONDITIONS = 8, MAX_REFINEMENTS_SEEN = 64 };

typedef struct Condition Condition;
// A compare that is known not to be poison, and to have this truth.
struct Condition {
  const IrValue *compare;
  bool truth;
  const Condition *next;
};

typedef struct {
  Flow *flow;
  int *budget;
  int depth;
  const Condition *conditions;
  bool is_signed; // how integers are read
} Search;

static const IrValue *value_at(const Search *search, ValueId id) {
  return ir_value(search->flow->function, id);
}
static const FpSet *set_of(const Search *search, ValueId id) { return &flow_fact(search->flow, id)->fp; }
static bool is_number(const Search *search, ValueId id) {
  return !type_is_fp(value_at(search, id)->type) || !fp_has(set_of(search, id), FC_NAN);
}
static bool is_not_negative(const Search *search, ValueId id) {
  return !fp_has(set_of(search, id), FC_NEGATIVE & ~FC_NZERO);
}
static double greatest_size(const FpSet *set) {
  return fp_has(set, FC_INF) ? INFINITY : MAX(set->side[0].high, set->side[1].high);
}

// An undef may differ in each use, and a subnormal may be flushed in one use and not in another.
static bool is_steady(const Flow *flow, ValueId id) {
  const ValueFact *fact = flow->facts[id];
  if (!fact || (fact->whole.taint & MAY_BE_UNDEF) || value_is_empty(fact))
    return false;
  if (!type_is_fp(fact->type))
    return type_is_int(fact->type) && fact->type->bits <= 64;
  DenormalMode mode = env_denormals(flow->function->env.fp, fact->type);
  return !format_of(fact->type)->is_wide && !(fact->whole.fp.leeway.traits & LEEWAY_ESCAPES_TESTS) &&
         ((mode.input == DENORMAL_KEPT && mode.output == DENORMAL_KEPT) || !fp_has(&fact->whole.fp, FC_SUB));
}

bool flow_is_plain(const Flow *flow, const IrValue *value) {
  const IrFunction *function = flow->function;
  // PTX may flush a float whatever the function's mode.
  if (value->block == NONE || !dialect_has_one_result(value->dialect) || value->dialect == DIALECT_DEVICE ||
      (value->flags & (FLAG_REASSOC | FLAG_ARCP | FLAG_AFN)) || value->rounding != ROUND_NEAREST ||
      value->type->kind == TYPE_BFLOAT || function->env.fp.arithmetic == ARITHMETIC_DXIL ||
      ir_promise(function, value)->ulps > 0 ||
      (value->op == OP_SQRT && value->dialect != DIALECT_INTRINSIC && value->dialect != DIALECT_LIBM))
    return false;
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (!is_steady(flow, value->operands[i]) ||
        ((value->flags & FLAG_CONTRACT) && value_has_leeway(flow->facts[value->operands[i]])))
      return false;
  return true;
}

// The compares that the latest branches, assumptions and selects have settled.
static const Condition *known_conditions(const Flow *flow, Condition conditions[MAX_CONDITIONS]) {
  uint32_t count = 0, first = flow->undo.count - MIN(flow->undo.count, MAX_REFINEMENTS_SEEN);
  for (uint32_t i = flow->undo.count; i > first && count < MAX_CONDITIONS; i--) {
    ValueId id = flow->undo.data[i - 1].value;
    const IrValue *compare = ir_value(flow->function, id);
    const IntSet *truths = &flow_fact(flow, id)->integer;
    if (op_family(compare->op) != FAMILY_COMPARE || int_may_be(truths, true) == int_may_be(truths, false))
      continue;
    conditions[count] = (Condition){compare, int_may_be(truths, true), count ? &conditions[count - 1] : NULL};
    count++;
  }
  return count ? &conditions[count - 1] : NULL;
}

// The deep pass may be supposing which operand a choice takes.
static ValueId resolved(const Search *search, ValueId id) {
  id = ir_original(search->flow->function, id);
  return id == search->flow->supposed_choice ? search->flow->supposed_chosen : id;
}

// The outcomes of `id` against the condition's other operand. All of them if it is about other values, or
// reads integers the other way.
static unsigned outcomes_given(const Search *search, const Condition *condition, ValueId id, ValueId *other) {
  const IrValue *compare = condition->compare;
  unsigned all = CMP_ORDERED | CMP_UNORDERED,
           outcomes = (compare->predicate ^ (condition->truth ? 0 : all)) & all;
  bool is_first = resolved(search, compare->operands[0]) == id,
       is_equality = !(outcomes & CMP_LESS) == !(outcomes & CMP_GREATER);
  *other = resolved(search, compare->operands[is_first]);
  if ((!is_first && resolved(search, compare->operands[1]) != id) || !is_steady(search->flow, *other) ||
      (compare->op == OP_ICMP && !is_equality && !(compare->predicate & CMP_SIGNED) == search->is_signed))
    return all;
  return is_first ? outcomes : predicate_swapped(outcomes);
}

static bool descend(Search *search, ValueId *a, ValueId *b) {
  *a = resolved(search, *a);
  *b = resolved(search, *b);
  return --*search->budget >= 0 && search->depth++ < MAX_DEPTH && is_steady(search->flow, *a) &&
         is_steady(search->flow, *b);
}

typedef bool Proof(Search search, ValueId a, ValueId b);

// The condition under which an edge is taken, from the nearest branch above it.
static bool condition_of_edge(const IrFunction *function, BlockId from, BlockId to, Condition *supposed) {
  const IrBlock *block = ir_block(function, from);
  if (block->successors.count == 1 && block->predecessors.count == 1) {
    to = from;
    block = ir_block(function, from = block->predecessors.data[0]);
  }
  const IrValue *branch = ir_terminator(function, from);
  if (branch->op != OP_BRANCH || !branch->operand_count ||
      block->successors.data[0] == block->successors.data[1])
    return false;
  supposed->compare = ir_operand(function, branch, 0);
  supposed->truth = block->successors.data[0] == to;
  return true;
}

// Proves it of all that a select or a phi may be, each under its own condition. `side` says which of the two
// that is.
static bool holds_in_each_arm(Search search, Proof *proof, ValueId pair[2], int side) {
  const IrFunction *function = search.flow->function;
  const IrValue *choice = value_at(&search, pair[side]);
  bool is_phi = choice->op == OP_PHI;
  if (!is_phi && choice->op != OP_SELECT)
    return false;
  for (uint32_t i = !is_phi; i < choice->operand_count; i++) {
    Condition supposed = {is_phi ? NULL : ir_operand(function, choice, 0), i == 1, search.conditions};
    Search arm = search;
    if (is_phi &&
        ir_block(function, choice->incoming[i])->position >= ir_block(function, choice->block)->position)
      return false;
    bool has_condition = is_phi ? condition_of_edge(function, choice->incoming[i], choice->block, &supposed)
                                : supposed.compare->type->lanes == choice->type->lanes;
    if (has_condition && op_family(supposed.compare->op) == FAMILY_COMPARE)
      arm.conditions = &supposed;
    if (!proof(arm, side ? pair[0] : choice->operands[i], side ? choice->operands[i] : pair[1]))
      return false;
  }
  return true;
}

static bool holds_of_choices(Search search, Proof *proof, ValueId a, ValueId b) {
  ValueId pair[] = {a, b};
  return holds_in_each_arm(search, proof, pair, 1) || holds_in_each_arm(search, proof, pair, 0);
}

static bool at_most(Search search, ValueId a, ValueId b);

static bool at_most_by_facts(const Search *search, ValueId a, ValueId b) {
  const IrType *type = value_at(search, a)->type;
  const Fact *low = flow_fact(search->flow, a), *high = flow_fact(search->flow, b);
  unsigned outcomes = type_is_fp(type)
                          ? fp_compare(&low->fp, &high->fp, format_of(type))
                          : int_compare(&low->integer, &high->integer, type->bits, search->is_signed);
  return !(outcomes & CMP_GREATER);
}

static bool at_most_by_compares(Search search, ValueId a, ValueId b) {
  for (const Condition *condition = search.conditions; condition; condition = condition->next)
    for (int side = 0; side < 2; side++) {
      ValueId between;
      unsigned outcomes = outcomes_given(&search, condition, side ? b : a, &between);
      if (outcomes & (side ? CMP_LESS : CMP_GREATER))
        continue;
      bool is_ordered =
          !(outcomes & CMP_UNORDERED) || is_number(&search, between) || between == (side ? a : b);
      if (is_ordered && (side ? at_most(search, a, between) : at_most(search, between, b)))
        return true;
    }
  return false;
}

// A minimum or maximum is one of its operands, and is beyond each that is a number.
static bool holds_of_extreme(Search search, Proof *proof, ValueId a, ValueId b, int side) {
  const IrValue *extreme = value_at(&search, side ? b : a);
  ValueId other = side ? a : b;
  bool one_suffices = op_has(extreme->op, IS_MAXIMUM) == side;
  uint32_t proved = 0;
  for (uint32_t i = 0; i < 2; i++) {
    ValueId operand = extreme->operands[i];
    if (!(side ? proof(search, a, operand) : proof(search, operand, b)))
      continue;
    if (one_suffices && (operand == other || is_number(&search, operand) ||
                         operations[extreme->op].nan_policy == NANS_PASSED))
      return true;
    proved++;
  }
  return proved == 2;
}

// The operand that a plain instruction is sure to be beyond: above it if `is_above`, or else below. NONE if
// there is none.
static ValueId bounding_operand(const Search *search, const IrValue *value, uint32_t index, bool is_above) {
  ValueId own = value->operands[index], other = value->operands[value->operand_count > 1 && !index];
  const FpSet *rest = set_of(search, other);
  bool may_rise = fp_has(rest, FC_POSITIVE & ~FC_ZERO), may_fall = !is_not_negative(search, other);
  switch (value->op) {
  case OP_FADD: return (is_above ? may_fall : may_rise) ? NONE : own;
  case OP_FSUB: return index || (is_above ? may_rise : may_fall) ? NONE : own;
  case OP_FMUL:
    return !is_above && is_not_negative(search, own) && !may_fall && greatest_size(rest) <= 1 ? own : NONE;
  case OP_FLOOR: return is_above ? NONE : own;
  case OP_CEIL:
  case OP_FABS: return is_above ? own : NONE;
  default: return NONE;
  }
}

static bool keeps_order(Op op) {
  return op_has(op, FROM_INTEGER) || op == OP_FPEXT || op == OP_FPTRUNC || op == OP_SQRT || op == OP_FLOOR ||
         op == OP_CEIL || op == OP_FTRUNC;
}

// The same monotonic operation, on operands that are in order.
static bool at_most_alike(Search search, const IrValue *a, const IrValue *b) {
  if (a->op != b->op || !a->operand_count ||
      value_at(&search, a->operands[0])->type != value_at(&search, b->operands[0])->type)
    return false;
  if (keeps_order(a->op)) {
    search.is_signed = op_has(a->op, IS_SIGNED);
    return at_most(search, a->operands[0], b->operands[0]);
  }
  bool is_scaling = a->op == OP_FMUL || a->op == OP_FDIV;
  if (!is_scaling && a->op != OP_FADD && a->op != OP_FSUB)
    return false;
  // A divisor of -0 would turn the order round.
  return a->operands[1] == b->operands[1] &&
         !(is_scaling && fp_has(set_of(&search, a->operands[1]), FC_NEGATIVE)) &&
         !(a->op == OP_FDIV && fp_has(set_of(&search, a->operands[1]), FC_ZERO)) &&
         at_most(search, a->operands[0], b->operands[0]);
}

static bool at_most(Search search, ValueId a, ValueId b) {
  if (!descend(&search, &a, &b))
    return false;
  if (a == b || at_most_by_facts(&search, a, b) || at_most_by_compares(search, a, b) ||
      holds_of_choices(search, at_most, a, b))
    return true;
  const IrValue *values[] = {value_at(&search, a), value_at(&search, b)};
  bool are_plain = true;
  for (int side = 1; side >= 0; side--) {
    const IrValue *value = values[side];
    if (!op_computes_fp(value->op) || !flow_is_plain(search.flow, value)) {
      are_plain = false;
      continue;
    }
    if (op_has(value->op, CHOOSES) && holds_of_extreme(search, at_most, a, b, side))
      return true;
    for (uint32_t i = 0; i < MIN(value->operand_count, 2) && !op_has(value->op, FROM_INTEGER); i++) {
      ValueId bound = bounding_operand(&search, value, i, side);
      if (bound != NONE && (side ? at_most(search, a, bound) : at_most(search, bound, b)))
        return true;
    }
  }
  return are_plain && at_most_alike(search, values[0], values[1]);
}

static ValueId without_sign(const Search *search, ValueId id) {
  for (int i = 0; i < MAX_DEPTH && op_has(value_at(search, id)->op, SETS_SIGN) &&
                  value_at(search, value_at(search, id)->operands[0])->type == value_at(search, id)->type;
       i++)
    id = value_at(search, id)->operands[0];
  return resolved(search, id);
}

static bool is_square_of(const Search *search, const IrValue *product, ValueId root) {
  return without_sign(search, product->operands[0]) == root &&
         resolved(search, product->operands[0]) == resolved(search, product->operands[1]);
}

// Whether a sum of terms that are not negative has the square of `root` among them, fused or rounded.
static bool holds_square(Search search, ValueId id, ValueId root) {
  const IrValue *sum = value_at(&search, id);
  if (!descend(&search, &id, &root) || sum->block == NONE || (sum->flags & FLAG_REASSOC) ||
      sum->dialect == DIALECT_DEVICE || sum->rounding != ROUND_NEAREST ||
      ir_promise(search.flow->function, sum)->ulps > 0)
    return false;
  switch (sum->op) {
  case OP_FMUL: return is_square_of(&search, sum, root);
  case OP_FMA:
  case OP_FMULADD:
    return sum->operands[0] == sum->operands[1] && is_steady(search.flow, sum->operands[0]) &&
           is_not_negative(&search, sum->operands[2]) &&
           (is_square_of(&search, sum, root) || holds_square(search, sum->operands[2], root));
  case OP_FADD:
    return is_not_negative(&search, sum->operands[0]) && is_not_negative(&search, sum->operands[1]) &&
           (holds_square(search, sum->operands[0], root) || holds_square(search, sum->operands[1], root));
  default: return false;
  }
}

// The root of a rounded square is the number's size again, unless the square underflows. Then the number is
// less than a root that is large enough.
static bool is_component(Search search, ValueId component, ValueId length) {
  const IrValue *root = value_at(&search, length);
  const FpSet *sizes = set_of(&search, length);
  return root->op == OP_SQRT && flow_is_plain(search.flow, root) && !fp_has(sizes, FC_ZERO) &&
         fp_has_side(sizes, 0) && sizes->side[0].low >= 2 * sqrt(format_of(root->type)->least_normal) &&
         holds_square(search, root->operands[0], component);
}

static bool no_larger(Search search, ValueId a, ValueId b) {
  if (!descend(&search, &a, &b))
    return false;
  ValueId bare_a = without_sign(&search, a), bare_b = without_sign(&search, b);
  if (bare_a == bare_b || is_component(search, bare_a, b) ||
      (is_not_negative(&search, a) && at_most(search, a, b)))
    return true;
  const IrValue *values[] = {value_at(&search, bare_a), value_at(&search, bare_b)};
  for (int side = 1; side >= 0; side--) {
    const IrValue *value = values[side];
    if (value->operand_count != 2 || !op_computes_fp(value->op) || !flow_is_plain(search.flow, value) ||
        !type_is_fp(value_at(&search, value->operands[1])->type))
      continue;
    ValueId x = value->operands[0], y = value->operands[1];
    bool are_sizes = is_not_negative(&search, x) && is_not_negative(&search, y);
    if (are_sizes && op_has(value->op, CHOOSES) && holds_of_extreme(search, no_larger, bare_a, bare_b, side))
      return true;
    if (are_sizes && side && value->op == OP_FADD && (no_larger(search, a, x) || no_larger(search, a, y)))
      return true;
    if (are_sizes && !side && value->op == OP_FSUB && no_larger(search, x, b) && no_larger(search, y, b))
      return true;
  }
  return holds_of_choices(search, no_larger, bare_a, bare_b);
}

static bool prove(Search search, Proof *proof, ValueId a, ValueId b) {
  int budget = STEPS_OF_ONE_SEARCH;
  search.budget = &budget;
  bool holds = proof(search, a, b);
  search.flow->steps += (uint64_t)(STEPS_OF_ONE_SEARCH - MAX(budget, 0)) / 4;
  return holds;
}

static bool are_known_to_differ(const Search *search, ValueId a, ValueId b) {
  ValueId other;
  for (const Condition *condition = search->conditions; condition; condition = condition->next)
    if (!(outcomes_given(search, condition, a, &other) & CMP_EQUAL) && other == b)
      return true;
  return false;
}

static bool is_rounding_of(const Flow *flow, ValueId whole, ValueId number) {
  const IrValue *value = ir_value(flow->function, whole);
  bool rounds = value->op == OP_FLOOR || value->op == OP_CEIL || value->op == OP_FTRUNC ||
                value->op == OP_ROUND || value->op == OP_ROUNDEVEN || value->op == OP_RINT;
  return rounds && value->operands[0] == number && flow_is_plain(flow, value);
}

// A fragment's edges are partly made up. Against a constant, a value's own fact says all that there is.
static bool may_have_relation(const Flow *flow, const IrValue *value) {
  const IrFunction *function = flow->function;
  return flow->world->is_deep && value->dialect == DIALECT_INSTRUCTION &&
         (value->op == OP_FSUB || value->op == OP_FDIV || value->op == OP_FCMP) && !ir_is_partial(function) &&
         function->irreducible_entry == NONE && !function->may_be_resumed &&
         value->operands[0] != value->operands[1] && ir_operand(function, value, 0)->op != OP_CONSTANT &&
         ir_operand(function, value, 1)->op != OP_CONSTANT && is_steady(flow, value->operands[0]) &&
         is_steady(flow, value->operands[1]);
}

unsigned flow_relation(Flow *flow, const IrValue *value) {
  if (!may_have_relation(flow, value))
    return 0;
  Condition conditions[MAX_CONDITIONS];
  Search search = {.flow = flow, .conditions = known_conditions(flow, conditions)};
  ValueId a = value->operands[0], b = value->operands[1];
  if (value->op == OP_FDIV)
    return (prove(search, no_larger, a, b) ? NOT_LARGER : 0) |
           (prove(search, no_larger, b, a) ? NOT_SMALLER : 0);
  return (prove(search, at_most, a, b) ? NOT_ABOVE : 0) | (prove(search, at_most, b, a) ? NOT_BELOW : 0) |
         (are_known_to_differ(&search, resolved(&search, a), resolved(&search, b)) ? NOT_EQUAL : 0) |
         (is_rounding_of(flow, a, b) || is_rounding_of(flow, b, a) ? WITHIN_ONE : 0);
}

bool flow_has_new_relation(Flow *flow, const IrValue *value) {
  Condition conditions[MAX_CONDITIONS];
  const Condition *condition = may_have_relation(flow, value) ? known_conditions(flow, conditions) : NULL;
  for (; condition; condition = condition->next) {
    const ValueId *compared = condition->compare->operands;
    if (flow->narrowed_in[condition->compare - flow->function->values.data] == flow->narrowing &&
        (compared[0] == value->operands[0] || compared[1] == value->operands[0]))
      return true;
  }
  return false;
}
