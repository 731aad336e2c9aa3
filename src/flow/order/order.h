// Order between values, which no value's own fact can hold.
#pragma once

#include "flow/solver.h"

// terms.c
// Whether the instruction gives the correctly rounded result for its operands as their facts have them.
bool flow_is_plain(const Flow *flow, const IrValue *value);

// relation.c
// Whether the lanes of its operands come from different places, so that each may have a relation of its own.
bool flow_relates_lanes_apart(const Flow *flow, const IrValue *value);
// As in a Step. `lane` is NONE for all.
unsigned flow_relation_in_lane(Flow *flow, const IrValue *value, uint32_t lane);
// Whether the condition that was last assumed compares those operands.
bool flow_has_new_relation(Flow *flow, const IrValue *value);

// shapes.c: narrows the result of an instruction that ends a formula with a known bound.
const ValueFact *flow_bound_by_shape(Flow *flow, const IrValue *value, const ValueFact *result);

// peaks.c: narrows the operand that must not be zero, if it is a sum that holds the term of a maximum.
void flow_raise_sum(Flow *flow, const IrValue *value, const ValueFact *operands[3]);
