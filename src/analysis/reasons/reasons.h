// Why a value cannot have a class, and where a NaN or an infinity can come from. Nothing is recorded while
// the dataflow runs: a reason is found by running an instruction's own rule again with one premise taken
// away.
#pragma once

#include "flow/query.h"
#include "run/names.h"

typedef struct {
  uint32_t line; // from the start of the function
  uint32_t depth;
  Str text;
} ReasonStep;

typedef VEC(ReasonStep) ReasonSteps;

typedef struct {
  unsigned classes;
  const char *headline;
  ReasonSteps steps;
} Reason;

typedef VEC(Reason) Reasons;

typedef struct {
  Flow *flow;
  Arena *arena;
  const Naming *naming; // of the function as it is written
  const Item *definition;
  const char *argument_origin; // why arguments may be narrower than their attributes say
} Reasoner;

// The value's fact just before `user` runs, after the branches that lead there; at its definition if NONE.
Fact fact_at_use(Reasoner *reasoner, ValueId value, ValueId user);
// One reason for each group of classes that the fact excludes.
Reasons explain_exclusions(Reasoner *reasoner, ValueId value, ValueId user);
// The one reason why a test is always true, or always false.
Reasons explain_outcome(Reasoner *reasoner, ValueId test, ValueId user);
// `classes` is FC_NAN or FC_INF.
ReasonSteps find_origins(Reasoner *reasoner, ValueId value, unsigned classes);

// The flow must stand before the instruction.
const char *how_nan_arises(const Flow *flow, const IrValue *value);
const char *how_infinity_arises(const IrValue *value, uint8_t notes);

// phrases.c
Str name_of_value(const Reasoner *reasoner, ValueId id);
// As in "finite, > 0" or "in [0, 255]".
Str phrase_claim(Arena *arena, const IrType *type, const Fact *claim);
// As in "adds `%a` and 1.0".
Str phrase_operation(const Reasoner *reasoner, ValueId id);
