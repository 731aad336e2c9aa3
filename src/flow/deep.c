// The deep pass. It splits the set of a value that several others depend on, reruns those dependants for each
// part, and joins the results. A part is split further while it shows a class that no single point has shown.
#include "flow/order/order.h"

#include "domain/fp/bits.h"

// Budgets count steps, never time, so that every machine gives the same answer.
enum {
  BASE_BUDGET = 4000,
  BUDGET_PER_INSTRUCTION = 24,
  MAX_BUDGET = 4000000,
  FEWEST_RUNS = 8,
  MAX_PARTS_QUEUED = 512,
  MAX_NESTED_CHOICES = 2,
  ROOTS_SHARE = 2,      // the pivots that follow from no other get one part in this many
  REFUND = 2,           // times what a split took, if it excluded a class
  MOST_BUDGETS = 8,     // that refunds can add up to
  NEAR_DEPENDANTS = 40, // all that are followed of the other pivots
  MAX_EDGES_FOLLOWED = 16,
};

typedef struct {
  Flow *flow;
  Uses uses;
  bool *is_active, *was_dependant;
  const ValueFact **ceilings;
  Fact *joined;
  uint8_t *ceiling_notes, *joined_notes;
  uint16_t *settled; // classes that splitting cannot be expected to exclude
  IndexVec slice;
  uint64_t limit, hard_limit;
  bool has_split;

  ValueId pivot;
  IndexVec pivots; // it alone, or with the other phis of its block
  Fact **brought;  // by each edge to such a phi, before any splitting
  uint64_t pivot_limit;
  const IrType *type;
  uint32_t first_position, last_position;
  bool has_run;
  VEC(Fact) queue;
} Deep;

static void activate(Deep *deep, ValueId id) {
  deep->is_active[id] = true;
  PUSH(deep->flow->arena, &deep->slice, id);
}

// Each lane of a vector can lie in another part, so only what works lane by lane may follow it. So can each
// thread.
static bool may_depend(const Deep *deep, const IrValue *user) {
  const IrFunction *function = deep->flow->function;
  uint32_t position = ir_block(function, user->block)->position;
  bool is_above = user->op == OP_PHI && user->block == ir_value(function, deep->pivot)->block;
  if (position < deep->first_position || position > deep->last_position || is_above || user->op == OP_STORE ||
      op_family(user->op) == FAMILY_EXCHANGE)
    return false;
  return !deep->type->lanes || user->op == OP_PHI || user->op == OP_RET || ir_is_lanewise(function, user);
}

static void activate_later_phis(Deep *deep, uint32_t after_position) {
  const IrFunction *function = deep->flow->function;
  for (uint32_t position = after_position + 1; position <= deep->last_position; position++)
    EACH(id, &ir_block(function, function->order.data[position])->instructions) {
      if (ir_value(function, *id)->op != OP_PHI)
        break;
      if (!deep->is_active[*id])
        activate(deep, *id);
    }
  deep->flow->steps += deep->last_position - after_position;
}

// Finds the pivot's dependants. Returns whether two paths from it meet in an FP value with a class left to
// lose.
static bool find_slice(Deep *deep, uint32_t most) {
  const IrFunction *function = deep->flow->function;
  bool paths_meet = false, has_branch = false, has_fp = false;
  deep->slice.count = 0;
  for (uint32_t next = 0, roots = deep->pivots.count; next < roots + deep->slice.count; next++) {
    IndexVec users =
        users_of(&deep->uses, next < roots ? deep->pivots.data[next] : deep->slice.data[next - roots]);
    deep->flow->steps += 1 + users.count / 4;
    EACH(id, &users) {
      const IrValue *user = ir_value(function, *id);
      if (!may_depend(deep, user))
        continue;
      if (deep->is_active[*id]) {
        paths_meet |= id == users.data || id[-1] != *id;
        continue;
      }
      if (deep->slice.count >= most)
        continue;
      activate(deep, *id);
      unsigned classes = type_is_fp(user->type) ? flow_fact(deep->flow, *id)->fp.classes : 0;
      has_fp |= (classes & (classes - 1)) != 0;
      if ((user->op == OP_BRANCH || user->op == OP_SWITCH) && !has_branch) {
        paths_meet = has_branch = true;
        activate_later_phis(deep, deep->first_position);
      }
    }
  }
  return paths_meet && has_fp;
}

static void run_with(Deep *deep, const Fact *part) {
  Flow *flow = deep->flow;
  flow->facts[deep->pivot] =
      value_meet(flow->pool, deep->ceilings[deep->pivot], value_of(flow->pool, deep->type, part));
  // The blocks before the pivot are the same for every part.
  flow_run(flow, deep->has_run ? deep->first_position : 0, deep->last_position);
  deep->has_run = true;
}

static unsigned classes_in(const ValueFact *fact) {
  return type_is_fp(fact->type) ? fact->whole.fp.classes : 0;
}
static unsigned classes_of(const Deep *deep, ValueId id) { return classes_in(deep->flow->facts[id]); }

static void settle(Deep *deep) {
  EACH(id, &deep->slice)
    deep->settled[*id] |= (uint16_t)classes_of(deep, *id);
}

static bool shows_unsettled_class(const Deep *deep) {
  EACH(id, &deep->slice) {
    if (classes_of(deep, *id) & ~(unsigned)deep->settled[*id])
      return true;
  }
  return false;
}

static void queue_part(Deep *deep, Fact part) {
  fact_meet(&part, &deep->ceilings[deep->pivot]->whole, deep->type);
  if (!fact_is_empty(&part, deep->type))
    PUSH(deep->flow->arena, &deep->queue, part);
}

// A part has one sign, and is halved by its bit patterns: for FP, first by exponent and then by mantissa.
static BitRange patterns_of(const Deep *deep, const Fact *part) {
  if (!type_is_fp(deep->type))
    return part->integer.half[range_is_empty(part->integer.half[0])];
  const FpFormat *format = format_of(deep->type);
  if (!fp_has(&part->fp, FC_SIZED) || format->is_wide)
    return (BitRange){0, 0};
  Magnitudes sizes = part->fp.side[fp_has_side(&part->fp, 1)];
  return (BitRange){format_encode(format, sizes.low), format_encode(format, sizes.high)};
}

static Fact piece_of(const Deep *deep, Fact part, uint64_t first, uint64_t last) {
  if (!type_is_fp(deep->type)) {
    IntSet range = int_range(deep->type->bits, first, last);
    int_meet(&part.integer, &range, deep->type->bits);
    return part;
  }
  const FpFormat *format = format_of(deep->type);
  part.fp.side[fp_has_side(&part.fp, 1)] =
      (Magnitudes){format_decode(format, first), format_decode(format, last)};
  fp_tidy(&part.fp, format);
  return part;
}

static void queue_first_parts(Deep *deep) {
  static const unsigned groups[] = {
      FC_NAN, FC_PINF, FC_NINF, FC_PZERO, FC_NZERO, FC_PSUB | FC_PNORM, FC_NSUB | FC_NNORM};
  deep->queue.count = 0;
  if (type_is_fp(deep->type)) {
    for (size_t i = 0; i < COUNT_OF(groups); i++)
      queue_part(deep, (Fact){.fp = fp_of_classes(format_of(deep->type), groups[i])});
    return;
  }
  uint32_t bits = deep->type->bits;
  queue_part(deep, (Fact){.integer = int_constant(bits, 0)});
  queue_part(deep, (Fact){.integer = int_range(bits, 1, sign_bit(bits) - 1)});
  queue_part(deep, (Fact){.integer = int_range(bits, sign_bit(bits), bit_mask(bits))});
}

static void sample(Deep *deep, const Fact *part, uint64_t pattern) {
  Fact point = piece_of(deep, *part, pattern, pattern);
  if (fact_is_empty(&point, deep->type))
    return;
  run_with(deep, &point);
  settle(deep);
}

static void join_run(Deep *deep) {
  const Flow *flow = deep->flow;
  EACH(id, &deep->slice) {
    fact_join(&deep->joined[*id], flow_fact(flow, *id), flow->facts[*id]->type);
    deep->joined_notes[*id] |= flow->notes[*id];
  }
}

static bool is_choice(const Flow *flow, const IrValue *value) {
  return value->op == OP_SELECT || (op_has(value->op, CHOOSES) && flow_is_plain(flow, value));
}

// As in softmax, where one of the differences from a maximum is zero, though none is sure to be.
static bool is_worth_supposing(const Deep *deep) {
  const IrFunction *function = deep->flow->function;
  const IrValue *choice = ir_value(function, deep->pivot);
  if (!type_is_fp(choice->type) || choice->type->lanes || !is_choice(deep->flow, choice))
    return false;
  IndexVec users = users_of(&deep->uses, deep->pivot);
  uint32_t differences = 0;
  EACH(user, &users) {
    Op op = ir_value(function, *user)->op;
    differences += op == OP_FSUB || op == OP_FDIV || op == OP_INSERT_ELEMENT;
  }
  return differences > 1;
}

// A choice that is not NaN equals one of its last two operands.
static void suppose_operands_of(Deep *deep, const IrValue *choice, const Fact *numbers, int depth) {
  for (uint32_t i = choice->operand_count - 2; i < choice->operand_count; i++) {
    const IrValue *operand = ir_operand(deep->flow->function, choice, i);
    if (depth < MAX_NESTED_CHOICES && is_choice(deep->flow, operand)) {
      suppose_operands_of(deep, operand, numbers, depth + 1);
      continue;
    }
    deep->flow->supposed_chosen = choice->operands[i];
    run_with(deep, numbers);
    join_run(deep);
  }
}

static void suppose_each_operand(Deep *deep) {
  Flow *flow = deep->flow;
  Fact whole = deep->ceilings[deep->pivot]->whole, nans = whole;
  fp_keep(&nans.fp, format_of(deep->type), FC_NAN);
  fp_keep(&whole.fp, format_of(deep->type), FC_NUMBER);
  if (nans.fp.classes) {
    run_with(deep, &nans);
    join_run(deep);
  }
  flow->supposed_choice = deep->pivot;
  suppose_operands_of(deep, ir_value(flow->function, deep->pivot), &whole, 0);
  flow->supposed_choice = NONE;
}

// The phis of a block take their values from one edge together.
static void follow_each_edge(Deep *deep) {
  Flow *flow = deep->flow;
  const IrValue *first = ir_value(flow->function, deep->pivot);
  for (uint32_t edge = 0; edge < first->operand_count; edge++) {
    EACH(id, &deep->pivots) {
      const IrValue *phi = ir_value(flow->function, *id);
      uint32_t own = 0;
      while (phi->incoming[own] != first->incoming[edge])
        own++;
      const ValueFact *brought =
          flow_finish(flow, phi, value_of(flow->pool, phi->type, &deep->brought[*id][own]));
      flow->facts[*id] = value_meet(flow->pool, deep->ceilings[*id], brought);
    }
    Fact part = *flow_fact(flow, deep->pivot);
    run_with(deep, &part);
    join_run(deep);
  }
}

static void explore(Deep *deep) {
  Flow *flow = deep->flow;
  queue_first_parts(deep);
  uint32_t first_parts = deep->queue.count, runs = 0;
  uint64_t start = flow->steps;
  for (uint32_t next = 0; next < deep->queue.count; next++) {
    Fact part = deep->queue.data[next];
    BitRange patterns = patterns_of(deep, &part);
    run_with(deep, &part);
    uint64_t run_cost = (flow->steps - start) / ++runs;
    bool can_afford = deep->queue.count < MAX_PARTS_QUEUED &&
                      flow->steps + run_cost * (deep->queue.count - next + 2) < deep->pivot_limit;
    if (patterns.first == patterns.last || !can_afford || !shows_unsettled_class(deep)) {
      settle(deep);
      join_run(deep);
      continue;
    }
    uint64_t middle = patterns.first + (patterns.last - patterns.first) / 2;
    queue_part(deep, piece_of(deep, part, patterns.first, middle));
    queue_part(deep, piece_of(deep, part, middle + 1, patterns.last));
    sample(deep, &part, middle);
    runs++;
    if (next < first_parts) {
      sample(deep, &part, patterns.first);
      sample(deep, &part, patterns.last);
      runs += 2;
    }
  }
}

static void split_pivot(Deep *deep, void (*split)(Deep *)) {
  Flow *flow = deep->flow;
  EACH(id, &deep->pivots)
    deep->ceilings[*id] = flow->facts[*id];
  EACH(id, &deep->slice) {
    deep->ceilings[*id] = flow->facts[*id];
    deep->ceiling_notes[*id] = flow->notes[*id];
    deep->joined[*id] = fact_empty(flow->facts[*id]->type);
    deep->settled[*id] = deep->joined_notes[*id] = 0;
    deep->was_dependant[*id] = true;
  }
  uint64_t start = flow->steps;
  bool has_gained = false;
  deep->has_run = false;
  deep->has_split = true;
  flow->narrows_by_lane = deep->type->lanes;
  split(deep);
  flow->narrows_by_lane = false;
  EACH(id, &deep->pivots)
    flow->facts[*id] = deep->ceilings[*id];
  EACH(id, &deep->slice) {
    const ValueFact *ceiling = flow->facts[*id] = deep->ceilings[*id];
    const IrType *type = ceiling->type;
    flow->notes[*id] = deep->ceiling_notes[*id] & deep->joined_notes[*id];
    if (!type_is_number(type))
      continue;
    const ValueFact *fact = value_meet(flow->pool, ceiling, value_of(flow->pool, type, &deep->joined[*id]));
    if (!fact_equal(&fact->whole, &ceiling->whole, type) &&
        (flow->split_by[*id] == NONE || classes_in(fact) != classes_in(ceiling)))
      flow->split_by[*id] = deep->pivot;
    has_gained |= classes_in(fact) != classes_in(ceiling);
    flow->facts[*id] = value_with_taint_within(flow->pool, fact, deep->joined[*id].taint);
  }
  // The budget goes where it pays.
  deep->limit = MIN(deep->limit + (has_gained ? REFUND * (flow->steps - start) : 0), deep->hard_limit);
}

static bool can_be_pivot(const Deep *deep, ValueId id) {
  const IrType *type = ir_value(deep->flow->function, id)->type;
  const Fact *fact = flow_fact(deep->flow, id);
  if (users_of(&deep->uses, id).count < 2 || (fact->taint & MAY_BE_UNDEF) || !type_is_number(type) ||
      fact_is_empty(fact, type))
    return false;
  if (type_is_int(type))
    return type->bits <= 64 && !int_is_constant(&fact->integer);
  return (fact->fp.classes & (fact->fp.classes - 1)) || fact->fp.side[0].low != fact->fp.side[0].high ||
         fact->fp.side[1].low != fact->fp.side[1].high;
}

// In a loop each iteration's pivot can lie in another part, so its dependants end where the iteration does.
// Returns what a run costs at least, or 0 if there is nothing to gain.
static uint64_t take_pivots(Deep *deep, IndexVec pivots, uint32_t most_dependants) {
  const IrFunction *function = deep->flow->function;
  const IrValue *pivot = ir_value(function, pivots.data[0]);
  const IrBlock *block = ir_block(function, pivot->block == NONE ? 0 : pivot->block);
  EACH(dependant, &deep->slice)
    deep->is_active[*dependant] = false;
  deep->pivots = pivots;
  deep->pivot = pivots.data[0];
  deep->type = pivot->type;
  deep->first_position = block->position;
  deep->last_position =
      block->loop == NONE ? function->order.count - 1 : function->loops.data[block->loop].last_position;
  if (!find_slice(deep, most_dependants))
    return 0;
  deep->last_position = deep->first_position;
  EACH(id, &deep->slice)
    deep->last_position =
        MAX(deep->last_position, ir_end_within(function, ir_value(function, *id)->block, block->loop));
  return (uint64_t)deep->slice.count + deep->last_position - deep->first_position;
}

static uint64_t steps_left(const Deep *deep) { return deep->limit - MIN(deep->flow->steps, deep->limit); }

static void try_pivot(Deep *deep, ValueId id, uint32_t rivals, uint32_t most_dependants) {
  uint64_t least = FEWEST_RUNS * take_pivots(deep, (IndexVec){&id, 1, 1}, most_dependants),
           left = steps_left(deep);
  if (!least || least > left)
    return;
  if (is_worth_supposing(deep))
    split_pivot(deep, suppose_each_operand);
  deep->pivot_limit = deep->flow->steps + MAX(least, left / rivals);
  split_pivot(deep, explore);
}

// Those of a block that is no loop's header, if there are several.
static IndexVec find_joint_phis(Deep *deep, BlockId id) {
  Flow *flow = deep->flow;
  const IrBlock *block = ir_block(flow->function, id);
  IndexVec phis = {0};
  if (ir_is_partial(flow->function) || ir_loop_headed_by(flow->function, id))
    return phis;
  for (const ValueId *at = block->instructions.data; ir_value(flow->function, *at)->op == OP_PHI; at++) {
    const IrValue *phi = ir_value(flow->function, *at);
    if (!type_is_number(phi->type) || phi->type->lanes || phi->operand_count != block->predecessors.count ||
        phi->operand_count > MAX_EDGES_FOLLOWED)
      continue;
    PUSH(flow->arena, &phis, *at);
    deep->brought[*at] = NEW_RAW(flow->arena, Fact, phi->operand_count);
    for (uint32_t i = 0; i < phi->operand_count; i++)
      deep->brought[*at][i] = flow->inputs[*at][i]->whole;
  }
  return phis.count > 1 ? phis : (IndexVec){0};
}

static void try_joins(Deep *deep) {
  const IrFunction *function = deep->flow->function;
  IndexVec *joint = NEW_RAW(deep->flow->arena, IndexVec, function->order.count);
  deep->brought = NEW_RAW(deep->flow->arena, Fact *, function->values.count);
  for (uint32_t i = 0; i < function->order.count; i++)
    joint[i] = find_joint_phis(deep, function->order.data[i]);
  uint64_t limit = deep->flow->steps + steps_left(deep) / 4;
  for (uint32_t i = 0; i < function->order.count && deep->flow->steps < limit; i++) {
    uint64_t cost = joint[i].count ? take_pivots(deep, joint[i], NONE) : 0;
    if (cost && deep->flow->steps + cost * ir_value(function, deep->pivot)->operand_count <= limit)
      split_pivot(deep, follow_each_edge);
  }
}

static IndexVec find_candidates(const Deep *deep) {
  const IrFunction *function = deep->flow->function;
  IndexVec candidates = {0};
  for (ValueId id = 0; id < function->argument_count; id++)
    if (can_be_pivot(deep, id))
      PUSH(deep->flow->arena, &candidates, id);
  EACH(block, &function->order)
    EACH(id, &ir_block(function, *block)->instructions) {
      if (can_be_pivot(deep, *id))
        PUSH(deep->flow->arena, &candidates, *id);
    }
  return candidates;
}

// The number of candidates that do not follow from an earlier one, and so have first call on the budget.
static uint32_t count_roots(const Deep *deep, IndexVec candidates) {
  const IrFunction *function = deep->flow->function;
  bool *follows = NEW(deep->flow->arena, bool, function->values.count);
  bool *is_candidate = NEW(deep->flow->arena, bool, function->values.count);
  EACH(id, &candidates)
    is_candidate[*id] = true;
  EACH(block, &function->order)
    EACH(id, &ir_block(function, *block)->instructions) {
      const IrValue *value = ir_value(function, *id);
      for (uint32_t i = 0; i < value->operand_count; i++)
        follows[*id] |= follows[value->operands[i]] || is_candidate[value->operands[i]];
    }
  uint32_t roots = 0;
  EACH(id, &candidates)
    roots += !follows[*id];
  return roots;
}

void flow_deepen(Flow *flow) {
  const IrFunction *function = flow->function;
  uint32_t count = function->values.count;
  uint64_t size = function->argument_count;
  bool has_fp = false;
  EACH(value, &function->values) {
    size += value->block != NONE && ir_uses_operands(value);
    has_fp |= value->block != NONE && type_is_fp(value->type);
  }
  if (!has_fp || function->irreducible_entry != NONE || ir_has_gaps(function))
    return;
  Deep deep = {flow,
               ir_find_uses(function, flow->arena),
               NEW(flow->arena, bool, count),
               NEW(flow->arena, bool, count),
               NEW(flow->arena, const ValueFact *, count),
               NEW_RAW(flow->arena, Fact, count),
               NEW_RAW(flow->arena, uint8_t, count),
               NEW_RAW(flow->arena, uint8_t, count),
               NEW_RAW(flow->arena, uint16_t, count),
               .limit = flow->steps + MIN(BASE_BUDGET + BUDGET_PER_INSTRUCTION * size, MAX_BUDGET)};
  deep.hard_limit = flow->steps + MIN(MOST_BUDGETS * (deep.limit - flow->steps), MAX_BUDGET);
  IndexVec candidates = find_candidates(&deep), later = {0};
  uint32_t roots = count_roots(&deep, candidates);
  flow->is_active = deep.is_active;
  flow->ceilings = deep.ceilings;
  flow->split_by = arena_indices(flow->arena, count);
  try_joins(&deep);
  memset(deep.was_dependant, 0, count);
  EACH(id, &candidates) {
    if (deep.was_dependant[*id]) {
      PUSH(flow->arena, &later, *id);
    } else if (flow->steps < deep.limit && can_be_pivot(&deep, *id)) {
      try_pivot(&deep, *id, MAX(roots, 1) * ROOTS_SHARE, NONE);
      roots -= roots > 0;
    }
  }
  for (uint32_t i = 0; i < later.count && flow->steps < deep.limit; i++)
    if (can_be_pivot(&deep, later.data[i]))
      try_pivot(&deep, later.data[i], later.count - i, NEAR_DEPENDANTS);

  // One more run carries the gains to all other values, and leaves the state of blocks and loops whole again.
  flow->is_active = NULL;
  flow->ceilings = deep.has_split ? deep.ceilings : NULL;
  if (!deep.has_split)
    return;
  for (ValueId id = 0; id < count; id++) {
    deep.ceilings[id] = flow->facts[id];
    deep.ceiling_notes[id] = flow->notes[id];
  }
  flow_run(flow, 0, function->order.count - 1);
  for (ValueId id = 0; id < count; id++) {
    flow->notes[id] &= deep.ceiling_notes[id] | IS_UNDEFINED;
    flow->facts[id] = value_with_taint_within(flow->pool, flow->facts[id], deep.ceilings[id]->whole.taint);
  }
}
