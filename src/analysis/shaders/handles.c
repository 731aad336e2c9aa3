// From a handle to what is known of its resource: a record in the metadata, or the properties of an
// annotation.
#include "analysis/shaders/lowered.h"

enum { MAX_HANDLE_HOPS = 64 };

const IrValue *first_source(const IrFunction *ir, const IrValue *value) {
  for (int hops = 0; value && hops < MAX_HANDLE_HOPS &&
                     (value->op == OP_PHI || value->op == OP_SELECT || value->op == OP_COPY);
       hops++)
    value = ir_operand(ir, value, value->op == OP_SELECT);
  return value;
}

static bool field_of(const IrFunction *ir, const IrValue *aggregate, uint32_t index, uint32_t *number) {
  return dx_number(aggregate && aggregate->op == OP_COMPOSITE && index < aggregate->operand_count
                       ? ir_operand(ir, aggregate, index)
                       : NULL,
                   number);
}

const Resource *record_for(const ShaderAnalysis *analysis, const IrFunction *ir, const IrValue *creation) {
  const IrValue *first = dx_argument(ir, creation, 1);
  uint32_t class, id, space;
  if (is_dx(creation, DX_CREATE_HANDLE) && dx_number(first, &class) && class < CLASS_COUNT &&
      dx_number(first_source(ir, dx_argument(ir, creation, 2)), &id))
    return resource_with_key(analysis, key_of_id(class, id));
  if (is_dx(creation, DX_HANDLE_FROM_BINDING) && field_of(ir, first, 0, &id) &&
      field_of(ir, first, 2, &space) && field_of(ir, first, 3, &class) && class < CLASS_COUNT)
    return resource_with_key(analysis, key_of_binding(class, space, id));
  if (is_dx(creation, DX_HANDLE_FOR_LIB) && first && first->op == OP_LOAD &&
      ir_operand(ir, first, 0)->op == OP_GLOBAL)
    return resource_with_key(analysis, str_hash(str_from(ir_operand(ir, first, 0)->symbol)));
  return NULL;
}

bool read_annotation(Arena *arena, const IrFunction *ir, const IrValue *handle, Resource *resource) {
  enum { IS_UAV = 1 << 12, IS_ORDERED = 1 << 13, COMPARES = 1 << 15 };
  const IrValue *properties = is_dx(handle, DX_ANNOTATE_HANDLE) ? dx_argument(ir, handle, 2) : NULL;
  uint32_t basics, details;
  if (!field_of(ir, properties, 0, &basics) || !field_of(ir, properties, 1, &details))
    return false;
  *resource = (Resource){.class = basics & IS_UAV ? CLASS_UAV : CLASS_SRV,
                         .is_ordered = basics & IS_ORDERED,
                         .compares = basics & COMPARES,
                         .kind = basics & 0xff,
                         .components = MAX(details >> 8 & 0xff, 1)};
  if (is_typed(resource))
    resource->element = hlsl_element(arena, details & 0xff, resource->components);
  return true;
}
