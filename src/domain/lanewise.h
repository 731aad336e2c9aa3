// What a lanewise operation does to the facts of one lane, forwards and backwards.
#pragma once

#include "domain/fact.h"
#include "domain/notes.h"
#include "domain/step.h"

typedef struct {
  Step step;
  const IrType *type; // of the result's lanes
  const IrType *operand_types[3];
  const Fact *operands[3];
} LaneStep;

// forward.c
// Returns the notes.
uint8_t evaluate_lane(const LaneStep *lane, Fact *result);
// The operands of an fcmp as it sees them.
void compared_sets(const LaneStep *compare, FpSet seen[2]);
// The classes for which a class test may be true, and those for which it is sure to be.
void tested_classes(const LaneStep *test, unsigned *may, unsigned *must);

// backward.c: all that the asked operand can be, given the result. False if there is no telling.
bool bound_operand(const LaneStep *lane, const Fact *result, Fact *bound);
