// Bounds a + (b - a) * t, for t in [0, 1], which is how an interpolation, a running mean and a one-pole
// filter are written. The exact value lies between a and b, and the roundings can take it only a little
// further:
//   - never across zero if neither is, since b - a rounds to no less than -a when b is not negative;
//   - never past a power of two that bounds both sizes, since b - a is off by at most half an ulp of that
//   power.
// The second is what lets a loop settle.
#include "flow/order/order.h"

typedef struct {
  const Flow *flow;
  ValueId start, end;
} Span;

// Fusing the product into the sum only leaves a rounding out.
static bool is_nearest(const Flow *flow, const IrValue *value) {
  IrValue unfused = *value;
  unfused.flags &= ~(uint32_t)FLAG_CONTRACT;
  return flow_is_plain(flow, &unfused);
}

static bool is_within(const Flow *flow, ValueId id, double least, double greatest) {
  const FpSet *set = &flow_fact(flow, id)->fp;
  return !fp_has(set, FC_NUMBER) || (fp_least(set) >= least && fp_greatest(set) <= greatest);
}

static bool is_way_from_start(Span *span, ValueId id) {
  const IrValue *difference = ir_value(span->flow->function, id);
  if (difference->op != OP_FSUB || difference->operands[1] != span->start ||
      !flow_is_plain(span->flow, difference))
    return false;
  span->end = difference->operands[0];
  return true;
}

static bool is_share_of_way(Span *span, const IrValue *value) {
  if (value->op == OP_FDIV)
    return is_way_from_start(span, value->operands[0]) &&
           is_within(span->flow, value->operands[1], 1, INFINITY);
  for (uint32_t i = 0; i < 2; i++)
    if (is_way_from_start(span, value->operands[i]) && is_within(span->flow, value->operands[!i], 0, 1))
      return true;
  return false;
}

static bool find_span(Span *span, const IrValue *value) {
  if (value->op == OP_FMA || value->op == OP_FMULADD) {
    span->start = value->operands[2];
    return is_share_of_way(span, value);
  }
  for (uint32_t i = 0; value->op == OP_FADD && i < 2; i++) {
    const IrValue *step = ir_operand(span->flow->function, value, !i);
    span->start = value->operands[i];
    if ((step->op == OP_FMUL || step->op == OP_FDIV) && is_share_of_way(span, step) &&
        flow_is_plain(span->flow, step))
      return true;
  }
  return false;
}

static bool find_bounded_span(Span *span, const IrValue *value) {
  const Flow *flow = span->flow;
  return flow->world->is_deep && find_span(span, value) && is_nearest(flow, value) &&
         !value_has_leeway(flow->facts[span->start]);
}

bool flow_is_interpolation(const Flow *flow, const IrValue *instruction) {
  return find_bounded_span(&(Span){.flow = flow}, instruction);
}

const ValueFact *flow_bound_by_shape(Flow *flow, const IrValue *value, const ValueFact *result) {
  Span span = {.flow = flow};
  if (!find_bounded_span(&span, value))
    return result;
  const FpFormat *format = format_of(value->type);
  FpSet ends = flow_fact(flow, span.start)->fp;
  fp_join(&ends, &flow_fact(flow, span.end)->fp);
  double size = MAX(MAX(ends.side[0].high, ends.side[1].high), format->least_normal);
  double power = power_of_two(exponent_of(format_previous(format, size)) + 1);
  if (fp_has(&ends, FC_INF) || !fp_has(&ends, FC_NUMBER) || 2 * power > format->greatest)
    return result;
  double error = power * power_of_two(2 - format->precision);
  Fact bound = {.fp = fp_of_classes(format, FC_ALL & ~FC_INF)};
  for (int sign = 0; sign < 2; sign++) {
    if (!fp_has_side(&ends, sign))
      bound.fp.classes &= (uint16_t)~with_sign(FC_SIZED, sign);
    bound.fp.side[sign].high =
        MIN(format_next(format, format_round(format, ends.side[sign].high + error)), power);
  }
  fp_tidy(&bound.fp, format);
  return value_within(flow->pool, result, &bound);
}
