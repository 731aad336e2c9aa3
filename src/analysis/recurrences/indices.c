// Chains that only keep their value or replace it: with an invariant, which any match gives, or with a
// counter. A counter that moves one way without wrapping is at its extreme in the latest match, so the order
// of the iterations does not matter.
#include "analysis/recurrences/reduction.h"

#include "domain/integer/transfer.h"

// All that a formula in values of this width can come to.
static IntSet values_of(const Cycle *cycle, Formula formula, uint32_t bits) {
  const IrValue *value =
      formula.count == 1 && formula.terms->factor == 1 ? formula.terms->symbol->value : NULL;
  IntSet constant = int_constant(bits, (uint64_t)formula.constant & bit_mask(bits));
  if (formula_is_constant(formula))
    return constant;
  if (!value || value->type->bits != bits)
    return int_any(bits);
  const IntSet *own = &fact_of(cycle->facts, (ValueId)(value - cycle->function->values.data))->integer;
  return int_is_empty(own) ? *own : int_transfer(&(IntStep){OP_ADD, 0, bits, bits, {own, &constant}});
}

// The dataflow does not bound vector counters, but the trip count does.
static IntSet values_of_counter(const Cycle *cycle, ValueId index, const Series *series) {
  uint32_t bits = cycle_value(cycle, index)->type->bits;
  IntSet values = fact_of(cycle->facts, index)->integer, first = values_of(cycle, series->terms[0], bits);
  uint64_t most = cycle->summary->trips.most;
  if (!cycle_value(cycle, index)->type->lanes || !most || most > UINT32_MAX || int_is_empty(&first) ||
      !formula_is_constant(series->terms[1]))
    return values;
  Wide travelled = series->terms[1].constant *
                   (most - (cycle->summary->exits.leaves_at_latch && cycle->summary->exits.block_count == 1));
  IntSet reached = int_range(bits, int_least(&first, bits, true) + MIN(travelled, 0),
                             int_greatest(&first, bits, true) + MAX(travelled, 0));
  int_meet(&values, &reached, bits);
  return values;
}

// The counter must only rise or only fall, and leave one value free to mean "no match".
static Kind index_kind(const Cycle *cycle, IntSet values, uint32_t bits, const Series *series) {
  IntSet any = int_any(bits), step = values_of(cycle, series->terms[1], bits);
  if (int_is_empty(&values) || int_is_empty(&step))
    return KIND_NONE;
  bool rises = int_least(&step, bits, true) > 0;
  if (!rises && int_greatest(&step, bits, true) >= 0)
    return KIND_NONE;
  Wide stride = rises ? int_greatest(&step, bits, true) : -int_least(&step, bits, true);
  for (int is_signed = 1; is_signed >= 0; is_signed--) {
    Wide below = int_least(&values, bits, is_signed) - int_least(&any, bits, is_signed);
    Wide above = int_greatest(&any, bits, is_signed) - int_greatest(&values, bits, is_signed);
    if ((rises ? below : above) > 0 && below + above >= stride)
      return (rises ? KIND_LAST_SIGNED : KIND_FIRST_SIGNED) + !is_signed;
  }
  return KIND_NONE;
}

// Scalar evolution reads no flags on a `trunc`, nor on the step to the first index, and no guards on a start.
static Kind index_kind_for_llvm(const Cycle *cycle, ValueId index, const Series *series) {
  const IrValue *value = cycle_value(cycle, index);
  uint32_t bits = value->type->bits;
  IntSet values = fact_of(cycle->facts, index)->integer;
  if (value->op == OP_TRUNC) {
    const IntSet *wide = &fact_of(cycle->facts, value->operands[0])->integer;
    IntStep step = {OP_TRUNC, 0, bits, cycle_value(cycle, value->operands[0])->type->bits, {wide}};
    values = series->terms[0].count || int_is_empty(wide) || step.operand_bits > 64 ? int_any(bits)
                                                                                    : int_transfer(&step);
  } else if (series->terms[0].count == 1 && series->terms[0].constant) {
    IntSet first = values_of(cycle, series->terms[0], bits);
    int_join(&values, &first);
  }
  return index_kind(cycle, values, bits, series);
}

// Unrolled copies take the same counter at rising offsets, all short of its next value.
static bool continues_index(Reduction *reduction, const Series *series) {
  Cycle *cycle = reduction->cycle;
  Series earlier = series_of(cycle, reduction->replacement);
  if (series->count != 2 || earlier.count != 2 || !formula_is_constant(series->terms[1]) ||
      !formula_equal(series->terms[1], earlier.terms[1]))
    return false;
  Formula gap = formula_subtract((Algebra){.arena = cycle->scratch}, series->terms[0], earlier.terms[0]);
  Whole step = series->terms[1].constant;
  reduction->index_offset += gap.constant;
  return formula_is_constant(gap) && (step > 0 ? gap.constant >= 0 : gap.constant <= 0) &&
         whole_size(reduction->index_offset) < whole_size(step);
}

bool check_replacement(Reduction *reduction, ValueId id, const Choice *choice) {
  Cycle *cycle = reduction->cycle;
  const IrValue *value = cycle_value(cycle, id);
  ValueId kept = in_chain(cycle, choice->if_true) ? choice->if_true : choice->if_false;
  ValueId fresh = kept == choice->if_true ? choice->if_false : choice->if_true;
  const char *name = name_of(reduction, id);
  if (value->op == OP_PHI || kept != cycle->phi || !is_compare(cycle_value(cycle, choice->condition)) ||
      !type_is_int(value->type))
    LLVM_MISSES(reduction, "the vectorizer takes this form only as one `select` on a compare, between the "
                           "phi itself and an integer");
  Series series = type_is_int(value->type) ? series_of(cycle, fresh) : (Series){0};
  reduction->result->takes_counter = series.count == 2;
  if (reduction->operations &&
      (reduction->kind < KIND_ANY_OF ||
       !(cycle_same_value(cycle, fresh, reduction->replacement) || continues_index(reduction, &series))))
    return reject(reduction, id, "`%s` can throw the running value away", name);
  reduction->replacement = fresh;
  if (is_invariant(cycle, fresh)) {
    if (in_loop(cycle, fresh))
      LLVM_MISSES(reduction, "`%s` is computed inside the loop", name_of(reduction, fresh));
    return add_operation(reduction, id, KIND_ANY_OF);
  }
  if (series.count != 2 || in_chain(cycle, choice->condition))
    return reject(
        reduction, id,
        "`%s` replaces the running value with `%s`, so only the order of iterations decides the result", name,
        name_of(reduction, fresh));
  Kind kind = series.is_exact && value->type->bits <= 64
                  ? index_kind(cycle, values_of_counter(cycle, fresh, &series), value->type->bits, &series)
                  : KIND_NONE;
  if (kind == KIND_NONE)
    return reject(
        reduction, id,
        "the index `%s` may wrap around or take every value, so the latest match need not be the extreme one",
        name_of(reduction, fresh));
  if (index_kind_for_llvm(cycle, fresh, &series) != kind)
    LLVM_MISSES(reduction, "the vectorizer cannot tell that `%s` never wraps around",
                name_of(reduction, fresh));
  if (!is_lone_compare(cycle, choice->condition))
    LLVM_MISSES(reduction, "the compare `%s` has other users", name_of(reduction, choice->condition));
  return add_operation(reduction, id, kind);
}
