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
  uint16_t marked;
} Datum;

static inline Lane lane_of(const Datum *datum, uint32_t index) {
  return (Lane){.bits = datum->bits[index],
                .is_open = datum->open >> index & 1,
                .is_loose_nan = datum->loose_nan >> index & 1,
                .is_poison = datum->poison >> index & 1,
                .is_undef = datum->undef >> index & 1,
                .is_marked = datum->marked >> index & 1};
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
  datum->marked = with_bit(datum->marked, index, lane.is_marked);
}

// Past the first so many, all that is left of an array is one input.
enum { MAX_SINGLE_INPUTS = 96, MAX_INPUTS = 112 };

// The lanes of the arguments, then all else in the order in which the run first asks for it.
typedef struct {
  uint64_t bits[MAX_INPUTS];
} Inputs;

// A pointer is a slot too, but the machine makes it up.
typedef enum { INPUT_ARGUMENT, INPUT_MEMORY, INPUT_GLOBAL, INPUT_CALL } InputKind;

typedef struct {
  InputKind kind;
  const IrType *type;   // of one lane
  uint64_t key;         // the same in any run that has this input
  ValueId source;       // an argument, or the instruction of the outermost function that first asked for it
  uint32_t lane;        // of an argument or a result; NONE if that is a scalar
  const char *symbol;   // of a global or a callee
  const Limits *limits; // of a result
  uint32_t ordinal;     // of a call: how many others to that function, with other arguments, came first
  uint32_t pointer;     // of memory: the slot that leads there
  int64_t offset;
  bool is_rest; // it stands for all elements from here on
} InputSlot;

typedef enum { RUN_RETURNED, RUN_STOPPED, RUN_UNDEFINED } RunEnd;

typedef VEC(Lane) Lanes;

typedef struct {
  uint32_t size;
  bool is_written;
} StackRegion;

// What lies beyond the function.
typedef struct {
  const IrModule *module;
  const IrFunction *(*find_callee)(void *context, Str name);
  bool (*is_never_written)(void *context, Str global);
  void *context;
} RunWorld;

typedef struct {
  const IrFunction *function;
  ValueId id;
  uint64_t calls; // those that lead here, as `call_path` joins them
} Site;

enum { NO_CALLS = 1 };
static inline uint64_t call_path(uint64_t calls, ValueId call) { return mixed_bits(calls + call) | 1; }

typedef struct {
  const char *symbol;
  uint64_t address;
  const ConstantTable *table; // NULL if its content is not known
  uint32_t size;              // of one that is an input; 0 if not known
} NamedGlobal;

typedef struct Machine Machine;

struct Machine {
  RunWorld world;
  TargetChoice choice;
  uint64_t steps_of_one_run;
  Arena *arena; // reset for each run

  // Told of each value that the outermost or the watched function computes, and of all its values so far.
  void (*observe)(void *context, const IrFunction *function, ValueId id, const Datum *all);
  // These two may be NULL. The first is told of each lane that is computed from numbers, and may mark it. The
  // second gives the inputs, which are then written to `inputs`.
  void (*inspect)(void *context, Site site, const LaneWork *work, Lane *result);
  uint64_t (*choose)(void *context, const InputSlot *slot);
  // And so may these, for a run that follows a model. The first replaces each input, pointers too. The second
  // may fill in what the IR leaves open of a value, before its promises are kept.
  Lane (*give)(void *context, uint32_t slot, Lane made_up);
  void (*settle)(void *context, const IrFunction *function, ValueId id, Datum *all);
  void *context;

  // The watched function's arguments and every lane that it has been given since, from its last call before
  // `keeps_log`.
  const IrFunction *watched;
  Lanes log;
  bool keeps_log;
  const Lanes *script; // if set, such a log gives the inputs, as `choose` would

  // Of the last run.
  Inputs inputs;
  InputSlot slots[MAX_INPUTS];
  uint32_t slot_count;
  bool uses_mark;        // something marked was stored, returned, passed on or branched on
  bool orders_strangers; // it compared pointers that it took to lead into different objects
  StrVec unknown_calls;  // the functions whose effects it made up

  uint64_t steps;
  uint64_t step_limit;
  uint32_t depth;
  ValueId current; // the instruction of the outermost function that is running
  Map memory, initial, open_regions;
  VEC(StackRegion) stack;
  VEC(uint64_t) addresses; // that bytes of memory refer to
  VEC(NamedGlobal) globals;
  bool is_memory_open;
};

// A search makes many runs, of which few are shown.
enum { STEPS_OF_ONE_RUN = 4000, STEPS_OF_SHOWN_RUN = 30000 };

// The choice that the triple's usual processor makes.
TargetChoice usual_choice(const IrModule *module);

// Pointers start in the middle of their region, so that they can step back.
enum { REGION_SHIFT = 40, REGION_START = 1 << 15 };

// RUN_STOPPED means that it met something open or unknown, or ran too long; what it saw until then is right.
// The inputs may be NULL if the machine chooses them.
RunEnd machine_run(Machine *machine, const IrFunction *function, const Inputs *inputs);

// After a run: what memory holds at the address. Open if that is not known.
Lane machine_peek(Machine *machine, uint64_t address, const IrType *type);

static inline uint32_t datum_lanes(const IrType *type) {
  return type->kind == TYPE_AGGREGATE ? type->member_count : MAX(type->lanes, 1);
}

static inline bool datum_can_hold(const IrType *type) {
  return type->kind == TYPE_AGGREGATE ? type->member_count > 0
                                      : type->kind <= TYPE_POINTER && type->bits <= 64 &&
                                            type->lanes <= MAX_PARTS && !type->is_scalable;
}
