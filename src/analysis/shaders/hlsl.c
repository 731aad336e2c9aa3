// Resources as HLSL declares them, such as "u0, RWTexture2D<float4> Output". What the text does not tell is
// left out, never guessed.
#include "analysis/shaders/analysis.h"

static const char *const kind_names[] = {"",
                                         "Texture1D",
                                         "Texture2D",
                                         "Texture2DMS",
                                         "Texture3D",
                                         "TextureCube",
                                         "Texture1DArray",
                                         "Texture2DArray",
                                         "Texture2DMSArray",
                                         "TextureCubeArray",
                                         "Buffer",
                                         "ByteAddressBuffer",
                                         "StructuredBuffer",
                                         "cbuffer",
                                         "SamplerState",
                                         "tbuffer",
                                         "RaytracingAccelerationStructure",
                                         "FeedbackTexture2D",
                                         "FeedbackTexture2DArray"};

// By DXIL's number for a component's type.
static const char *const component_names[] = {
    "",           "bool",        "int16_t",     "uint16_t",     "int",         "uint",
    "int64_t",    "uint64_t",    "half",        "float",        "double",      "snorm half",
    "unorm half", "snorm float", "unorm float", "snorm double", "unorm double"};

Str hlsl_element(Arena *arena, uint32_t component_type, uint32_t components) {
  if (!component_type || component_type >= COUNT_OF(component_names) || !components)
    return (Str){0};
  return components > 1 ? str_format(arena, "%s%u", component_names[component_type], components)
                        : str_from(component_names[component_type]);
}

// DXC names a structured buffer's type as "class.RWStructuredBuffer<vector<unsigned int, 4> >".
Str hlsl_element_of_class(Arena *arena, Str name) {
  str_split(&name, '<');
  if (!str_ends(name, ">"))
    return (Str){0};
  name = str_trim((Str){name.data, name.length - 1});
  bool is_vector = str_consume(&name, "vector<");
  Str scalar = is_vector ? str_split(&name, ',') : name,
      lanes = is_vector ? str_trim(str_split(&name, '>')) : STR("");
  scalar = str_is(scalar, "unsigned int")         ? STR("uint")
           : str_is(scalar, "long long")          ? STR("int64_t")
           : str_is(scalar, "unsigned long long") ? STR("uint64_t")
                                                  : scalar;
  return str_format(arena, "%.*s%.*s", STR_ARG(scalar), STR_ARG(lanes));
}

Str hlsl_type(Arena *arena, const Resource *resource) {
  if (!resource->kind || resource->kind >= COUNT_OF(kind_names))
    return (Str){0};
  if (resource->kind == KIND_SAMPLER && resource->compares)
    return STR("SamplerComparisonState");
  bool is_writable = resource->class == CLASS_UAV && resource->kind <= KIND_STRUCTURED_BUFFER;
  Str element = resource->element;
  return str_format(arena, "%s%s%s%.*s%s",
                    !is_writable           ? ""
                    : resource->is_ordered ? "RasterizerOrdered"
                                           : "RW",
                    kind_names[resource->kind], element.length ? "<" : "", STR_ARG(element),
                    element.length ? ">" : "");
}

Str hlsl_register(Arena *arena, const Resource *resource) {
  if (resource->is_unplaced)
    return (Str){0};
  Str slot = str_format(arena, "%c%u", "tubs"[resource->class], resource->lower_bound);
  return resource->space ? str_format(arena, "%.*s space%u", STR_ARG(slot), resource->space) : slot;
}

Str hlsl_declaration(Arena *arena, const Resource *resource) {
  Text text = {.arena = arena};
  text_add(&text, hlsl_register(arena, resource));
  text_join(&text, ", ", hlsl_type(arena, resource));
  text_join(&text, " ", resource->name);
  if (resource->size == UINT32_MAX)
    text_add(&text, STR("[]"));
  else if (resource->size > 1)
    text_format(&text, "[%u]", resource->size);
  return text_str(&text);
}

void list_resource(ShaderAnalysis *analysis, Resource *resource) {
  Arena *arena = analysis->arena;
  resource->declaration = hlsl_declaration(arena, resource);
  resource->short_name = resource->name.length ? resource->name : hlsl_register(arena, resource);
  if (resource->declaration.length)
    PUSH(arena, &analysis->shader->bindings,
         (BoundResource){resource->line, resource->declaration, hlsl_register(arena, resource),
                         hlsl_type(arena, resource), resource->name});
}

void name_value(ShaderAnalysis *analysis, ShaderFunction *function, ValueId id, Str name) {
  if (!name.length)
    return;
  if (!function->hlsl_names)
    function->hlsl_names = NEW(analysis->arena, Str, function->ir->instruction_end);
  function->hlsl_names[id] = name;
}
