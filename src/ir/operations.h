// What a value computes. A call to a known function gets the same operation under every spelling.
#pragma once

#include "support/str.h"

typedef enum {
  OP_OTHER, // an instruction or constant that no analysis looks into
  OP_ARGUMENT,
  OP_CONSTANT,  // a number; in a vector, the same in every lane
  OP_COMPOSITE, // a constant vector or aggregate, with its elements as operands
  OP_UNDEF,
  OP_POISON,
  OP_GLOBAL,

  OP_PHI,
  OP_SELECT,
  OP_FREEZE,
  OP_CALL, // to a function that is not in operations.def
  OP_ALLOCA,
  OP_LOAD,
  OP_STORE,
  OP_ATOMIC,
  OP_GEP,
  OP_BITCAST,
  OP_EXTRACT_ELEMENT,
  OP_INSERT_ELEMENT,
  OP_SHUFFLE,
  OP_EXTRACT_VALUE,
  OP_INSERT_VALUE,
  OP_RET,
  OP_BRANCH, // with its condition as the operand, if it has one
  OP_SWITCH, // operands: the value, then the constant for each successor after the default
  OP_UNREACHABLE,

  OP_ADD,
  OP_SUB,
  OP_MUL,
  OP_UDIV,
  OP_SDIV,
  OP_UREM,
  OP_SREM,
  OP_SHL,
  OP_LSHR,
  OP_ASHR,
  OP_AND,
  OP_OR,
  OP_XOR,
  OP_TRUNC,
  OP_ZEXT,
  OP_SEXT,
  OP_ICMP,

#define OPERATION(name, ...) OP_##name,
#include "ir/operations.def"
#undef OPERATION
  OP_COUNT
} Op;

// The spelling decides how accurate an operation is, and how it treats denormals.
typedef enum {
  DIALECT_INSTRUCTION,
  DIALECT_INTRINSIC,
  DIALECT_CONSTRAINED,
  DIALECT_LIBM,
  DIALECT_OPENCL,
  DIALECT_AMDGCN,
  DIALECT_DXIL,
} Dialect;

typedef struct {
  Op op; // OP_CALL if the name is not known
  Dialect dialect;
} Spelling;

Spelling operation_named(Str callee);
Op operation_of_opencl(Str base_name);
Op operation_of_dx_opcode(uint32_t opcode);
const char *operation_signature(Op op);
// The intrinsic's name after "llvm.", or an empty string.
Str operation_intrinsic(Op op);
// Splits "_Z3sinf" into "sin" and "f".
bool split_mangled_name(Str mangled, Str *base_name, Str *parameters);
