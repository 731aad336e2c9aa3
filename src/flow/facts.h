// The dataflow that finds FP classes and integer ranges together, since each feeds the other.
#pragma once

#include "flow/fact.h"
#include "ir/module.h"

typedef struct {
  const IrFunction *function;
  const ValueFact *arguments; // that it was analysed for; NULL for any
  // Of every value. A ret has the fact of what it returns, and a branch or switch that of what it tests.
  Fact *values;
  const uint16_t **part_classes; // of aggregates, and of vectors whose lanes differ; NULL if there are none
  const Fact **call_arguments;   // of each call to an internal function; NULL if there are none
  bool *is_reached;              // of each block
  uint64_t *trip_bounds;         // the most times that each loop's header runs; 0 if not known
  ValueFact result;
} Facts;

typedef struct FlowWorld FlowWorld;
struct FlowWorld {
  const IrModule *module;
  // The facts of a callee for any arguments. NULL if they may not be used.
  const Facts *(*find_callee)(const FlowWorld *world, const IrFunction *caller, Str name);
  bool is_deep;
};

// `arguments` may be NULL. The result lives in `arena`.
const Facts *flow_analyse(const IrFunction *function, const FlowWorld *world, const ValueFact *arguments,
                          Arena *arena, Arena *scratch);

// The type that an instruction's fact describes.
static inline const IrType *fact_type(const IrFunction *function, const IrValue *value) {
  bool shows_operand = value->op >= OP_RET && value->op <= OP_SWITCH && value->operand_count;
  return shows_operand ? ir_operand(function, value, 0)->type : value->type;
}
