// Places in memory, and whether two may be the same.
#pragma once

#include "ir/ir.h"

typedef struct {
  const IrFunction *function;
  Arena *scratch;
  ValueId *numbers; // of each value: the first that is computed in the same way from the same values
  Map computations;
  bool *is_private;      // of an alloca: nothing sees its address but loads, stores, memcpy and memset
  bool assumes_no_alias; // pointer arguments and globals name distinct objects
} Places;

typedef struct {
  ValueId object; // the pointer from which GEPs lead here
  ValueId base;   // the number of the pointer from which constant GEPs do
  int64_t offset; // from the base
  uint64_t size;  // 0 if not known
} Place;

Places places_of(const IrFunction *function, Arena *scratch);
// Must be called on each instruction in order, and on a load once it has its origin.
void places_number(Places *places, ValueId id);
Place place_at(const Places *places, ValueId pointer, uint64_t size);
bool places_may_overlap(const Places *places, Place a, Place b);

static inline bool place_covers(Place outer, Place inner) {
  return outer.base == inner.base && inner.size && outer.offset <= inner.offset &&
         inner.offset + (int64_t)inner.size <= outer.offset + (int64_t)outer.size;
}

typedef enum { NOT_BULK, BULK_COPY, BULK_SET } Bulk;

// For memcpy and memset that are not volatile, whose operands are the target, the source or byte, and the
// length.
Bulk bulk_kind(const IrFunction *function, const IrValue *call);

Place place_of_access(const Places *places, const IrValue *load_or_store);
Place place_of_bulk(const Places *places, const IrValue *call, uint32_t operand);
// Whether an instruction may change the value of this type that a place holds.
bool may_write(const Places *places, const IrValue *instruction, Place place, const IrType *type);
