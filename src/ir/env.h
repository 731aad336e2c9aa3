// All that a function's facts depend on beyond its instructions. In each field zero means "unknown", the
// value under which the least can be claimed, so a field that nobody sets costs facts and never truth.
// src/read/env.c is its only maker.
#pragma once

#include "ir/type.h"

typedef enum { ROUND_DYNAMIC, ROUND_NEAREST, ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO, ROUND_TIES_AWAY } Rounding;

// What may become of a subnormal, as a set. The empty set reads as "dynamic", which is all three.
enum { DENORMAL_KEPT = 1, DENORMAL_SIGNED_ZERO = 2, DENORMAL_POSITIVE_ZERO = 4, DENORMAL_ANY = 7 };

typedef struct {
  uint8_t output : 4, input : 4;
} DenormalMode;

// Whose rules the FP operations keep to, from the loosest.
typedef enum { ARITHMETIC_DXIL, ARITHMETIC_AMDGPU, ARITHMETIC_IEEE } Arithmetic;

// The part that the rule of an FP operation sees.
typedef struct {
  DenormalMode denormals, float_denormals;
  uint8_t arithmetic;
} FpEnv;

// How much of the function the paste has.
typedef enum {
  EXTENT_PIECES,  // lines may be missing between those that it has
  EXTENT_STRETCH, // other edges may still lead into any block
  EXTENT_WHOLE,
} Extent;

typedef struct {
  FpEnv fp;
  uint8_t rounding; // of the operations that name none
  uint8_t extent;
  bool has_all_attributes;
  bool keeps_signed_zeros; // no attribute that it is known to have gives them up
  bool has_layout, is_little_endian;
  bool has_libm, has_opencl; // the names of these libraries mean their functions
  bool is_final;             // a call to it runs this body
} Env;

static inline DenormalMode denormals_as_read(DenormalMode mode) {
  return (DenormalMode){mode.output ? mode.output : DENORMAL_ANY, mode.input ? mode.input : DENORMAL_ANY};
}

static inline DenormalMode env_denormals(FpEnv env, const IrType *type) {
  DenormalMode general = denormals_as_read(env.denormals), floats = denormals_as_read(env.float_denormals);
  // A bfloat is computed as a float, and has the same subnormals.
  if (type->kind == TYPE_BFLOAT)
    return (DenormalMode){general.output | floats.output, general.input | floats.input};
  return type->kind == TYPE_FLOAT ? floats : general;
}

// DXC marks nearly everything fast, and NaNs flow through it all the same.
static inline bool env_trusts_flags(FpEnv env) { return env.arithmetic != ARITHMETIC_DXIL; }
