// The phis of a loop's header: how they grow from pass to pass, and what makes them settle.
#include "flow/solver.h"

#include "ir/counter.h"

enum {
  PASSES_BEFORE_WIDENING = 2,
  PASSES_WITH_GROWTH_BOUNDS = 12,
  MAX_PASSES = 40,
  MAX_FOLLOWED_TRIPS = 16, // an innermost loop this short is followed one iteration at a time
  MAX_NARROWED_DEPTH = 3,  // each level that narrows doubles the passes over those inside it
  MAX_STEPS_PER_VALUE = 4000,
};

static const ValueFact **held_by(const Flow *flow, ValueId phi) {
  return &flow->inputs[phi][ir_value(flow->function, phi)->operand_count];
}
static const ValueFact **start_of(const Flow *flow, ValueId phi) { return held_by(flow, phi) + 1; }

static IndexVec header_phis(const Flow *flow, const IrLoop *loop) {
  IndexVec phis = ir_block(flow->function, loop->header)->instructions;
  for (phis.count = 0; ir_value(flow->function, phis.data[phis.count])->op == OP_PHI;)
    phis.count++;
  return phis;
}

static const ValueFact *join_inputs(Flow *flow, const IrLoop *loop, ValueId id, bool only_entries) {
  const IrValue *phi = ir_value(flow->function, id);
  const ValueFact *joined = value_empty(flow->pool, phi->type, 0);
  for (uint32_t i = 0; i < phi->operand_count; i++)
    if (!only_entries || !ir_loop_contains(flow->function, loop, phi->incoming[i]))
      joined = value_join(flow->pool, joined, flow->inputs[id][i]);
  return joined;
}

static IntSet apply(Op op, uint32_t bits, const IntSet *a, const IntSet *b) {
  return int_transfer(&(IntStep){op, 0, bits, bits, {a, b}});
}

// How many times the test can pass, or -1 if there is no telling.
static Wide most_passed_tests(const Counter *counter, const IntSet *first, const IntSet *bound,
                              uint32_t bits) {
  bool is_signed = counter->predicate & CMP_SIGNED, rises = counter->step > 0;
  unsigned outcomes = counter->predicate & CMP_ORDERED;
  uint64_t stride = rises ? (uint64_t)counter->step : -(uint64_t)counter->step;
  if (outcomes == (CMP_LESS | CMP_GREATER)) {
    IntSet distance = rises ? apply(OP_SUB, bits, bound, first) : apply(OP_SUB, bits, first, bound);
    bool lands = int_is_constant(&distance) ? distance.ones % stride == 0
                                            : !(stride & (stride - 1)) && !(~distance.zeros & (stride - 1));
    return lands ? (Wide)((uint64_t)int_greatest(&distance, bits, false) / stride) : -1;
  }
  if ((outcomes & ~(unsigned)CMP_EQUAL) != (rises ? CMP_LESS : CMP_GREATER))
    return -1;
  IntSet any = int_any(bits);
  Wide slack = outcomes & CMP_EQUAL ? 0 : 1;
  Wide last =
      rises ? int_greatest(bound, bits, is_signed) - slack : int_least(bound, bits, is_signed) + slack;
  Wide room = rises ? int_greatest(&any, bits, is_signed) - last : last - int_least(&any, bits, is_signed);
  Wide distance =
      rises ? last - int_least(first, bits, is_signed) : int_greatest(first, bits, is_signed) - last;
  if (room < stride && !counter->cannot_wrap)
    return -1;
  return distance < 0 ? 0 : (Wide)((uint64_t)distance / stride) + 1;
}

static uint64_t find_trip_bound(const Flow *flow, const IrLoop *loop) {
  Counter counter;
  // At an irreducible entry, a counter may start with what an edge brings that is yet to be followed.
  if (flow->blocks[loop->header].is_irreducible_entry || !loop_counter(flow->function, loop, &counter))
    return 0;
  const IrValue *phi = ir_value(flow->function, counter.phi);
  uint32_t bits = phi->type->bits;
  const Fact *start = flow_is_active(flow, counter.phi) ? &(*start_of(flow, counter.phi))->whole : NULL;
  ValueId start_id = phi_start(flow->function, loop, phi);
  if (!start)
    start = flow_fact(flow, start_id == NONE ? counter.phi : start_id);
  const Fact *bound = flow_fact(flow, counter.bound);
  if (int_is_empty(&start->integer) || int_is_empty(&bound->integer) ||
      ((start->taint | bound->taint) & MAY_BE_UNDEF))
    return 0;
  IntSet step = int_constant(bits, (uint64_t)counter.step & bit_mask(bits));
  IntSet first = counter.tests_next ? apply(OP_ADD, bits, &start->integer, &step) : start->integer;
  Wide passed = most_passed_tests(&counter, &first, &bound->integer, bits);
  return passed < 0 || passed >= UINT64_MAX ? 0 : (uint64_t)passed + 1;
}

static bool is_followed(const LoopState *state) {
  return !state->has_inner_loop && state->trip_bound && state->trip_bound <= MAX_FOLLOWED_TRIPS;
}

// All that a counter can hold within the loop's trip bound.
static bool bound_counter(const Flow *flow, const IrLoop *loop, ValueId id, uint64_t trips, IntSet *bound) {
  int64_t step;
  if (!trips || !phi_constant_step(flow->function, loop, id, &step))
    return false;
  uint32_t bits = ir_value(flow->function, id)->type->bits;
  IntSet iterations = int_range(bits, 0, trips - 1),
         stride = int_constant(bits, (uint64_t)step & bit_mask(bits));
  IntSet travelled = apply(OP_MUL, bits, &iterations, &stride);
  const IntSet *start = &(*start_of(flow, id))->whole.integer;
  IntSet passed = {{{1, 0}, {1, 0}}, 0, 0};
  Wide farthest = (Wide)step * (trips - 1);
  for (int half = 0; half < 2; half++)
    if (!range_is_empty(start->half[half]))
      int_include(&passed, bits, start->half[half].first + MIN(farthest, 0),
                  start->half[half].last + MAX(farthest, 0));
  *bound = apply(OP_ADD, bits, start, &travelled);
  int_meet(bound, &passed, bits);
  return true;
}

static Fact widened(const ValueFact *grown, const ValueFact *previous) {
  Fact whole = grown->whole;
  if (type_is_fp(grown->type))
    fp_widen(&whole.fp, &previous->whole.fp, format_of(grown->type));
  else
    int_widen(&whole.integer, &previous->whole.integer, fact_bits(grown->type));
  return whole;
}

// `held` is what the phi, or that lane of it, held before.
static const ValueFact *widen_part(Flow *flow, uint32_t index, ValueId id, const ValueFact *grown,
                                   const ValueFact *held) {
  const IrLoop *loop = &flow->function->loops.data[index];
  const LoopState *state = &flow->loops[index];
  Fact whole = widened(grown, held);
  if (type_is_fp(ir_value(flow->function, id)->type) && state->passes < PASSES_WITH_GROWTH_BOUNDS) {
    // What a branch in the loop implies does not hold in every iteration.
    flow_move_above(flow, loop->header);
    flow_bound_sum(flow, loop, id, &(*start_of(flow, id))->whole.fp, state->trip_bound, &whole.fp);
    fp_join(&whole.fp, &held->whole.fp);
  }
  return value_with_whole(flow->pool, grown, &whole);
}

static const ValueFact *widen(Flow *flow, uint32_t index, ValueId id, const ValueFact *grown) {
  const ValueFact *held = *held_by(flow, id), *parts[MAX_PARTS];
  flow->loops[index].was_widened = true;
  if (!grown->parts)
    return widen_part(flow, index, id, grown, held);
  for (uint32_t i = 0; i < grown->part_count; i++)
    parts[i] = widen_part(flow, index, id, grown->parts[i], value_part(flow->pool, held, i));
  return value_of_parts(flow->pool, grown->type, parts, grown->part_count);
}

void flow_enter_loop(Flow *flow, uint32_t index) {
  const IrLoop *loop = &flow->function->loops.data[index];
  LoopState *state = &flow->loops[index];
  IndexVec phis = header_phis(flow, loop);
  // Starting an outer loop afresh each time would take time exponential in the depth.
  bool resumes = state->was_entered && state->has_inner_loop;
  *state = (LoopState){resumes ? state->passes : 0, 0, state->has_inner_loop, true, false, false};
  EACH(phi, &phis) {
    if (flow_is_active(flow, *phi))
      *start_of(flow, *phi) = join_inputs(flow, loop, *phi, true);
  }
  state->trip_bound = find_trip_bound(flow, loop);
  EACH(phi, &phis) {
    if (!flow_is_active(flow, *phi))
      continue;
    const ValueFact **held = held_by(flow, *phi);
    if (!resumes)
      *held = value_empty(flow->pool, (*held)->type, 0);
    *held = value_join(flow->pool, *held, *start_of(flow, *phi));
    IntSet bound;
    if (!is_followed(state) && bound_counter(flow, loop, *phi, state->trip_bound, &bound)) {
      Fact whole = (*held)->whole;
      int_join(&whole.integer, &bound);
      *held = value_with_whole(flow->pool, *held, &whole);
      // A bound of both signs may be more than the step's flags allow.
      state->was_widened |= !range_is_empty(bound.half[0]) && !range_is_empty(bound.half[1]);
    }
  }
}

static bool grow_phi(Flow *flow, uint32_t index, ValueId id) {
  const IrLoop *loop = &flow->function->loops.data[index];
  const LoopState *state = &flow->loops[index];
  const ValueFact *grown = join_inputs(flow, loop, id, false), *held = *held_by(flow, id);
  Fact bound;
  if (bound_counter(flow, loop, id, state->trip_bound, &bound.integer))
    grown = value_within(flow->pool, grown, &bound);
  if (flow->ceilings)
    grown = value_meet(flow->pool, grown, flow->ceilings[id]);
  grown = value_join(flow->pool, grown, held);
  if (!value_equal(grown, held) && state->passes >= PASSES_BEFORE_WIDENING && !is_followed(state))
    grown = widen(flow, index, id, grown);
  *held_by(flow, id) = grown;
  return !value_equal(grown, held);
}

// Once a loop has settled, what its edges bring covers every value, and may be less than widening left.
static bool narrow_phis(Flow *flow, const IrLoop *loop, IndexVec phis) {
  bool has_changed = false;
  EACH(phi, &phis) {
    if (!flow_is_active(flow, *phi))
      continue;
    const ValueFact *held = *held_by(flow, *phi);
    const ValueFact *brought = value_meet(flow->pool, join_inputs(flow, loop, *phi, false), held);
    has_changed |= !value_equal(brought, held);
    *held_by(flow, *phi) = brought;
  }
  return has_changed;
}

bool flow_repeats_loop(Flow *flow, uint32_t index) {
  const IrLoop *loop = &flow->function->loops.data[index];
  LoopState *state = &flow->loops[index];
  IndexVec phis = header_phis(flow, loop);
  state->passes++;
  if (state->has_inner_loop)
    flow->sweep_answers = (Map){0};
  if (state->is_narrowing || !flow->blocks[loop->header].is_live ||
      (is_followed(state) && state->passes >= state->trip_bound))
    return false;
  bool has_grown = false;
  EACH(phi, &phis)
    has_grown |= flow_is_active(flow, *phi) && grow_phi(flow, index, *phi);
  bool gives_up = state->passes > MAX_PASSES ||
                  flow->steps > (uint64_t)MAX_STEPS_PER_VALUE * flow->function->values.count;
  if (has_grown && gives_up) {
    EACH(phi, &phis) {
      const ValueFact **held = held_by(flow, *phi);
      *held = value_join(flow->pool, *held, flow_anything(flow, (*held)->type));
    }
  }
  if (has_grown)
    return true;
  state->is_narrowing =
      state->was_widened && loop->depth <= MAX_NARROWED_DEPTH && narrow_phis(flow, loop, phis);
  return state->is_narrowing;
}
