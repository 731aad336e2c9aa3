// The one driver of all FP operations: flags, denormal modes, accuracy and NaNs around each operation's rule.
#pragma once

#include "domain/fp/set.h"
#include "domain/integer/set.h"

// One lane of one operation.
typedef struct {
  Op op;
  Dialect dialect;
  uint32_t flags;
  Rounding rounding;
  float ulps;
  bool is_dxil;
  const FpFormat *format, *operand_format;
  uint8_t input_denormals, output_denormals;
  const FpSet *operands[3];
  uint32_t operand_count; // of FP operands, which come first
  const IntSet *integer;
  uint32_t integer_bits;
  bool is_same; // the first two operands are one value
} FpStep;

typedef struct {
  FpSet set; // the results that are not poison
  bool makes_nan, makes_infinity, may_be_poison;
} FpOutcome;

static inline bool fp_has_rule(Op op) { return op >= OP_FNEG && op <= OP_TGAMMA && op != OP_DOT; }

static inline DenormalMode fp_denormal_mode(const IrFunction *function, const IrType *type) {
  return type->kind == TYPE_FLOAT ? function->float_denormals : function->denormals;
}

// Back ends take "no-signed-zeros-fp-math" for `nsz` on arithmetic, and mem2reg for it on the phis that it
// makes. They also turn a round trip through an integer into `trunc`, which no flag on it would show.
static inline bool fp_is_nsz_by_attribute(const IrFunction *function, const IrValue *instruction) {
  Op op = instruction->op;
  if (op == OP_SITOFP || op == OP_UITOFP) {
    Op source = ir_operand(function, instruction, 0)->op;
    return (function->assumes_no_signed_zeros || function->has_unknown_attributes) &&
           (source == OP_FPTOSI || source == OP_FPTOUI);
  }
  return function->assumes_no_signed_zeros &&
         (op == OP_PHI ? instruction->flags & FLAG_SYNTHETIC
                       : op == OP_SELECT || (op != OP_FABS && fp_has_rule(op)));
}

// The fast-math flags that facts may rest on.
static inline uint32_t fp_effective_flags(const IrFunction *function, const IrValue *instruction) {
  uint32_t flags = instruction->flags | (fp_is_nsz_by_attribute(function, instruction) ? FLAG_NSZ : 0);
  // DXC marks nearly everything fast, and NaNs flow through it all the same.
  return function->is_dxil ? flags & ~(uint32_t)(FLAG_NNAN | FLAG_NINF) : flags;
}

// Everything but the operands.
static inline FpStep fp_step_for(const IrFunction *function, const IrValue *instruction, const IrType *type,
                                 const IrType *operand_type) {
  return (FpStep){instruction->op,
                  instruction->dialect,
                  fp_effective_flags(function, instruction),
                  instruction->rounding,
                  ir_promise(function, instruction)->ulps,
                  function->is_dxil,
                  format_of(type),
                  format_of(operand_type),
                  fp_denormal_mode(function, operand_type).input,
                  fp_denormal_mode(function, type).output,
                  .operand_count = 0};
}

FpOutcome fp_transfer(const FpStep *step);
// Applies nnan, ninf and nsz to an operand or a result; returns whether some of it is poison.
bool fp_apply_flags(FpSet *set, const FpFormat *format, uint32_t flags);
