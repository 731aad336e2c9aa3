// The one driver of all FP operations: flags, denormal modes, accuracy and NaNs around each operation's rule.
#pragma once

#include "domain/fp/set.h"
#include "domain/integer/set.h"
#include "domain/step.h"

// One lane of one operation.
typedef struct {
  Op op;
  Dialect dialect;
  uint32_t flags;
  Rounding rounding;
  float ulps;
  Arithmetic arithmetic;
  const FpFormat *format, *operand_format;
  uint8_t input_denormals, output_denormals;
  const FpSet *operands[3];
  uint32_t operand_count; // of FP operands, which come first
  const IntSet *integer;
  uint32_t integer_bits;
  bool is_same; // the first two operands are one value
  unsigned relation;
} FpStep;

typedef struct {
  FpSet set; // the results that are not poison
  uint8_t notes;
  bool may_be_poison;
} FpOutcome;

// Everything but the operands.
static inline FpStep fp_step_for(const Step *step, const IrType *type, const IrType *operand_type) {
  return (FpStep){.op = step->op,
                  .dialect = step->dialect,
                  .flags = step->flags | (step->dialect == DIALECT_APPROXIMATE ? FLAG_AFN : 0),
                  .rounding = step->rounding,
                  .ulps = step->ulps,
                  .relation = step->relation,
                  .arithmetic = step->env.arithmetic,
                  .format = format_of(type),
                  .operand_format = format_of(operand_type),
                  .input_denormals = env_denormals(step->env, operand_type).input,
                  .output_denormals = env_denormals(step->env, type).output};
}

FpOutcome fp_transfer(const FpStep *step);
// Applies nnan, ninf and nsz to an operand or a result; returns whether some of it is poison.
bool fp_apply_flags(FpSet *set, const FpFormat *format, uint32_t flags);
