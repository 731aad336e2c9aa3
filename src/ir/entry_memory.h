// Tells where a function still sees memory as its caller left it.
#pragma once

#include "ir/sweeps/sweeps.h"

typedef struct EntryMemory {
  Places places;
  IndexVec writes;
  bool is_in_order; // all of the function is there, its blocks are ordered, and it is not too large
  const struct EntryMemory *const *callees;
  // What its own callers can see it write: what these arguments lead to, or anything.
  uint64_t written_arguments;
  bool writes_anywhere;
} EntryMemory;

// One number in memory.
typedef struct {
  ValueId object;  // the pointer from which GEPs lead to it, or NONE
  bool has_offset; // and not a variable one
  int64_t offset;
  const IrType *type;
  const char *global; // the object's name, if it is one
} Element;

// `callees` has one for each of the function's, or NULL for one that may write anywhere.
EntryMemory entry_memory_of(const IrFunction *function, const EntryMemory *const *callees,
                            bool assumes_no_alias, Arena *arena);
// What a pointer leads to. `within` has its offset from that pointer, and no object.
Element element_behind(const EntryMemory *memory, ValueId pointer, Element within);
// The same element of a global, as another function sees it.
Element element_in(const EntryMemory *memory, Element of_global);
// Whether nothing that may run before an instruction can write the element. Only a load needs `sweeps`.
bool is_as_on_entry(const EntryMemory *memory, Sweeps *sweeps, ValueId instruction, Element element);
