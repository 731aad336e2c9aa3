// DXIL shader flags, each traced to what sets it.
#pragma once

#include "ir/ir.h"
#include "ir/module.h"
#include "read/text/items.h"

typedef enum {
#define FLAG(bit, name, ...) SF_##name = (bit),
#include "analysis/shaders/flags.def"
#undef FLAG
  SF_COUNT
} ShaderFlag;

typedef struct {
  const char *name;
  int feature_bit;
  const char *lowest_model, *meaning;
} FlagInfo;

extern const FlagInfo shader_flags[SF_COUNT];

static inline uint64_t flag_bit(ShaderFlag flag) { return UINT64_C(1) << flag; }
// The SFI0 part of a container.
uint64_t shader_feature_bits(uint64_t mask);
// The names of these bits, with "bit N" for one that has none.
Str shader_flag_names(Arena *arena, uint64_t mask);
// Empty if the opcode is not known.
Str dx_operation_name(uint32_t opcode);

// Numbered as in DXIL's metadata.
typedef enum {
  STAGE_PIXEL,
  STAGE_VERTEX,
  STAGE_GEOMETRY,
  STAGE_HULL,
  STAGE_DOMAIN,
  STAGE_COMPUTE,
  STAGE_LIBRARY,
  STAGE_MESH = 13,
  STAGE_AMPLIFICATION,
  STAGE_UNKNOWN = 255,
} Stage;

// A version is its major number times 100, plus the minor one.
typedef struct {
  Stage stage;
  uint32_t model;
} ShaderProfile;

bool shader_parse_profile(Str text, ShaderProfile *profile);

typedef struct {
  ShaderFlag flag;
  ValueId value; // NONE if it is not an instruction
  uint32_t line; // in the document, from 0
  bool is_inherited;
  Str reason;
} Cause;

typedef VEC(Cause) Causes;

typedef struct {
  const IrFunction *ir; // NULL if it is broken
  uint32_t item;
  uint64_t mask;
  Causes causes;   // in the order of their lines
  Str *hlsl_names; // of what each instruction reads or writes; NULL if none has one
} ShaderFunction;

typedef struct {
  const Source *source;
  const IrModule *module;
  Str profile; // the option; may be empty
  ShaderFunction *functions;
  uint32_t function_count;
  const uint32_t *function_of_item;
  Str text; // with its comments
} ShaderInput;

// As HLSL has it. Each of the parts is empty if it is not known.
typedef struct {
  uint32_t line;
  Str declaration, slot, type, name;
} BoundResource;

typedef struct {
  bool is_lowered; // it has dx.op calls, and follows DXC's rules rather than LLVM's
  ShaderProfile profile;
  uint32_t validator;
  uint64_t mask, copied; // `copied` bits cannot be derived, and come from the declared mask
  bool has_declared;
  uint64_t declared;
  uint32_t declared_line;
  Causes causes; // those outside any function
  ShaderFunction *functions;
  VEC(BoundResource) bindings;
  Diagnostics diagnostics;
} Shader;

// Whether its triple or its metadata says that it is a shader.
const Shader *analyse_shader(const ShaderInput *input, Arena *arena);
