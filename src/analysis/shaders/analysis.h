// The state of the analysis, shared by the files of this folder.
#pragma once

#include "analysis/shaders/shader.h"

#define DX_EXPERIMENTAL UINT32_C(0x80000000)

enum {
  KIND_TEXTURE_1D = 1,
  KIND_TEXTURE_2D_MS = 3,
  KIND_TEXTURE_2D_MS_ARRAY = 8,
  KIND_TYPED_BUFFER = 10,
  KIND_RAW_BUFFER,
  KIND_STRUCTURED_BUFFER
};

typedef struct {
  bool is_uav, is_ordered;
  uint32_t id, kind, space, lower_bound, size;
  uint32_t components; // 0 if not known
  Str symbol;
  uint32_t line;
  // In LLVM's form a resource is declared by a call.
  ShaderFunction *function;
  ValueId call;
} Resource;

typedef struct {
  ShaderFunction *function; // may be NULL
  ShaderFunction *patch_function;
  Stage stage;
  const Metadata *signatures;
} Entry;

typedef struct {
  const ShaderInput *input;
  Arena *arena;
  Shader *shader;
  uint32_t dxil_version;
  VEC(Resource) resources;
  Map resource_by_key;
  VEC(Entry) entries;
  bool may_promise_no_alias;
  uint64_t everywhere; // flags that every function has
} ShaderAnalysis;

static inline bool is_typed(const Resource *resource) {
  return resource->kind >= KIND_TEXTURE_1D && resource->kind <= KIND_TYPED_BUFFER;
}
static inline bool is_multisampled(const Resource *resource) {
  return resource->kind == KIND_TEXTURE_2D_MS || resource->kind == KIND_TEXTURE_2D_MS_ARRAY;
}

// names.c
Stage stage_named(Str name);
bool consume_version(Str *text, const char *separator, uint32_t *version);

// shader.c
uint32_t line_of_node(const ShaderAnalysis *analysis, const Metadata *node);
uint32_t line_of_value(const ShaderAnalysis *analysis, const ShaderFunction *function, ValueId id);
ShaderFunction *shader_function_named(const ShaderAnalysis *analysis, Str name);
void set_by_instruction(ShaderAnalysis *analysis, ShaderFunction *function, ValueId id, ShaderFlag flag,
                        const char *reason);
void set_by_line(ShaderAnalysis *analysis, uint32_t line, ShaderFlag flag, const char *reason);
void set_by_resource(ShaderAnalysis *analysis, const Resource *resource, ShaderFlag flag, const char *reason);
void shader_says(ShaderAnalysis *analysis, Severity severity, uint32_t line, const char *format, ...)
    PRINTF_LIKE(4);
// Sets the flags that follow from the types that an instruction uses. Returns them.
uint64_t scan_types(ShaderAnalysis *analysis, ShaderFunction *function, ValueId id);

// metadata.c
void read_versions(ShaderAnalysis *analysis);
void read_lowered_metadata(ShaderAnalysis *analysis);
bool module_flag_is_set(const ShaderAnalysis *analysis, const char *name, uint32_t *line);

// lowered_records.c
uint64_t key_of_id(bool is_uav, uint32_t id);
uint64_t key_of_binding(uint32_t space, uint32_t lower_bound);
void scan_signatures(ShaderAnalysis *analysis, const Entry *entry);
void scan_records(ShaderAnalysis *analysis);
void scan_subobjects(ShaderAnalysis *analysis);

// lowered.c and intrinsics.c
void scan_lowered(ShaderAnalysis *analysis);
void scan_intrinsics(ShaderAnalysis *analysis);
