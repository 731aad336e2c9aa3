// DXC's rules for what its metadata describes: signatures, resources and subobjects.
#include "analysis/shaders/analysis.h"

enum {
  SEMANTIC_TARGET_INDEX = 4,
  SEMANTIC_VIEWPORT_INDEX,
  SEMANTIC_INNER_COVERAGE = 15,
  SEMANTIC_STENCIL_REF = 20,
  SEMANTIC_BARYCENTRICS = 28,
  SEMANTIC_SHADING_RATE
};

uint64_t key_of_id(ResourceClass class, uint32_t id) {
  return str_hash((Str){(const char *)(uint32_t[]){class, id}, 8});
}
uint64_t key_of_binding(ResourceClass class, uint32_t space, uint32_t lower_bound) {
  return str_hash((Str){(const char *)(uint32_t[]){class, space, lower_bound}, 12});
}

static ShaderFlag flag_of_semantic(uint32_t semantic, Stage stage, bool is_output, uint32_t validator) {
  bool is_tessellation = stage == STAGE_HULL || stage == STAGE_DOMAIN;
  bool feeds_rasteriser = is_output ? stage == STAGE_VERTEX || is_tessellation
                                    : stage == STAGE_GEOMETRY || (is_tessellation && validator >= 104);
  bool is_pixel_output = is_output && stage == STAGE_PIXEL;
  switch (semantic) {
  case SEMANTIC_TARGET_INDEX:
  case SEMANTIC_VIEWPORT_INDEX:
    return feeds_rasteriser ? SF_ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer : SF_COUNT;
  case SEMANTIC_INNER_COVERAGE: return is_pixel_output ? SF_InnerCoverage : SF_COUNT;
  case SEMANTIC_STENCIL_REF: return is_pixel_output ? SF_StencilRef : SF_COUNT;
  case SEMANTIC_BARYCENTRICS: return !is_output && validator >= 106 ? SF_Barycentrics : SF_COUNT;
  case SEMANTIC_SHADING_RATE: return SF_ShadingRate;
  default: return SF_COUNT;
  }
}

void scan_signatures(ShaderAnalysis *analysis, const Entry *entry) {
  if (entry->signatures && entry->signatures->operand_count != 3)
    shader_says(analysis, SEVERITY_WARNING, line_of_node(analysis, entry->signatures),
                "an entry's signatures are malformed, so flags that come from them may be missing");
  for (uint32_t is_output = 0; is_output < 2; is_output++) {
    const Metadata *list = metadata_at(entry->signatures, is_output);
    for (uint32_t i = 0; list && i < list->operand_count; i++) {
      const Metadata *element = metadata_at(list, i), *semantic = metadata_at(element, 3);
      uint32_t line = line_of_node(analysis, element && element->item != NONE ? element : list);
      if (!semantic || semantic->kind != METADATA_INTEGER) {
        shader_says(analysis, SEVERITY_WARNING, line,
                    "a signature element is malformed, so a flag that it sets may be missing");
        continue;
      }
      ShaderFlag flag =
          flag_of_semantic((uint32_t)semantic->integer, entry->stage, is_output, analysis->shader->validator);
      if (flag == SF_COUNT)
        continue;
      Str name = name_of_element(analysis->arena, element, 0);
      set_by_line(analysis, line, flag,
                  str_format(analysis->arena, "is an %s with this semantic%s%.*s",
                             is_output ? "output" : "input", name.length ? ", " : "", STR_ARG(name))
                      .data);
      if (entry->function)
        entry->function->mask |= flag_bit(flag);
    }
  }
}

void index_records(ShaderAnalysis *analysis) {
  for (uint32_t i = 0; i < analysis->resources.count; i++) {
    const Resource *resource = &analysis->resources.data[i];
    map_put(analysis->arena, &analysis->resource_by_key, key_of_id(resource->class, resource->id), i);
    map_put(analysis->arena, &analysis->resource_by_key,
            key_of_binding(resource->class, resource->space, resource->lower_bound), i);
    // Reading bitcode gives one symbol to all the resources of a type, but no instruction uses that one.
    if (resource->symbol.length)
      map_put(analysis->arena, &analysis->resource_by_key, str_hash(resource->symbol), i);
  }
}

void scan_records(ShaderAnalysis *analysis) {
  bool is_old = analysis->shader->validator < 108;
  EACH(resource, &analysis->resources) {
    if (resource->kind == KIND_RAW_BUFFER || resource->kind == KIND_STRUCTURED_BUFFER)
      set_by_resource(analysis, resource, SF_EnableRawAndStructuredBuffers, "is a raw or structured buffer");
    if (!is_uav(resource))
      continue;
    if (resource->is_ordered)
      set_by_resource(analysis, resource, SF_ROVs, "is a rasteriser-ordered view");
    if (is_old && is_multisampled(resource)) {
      set_by_resource(analysis, resource, SF_WriteableMSAATextures, "is a writable multisampled texture");
      analysis->everywhere |= flag_bit(SF_WriteableMSAATextures);
    }
  }
}

void scan_subobjects(ShaderAnalysis *analysis) {
  enum { STATE_OBJECT_CONFIG = 0, PIPELINE_CONFIG_1 = 12, ALLOWS_ADDITIONS = 4 };
  const Metadata *subobjects = module_metadata(analysis->input->module, "dx.subobjects");
  for (uint32_t i = 0; subobjects && i < subobjects->operand_count; i++) {
    const Metadata *node = metadata_at(subobjects, i), *kind = metadata_at(node, 1),
                   *flags = metadata_at(node, 2);
    if (!kind || kind->kind != METADATA_INTEGER)
      shader_says(analysis, SEVERITY_WARNING, line_of_node(analysis, subobjects),
                  "a subobject is malformed, so Raytracing_Tier_1_1 may be missing");
    else if (kind->integer == PIPELINE_CONFIG_1 ||
             (kind->integer == STATE_OBJECT_CONFIG && flags && (flags->integer & ALLOWS_ADDITIONS)))
      set_by_line(analysis, line_of_node(analysis, node), SF_Raytracing_Tier_1_1,
                  "is a subobject of tier 1.1");
  }
}
