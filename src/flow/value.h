// The facts of whole values, split into lanes or members or not, and how they combine.
#pragma once

#include "flow/pool.h"

const ValueFact *value_any(FactPool *pool, const IrType *type, uint8_t taint);
const ValueFact *value_empty(FactPool *pool, const IrType *type, uint8_t taint);

const ValueFact *value_member(FactPool *pool, const ValueFact *aggregate, uint32_t index);

static inline const ValueFact *value_part(FactPool *pool, const ValueFact *value, uint32_t index) {
  return value->parts                          ? value->parts[index]
         : value->type->kind == TYPE_AGGREGATE ? value_member(pool, value, index)
                                               : value;
}

// `type` may also be that of the lanes.
const ValueFact *value_of_parts(FactPool *pool, const IrType *type, const ValueFact *const *parts,
                                uint32_t count);
const ValueFact *value_unsplit(FactPool *pool, const ValueFact *value);
const ValueFact *value_tainted(FactPool *pool, const ValueFact *value, uint8_t more);

// Of the whole alone.
const ValueFact *value_with_taint_within(FactPool *pool, const ValueFact *value, uint8_t most);
// As computed by any formula that these FLAGS_REWRITING allow.
const ValueFact *value_with_any_leeway(FactPool *pool, const ValueFact *value, uint32_t flags);
bool value_has_leeway(const ValueFact *value);

const ValueFact *value_join(FactPool *pool, const ValueFact *a, const ValueFact *b);
// Keeps the taint of `a`.
const ValueFact *value_meet(FactPool *pool, const ValueFact *a, const ValueFact *b);
// Narrows only the whole. If that changes nothing, the result is `value` itself.
const ValueFact *value_narrowed(FactPool *pool, const ValueFact *value, const ValueFact *bound);
const ValueFact *value_within(FactPool *pool, const ValueFact *value, const Fact *bound);

static inline bool value_is_empty(const ValueFact *value) {
  return fact_is_empty(&value->whole, value->type);
}
