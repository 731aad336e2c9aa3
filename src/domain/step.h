// All that the rule of a lanewise instruction sees, beside types and the facts of its operands. Rules get no
// instruction and no function, so an answer that is remembered under a Step cannot rest on anything else.
#pragma once

#include "ir/ir.h"

// What is known of two values beside their facts, whenever neither is NaN.
enum {
  NOT_ABOVE = 1 << 0,
  NOT_BELOW = 1 << 1,
  NOT_EQUAL = 1 << 2,
  NOT_LARGER = 1 << 3, // in size, once the second is doubled as often as the high bits say
  NOT_SMALLER = 1 << 4,
  WITHIN_ONE = 1 << 5, // of each other
  IS_SQUARE = 1 << 6,  // they are lanes that hold one value
  DOUBLINGS_SHIFT = 8,
};

typedef struct {
  float ulps;
  uint16_t flags;
  uint8_t op, dialect, predicate, rounding;
  FpEnv env;
  uint8_t operand_count : 2;
  uint8_t asked_operand : 2; // of a backward rule
  uint8_t is_same : 1;       // the first two operands are one value
  uint8_t spare : 3;
  uint16_t relation; // of the first two operands
} Step;

static_assert(FLAGS_OF_RULES <= UINT16_MAX, "a step holds every flag that a rule reads");

// Back ends take "no-signed-zeros-fp-math" for `nsz` on arithmetic, and mem2reg for it on the phis that it
// makes. They also turn a round trip through an integer into `trunc`, which no flag on it would show.
static inline bool is_nsz_by_attribute(const IrFunction *function, const IrValue *instruction) {
  const Env *env = &function->env;
  Op op = instruction->op;
  if (env->keeps_signed_zeros && env->has_all_attributes)
    return false;
  if (op_has(op, FROM_INTEGER)) {
    Op source = ir_operand(function, instruction, 0)->op;
    return source == OP_FPTOSI || source == OP_FPTOUI;
  }
  return !env->keeps_signed_zeros &&
         (op == OP_PHI ? instruction->flags & FLAG_SYNTHETIC
                       : op == OP_SELECT || (op != OP_FABS && op_computes_fp(op)));
}

// The flags that facts may rest on.
static inline uint32_t effective_flags(const IrFunction *function, const IrValue *instruction) {
  uint32_t flags = instruction->flags | (is_nsz_by_attribute(function, instruction) ? FLAG_NSZ : 0);
  return env_trusts_flags(function->env.fp) ? flags : flags & ~(uint32_t)(FLAG_NNAN | FLAG_NINF);
}

static inline Step step_of(const IrFunction *function, const IrValue *instruction) {
  return (Step){.ulps = ir_promise(function, instruction)->ulps,
                .flags = effective_flags(function, instruction) & FLAGS_OF_RULES,
                .op = instruction->op,
                .dialect = instruction->dialect,
                .predicate = instruction->predicate,
                .rounding = instruction->rounding,
                .env = function->env.fp,
                .operand_count = instruction->operand_count & 3,
                .is_same =
                    instruction->operand_count > 1 && instruction->operands[0] == instruction->operands[1]};
}
