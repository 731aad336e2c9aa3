// An interpreter for one function. It shares no rule with the dataflow, so that each checks the other.
#pragma once

#include "ir/module.h"
#include "run/lane.h"

// The lanes or members of a value, packed.
typedef struct {
  uint64_t bits[MAX_PARTS];
  uint16_t open;      // a bit for each lane or member
  uint16_t poison;    // the open ones that are known to be poison
  uint16_t loose_nan; // these are NaNs whose sign and payload are open
} Datum;

enum { MAX_INPUTS = 96 };

// The lanes of the arguments, then what the function loads from memory that it has not written.
typedef struct {
  uint64_t bits[MAX_INPUTS];
} Inputs;

typedef struct {
  const IrType *type; // of one lane
  ValueId source;     // an argument, or the load of the outermost function or the call that read it first
  uint64_t address;   // of memory: the pointer's number in the high bits, the offset in the low ones
} InputSlot;

typedef enum { RUN_RETURNED, RUN_STOPPED, RUN_UNDEFINED } RunEnd;

typedef struct Machine Machine;
struct Machine {
  const IrModule *module;
  const IrFunction *(*find_callee)(void *context, Str name);
  // Told of each value that the outermost function computes, and of all values so far.
  void (*observe)(void *context, ValueId id, const Datum *value, const Datum *all);
  void *context;
  Arena *arena; // reset for each run

  const Inputs *inputs;
  InputSlot slots[MAX_INPUTS];
  uint32_t slot_count; // used in the last run
  uint64_t steps;

  uint64_t step_limit;
  uint32_t depth, regions;
  ValueId current; // the instruction of the outermost function that is running
  Map memory;
  StrVec globals;
  bool is_memory_open;
};

// Pointers start in the middle of their region, so that they can step back.
enum { REGION_SHIFT = 40, REGION_START = 1 << 15 };

// RUN_STOPPED means that it met something open or unknown, or ran too long; what it saw until then is right.
RunEnd machine_run(Machine *machine, const IrFunction *function, const Inputs *inputs);

static inline uint32_t datum_lanes(const IrType *type) {
  return type->kind == TYPE_AGGREGATE ? type->member_count : MAX(type->lanes, 1);
}

static inline bool datum_can_hold(const IrType *type) {
  return type->kind == TYPE_AGGREGATE ? type->member_count > 0
                                      : type->kind <= TYPE_POINTER && type->bits <= 64 &&
                                            type->lanes <= MAX_PARTS && !type->is_scalable;
}

// memory.c
uint64_t new_region(Machine *machine);
uint64_t address_of_global(Machine *machine, const char *symbol);
Lane next_input(Machine *machine, const IrType *type, uint64_t address);
// Each returns false if the access is undefined behaviour.
bool load_lane(Machine *machine, uint64_t address, const IrType *type, Lane *lane);
bool store_lane(Machine *machine, uint64_t address, const IrType *type, Lane lane);
