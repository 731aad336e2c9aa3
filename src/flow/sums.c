// Bounds a phi to which each iteration only adds terms, in any number of steps and under any conditions.
//   - A rounded sum is off by no more than its term, so it grows by at most twice the terms of all
//   iterations.
//   - It stops growing once every term is below half its ulp, however long the loop runs.
#include "flow/solver.h"

#include "domain/fp/leeway.h"
#include "ir/counter.h"

enum { MAX_STEPS_FOLLOWED = 64 };

typedef struct {
  const Flow *flow;
  const IrLoop *loop;
  ValueId phi;
  int budget;
  Terms terms; // of all paths together
  bool is_regrouped;
} Sum;

static bool follow(Sum *sum, ValueId id);

static bool follow_addition(Sum *sum, const IrValue *step) {
  const IrFunction *function = sum->flow->function;
  bool is_fused = step->op == OP_FMA || step->op == OP_FMULADD;
  // Direct3D may also truncate a plain sum, which only makes it smaller, but it grants other sums a whole
  // ulp.
  bool may_round_away =
      function->env.fp.arithmetic == ARITHMETIC_DXIL && (is_fused || step->type->kind == TYPE_HALF);
  if (step->rounding != ROUND_NEAREST || may_round_away || ir_promise(function, step)->ulps > 0)
    return false;
  for (uint32_t own = is_fused ? 2 : 0; own < step->operand_count; own++) {
    Sum tried = *sum;
    bool leads_to_phi = follow(&tried, step->operands[own]);
    sum->budget = tried.budget;
    if (!leads_to_phi)
      continue;
    const FpSet *factors[2];
    uint32_t count = 0;
    for (uint32_t i = 0; i < step->operand_count; i++)
      if (i != own)
        factors[count++] = &flow_operand(sum->flow, step, i)->fp;
    *sum = tried;
    sum->is_regrouped |= (step->flags & FLAG_REASSOC) != 0;
    terms_add(&sum->terms, format_of(step->type), factors, count);
    return true;
  }
  return false;
}

// Whether the value is the phi plus some terms, on every path.
static bool follow(Sum *sum, ValueId id) {
  const IrFunction *function = sum->flow->function;
  const IrValue *value = ir_value(function, id);
  if (id == sum->phi)
    return true;
  if (--sum->budget < 0 || value->block == NONE || value->type != ir_value(function, sum->phi)->type ||
      ir_block(function, value->block)->loop != ir_block(function, sum->loop->header)->loop)
    return false;
  switch (value->op) {
  case OP_FADD:
  case OP_FSUB:
  case OP_FMA:
  case OP_FMULADD: return follow_addition(sum, value);
  case OP_SELECT:
  case OP_PHI:
    for (uint32_t i = value->op == OP_SELECT; i < value->operand_count; i++)
      if ((value->op == OP_PHI && value->block == sum->loop->header) || !follow(sum, value->operands[i]))
        return false;
    return true;
  default: return false;
  }
}

void flow_bound_sum(const Flow *flow, const IrLoop *loop, ValueId id, const FpSet *start, uint64_t trips,
                    FpSet *bounded) {
  const IrFunction *function = flow->function;
  const IrValue *phi = ir_value(function, id);
  const FpFormat *format = format_of(phi->type);
  ValueId next = phi_next(function, loop, phi);
  Sum sum = {.flow = flow, .loop = loop, .phi = id, .budget = MAX_STEPS_FOLLOWED};
  if (next == NONE || format->is_wide || phi->type->kind == TYPE_BFLOAT ||
      (ir_is_partial(function) && !trips) || function->irreducible_entry != NONE || fp_has(start, FC_INF) ||
      !follow(&sum, next))
    return;
  double first = greatest_in_any_form(start), term = sum.terms.size + sum.terms.count * format->least;
  double limit = trips ? first + 2 * (double)trips * term : INFINITY;
  if (!sum.is_regrouped)
    limit = MIN(limit, MAX(first, term * power_of_two(format->precision + 2)));
  limit = format_round(format, limit * 1.01);
  if (!isfinite(limit))
    return;
  for (int sign = 0; sign < 2; sign++)
    bounded->side[sign].high = MIN(bounded->side[sign].high, limit);
  bounded->classes &= (uint16_t)~FC_INF;
  if (trips)
    limit_leeway_of_sum(bounded, format, start, &sum.terms, (double)trips);
  fp_tidy(bounded, format);
}
