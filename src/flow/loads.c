// The fact of a load, from where ir/memory.c found that its bits come from.
#include "flow/solver.h"

#include "domain/fp/bits.h"

// NULL unless the two types have the same bits.
static const ValueFact *read_as(Flow *flow, const ValueFact *stored, const IrType *stored_type,
                                const IrType *type) {
  if (!stored || stored_type == type)
    return stored;
  if (!type_is_number(stored_type) || !type_is_number(type) || stored_type->lanes || type->lanes ||
      stored_type->bits != type->bits)
    return NULL;
  const ValueFact *operands[] = {stored, stored, stored};
  LaneStep cast = lane_step((Step){.op = OP_BITCAST, .operand_count = 1}, type, operands);
  Fact fact;
  evaluate_lane(&cast, &fact);
  return value_of(flow->pool, type, &fact);
}

static const ValueFact *read_bytes(Flow *flow, uint64_t byte, const IrType *type) {
  if (!type_is_number(type) || type->bits % 8 || type->bits > 64)
    return NULL;
  Fact fact = {.integer =
                   int_constant(type->bits, byte * UINT64_C(0x0101010101010101) & bit_mask(type->bits))};
  if (type_is_fp(type))
    fact.fp = fp_from_bits(&fact.integer, format_of(type));
  return value_of(flow->pool, type, &fact);
}

// frexp, modf and sincos store their other result.
static const ValueFact *read_second_result(Flow *flow, const IrValue *call, const Origin *origin,
                                           const IrType *type) {
  IrValue second = *call;
  second.op = operations[call->op].parts[0];
  second.type = type;
  second.operand_count = 1;
  bool is_exponent = second.op == OP_EXPONENT;
  // The exponent of a NaN or an infinity is unspecified.
  bool fits = is_exponent ? type_is_int(type) && type->bits == 32 && type->lanes == call->type->lanes &&
                                !fp_has(&flow_operand(flow, call, 0)->fp, FC_NAN | FC_INF)
                          : type == call->type;
  return second.op && origin->operand == 1 && !origin->offset && fits
             ? value_tainted(flow->pool, flow_evaluate_whole(flow, &second), MAY_BE_POISON)
             : NULL;
}

// `size` is that of all the memory that the origin accounts for.
static const ValueFact *read_origin(Flow *flow, const Origin *origin, const IrType *type, uint32_t size) {
  const IrValue *source = ir_value(flow->function, origin->value);
  switch (origin->kind) {
  case ORIGIN_VALUE: return read_as(flow, flow->facts[origin->value], source->type, type);
  case ORIGIN_BYTES: return read_bytes(flow, source->bits, type);
  case ORIGIN_GLOBAL: return flow_read_global(flow, source->symbol, type, origin->offset, size);
  case ORIGIN_CALL:
    return source->op == OP_CALL ? flow_output_of_call(flow, source, origin, type)
                                 : read_second_result(flow, source, origin, type);
  default: return NULL;
  }
}

static const ValueFact *read_any_element(Flow *flow, const IrValue *load) {
  const IrValue *array = ir_operand(flow->function, load, 0);
  while (array->op == OP_GEP)
    array = ir_operand(flow->function, array, 0);
  const ValueFact *joined = value_empty(flow->pool, load->type, 0);
  for (const Origin *origin = load->origin->next; origin && joined; origin = origin->next) {
    const ValueFact *element = read_origin(flow, origin, load->type, array->index);
    joined = element ? value_join(flow->pool, joined, element) : NULL;
    flow->steps++;
  }
  return joined;
}

const ValueFact *flow_evaluate_load(Flow *flow, const IrValue *load) {
  const Origin *origin = load->origin;
  if (load->flags & FLAG_VOLATILE)
    return NULL;
  if (!origin)
    return flow_load_from_table(flow, load);
  return origin->kind == ORIGIN_ANY_ELEMENT
             ? read_any_element(flow, load)
             : read_origin(flow, origin, load->type, (uint32_t)type_store_size(load->type));
}
