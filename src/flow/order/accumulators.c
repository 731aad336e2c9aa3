// Proves that a running maximum, or a sum of terms that are not negative, bounds an element that a later loop
// loads again. If the earlier loops have been over that element, then in one of their iterations some load
// gave just that value, or some store wrote it. From there on, the accumulator has only grown.
#include "flow/order/search.h"
#include "ir/counter.h"

enum { MAX_FORMULA_DEPTH = 3, MAX_SCANNED = 800, MAX_ACCESSES = 24, MAX_LINKS = 60 };

typedef struct {
  Search search;
  Proof *proof;
  Term bounded;
  ValueId instruction;
  uint32_t region;
  bool *follows; // of each block: whether the instruction may have run by its end
  int budget;
} Chain;

static bool find_range(void *context, ValueId id, Wide range[2]) {
  const Flow *flow = context;
  const IrValue *value = ir_value(flow->function, id);
  const ValueFact *fact = flow->facts[id];
  for (uint32_t i = flow->undo.count; i-- > 0;)
    fact = flow->undo.data[i].value == id ? flow->undo.data[i].fact : fact;
  bool is_settled =
      value->block == NONE || ir_block(flow->function, value->block)->position < flow->settled_before;
  if (!is_settled || !fact || value_is_empty(fact) || (fact->whole.taint & MAY_BE_UNDEF))
    return false;
  range[0] = int_least(&fact->whole.integer, value->type->bits, true);
  range[1] = int_greatest(&fact->whole.integer, value->type->bits, true);
  return true;
}

Sweeps *flow_sweeps(Flow *flow, uint32_t region, ValueId instruction) {
  const IrFunction *function = flow->function;
  if (!flow->sweeps.places) {
    Places places = places_of(function, flow->world->assumes_no_alias, flow->arena);
    flow->sweeps = sweeps_of(arena_copy(flow->arena, &places, sizeof places));
    flow->sweeps.oracle = (RangeOracle){find_range, flow};
  }
  flow->settled_before = ir_start_within(function, ir_value(function, instruction)->block, region);
  return &flow->sweeps;
}

uint64_t sweep_question(ValueId instruction, IndexVec accesses) {
  uint64_t hash = instruction;
  EACH(access, &accesses)
    hash = (hash ^ hash >> 29) * UINT64_C(0x9e3779b97f4a7c15) + *access + 1;
  return hash;
}

bool is_unwritten_since(Flow *flow, uint32_t region, ValueId load, IndexVec accesses) {
  uint32_t first = NONE;
  EACH(access, &accesses)
    first = MIN(first, ir_start_within(flow->function, ir_value(flow->function, *access)->block, region));
  IndexVec hits = {0};
  return !accesses.count ||
         (sweeps_find_hits(flow_sweeps(flow, region, load), region, load, first, &hits, flow->arena) &&
          !hits.count);
}

static const IrLoop *loop_at(const Chain *chain, BlockId block) {
  const IrFunction *function = chain->search.flow->function;
  uint32_t loop = ir_block(function, block)->loop;
  return loop == chain->region || loop == NONE ? NULL : &function->loops.data[loop];
}

static void mark_followers(Chain *chain) {
  const IrFunction *function = chain->search.flow->function;
  BlockId start = ir_value(function, chain->instruction)->block;
  const IrLoop *loop = loop_at(chain, start);
  uint32_t first = ir_block(function, loop ? loop->header : start)->position,
           last = ir_block(function, ir_value(function, chain->search.place)->block)->position;
  chain->follows[function->order.data[first]] = true;
  for (uint32_t position = first; position < last; position++)
    EACH(next, &ir_block(function, function->order.data[position])->successors)
      chain->follows[*next] |=
          chain->follows[function->order.data[position]] && ir_block(function, *next)->position > position;
}

static bool is_below(const Chain *chain, Term a, Term b) {
  return !prove(chain->search, excess_in_value, a, b);
}

static bool bounds(const Chain *chain, Term term) {
  return (chain->proof == excess_in_value || is_not_negative(term)) &&
         !prove(chain->search, chain->proof, chain->bounded, term);
}

static bool bounds_by(Chain *chain, Term term, BlockId end);

static bool bounds_on_edges(Chain *chain, Term term, const IrLoop *left_out) {
  const Flow *flow = chain->search.flow;
  const IrValue *phi = value_of_term(&chain->search, term);
  for (uint32_t i = 0; i < phi->operand_count; i++)
    if (!(left_out && ir_loop_contains(flow->function, left_out, phi->incoming[i])) &&
        !bounds_by(chain, operand_of(&chain->search, term, i), phi->incoming[i]))
      return false;
  return true;
}

static bool may_precede_exit(const IrFunction *function, const IrLoop *loop, BlockId block) {
  for (uint32_t position = ir_block(function, block)->position; position <= loop->last_position; position++)
    EACH(next, &ir_block(function, function->order.data[position])->successors) {
      if (!ir_loop_contains(function, loop, *next))
        return true;
    }
  return false;
}

// For a term of the loop's last iteration.
static bool bounds_through_loop(Chain *chain, Term term, const IrLoop *loop) {
  const Search *search = &chain->search;
  const IrFunction *function = search->flow->function;
  BlockId block = ir_value(function, chain->instruction)->block;
  for (const ValueId *id = ir_block(function, loop->header)->instructions.data;
       ir_value(function, *id)->op == OP_PHI; id++) {
    ValueId next_id = phi_next(function, loop, ir_value(function, *id));
    if (ir_value(function, *id)->type != value_of_term(search, term)->type || next_id == NONE)
      continue;
    Term held = term_of(search, *id, term.lane), next = term_of(search, next_id, term.lane);
    if (!is_number(search, held) || !is_below(chain, held, term) || !is_below(chain, held, next))
      continue;
    if (ir_loop_contains(function, loop, block)
            ? bounds(chain, next) && (!may_precede_exit(function, loop, block) || bounds(chain, term))
            : bounds_on_edges(chain, held, loop))
      return true;
  }
  return false;
}

static bool bounds_through_operands(Chain *chain, Term term, BlockId end) {
  const Search *search = &chain->search;
  const IrValue *value = value_of_term(search, term);
  Extreme parts = extreme_of(search, term);
  for (uint32_t i = parts.count ? value->operand_count : 0;
       op_computes_fp(value->op) && i < value->operand_count; i++)
    parts.operands[parts.count++] = operand_of(search, term, i);
  for (uint32_t i = 0; i < parts.count; i++)
    if (is_number(search, parts.operands[i]) && is_below(chain, parts.operands[i], term) &&
        bounds_by(chain, parts.operands[i], end))
      return true;
  return false;
}

// Whether the term bounds what it is to, if the instruction has run by the end of a block.
static bool bounds_by(Chain *chain, Term term, BlockId end) {
  const IrFunction *function = chain->search.flow->function;
  const IrValue *value = value_of_term(&chain->search, term);
  BlockId block = ir_value(function, chain->instruction)->block;
  if (!chain->follows[end] || --chain->budget < 0)
    return !chain->follows[end];
  if (value->block == NONE || !chain->follows[value->block])
    return bounds(chain, term);
  const IrLoop *loop = loop_at(chain, value->block);
  if (loop)
    return loop->parent == chain->region && can_pass_loop(&chain->search, loop) &&
           bounds_through_loop(chain, term, loop);
  if (!loop_at(chain, block) && bounds(chain, term))
    return true;
  return (value->op == OP_PHI && value->block != block && bounds_on_edges(chain, term, NULL)) ||
         bounds_through_operands(chain, term, end);
}

bool bounds_each_time(Search search, Proof *proof, Term a, Term b, ValueId instruction, uint32_t region) {
  Flow *flow = search.flow;
  Arena arena = {0};
  Chain chain = {search,   proof, a, instruction, region, NEW(&arena, bool, flow->function->blocks.count),
                 MAX_LINKS};
  mark_followers(&chain);
  bool holds = bounds_by(&chain, b, ir_value(flow->function, search.place)->block);
  flow->steps += flow->function->blocks.count / 16;
  arena_free(&arena);
  return holds;
}

typedef struct {
  Term element;    // its id is NONE if there is none
  uint32_t latest; // one past the last position of any other value in the formula
} Formula;

static bool is_element(const IrValue *value) {
  return value->op == OP_ANY_STORED || (value->op == OP_LOAD && !(value->flags & FLAG_VOLATILE));
}

// Looks only at what comes from the position `since` on.
static void read_formula(const Search *search, Term term, uint32_t since, int depth, Formula *formula) {
  const IrFunction *function = search->flow->function;
  const IrValue *value = value_of_term(search, term);
  uint32_t position = value->block == NONE ? 0 : ir_block(function, value->block)->position + 1;
  if (position > since && is_element(value) &&
      (formula->element.id == NONE || is_same_term(formula->element, term)))
    formula->element = term;
  else if (position > since && depth < MAX_FORMULA_DEPTH && op_computes_fp(value->op))
    for (uint32_t i = 0; i < value->operand_count; i++)
      read_formula(search, operand_of(search, term, i), since, depth + 1, formula);
  else
    formula->latest = MAX(formula->latest, position);
}

// Whether `b` bounds `a` with its element taken for any lane of what `instruction` gives.
static bool bounds_each_lane(Search search, Proof *proof, Term a, Term b, const Formula *formula,
                             ValueId instruction, uint32_t region) {
  const IrFunction *function = search.flow->function;
  const IrValue *value = ir_value(function, instruction);
  if (value->type->lanes > MAX_PARTS || value->type->is_scalable ||
      formula->latest > ir_start_within(function, value->block, region))
    return false;
  for (uint32_t lane = 0; lane < MAX(value->type->lanes, 1); lane++) {
    Search supposing = search;
    supposing.instance = term_of(&search, value->op == OP_COPY ? value->operands[0] : instruction, lane);
    supposing.element = formula->element;
    if (!bounds_each_time(supposing, proof, a, b, instruction, region))
      return false;
  }
  return true;
}

bool can_be_asked_about(const Search *search, ValueId access, uint32_t *region) {
  const IrFunction *function = search->flow->function;
  uint32_t own;
  if (!sweeps_region(function, access, search->place, &own) || (*region != UNSET_REGION && own != *region))
    return false;
  *region = own;
  return ir_start_within(function, ir_value(function, access)->block, own) <
         ir_start_within(function, ir_value(function, search->place)->block, own);
}

static bool bounds_stored(Search search, Proof *proof, Term a, Term b, const Formula *formula) {
  const IrValue *element = value_of_term(&search, formula->element);
  uint32_t region = UNSET_REGION;
  for (uint32_t i = 0; i < element->operand_count; i++)
    if (!can_be_asked_about(&search, element->operands[i], &region) ||
        !bounds_each_lane(search, proof, a, b, formula, element->operands[i], region))
      return false;
  return true;
}

static bool bounds_loaded(Search search, Proof *proof, Term a, Term b, const Formula *formula) {
  Flow *flow = search.flow;
  const IrFunction *function = flow->function;
  ValueId id = formula->element.id;
  const IrValue *load = ir_value(function, id);
  const Places *places = flow_sweeps(flow, NONE, id)->places;
  ValueId object = place_of_access(places, load).object;
  IndexVec earlier = {(ValueId[MAX_ACCESSES]){0}, 0, MAX_ACCESSES};
  uint32_t region = UNSET_REGION, scanned = 0;
  for (uint32_t position = ir_block(function, load->block)->position;
       position-- > 0 && scanned < MAX_SCANNED;)
    EACH(other, &ir_block(function, function->order.data[position])->instructions) {
      const IrValue *value = ir_value(function, *other);
      uint32_t own = region;
      if (++scanned < MAX_SCANNED && earlier.count < MAX_ACCESSES && value->op == OP_LOAD &&
          value->type->scalar == load->type->scalar && place_of_access(places, value).object == object &&
          can_be_asked_about(&search, *other, &own) &&
          bounds_each_lane(search, proof, a, b, formula, *other, own)) {
        earlier.data[earlier.count++] = *other;
        region = own;
      }
    }
  flow->steps += scanned / 16;
  if (!earlier.count)
    return false;
  uint64_t question = sweep_question(id, earlier);
  if (map_get(&flow->sweep_answers, question) == NONE)
    map_put(flow->arena, &flow->sweep_answers, question,
            sweeps_cover(flow_sweeps(flow, region, id), region, id, earlier) &&
                is_unwritten_since(flow, region, id, earlier));
  return map_get(&flow->sweep_answers, question);
}

bool is_bounded_by_sweep(Search search, Proof *proof, Term a, Term b) {
  Flow *flow = search.flow;
  const IrFunction *function = flow->function;
  const IrValue *bound = value_of_term(&search, b);
  Formula formula = {.element = {.id = NONE}};
  if (!function->loops.count || flow->is_active || flow->narrows_by_lane || bound->block == NONE)
    return false;
  read_formula(&search, a, ir_block(function, bound->block)->position, 0, &formula);
  if (formula.element.id == NONE ||
      ir_block(function, value_of_term(&search, formula.element)->block)->loop !=
          ir_block(function, ir_value(function, search.place)->block)->loop)
    return false;
  uint32_t mark = flow->undo.count;
  forget_last_iterations(&search);
  b = term_of(&search, b.id, b.lane);
  bool holds = (value_of_term(&search, formula.element)->op == OP_LOAD ? bounds_loaded : bounds_stored)(
      search, proof, a, b, &formula);
  flow_undo(flow, mark);
  return holds;
}
