// Places in memory, and whether two may be the same.
#pragma once

#include "ir/ir.h"

typedef struct {
  const IrFunction *function;
  bool *is_private;      // of an alloca: nothing sees its address but loads, stores, memcpy and memset
  uint32_t count;        // of the values that the function had when that was found
  bool assumes_no_alias; // pointer arguments and globals name distinct objects
} Places;

typedef struct {
  ValueId object; // the pointer from which GEPs lead here
  ValueId base;   // the pointer from which constant GEPs do
  int64_t offset; // from the base
  uint64_t size;  // 0 if not known
} Place;

// Stands for an object: a global that the function does not name.
#define OTHER_GLOBAL (NONE - 1)

Places places_of(const IrFunction *function, bool assumes_no_alias, Arena *arena);
Place place_at(const Places *places, ValueId pointer, uint64_t size);
// Whether only GEPs lead from the object to the pointer, each by a multiple of the size.
bool steps_by_multiples(const IrFunction *function, ValueId pointer, ValueId object, uint64_t size);
bool places_may_overlap(const Places *places, Place a, Place b);

static inline bool place_covers(Place outer, Place inner) {
  return outer.base == inner.base && inner.size && outer.offset <= inner.offset &&
         inner.offset + (int64_t)inner.size <= outer.offset + (int64_t)outer.size;
}

typedef enum { NOT_BULK, BULK_COPY, BULK_SET } Bulk;

// For memcpy and memset that are not volatile, whose operands are the target, the source or byte, and the
// length.
Bulk bulk_kind(const IrFunction *function, const IrValue *call);

// Its first operand is the pointer, and its last two are the mask and what the other lanes get.
bool ir_is_masked_load(const IrFunction *function, const IrValue *call);
Place place_of_access(const Places *places, const IrValue *load_or_store);
Place place_of_bulk(const Places *places, const IrValue *call, uint32_t operand);
// Whether an instruction may change the value of this type that a place holds.
bool may_write(const Places *places, const IrValue *instruction, Place place, const IrType *type);
