// How far an operation's result may be from the exact one. docs/fp-classes.md states these bounds.
#include "domain/fp/rules.h"

typedef enum {
  ACCURACY_UNKNOWN,
  ACCURACY_ROUNDED,  // correctly, everywhere
  ACCURACY_DIVISION, // correctly rounded, but on a GPU or under afn
  ACCURACY_ROOT,     // the same, and approximated by OpenCL too
  // The rest are approximated by any library. They differ in what is promised of a GPU's own instruction.
  ACCURACY_HARDWARE,  // a small relative error
  ACCURACY_POWER,     // what the hardware's exp2 and log2 together give
  ACCURACY_LOGARITHM, // an absolute error, which matters near 1
  ACCURACY_SINE,      // an absolute error
  ACCURACY_LIBM,      // only a range
  ACCURACY_LOOSE,     // and libraries too are less careful
} Accuracy;

static const uint8_t accuracies[OP_COUNT] = {
#define ARITHMETIC(name, signature, traits, rule, accuracy, ...) [OP_##name] = ACCURACY_##accuracy,
#include "ir/operations.def"
};

enum { LIBM_ULPS = 4, LOOSE_ULPS = 16, HOST_ULPS = 2 };
static const double ESTIMATE_ERROR = 0x1p-7, AFN_ERROR = 0x1p-10, HARDWARE_ERROR = 0x1p-20,
                    DXIL_TRIG_ERROR = 0.0008;

static void set_dxil_accuracy(FpResults *results, Accuracy accuracy) {
  results->may_round_either_way = true;
  switch (accuracy) {
  case ACCURACY_ROUNDED: break;
  case ACCURACY_DIVISION: results->ulps += 2.5; break;
  case ACCURACY_ROOT: results->ulps += 1; break;
  case ACCURACY_HARDWARE: results->relative_error = HARDWARE_ERROR; break;
  case ACCURACY_POWER: results->relative_error = AFN_ERROR; break;
  case ACCURACY_LOGARITHM: results->absolute_error = AFN_ERROR; break;
  case ACCURACY_SINE: results->absolute_error = DXIL_TRIG_ERROR; break;
  default: results->absolute_error = INFINITY;
  }
}

static bool is_approximated(Accuracy accuracy, Dialect dialect) {
  if (accuracy == ACCURACY_ROOT)
    return dialect == DIALECT_OPENCL || dialect == DIALECT_DEVICE || dialect == DIALECT_AMDGCN;
  return accuracy != ACCURACY_ROUNDED && accuracy != ACCURACY_DIVISION;
}

bool is_math_function(Op op) {
  return op_family(op) == FAMILY_ARITHMETIC && accuracies[op] != ACCURACY_ROUNDED &&
         accuracies[op] != ACCURACY_DIVISION;
}

// AMDGPU's back end has no library, and lowers these intrinsics to single instructions.
static bool is_always_rough(const FpStep *step) {
  if (step->dialect == DIALECT_APPROXIMATE || step->dialect == DIALECT_ESTIMATE)
    return true;
  return step->arithmetic == ARITHMETIC_AMDGPU && step->dialect == DIALECT_INTRINSIC &&
         (accuracies[step->op] == ACCURACY_SINE || step->op == OP_POW);
}

bool may_be_rough(const FpStep *step) {
  return is_math_function(step->op) && ((step->flags & FLAG_AFN) || is_always_rough(step));
}

void set_accuracy(FpResults *results, const FpStep *step) {
  Accuracy accuracy = accuracies[step->op];
  bool is_beyond_host = step->format->precision >= DBL_MANT_DIG;
  results->rounding = step->rounding;
  results->ulps = step->ulps;
  results->cannot_overflow = op_has(step->op, NEVER_OVERFLOWS);
  // LangRef promises correct rounding only for the IEEE formats.
  results->may_round_either_way = step->format == &fp_formats[TYPE_BFLOAT];
  if (is_approximated(accuracy, step->dialect)) {
    bool is_loose =
        step->dialect == DIALECT_OPENCL || step->dialect == DIALECT_DEVICE || accuracy == ACCURACY_LOOSE;
    results->ulps += (is_loose ? LOOSE_ULPS : LIBM_ULPS) + (is_beyond_host ? HOST_ULPS : 0);
  }
  if (step->arithmetic == ARITHMETIC_DXIL || step->dialect == DIALECT_DXIL)
    set_dxil_accuracy(results, accuracy);
  if (step->dialect == DIALECT_AMDGCN && accuracy != ACCURACY_ROUNDED) {
    results->relative_error = is_beyond_host ? HARDWARE_ERROR : 0;
    results->absolute_error = accuracy == ACCURACY_LOGARITHM ? HARDWARE_ERROR : 0;
  }
  if (may_be_rough(step) || ((step->flags & FLAG_AFN) && accuracy == ACCURACY_DIVISION)) {
    results->relative_error = step->dialect == DIALECT_ESTIMATE ? ESTIMATE_ERROR : AFN_ERROR;
    if (accuracy == ACCURACY_SINE || accuracy == ACCURACY_LOGARITHM)
      results->absolute_error = MAX(results->absolute_error, AFN_ERROR);
  }
  results->is_careful = results->relative_error == 0 && results->absolute_error == 0 && step->ulps == 0 &&
                        step->dialect != DIALECT_AMDGCN && step->dialect != DIALECT_DEVICE;
}
