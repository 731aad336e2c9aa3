// One lane of one value in a run, and the instructions that compute one lane from others.
#pragma once

#include "ir/evaluate.h"
#include "ir/ir.h"

// Poison, and whatever else LLVM leaves to the target, such as the sign of a computed NaN, is "open".
// Nothing that depends on an open lane is reported, so a run means the same on every machine.
typedef struct {
  uint64_t bits;
  bool is_open;
  bool is_loose_nan; // a NaN whose sign and payload are open
  bool is_poison;    // and so open
  bool is_undef;     // itself, and not just computed from one
  bool is_marked;    // it follows from a lane that the run's inspector has marked
} Lane;

#define OPEN_LANE ((Lane){.is_open = true})
#define POISON_LANE ((Lane){.is_open = true, .is_poison = true})

static inline Lane lane_of_integer(const IrType *type, uint64_t number) {
  return (Lane){.bits = number & bit_mask(type->bits)};
}

static inline unsigned classes_poisoned_by(uint32_t flags, FpEnv env) {
  return !env_trusts_flags(env) ? 0 : (flags & FLAG_NNAN ? FC_NAN : 0) | (flags & FLAG_NINF ? FC_INF : 0);
}

// One lane of an instruction, or of a part of one, such as a step of a reduction.
typedef struct {
  Op op;
  const IrValue *instruction; // for its flags, predicate, dialect and rounding
  FpEnv env;
  TargetChoice choice;
  const IrType *type, *operand_types[3];
  Lane operands[3];
  uint32_t operand_count;
} LaneWork;

// lane.c
// Sets `is_undefined` for a division by zero.
Lane execute_lane(const LaneWork *work, bool *is_undefined);
// Poison if it is outside the limits.
Lane check_limits(const Limits *limits, const IrType *type, Lane lane);

// fp_lane.c and integer_lane.c. No operand is open.
Lane execute_fp(const LaneWork *work);
// `bits` is the width of the first operand.
Lane execute_integer(const IrValue *instruction, uint32_t bits, const Lane operands[3], bool *is_undefined);

// One of the FC_ classes.
unsigned class_of_bits(const IrType *type, uint64_t bits);
static inline uint64_t bits_of_number(const IrType *type, double number) {
  return format_bits(format_of(type), number);
}
