// The dataflow that finds FP classes and integer ranges together, since each feeds the other.
#pragma once

#include "domain/notes.h"
#include "flow/value.h"
#include "ir/module.h"

typedef struct {
  const IrModule *module;
  FactPool *pool; // serves one flow at a time
  bool is_deep, assumes_no_alias;
} FlowWorld;

// What the user takes an instruction's result to be within.
typedef struct {
  ValueId value;
  uint32_t lane; // NONE for all
  const IrType *type;
  Fact fact;
} Bound;

typedef VEC(Bound) Bounds;

// Within one module, the facts follow from the first four fields alone.
typedef struct Facts Facts;
struct Facts {
  const IrFunction *function;
  // For each of the function's callees: its facts for any arguments, or NULL if they may not be used.
  const Facts *const *callees;
  const Fact *arguments; // NULL for any
  Bounds assumed;

  FlowWorld world; // in which they were found
  // Of every value. A ret has the fact of what it returns, and a branch or switch that of what it tests.
  const ValueFact **values;
  const uint8_t *notes;
  const Fact **call_arguments; // of each call to an internal function; NULL if there are none
  bool *is_reached;            // of each block
  uint64_t *trip_bounds;       // the most times that each loop's header runs; 0 if not known
  const ValueFact *result;
};

// Fills in all but the first four fields, in `arena`. The premises have only those, and their function is
// that of the facts or an expansion of it.
void flow_analyse(Facts *facts, const Facts *premises, const FlowWorld *world, Arena *arena, Arena *scratch);

static inline const Fact *fact_of(const Facts *facts, ValueId id) { return &facts->values[id]->whole; }
