// Tells which elements of an array a function's loops have been over, however they were unrolled or
// vectorised.
//
// Each question is about one iteration of a `region`: a loop that holds the instruction asked about, or NONE
// for the whole function. The other accesses must lie in the region itself, or in a loop just inside it.
#pragma once

#include "ir/places.h"

// Gives the least and the greatest that an integer ever is, read as signed. `find` may be NULL.
typedef struct {
  bool (*find)(void *context, ValueId id, Wide range[2]);
  void *context;
} RangeOracle;

typedef struct {
  const Places *places;
  RangeOracle oracle;
  int64_t budget; // for all questions; once it is spent, nothing more is proved
} Sweeps;

static inline Sweeps sweeps_of(const Places *places) {
  enum { BASE_BUDGET = 400000, BUDGET_PER_VALUE = 200 };
  return (Sweeps){.places = places, .budget = BASE_BUDGET + (int64_t)BUDGET_PER_VALUE * places->count};
}

// The region in which an access can be asked about from an instruction. False if there is none.
bool sweeps_region(const IrFunction *function, ValueId access, ValueId instruction, uint32_t *region);
// Leaves only those stores that may have written some of what the load reads, before it does.
void sweeps_keep_hits(Sweeps *sweeps, uint32_t region, ValueId load, IndexVec *stores);
// The same for all that may write from a position on. False if that is not only stores.
bool sweeps_find_hits(Sweeps *sweeps, uint32_t region, ValueId load, uint32_t first_position,
                      IndexVec *stores, Arena *arena);
// Whether one of the accesses has been at each element that the load reads.
bool sweeps_cover(Sweeps *sweeps, uint32_t region, ValueId load, IndexVec accesses);
// Whether by an instruction, the `later` accesses have been at some element, and at all that the `earlier`
// have.
bool sweeps_repeat(Sweeps *sweeps, uint32_t region, ValueId instruction, IndexVec earlier, IndexVec later);
