// The state of one expansion. Only the files of this folder see it.
#pragma once

#include "ir/expand/expand.h"
#include "ir/places.h"
#include "support/map.h"

typedef struct {
  ValueId id, before;
} Insertion;

typedef struct {
  IrFunction *function;
  const ExpansionOptions *options;
  Arena *arena;
  Map replacements;
  VEC(Insertion) insertions; // not yet in their blocks
  bool has_changed;
} Expander;

// It holds only until a value is added.
static inline IrValue *value_at(const Expander *expander, ValueId id) {
  return &expander->function->values.data[id];
}

// expand.c
// Takes a copy of the operands.
ValueId add_value(Expander *expander, IrValue value);
ValueId insert_value(Expander *expander, IrValue value, ValueId before);
ValueId add_integer(Expander *expander, uint32_t number);
// Has the users of a value take an equal one, unless they would lose a promise or an assumption by that.
// Returns whether they do.
bool replace_uses(Expander *expander, ValueId id, ValueId by);
// The same, and the instruction itself then only shows that value.
void turn_into_copy(Expander *expander, ValueId id, ValueId of);
ValueId replacement_of(const Expander *expander, ValueId id);
void replace_operands(const Expander *expander, ValueId id);
// Carries out the insertions and replacements.
void settle_changes(Expander *expander);

// inline.c: lays out the blocks, whose control flow is then yet to be analysed.
void copy_with_callees(Expander *expander, const IrFunction *function);

// repeats.c
typedef struct {
  Expander *expander;
  Map computations;
  bool takes_fp;
} Repeats;
// Must be given the instructions in order.
void replace_if_repeated(Repeats *repeats, ValueId id);
void replace_repeated_fp(Expander *expander);

// memory.c and arrays.c
void replace_loads(Expander *expander);
void replace_loads_of_filled_arrays(Expander *expander);
