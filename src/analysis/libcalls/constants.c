// Calls on constants: the few inputs that fold whatever the flags, and any input under `fast`.
#include "analysis/libcalls/fold.h"

#include "ir/print.h"
#include "ir/evaluate.h"

#define EULER 2.71828182845904523536

enum {
  AT_0 = 1,
  AT_MINUS_0 = 2,
  AT_1 = 4,
  AT_MINUS_1 = 8,
  AT_2 = 16,
  AT_3 = 32,
  AT_4 = 64,
  AT_10 = 128,
  AT_E = 256,
  AT_ZEROS = AT_0 | AT_MINUS_0,
  AT_UNITS = AT_ZEROS | AT_1 | AT_MINUS_1
};

static const double table_inputs[] = {0, -0.0, 1, -1, 2, 3, 4, 10, EULER};

static unsigned inputs_in_table(Op op) {
  static const uint16_t inputs[OP_COUNT] = {[OP_ACOS] = AT_UNITS,
                                            [OP_ACOSPI] = AT_UNITS,
                                            [OP_ASIN] = AT_UNITS,
                                            [OP_ASINPI] = AT_UNITS,
                                            [OP_ATAN] = AT_UNITS,
                                            [OP_ATANPI] = AT_UNITS,
                                            [OP_CBRT] = AT_UNITS,
                                            [OP_ACOSH] = AT_1,
                                            [OP_ASINH] = AT_ZEROS,
                                            [OP_ATANH] = AT_ZEROS,
                                            [OP_COS] = AT_ZEROS,
                                            [OP_COSH] = AT_ZEROS,
                                            [OP_COSPI] = AT_ZEROS,
                                            [OP_SIN] = AT_ZEROS,
                                            [OP_SINH] = AT_ZEROS,
                                            [OP_SINPI] = AT_ZEROS,
                                            [OP_TAN] = AT_ZEROS,
                                            [OP_TANH] = AT_ZEROS,
                                            [OP_TANPI] = AT_ZEROS,
                                            [OP_ERF] = AT_ZEROS,
                                            [OP_ERFC] = AT_ZEROS,
                                            [OP_EXPM1] = AT_ZEROS,
                                            [OP_EXP] = AT_ZEROS | AT_1,
                                            [OP_EXP2] = AT_ZEROS | AT_1,
                                            [OP_EXP10] = AT_ZEROS | AT_1,
                                            [OP_LOG] = AT_1 | AT_E,
                                            [OP_LOG2] = AT_1 | AT_2,
                                            [OP_LOG10] = AT_1 | AT_10,
                                            [OP_RSQRT] = AT_1 | AT_2,
                                            [OP_SQRT] = AT_0 | AT_1 | AT_2,
                                            [OP_TGAMMA] = AT_1 | AT_2 | AT_3 | AT_4};
  return inputs[op];
}

static const char evaluated_names[] =
    "pow powr pown rootn sincos rsqrt cbrt exp exp2 exp10 log log2 log10 sin cos "
    "tan sinpi cospi tanpi asin acos atan asinpi acospi atanpi sinh cosh tanh "
    "asinh acosh atanh";

static double lane_value(const IrValue *constant) {
  return type_is_fp(constant->type) ? format_value(format_of(constant->type), constant->bits)
                                    : (double)sign_extend(constant->bits, constant->type->bits);
}

bool constant_lanes(const Fold *fold, uint32_t index, bool allows_poison, double lanes[MAX_PARTS]) {
  const IrFunction *function = fold->folder->function;
  const IrValue *operand = fold_operand(fold, index), *known = operand;
  for (uint32_t i = 0; operand->op == OP_COMPOSITE && known->op != OP_CONSTANT && i < operand->operand_count;
       i++)
    known = ir_operand(function, operand, i);
  for (uint32_t i = 0; i < MAX(fold->type->lanes, 1); i++) {
    const IrValue *lane = operand->op == OP_COMPOSITE ? ir_operand(function, operand, i) : operand;
    lane = allows_poison && lane->op == OP_POISON ? known : lane;
    if (lane->op != OP_CONSTANT)
      return false;
    lanes[i] = lane_value(lane);
  }
  return true;
}

static double rounded(const Fold *fold, double value) {
  return isnan(value) ? NAN : copysign(format_round(format_of(fold->type), fabs(value)), value);
}

static bool is_in_table(const Fold *fold, const double *lanes) {
  for (uint32_t lane = 0; lane < MAX(fold->type->lanes, 1); lane++) {
    unsigned matches = 0;
    for (size_t i = 0; i < COUNT_OF(table_inputs); i++)
      matches |= (unsigned)(double_bits(lanes[lane]) == double_bits(rounded(fold, table_inputs[i]))) << i;
    if (!(matches & inputs_in_table(fold->name.op)))
      return false;
  }
  return true;
}

static Str how_llvm_differs(const Fold *fold, const double *inputs, const double *results,
                            bool is_from_table) {
  Op op = fold->name.op;
  const IrValue *operand = fold_operand(fold, 0);
  if (prefers_native(fold))
    return STR("LLVM 22 makes a native call first if it can, and then folds no constant.");
  if (fold->type->lanes && fold->type->kind == TYPE_HALF)
    return STR("LLVM 22 folds a vector of halves to doubles, which is invalid IR.");
  if (is_from_table)
    return fold->type->lanes && operand->op == OP_CONSTANT && !operand->bits
               ? STR("LLVM 22 overlooks `zeroinitializer` in its table.")
               : (Str){0};
  if (operand->op == OP_COMPOSITE && (fold_fact(fold, 0)->taint & MAY_BE_POISON))
    return STR("With a poison lane, LLVM 22 takes every lane for zero.");
  for (uint32_t i = 0; i < MAX(fold->type->lanes, 1); i++) {
    if (!isnan(results[i]) && (op == OP_ATANH || (op == OP_ROOTN && inputs[i] < 0)))
      return STR("LLVM 22 folds this to NaN, which is wrong.");
    if (isnan(results[i]) && op == OP_POWR && !isnan(inputs[i]))
      return STR("LLVM 22 evaluates `powr` as `pow`, and so may give a number where `powr` has none.");
  }
  return (Str){0};
}

static const double *evaluate_lanes(const Fold *fold, Op op, const double *first, const double *second) {
  double *results = NEW(fold->arena, double, MAX(fold->type->lanes, 1));
  for (uint32_t i = 0; i < MAX(fold->type->lanes, 1); i++)
    results[i] = op == OP_LOG && first[i] == rounded(fold, EULER)
                     ? 1
                     : rounded(fold, math_evaluate(op, first[i], second[i]));
  return results;
}

bool fold_constant(Fold *fold) {
  Op op = fold->name.op;
  double first[MAX_PARTS], second[MAX_PARTS] = {0};
  bool has_two = op != OP_SINCOS_PART && fold->name.parameter_count == 2,
       is_fast = (fold->call->flags & FLAGS_FAST) == FLAGS_FAST;
  bool is_from_table = constant_lanes(fold, 0, false, first) && is_in_table(fold, first);
  if (!is_from_table &&
      (!str_among(fold->name.base, evaluated_names) || !constant_lanes(fold, 0, true, first) ||
       (has_two && !constant_lanes(fold, 1, true, second))))
    return false;
  if (!is_from_table && !is_fast) {
    give_hint(fold, "With all of `fast` on the call, it would fold to a constant.");
    return false;
  }
  Libcall *result = fold->result;
  result->value_count = MAX(fold->type->lanes, 1);
  result->values = evaluate_lanes(fold, op == OP_SINCOS_PART ? OP_SIN : op, first, second);
  if (op == OP_SINCOS_PART) {
    result->cosines = evaluate_lanes(fold, OP_COS, first, second);
    emit_store(fold, constant_operand(fold, result->cosines, result->value_count), fold->text.operands[1]);
  }
  result->llvm_differs = how_llvm_differs(fold, first, result->values, is_from_table);
  result->cost = is_from_table ? STR("")
                               : STR("The constant is the true value, rounded, so it may differ in its last "
                                     "bits from what the library returns.");
  Text summary = {.arena = fold->arena};
  for (uint32_t i = 0; i < result->value_count; i++)
    text_join(&summary, ", ", ir_describe_number(fold->arena, fold->type, result->values[i]));
  finish_with(fold, ACTION_CONSTANT, constant_operand(fold, result->values, result->value_count),
              text_str(&summary));
  return true;
}
