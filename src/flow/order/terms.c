// The values that a search for order compares, and what it may take for granted of them.
#include "flow/order/search.h"

enum {
  MAX_DEPTH = 14,
  MAX_INDUCTIONS = 6,
  MAX_MOVES = 24,
  STEPS_OF_ONE_SEARCH = 240,
  STEPS_WHILE_SPLITTING = 60
};

bool is_steady(const Flow *flow, ValueId id) {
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

bool is_plain_fp(const Search *search, Term term) {
  const IrValue *value = value_of_term(search, term);
  return op_computes_fp(value->op) && flow_is_plain(search->flow, value);
}

Search search_at(Flow *flow, const IrValue *place) {
  return (Search){.flow = flow, .place = flow_id_of(flow, place), .element = {.id = NONE}};
}

static Term plain_term(const Search *search, ValueId id, uint32_t lane) {
  static const Fact unknown = {.taint = MAY_BE_UNDEF};
  const ValueFact *fact = search->flow->facts[id];
  uint32_t lanes = ir_value(search->flow->function, id)->type->lanes;
  lane = !lanes ? 0 : lane;
  return (Term){id, lane,
                !fact                                  ? &unknown
                : lanes && fact->parts && lane < lanes ? &fact->parts[lane]->whole
                                                       : &fact->whole};
}

static bool index_is_known(const Search *search, const IrValue *move, uint32_t *index) {
  const IrValue *last = ir_operand(search->flow->function, move, move->operand_count - 1);
  *index = (uint32_t)last->bits;
  return ir_is_int_constant(last) && last->bits < ir_operand(search->flow->function, move, 0)->type->lanes;
}

// NONE unless all that are not poison come from one place.
static uint32_t source_of_lane(const IrValue *shuffle, uint32_t lane) {
  if (lane != NONE)
    return shuffle->mask[lane] < 0 ? NONE : (uint32_t)shuffle->mask[lane];
  for (uint32_t i = 1; i < shuffle->type->lanes; i++)
    if (shuffle->mask[i] != shuffle->mask[0])
      return NONE;
  return source_of_lane(shuffle, 0);
}

static bool follow_lane(const Search *search, Term *term) {
  const IrValue *value = value_of_term(search, *term);
  uint32_t index;
  if (value->op == OP_EXTRACT_ELEMENT && index_is_known(search, value, &index)) {
    *term = plain_term(search, value->operands[0], index);
  } else if (value->op == OP_INSERT_ELEMENT && term->lane != NONE && index_is_known(search, value, &index)) {
    *term = plain_term(search, value->operands[index == term->lane], term->lane);
  } else if (value->op == OP_SHUFFLE && value->mask && (index = source_of_lane(value, term->lane)) != NONE) {
    uint32_t lanes = ir_operand(search->flow->function, value, 0)->type->lanes;
    *term = plain_term(search, value->operands[index >= lanes], index % lanes);
  } else {
    return false;
  }
  return true;
}

// NONE if it is not known.
static ValueId known_choice(const Search *search, Term term) {
  const IrValue *value = value_of_term(search, term);
  if (term.id == search->flow->supposed_choice)
    return search->flow->supposed_chosen;
  if (value->op != OP_SELECT && value->op != OP_PHI)
    return NONE;
  Term condition = plain_term(search, value->operands[0], term.lane);
  if (value->op == OP_SELECT && !(condition.fact->taint & MAY_BE_UNDEF) &&
      int_is_constant(&condition.fact->integer))
    return value->operands[condition.fact->integer.ones ? 1 : 2];
  for (const Premise *premise = search->premises; premise; premise = premise->next) {
    if (value->op == OP_SELECT && is_same_term(premise->condition, condition))
      return value->operands[premise->truth ? 1 : 2];
    for (uint32_t i = 0; value->op == OP_PHI && premise->to == value->block && i < value->operand_count; i++)
      if (value->incoming[i] == premise->from)
        return value->operands[i];
  }
  return NONE;
}

// A branch narrows a scalar and not the lane that it was taken from, so a lane keeps the last scalar's fact.
static Term resolved(const Search *search, Term term) {
  for (int i = 0; i < MAX_MOVES; i++) {
    Term next = term;
    ValueId chosen = known_choice(search, term);
    if (term.id == search->element.id && term.lane == search->element.lane)
      return search->instance;
    if (chosen != NONE)
      next = plain_term(search, chosen, term.lane);
    else if (search->flow->narrows_by_lane || !follow_lane(search, &next))
      break;
    if (value_of_term(search, next)->type->lanes && chosen == NONE)
      next.fact = term.fact;
    term = next;
  }
  return term;
}

Term term_of(const Search *search, ValueId id, uint32_t lane) {
  return resolved(search, plain_term(search, id, lane));
}

Term operand_of(const Search *search, Term term, uint32_t index) {
  return term_of(search, value_of_term(search, term)->operands[index], term.lane);
}

bool descend(Search *search, Term *a, Term *b) {
  *a = resolved(search, *a);
  *b = resolved(search, *b);
  return --search->budget->steps >= 0 && search->depth++ < MAX_DEPTH && is_steady(search->flow, a->id) &&
         is_steady(search->flow, b->id) &&
         value_of_term(search, *a)->type->scalar == value_of_term(search, *b)->type->scalar;
}

int prove(Search search, Proof *proof, Term a, Term b) {
  int allowed = search.flow->is_active ? STEPS_WHILE_SPLITTING : STEPS_OF_ONE_SEARCH;
  search.budget = &(Budget){allowed, MAX_INDUCTIONS};
  search.depth = 0;
  int excess = proof(search, a, b);
  allowed += (MAX_INDUCTIONS - search.budget->inductions) * STEPS_OF_INDUCTION;
  search.flow->steps += (uint64_t)(allowed - MAX(search.budget->steps, 0)) / 4;
  return excess;
}
