// What each dx.op call reads or writes, in the words of the HLSL source: a resource, a signature element or a
// constant buffer's field. A handle that a phi or a select picks gets no name.
#include "analysis/shaders/lowered.h"

enum { INPUTS, OUTPUTS, PATCH_OR_PRIMITIVE, REGISTER_SIZE = 16 };
enum { ELEMENT_NAME = 1, ELEMENT_INDICES = 4, ELEMENT_COLUMNS = 7 };

typedef struct {
  ShaderAnalysis *analysis;
  const IrFunction *ir;
  const Metadata *signatures;
} Namer;

// Each of these takes an element's number, a row and a column.
static const struct {
  uint32_t opcode, list;
} signature_accesses[] = {{4, INPUTS},
                          {5, OUTPUTS},
                          {87, INPUTS},
                          {88, INPUTS},
                          {89, INPUTS},
                          {103, OUTPUTS},
                          {104, PATCH_OR_PRIMITIVE},
                          {106, PATCH_OR_PRIMITIVE},
                          {137, INPUTS},
                          {171, OUTPUTS},
                          {172, PATCH_OR_PRIMITIVE}};

Str name_of_element(Arena *arena, const Metadata *element, uint32_t row) {
  const Metadata *name = metadata_at(element, ELEMENT_NAME), *indices = metadata_at(element, ELEMENT_INDICES),
                 *index = metadata_at(indices, row);
  if (!name || !name->text.length)
    return (Str){0};
  if (!index)
    return str_format(arena, "%.*s%s", STR_ARG(name->text),
                      indices && indices->operand_count > 1 ? "[]" : "");
  // Of the system values, only a few come in numbers.
  bool is_single = str_starts(name->text, "SV_") && !index->integer && indices->operand_count == 1 &&
                   !str_among(name->text, "SV_Target SV_ClipDistance SV_CullDistance");
  return is_single ? name->text : str_format(arena, "%.*s%u", STR_ARG(name->text), (uint32_t)index->integer);
}

static Str name_signature_access(const Namer *namer, const IrValue *call, uint32_t list) {
  uint32_t id, row, column;
  if (!dx_number(dx_argument(namer->ir, call, 1), &id))
    return (Str){0};
  const Metadata *element = metadata_at(metadata_at(namer->signatures, list), id),
                 *own_id = metadata_at(element, 0), *columns = metadata_at(element, ELEMENT_COLUMNS);
  if (!own_id || own_id->integer != id)
    return (Str){0};
  Str name = name_of_element(namer->analysis->arena, element,
                             dx_number(dx_argument(namer->ir, call, 2), &row) ? row : NONE);
  bool has_swizzle = name.length && columns && columns->integer > 1 &&
                     dx_number(dx_argument(namer->ir, call, 3), &column) && column < 4;
  return has_swizzle ? str_format(namer->analysis->arena, "%.*s.%c", STR_ARG(name), "xyzw"[column]) : name;
}

static const IrValue *creation_of(const IrFunction *ir, const IrValue *handle) {
  return is_dx(handle, DX_ANNOTATE_HANDLE) ? dx_argument(ir, handle, 1) : handle;
}

static const Resource *record_behind(const Namer *namer, const IrValue *handle) {
  const IrValue *creation = creation_of(namer->ir, handle),
                *id = is_dx(creation, DX_CREATE_HANDLE) ? dx_argument(namer->ir, creation, 2) : NULL;
  return id && id->op != OP_CONSTANT ? NULL : record_for(namer->analysis, namer->ir, creation);
}

static Str name_of_heap(const IrFunction *ir, const IrValue *creation) {
  uint32_t is_sampler;
  if (!is_dx(creation, DX_HANDLE_FROM_HEAP) || !dx_number(dx_argument(ir, creation, 2), &is_sampler))
    return (Str){0};
  return is_sampler ? STR("SamplerDescriptorHeap[]") : STR("ResourceDescriptorHeap[]");
}

Str declaration_behind(ShaderAnalysis *analysis, const IrFunction *ir, const IrValue *handle) {
  const Resource *record = record_behind(&(Namer){.analysis = analysis, .ir = ir}, handle);
  Resource annotated;
  if (record)
    return record->declaration;
  Text text = {.arena = analysis->arena};
  text_add(&text, name_of_heap(ir, creation_of(ir, handle)));
  if (text.count && read_annotation(analysis->arena, ir, handle, &annotated))
    text_join(&text, ", ", hlsl_type(analysis->arena, &annotated));
  return text_str(&text);
}

static Str name_resources_used(const Namer *namer, const IrValue *call) {
  Text text = {.arena = namer->analysis->arena};
  for (uint32_t i = 0; i < call->operand_count; i++) {
    const IrValue *handle = ir_operand(namer->ir, call, i);
    const Resource *record = handle->flags & FLAG_DX_OP ? record_behind(namer, handle) : NULL;
    text_join(&text, ", ",
              record ? record->short_name : name_of_heap(namer->ir, creation_of(namer->ir, handle)));
  }
  return text_str(&text);
}

static Str name_constant(const Namer *namer, const IrValue *extraction) {
  Arena *arena = namer->analysis->arena;
  const IrValue *load = ir_operand(namer->ir, extraction, 0);
  const Resource *buffer =
      is_dx(load, DX_CBUFFER_LOAD_LEGACY) ? record_behind(namer, dx_argument(namer->ir, load, 1)) : NULL;
  uint32_t row, parts = load->type->member_count;
  if (!buffer || !dx_number(dx_argument(namer->ir, load, 2), &row) ||
      (parts != 2 && parts != 4 && parts != 8) || extraction->field >= parts)
    return (Str){0};
  uint32_t size = REGISTER_SIZE / parts, within = (uint32_t)extraction->field * size;
  Str field = row <= UINT16_MAX ? name_of_field(arena, &buffer->fields, row * REGISTER_SIZE + within, size)
                                : (Str){0};
  // A `ConstantBuffer<T>` has one field, with the buffer's own name.
  bool is_whole = field.length > buffer->name.length &&
                  str_equal((Str){field.data, buffer->name.length}, buffer->name) &&
                  field.data[buffer->name.length] == '.';
  if (field.length)
    return is_whole || str_is(buffer->name, "$Globals")
               ? field
               : str_format(arena, "%.*s.%.*s", STR_ARG(buffer->short_name), STR_ARG(field));
  return str_format(arena, "%.*s, c%u.%c", STR_ARG(buffer->short_name), row, "xyzw"[within / 4]);
}

static Str name_instruction(const Namer *namer, const IrValue *value) {
  if (value->op == OP_EXTRACT_VALUE)
    return name_constant(namer, value);
  if (!(value->flags & FLAG_DX_OP))
    return (Str){0};
  for (size_t i = 0; i < COUNT_OF(signature_accesses); i++)
    if (value->index == signature_accesses[i].opcode)
      return name_signature_access(namer, value, signature_accesses[i].list);
  bool makes_handle = value->index == DX_CREATE_HANDLE || value->index == DX_HANDLE_FOR_LIB ||
                      value->index == DX_ANNOTATE_HANDLE || value->index == DX_HANDLE_FROM_BINDING ||
                      value->index == DX_HANDLE_FROM_HEAP;
  return makes_handle ? declaration_behind(namer->analysis, namer->ir, value)
                      : name_resources_used(namer, value);
}

void name_subjects(ShaderAnalysis *analysis) {
  ShaderFunction *functions = analysis->shader->functions;
  const Metadata **signatures = NEW(analysis->arena, const Metadata *, analysis->input->function_count);
  EACH(entry, &analysis->entries) {
    if (entry->function)
      signatures[entry->function - functions] = entry->signatures;
    if (entry->patch_function)
      signatures[entry->patch_function - functions] = entry->signatures;
  }
  for (uint32_t i = 0; i < analysis->input->function_count; i++) {
    Namer namer = {analysis, functions[i].ir, signatures[i]};
    for (ValueId id = 0; namer.ir && id < namer.ir->instruction_end; id++)
      name_value(analysis, &functions[i], id, name_instruction(&namer, ir_value(namer.ir, id)));
  }
}
