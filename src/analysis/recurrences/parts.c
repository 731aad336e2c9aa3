// Ties together the loops that the optimiser made of one source loop: a vector body, its epilogue and its
// remainder, or an unrolled body and its remainder. Pastes often lack the metadata, so the shapes decide: a
// body counts in strides to a bound that was rounded down, and the next part starts where it stopped.
#include "analysis/recurrences/cycle.h"

#include "ir/counter.h"

enum { MAX_RESUME_STEPS = 48, MAX_RESUME_DEPTH = 5, MAX_LANE_SHIFT = 12, MAX_COPIES = 1024 };

typedef struct {
  const IrFunction *function;
  const Uses *uses;
  LoopSummary *loops;
  Map loop_by_bound, loop_by_total; // of the vector loops; the total is what the bound was rounded from
  bool *is_tied;                    // to an unrolled body, as its remainder
  uint32_t steps_left;
} Parts;

const char *role_name(Role role) {
  static const char *const names[] = {"whole", "vector body", "vector epilogue", "unrolled body",
                                      "remainder"};
  return names[role];
}

// The commonest vector type. Interleaved accesses are wider than the loop's work, so they count for less.
static const IrType *usual_vector(const IrFunction *function, const IrLoop *loop) {
  enum { WEIGHT_OF_WORK = 16 };
  uint32_t weights[MAX_LANE_SHIFT] = {0}, most = 0;
  const IrType *usual = NULL;
  for (uint32_t position = loop->first_position; position <= loop->last_position; position++)
    EACH(id, &ir_block(function, function->order.data[position])->instructions) {
      const IrValue *value = ir_value(function, *id);
      const IrType *type = value->op == OP_STORE ? ir_operand(function, value, 0)->type : value->type;
      if (type->lanes < 2U - type->is_scalable || type->lanes >> MAX_LANE_SHIFT)
        continue;
      uint32_t *weight = &weights[__builtin_ctz(type->lanes)];
      *weight += (value->flags & FLAG_EFFECTS) || value->op == OP_SHUFFLE ? 1 : WEIGHT_OF_WORK;
      usual = *weight > most ? type : usual;
      most = MAX(most, *weight);
    }
  return usual;
}

// As `n & -8` or `n - n % 8`.
static bool is_rounded_down(const IrFunction *function, ValueId bound) {
  const IrValue *value = bound == NONE ? NULL : ir_value(function, bound);
  if (!value || (value->op != OP_AND && value->op != OP_SUB))
    return false;
  const IrValue *other = ir_operand(function, value, 1);
  return value->op == OP_AND
             ? ir_is_int_constant(other) && !(other->bits & 1)
             : (other->op == OP_UREM || other->op == OP_AND) && other->operands[0] == value->operands[0];
}

// The constant stride, or its multiple of vscale; 0 if it is neither.
static uint32_t stride_of(const TripCount *trips, bool is_scalable) {
  Formula stride = trips->stride;
  Whole size = !is_scalable                            ? (stride.count ? 0 : stride.constant)
               : stride.count == 1 && !stride.constant ? stride.terms->factor
                                                       : 0;
  return size > 0 && size <= MAX_COPIES ? (uint32_t)size : 0;
}

// The unroller adds a counter that serves the exit test alone. Gives its step, or 0.
static uint32_t step_of_idle_counter(const Parts *parts, const IrLoop *loop) {
  uint32_t found = 0;
  for (const ValueId *id = ir_block(parts->function, loop->header)->instructions.data;
       ir_value(parts->function, *id)->op == OP_PHI; id++) {
    int64_t step;
    if (ir_value(parts->function, *id)->type->lanes)
      return 0;
    if (users_of(parts->uses, *id).count == 1 && phi_constant_step(parts->function, loop, *id, &step) &&
        step > 1 && step <= MAX_COPIES)
      found = (uint32_t)step;
  }
  return found;
}

static void find_body(Parts *parts, uint32_t index) {
  const IrLoop *loop = &parts->function->loops.data[index];
  LoopSummary *summary = &parts->loops[index];
  const IrValue *bound =
      summary->trips.bound == NONE ? NULL : ir_value(parts->function, summary->trips.bound);
  bool is_named = str_find(str_from(ir_block(parts->function, loop->header)->name), "vector.body");
  bool is_rounded = is_rounded_down(parts->function, summary->trips.bound),
       is_marked = summary->hints.is_vectorised;
  uint32_t idle_step = is_rounded && !is_named ? step_of_idle_counter(parts, loop) : 0;
  if (idle_step && !is_marked && idle_step == stride_of(&summary->trips, false))
    summary->part = (LoopPart){ROLE_UNROLLED_BODY, index, .copies = idle_step};
  if (idle_step || !(is_named || is_marked || (is_rounded && !summary->hints.is_written)))
    return;
  const IrType *vector = usual_vector(parts->function, loop);
  bool is_scalable = vector && vector->is_scalable;
  // Scalar loops can hold short vectors too, but they count to the source's own bound.
  bool has_own_bound = is_named || is_rounded || is_scalable || (bound && ir_is_int_constant(bound));
  uint32_t stride = stride_of(&summary->trips, is_scalable);
  // Where accesses are interleaved, the vectors are a multiple of the true width.
  uint32_t lanes = vector ? vector->lanes & -vector->lanes : 1;
  lanes = stride > 1 ? MIN(lanes, stride) : lanes;
  bool fits = stride > 1U - is_scalable && stride % lanes == 0;
  if (has_own_bound &&
      (vector ? fits || is_named || is_scalable : (is_named || (is_marked && is_rounded)) && fits))
    summary->part = (LoopPart){ROLE_VECTOR_BODY, index, lanes, fits ? stride / lanes : 0, is_scalable};
}

static bool is_sibling_before(const Parts *parts, uint32_t first, uint32_t second) {
  const IrLoop *loops = parts->function->loops.data;
  return first != NONE && loops[first].parent == loops[second].parent &&
         loops[first].last_position < loops[second].first_position;
}

// The vector loop from whose bound this start is made, or the scalar one from whose values. The latest wins.
static uint32_t loop_resumed_by(Parts *parts, uint32_t index, ValueId id, int depth) {
  const IrValue *value = ir_value(parts->function, id);
  uint32_t found = map_get(&parts->loop_by_bound, id);
  // A loop that counts down resumes at `n & 7`.
  if (found == NONE && value->op == OP_AND && ir_is_int_constant(ir_operand(parts->function, value, 1)) &&
      ir_operand(parts->function, value, 1)->bits < MAX_COPIES)
    found = map_get(&parts->loop_by_total, value->operands[0]);
  if (is_sibling_before(parts, found, index))
    return found;
  if (value->block == NONE || !parts->steps_left)
    return NONE;
  parts->steps_left--;
  found = ir_block(parts->function, value->block)->loop;
  if (found != parts->function->loops.data[index].parent)
    return is_sibling_before(parts, found, index) && !parts->loops[found].part.lanes ? found : NONE;
  found = NONE;
  for (uint32_t i = 0; depth && value->op != OP_LOAD && i < MIN(value->operand_count, 4); i++) {
    uint32_t other = loop_resumed_by(parts, index, value->operands[i], depth - 1);
    if (other != NONE && (found == NONE || is_sibling_before(parts, found, other)))
      found = other;
  }
  return found;
}

static uint32_t resumed_loop(Parts *parts, uint32_t index) {
  const IrLoop *loop = &parts->function->loops.data[index];
  uint32_t found = NONE;
  parts->steps_left = MAX_RESUME_STEPS;
  for (const ValueId *id = ir_block(parts->function, loop->header)->instructions.data;
       ir_value(parts->function, *id)->op == OP_PHI; id++) {
    ValueId start = phi_start(parts->function, loop, ir_value(parts->function, *id));
    uint32_t other = start == NONE ? NONE : loop_resumed_by(parts, index, start, MAX_RESUME_DEPTH);
    if (other != NONE && (found == NONE || is_sibling_before(parts, found, other)))
      found = other;
  }
  return found;
}

// If the loop runs `n & 3` times, this gives 4; otherwise 0.
static uint32_t unroll_factor_left_by(const IrFunction *function, const TripCount *trips) {
  const IrValue *bound = trips->bound == NONE ? NULL : ir_value(function, trips->bound);
  const IrValue *mask = bound && bound->op == OP_AND ? ir_operand(function, bound, 1) : NULL;
  return mask && ir_is_int_constant(mask) && mask->bits < MAX_COPIES && mask->bits == smear(mask->bits) &&
                 stride_of(trips, false) == 1
             ? (uint32_t)mask->bits + 1
             : 0;
}

static bool tie_unrolled(Parts *parts, uint32_t body, uint32_t remainder) {
  LoopPart *main = &parts->loops[body].part, *rest = &parts->loops[remainder].part;
  uint32_t factor = unroll_factor_left_by(parts->function, &parts->loops[remainder].trips),
           stride = stride_of(&parts->loops[body].trips, false);
  if (factor < 2 || !stride || stride % factor || main->lanes || rest->lanes || parts->is_tied[remainder])
    return false;
  parts->is_tied[remainder] = true;
  // A vector loop's remainder is often unrolled in turn, and both halves stay its remainder.
  if (main->role != ROLE_REMAINDER)
    *main = rest->role == ROLE_REMAINDER ? *rest : (LoopPart){ROLE_UNROLLED_BODY, body, .copies = factor};
  *rest = (LoopPart){.role = ROLE_REMAINDER, .main = main->main};
  return true;
}

// With constant bounds no value links the parts, but their counts do: the scalar loop starts at the vector
// loop's end, or runs all of its iterations instead.
static bool continues_by_constants(const Parts *parts, uint32_t body, uint32_t index) {
  const LoopSummary *first = &parts->loops[body], *own = &parts->loops[index];
  if (first->trips.bound == NONE || own->trips.bound == NONE || !first->part.lanes)
    return false;
  const IrValue *end = ir_value(parts->function, first->trips.bound),
                *own_end = ir_value(parts->function, own->trips.bound);
  return ir_is_int_constant(end) && ir_is_int_constant(own_end) &&
         own_end->bits - end->bits <= stride_of(&first->trips, false) &&
         (own->hints.is_vectorised || own->part.lanes) &&
         (!own->part.lanes || own->trips.most * own->part.lanes < stride_of(&first->trips, false));
}

// The vector loop's exit leads straight to the place where a loop that is marked as its product resumes.
static bool continues_by_edges(const Parts *parts, uint32_t body, uint32_t index) {
  const IrFunction *function = parts->function;
  if (!parts->loops[index].hints.is_vectorised || parts->loops[index].part.lanes)
    return false;
  EACH(from,
       &ir_block(function, ir_block(function, function->loops.data[index].header)->dominator)->predecessors) {
    if (ir_block(function, *from)->position &&
        ir_block(function, ir_block(function, *from)->dominator)->loop == body)
      return true;
  }
  return false;
}

// Each part of a vectorised loop takes smaller steps than the one before.
static bool takes_over_from(const Parts *parts, uint32_t body, uint32_t index) {
  const LoopPart *first = &parts->loops[body].part, *own = &parts->loops[index].part;
  return first->lanes &&
         (!own->lanes || first->is_scalable || own->lanes * own->copies < first->lanes * first->copies);
}

static void tie_to_earlier(Parts *parts, uint32_t index, uint32_t previous) {
  LoopPart *own = &parts->loops[index].part;
  uint32_t earlier = resumed_loop(parts, index);
  if (earlier == NONE && is_sibling_before(parts, previous, index) &&
      (continues_by_constants(parts, previous, index) || continues_by_edges(parts, previous, index)))
    earlier = previous;
  if (earlier != NONE && takes_over_from(parts, earlier, index)) {
    own->copies = own->lanes ? own->copies : 0;
    own->role = own->lanes ? ROLE_VECTOR_EPILOGUE : ROLE_REMAINDER;
    own->main = parts->loops[earlier].part.main;
    return;
  }
  if (earlier != NONE && !tie_unrolled(parts, earlier, index))
    tie_unrolled(parts, index, earlier);
}

void find_loop_parts(const Cycle *cycle, LoopSummary *loops) {
  const IrFunction *function = cycle->function;
  Arena *scratch = cycle->scratch;
  Parts parts = {.function = function,
                 .uses = &cycle->uses,
                 .loops = loops,
                 .is_tied = NEW(scratch, bool, function->loops.count)};
  uint32_t previous = NONE;
  EACH(block, &function->order) {
    uint32_t index = ir_block(function, *block)->loop;
    if (!ir_loop_headed_by(function, *block) || !loops[index].is_innermost)
      continue;
    find_body(&parts, index);
    if (previous != NONE)
      tie_to_earlier(&parts, index, previous);
    ValueId bound = loops[index].trips.bound;
    if (loops[index].part.lanes && bound != NONE &&
        (ir_value(function, bound)->op == OP_AND || ir_value(function, bound)->op == OP_SUB)) {
      map_put(scratch, &parts.loop_by_bound, bound, index);
      map_put(scratch, &parts.loop_by_total, ir_value(function, bound)->operands[0], index);
    }
    previous = index;
  }
}
