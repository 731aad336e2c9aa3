// An interpreter for one function. It shares no rule with the dataflow, so that each checks the other.
#pragma once

#include "ir/module.h"
#include "run/lane.h"

// The lanes or members of a value, packed.
typedef struct {
  uint64_t bits[MAX_PARTS];
  uint16_t open;      // a bit for each lane or member
  uint16_t poison;    // the open ones that are known to be poison
  uint16_t undef;     // and to be undef
  uint16_t loose_nan; // these are NaNs whose sign and payload are open
} Datum;

static inline Lane lane_of(const Datum *datum, uint32_t index) {
  return (Lane){.bits = datum->bits[index],
                .is_open = datum->open >> index & 1,
                .is_loose_nan = datum->loose_nan >> index & 1,
                .is_poison = datum->poison >> index & 1,
                .is_undef = datum->undef >> index & 1};
}

static inline uint16_t with_bit(uint16_t mask, uint32_t index, bool is_set) {
  return (uint16_t)((mask & ~(1U << index)) | (unsigned)is_set << index);
}

static inline void set_lane(Datum *datum, uint32_t index, Lane lane) {
  datum->bits[index] = lane.bits;
  datum->open = with_bit(datum->open, index, lane.is_open);
  datum->loose_nan = with_bit(datum->loose_nan, index, lane.is_loose_nan);
  datum->poison = with_bit(datum->poison, index, lane.is_poison);
  datum->undef = with_bit(datum->undef, index, lane.is_undef);
}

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

typedef VEC(Lane) Lanes;

typedef struct {
  uint32_t size;
  bool is_written;
} StackRegion;

typedef struct Machine Machine;
struct Machine {
  const IrModule *module;
  const IrFunction *(*find_callee)(void *context, Str name);
  // Told of each value that the outermost or the watched function computes, and of all its values so far.
  void (*observe)(void *context, const IrFunction *function, ValueId id, const Datum *all);
  void *context;
  Arena *arena; // reset for each run

  // The watched function's arguments and every lane loaded since, from its last call before `keeps_log`.
  const IrFunction *watched;
  Lanes log;
  bool keeps_log;
  // If set, such a log gives the inputs, which are then written to `inputs`.
  const Lanes *script;

  Inputs inputs;
  InputSlot slots[MAX_INPUTS];
  uint32_t slot_count; // used in the last run
  uint64_t steps;

  uint64_t step_limit;
  uint32_t depth;
  ValueId current; // the instruction of the outermost function that is running
  Map memory;
  VEC(StackRegion) stack;
  VEC(uint64_t) stored_pointers;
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
// Open if the size is 0, for unknown.
Lane new_stack_region(Machine *machine, uint32_t size);
Lane copy_to_stack(Machine *machine, Lane address, uint32_t size);
// After a lifetime marker, the region holds nothing that was written before.
void forget_region(Machine *machine, Lane address);
uint64_t address_of_global(Machine *machine, const char *symbol);
Lane compare_addresses(unsigned predicate, Lane a, Lane b);
Lane next_input(Machine *machine, const IrType *type, uint64_t address);
// RUN_RETURNED if the access was made.
RunEnd load_lane(Machine *machine, uint64_t address, const IrType *type, Lane *lane);
RunEnd store_lane(Machine *machine, uint64_t address, const IrType *type, Lane lane);
// False if the address may be less aligned than an access says.
bool can_be_aligned(uint64_t address, uint32_t alignment);
