// Order between values, which no value's own fact can hold.
#pragma once

#include "flow/solver.h"

// Whether the instruction gives the correctly rounded result for its operands as their facts have them.
bool flow_is_plain(const Flow *flow, const IrValue *value);
// Whether the condition that was last assumed compares those operands.
bool flow_has_new_relation(Flow *flow, const IrValue *value);

// shapes.c: narrows the result of an instruction that ends a formula with a known bound.
const ValueFact *flow_bound_by_shape(Flow *flow, const IrValue *value, const ValueFact *result);
