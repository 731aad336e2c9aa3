// The Itanium mangling of OpenCL's math functions.
#pragma once

#include "ir/ir.h"

typedef struct {
  TypeKind kind;
  uint32_t bits, lanes;
  bool is_pointer;
} Parameter;

typedef struct {
  Str prefix; // "native_", "half_" or empty
  Str base;
  Op op; // OP_FDIV and OP_RECIPROCAL for divide and recip
  Parameter parameters[3];
  uint32_t parameter_count;
} MangledName;

typedef enum { NAME_IS_FOREIGN, NAME_IS_MALFORMED, NAME_IS_KNOWN } NameStatus;

NameStatus parse_mangled_name(Str symbol, MangledName *name);
bool name_fits_call(const MangledName *name, const IrFunction *function, const IrValue *call);
// `rest` has a letter for each parameter after the first: f for the same type, i for integers, and for a
// pointer to that type its address space as a digit, or p for none.
Str mangle(Arena *arena, Str prefix, const char *base, const IrType *type, const char *rest);
