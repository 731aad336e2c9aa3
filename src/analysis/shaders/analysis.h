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
  KIND_STRUCTURED_BUFFER,
  KIND_CONSTANT_BUFFER,
  KIND_SAMPLER
};

typedef enum { CLASS_SRV, CLASS_UAV, CLASS_CONSTANTS, CLASS_SAMPLER, CLASS_COUNT } ResourceClass;

// A scalar, a vector or a matrix in a constant buffer, or an array of them or of structs that hold one.
typedef struct {
  Str name, member; // before and after an array's index
  uint32_t offset;
  uint32_t length, stride; // 0 unless an array; the stride is 0 too if it follows from the rest
  uint32_t vectors;        // 0 unless a matrix
  uint32_t components;     // 0 if its shape is not followed
  bool is_row_major, is_wide;
} Field;

typedef VEC(Field) Fields;

typedef struct {
  ResourceClass class;
  bool is_ordered, compares;
  bool is_unplaced; // it has no register yet
  uint32_t id, kind, space, lower_bound, size;
  uint32_t components;                        // 0 if not known
  Str symbol, type_name;                      // of the struct that the symbol points to
  Str name, element, declaration, short_name; // as in HLSL
  Fields fields;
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
  NameMap listed; // the declarations of the resources that calls bind
  NameMap annotation_by_type;
  VEC(const Metadata *) annotations;
  uint32_t field_count;           // of all that have been looked at
  ShaderFunction *untyped_loader; // has the first load from a UAV whose element type is not known
  ValueId untyped_load;
  bool may_promise_no_alias;
  uint64_t everywhere; // flags that every function has
} ShaderAnalysis;

static inline bool is_uav(const Resource *resource) { return resource->class == CLASS_UAV; }
static inline Resource *resource_with_key(const ShaderAnalysis *analysis, uint64_t key) {
  uint32_t index = map_get(&analysis->resource_by_key, key);
  return index == NONE ? NULL : &analysis->resources.data[index];
}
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
// The reason, with what it is about in brackets if that is known.
const char *with_subject(ShaderAnalysis *analysis, const char *reason, Str subject);
void set_by_line(ShaderAnalysis *analysis, uint32_t line, ShaderFlag flag, const char *reason);
void set_by_resource(ShaderAnalysis *analysis, const Resource *resource, ShaderFlag flag, const char *reason);
void shader_says(ShaderAnalysis *analysis, Severity severity, uint32_t line, const char *format, ...)
    PRINTF_LIKE(4);
// Sets the flags that follow from the types that an instruction uses. Returns them.
uint64_t scan_types(ShaderAnalysis *analysis, ShaderFunction *function, ValueId id);

// hlsl.c: each text is empty if it is not known.
Str hlsl_element(Arena *arena, uint32_t component_type, uint32_t components);
Str hlsl_element_of_class(Arena *arena, Str name);
Str hlsl_type(Arena *arena, const Resource *resource);
Str hlsl_register(Arena *arena, const Resource *resource);
Str hlsl_declaration(Arena *arena, const Resource *resource);
// Fills in its names, and adds it to the report.
void list_resource(ShaderAnalysis *analysis, Resource *resource);
void name_value(ShaderAnalysis *analysis, ShaderFunction *function, ValueId id, Str name);

// fields.c
void read_reflection(ShaderAnalysis *analysis);
// `size` is that of the number at the offset. Empty if no field lies there.
Str name_of_field(Arena *arena, const Fields *fields, uint32_t offset, uint32_t size);

// subjects.c
Str name_of_element(Arena *arena, const Metadata *element, uint32_t row);
void name_subjects(ShaderAnalysis *analysis);

// metadata.c
// The value after a tag in a list of tags and values, or NULL.
const Metadata *metadata_tagged(const Metadata *list, uint32_t tag);
void read_versions(ShaderAnalysis *analysis);
void read_lowered_metadata(ShaderAnalysis *analysis);
bool module_flag_is_set(const ShaderAnalysis *analysis, const char *name, uint32_t *line);

// lowered_records.c
uint64_t key_of_id(ResourceClass class, uint32_t id);
uint64_t key_of_binding(ResourceClass class, uint32_t space, uint32_t lower_bound);
void scan_signatures(ShaderAnalysis *analysis, const Entry *entry);
void index_records(ShaderAnalysis *analysis);
void scan_records(ShaderAnalysis *analysis);
void scan_subobjects(ShaderAnalysis *analysis);

// lowered.c and intrinsics.c
void scan_lowered(ShaderAnalysis *analysis);
void scan_intrinsics(ShaderAnalysis *analysis);
