// What a value computes. A call to a known function gets the same operation under every spelling.
#pragma once

#include "support/str.h"

typedef enum {
#define OPERATION(name, ...) OP_##name,
#include "ir/operations.def"
  OP_COUNT
} Op;

typedef enum {
  FAMILY_OPAQUE, // no rule for sets applies: its result is anything, unless an analysis knows it by name
  FAMILY_TERMINATOR,
  FAMILY_MOVE,  // gives the bits of an operand
  FAMILY_PARTS, // moves lanes or members
  FAMILY_COMPARE,
  FAMILY_CLASS_TEST,
  FAMILY_INTEGER,
  FAMILY_ARITHMETIC, // rounds a real result to an FP one
  FAMILY_DERIVED,    // gives an FP result that other operations define, or that needs no rounding
  FAMILY_TO_INTEGER,
  FAMILY_PAIR, // of two other operations' results
  FAMILY_REDUCTION,
  FAMILY_EXCHANGE, // gives or combines what other threads pass to the same call
} Family;

// Traits.
enum {
  IS_SIGNED = 1 << 0,       // it reads or gives integers as signed, or its rule may
  MAY_WRAP = 1 << 1,        // it takes nsw and nuw
  DIVIDES = 1 << 2,         // a divisor of 0 is undefined behaviour
  SHIFTS = 1 << 3,          // by its second operand, which is poison from the width on
  FUNNELS = 1 << 4,         // it shifts two operands as one
  RESIZES = 1 << 5,         // it converts to another width
  IS_UNARY = 1 << 6,        // a second operand only says whether it MAY_POISON
  MAY_POISON = 1 << 7,      // without any flag
  SATURATES = 1 << 8,       // a number that does not fit gives the nearest that does, and NaN gives 0
  FOLLOWS_MODE = 1 << 9,    // the rounding mode picks the whole number
  SETS_SIGN = 1 << 10,      // and leaves every other bit of its first operand
  FROM_INTEGER = 1 << 11,   // it converts its operand's value
  KEEPS_INFINITY = 1 << 12, // an infinite operand never gives a finite result
  NEVER_OVERFLOWS = 1 << 13,
  CHOOSES = 1 << 14, // the lesser of two operands, or the greater if it IS_MAXIMUM
  IS_MAXIMUM = 1 << 15,
  EXCHANGES_SECOND = 1 << 17, // operand, and not the first
  IS_UNORDERED = 1 << 16,     // a reduction that has no first term, and whose order is the target's
};

// What becomes of an operand that is NaN.
typedef enum {
  NANS_HIDDEN,        // the result is a NaN, or for some other operands a number
  NANS_PASSED,        // the result is that NaN, or a quiet one
  NANS_QUIETED,       // the result is a quiet NaN
  NANS_KEPT,          // it stays as it is, but for its sign
  NANS_QUIET_IGNORED, // the result is the other operand, but a signalling NaN may give a quiet one
  NANS_IGNORED,       // the result is the other operand
} NanPolicy;

// The columns of operations.def that all layers share.
typedef struct {
  const char *name, *signature;
  const char *intrinsic, *libm, *opencl, *common, *amdgcn, *dx, *nvvm, *processor, *approximate, *estimate;
  uint32_t traits;
  uint16_t tested_classes;
  uint8_t family, nan_policy;
  uint8_t parts[2]; // the halves of a pair, the step of a reduction, or what is stored through a pointer
  uint8_t dx_opcode, dx_variants;
} Operation;

extern const Operation operations[OP_COUNT];

static inline Family op_family(Op op) { return operations[op].family; }
static inline bool op_has(Op op, unsigned traits) { return operations[op].traits & traits; }
static inline bool op_computes_fp(Op op) {
  return op_family(op) == FAMILY_ARITHMETIC || op_family(op) == FAMILY_DERIVED;
}
static inline bool op_is_test(Op op) {
  return op_family(op) == FAMILY_COMPARE || op_family(op) == FAMILY_CLASS_TEST;
}
static inline bool op_resizes_integer(Op op) {
  return op_family(op) == FAMILY_INTEGER && op_has(op, RESIZES);
}

// The spelling decides how accurate an operation is, and how it treats denormals.
typedef enum {
  DIALECT_INSTRUCTION,
  DIALECT_INTRINSIC,
  DIALECT_CONSTRAINED,
  DIALECT_LIBM,
  DIALECT_OPENCL,
  DIALECT_AMDGCN,
  DIALECT_DXIL,
  DIALECT_DEVICE,      // CUDA's and ROCm's libraries, and PTX's exact instructions: as OpenCL, but may flush
  DIALECT_PROCESSOR,   // an exact instruction of x86 or NEON
  DIALECT_APPROXIMATE, // an instruction that is as rough as `afn` allows
  DIALECT_ESTIMATE,    // and one that gives only eight bits
  DIALECT_PREDICATED,  // llvm.vp, whose other lanes are poison
} Dialect;

// Whether the interpreter can tell what such an operation gives.
static inline bool dialect_has_one_result(Dialect dialect) {
  return dialect != DIALECT_AMDGCN && dialect != DIALECT_APPROXIMATE && dialect != DIALECT_ESTIMATE &&
         dialect != DIALECT_PREDICATED;
}

typedef struct {
  Op op; // OP_CALL if the name is not known
  Dialect dialect;
} Spelling;

Spelling operation_named(Str callee);
Op operation_of_opencl(Str base_name);
Op operation_of_dx_opcode(uint32_t opcode);
// The intrinsic's name after "llvm.", or an empty string.
Str operation_intrinsic(Op op);
// Splits "_Z3sinf" into "sin" and "f".
bool split_mangled_name(Str mangled, Str *base_name, Str *parameters);
