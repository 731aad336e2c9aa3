// LLVM's rules, for modules of llvm.dx.* calls, with its mistakes put right and noted.
#include "analysis/shaders/analysis.h"

static bool calls(const IrValue *value, const char *prefix) {
  return (value->flags & FLAG_CALL) && value->symbol && str_starts(str_from(value->symbol), prefix);
}

static Resource resource_of_type(const IrType *type) {
  Str name = type->kind == TYPE_TARGET ? type->target_name : (Str){0};
  bool is_writable = type->integer_count && type->integers[0];
  Resource resource = {.call = NONE, .components = type->member_count ? MAX(type->members[0]->lanes, 1) : 0};
  if (str_is(name, "dx.RawBuffer"))
    resource.kind = KIND_RAW_BUFFER;
  else if (str_among(name, "dx.TypedBuffer dx.Texture dx.MSTexture"))
    resource.kind = KIND_TYPED_BUFFER;
  resource.class = (resource.kind && is_writable) || str_is(name, "dx.FeedbackTexture") ? CLASS_UAV
                   : str_is(name, "dx.CBuffer")                                         ? CLASS_CONSTANTS
                   : str_is(name, "dx.Sampler")                                         ? CLASS_SAMPLER
                                                                                        : CLASS_SRV;
  return resource;
}

// A raw buffer's type does not tell signed integers from unsigned ones.
static Str element_of(Arena *arena, const IrType *type, bool is_typed_buffer) {
  enum { HALF = 8, FLOAT, DOUBLE };
  const IrType *element = type->members[0];
  Str name = element->text;
  if (str_consume(&name, "%struct."))
    return name;
  uint32_t component = element->kind == TYPE_HALF     ? HALF
                       : element->kind == TYPE_FLOAT  ? FLOAT
                       : element->kind == TYPE_DOUBLE ? DOUBLE
                                                      : 0;
  if (type_is_int(element) && is_typed_buffer && type->integer_count > 2 && element->bits % 16 == 0 &&
      element->bits <= 64)
    component = (element->bits == 64 ? 6 : element->bits / 8) + !type->integers[2];
  return hlsl_element(arena, component, MAX(element->lanes, 1));
}

// The kinds that the flags' rules do not tell apart.
static void refine_kind(Arena *arena, const IrType *type, Resource *resource) {
  Str name = type->kind == TYPE_TARGET ? type->target_name : (Str){0};
  bool is_bytes = type->member_count && type_is_int(type->members[0]) && type->members[0]->bits == 8;
  if (type->member_count && resource->kind && !is_bytes)
    resource->element = element_of(arena, type, is_typed(resource));
  resource->is_ordered = str_among(name, "dx.RawBuffer dx.TypedBuffer dx.Texture") &&
                         type->integer_count > 1 && type->integers[1];
  resource->compares = resource->class == CLASS_SAMPLER && type->integer_count && type->integers[0] == 1;
  if (resource->kind == KIND_RAW_BUFFER && !is_bytes)
    resource->kind = KIND_STRUCTURED_BUFFER;
  else if (str_among(name, "dx.Texture dx.MSTexture dx.FeedbackTexture") && type->integer_count)
    resource->kind = type->integers[type->integer_count - 1];
  else if (resource->class == CLASS_CONSTANTS || resource->class == CLASS_SAMPLER)
    resource->kind = resource->class == CLASS_SAMPLER ? KIND_SAMPLER : KIND_CONSTANT_BUFFER;
}

static uint32_t constant_operand(const IrFunction *ir, const IrValue *call, uint32_t index, bool *is_known) {
  *is_known = index < call->operand_count && ir_is_int_constant(ir_operand(ir, call, index));
  return *is_known ? (uint32_t)ir_operand(ir, call, index)->bits : 0;
}

// The operands are a space, a register, a size, an index and the name.
static Resource describe_binding(ShaderAnalysis *analysis, const ShaderFunction *function, ValueId id) {
  const IrValue *call = ir_value(function->ir, id);
  Resource resource = resource_of_type(call->type);
  refine_kind(analysis->arena, call->type, &resource);
  bool has_space, has_register, has_size;
  resource.line = line_of_value(analysis, function, id);
  resource.space = constant_operand(function->ir, call, 0, &has_space);
  resource.lower_bound = constant_operand(function->ir, call, 1, &has_register);
  resource.size = constant_operand(function->ir, call, 2, &has_size);
  resource.is_unplaced = !has_space || !has_register || calls(call, "llvm.dx.resource.handlefromimplicit");
  const IrValue *name = call->operand_count ? ir_operand(function->ir, call, call->operand_count - 1) : call;
  const ConstantTable *text =
      name->op == OP_GLOBAL ? module_table(analysis->input->module, str_from(name->symbol)) : NULL;
  if (text && text->stored)
    resource.name =
        (Str){(const char *)text->bytes, (uint32_t)strnlen((const char *)text->bytes, text->stored)};
  return resource;
}

// Returns the resource's declaration.
static Str name_binding(ShaderAnalysis *analysis, ShaderFunction *function, ValueId id) {
  Resource resource = describe_binding(analysis, function, id);
  Str declaration = hlsl_declaration(analysis->arena, &resource);
  if (declaration.length && names_get(&analysis->listed, declaration) == NONE) {
    names_put(analysis->arena, &analysis->listed, declaration, 0);
    list_resource(analysis, &resource);
  }
  name_value(analysis, function, id, declaration);
  return declaration;
}

static void llvm_differs(ShaderAnalysis *analysis, const ShaderFunction *function, ValueId id,
                         const char *how) {
  shader_says(analysis, SEVERITY_NOTE, line_of_value(analysis, function, id), "LLVM 22 %s", how);
}

static void scan_binding(ShaderAnalysis *analysis, ShaderFunction *function, ValueId id) {
  const IrValue *call = ir_value(function->ir, id);
  Resource resource = resource_of_type(call->type);
  resource.function = function;
  resource.call = id;
  resource.declaration = name_binding(analysis, function, id);
  if (resource.kind == KIND_RAW_BUFFER)
    set_by_instruction(analysis, function, id, SF_EnableRawAndStructuredBuffers,
                       with_subject(analysis, "binds a raw or structured buffer", resource.declaration));
  if (!is_uav(&resource))
    return;
  if (analysis->may_promise_no_alias && analysis->shader->validator >= 108)
    set_by_instruction(analysis, function, id, SF_ResMayNotAlias,
                       "binds a UAV, and nothing says that UAVs may overlap");
  // Calls with one type and one binding are one resource.
  uint64_t key[] = {(uintptr_t)call->type, calls(call, "llvm.dx.resource.handlefromimplicit"), 0, 0, 1};
  for (uint32_t i = 0; i < 3; i++) {
    if (i < call->operand_count && ir_is_int_constant(ir_operand(function->ir, call, i)))
      key[2 + i] = ir_operand(function->ir, call, i)->bits;
    else
      shader_says(analysis, SEVERITY_WARNING, line_of_value(analysis, function, id),
                  "this binding is not a constant, so Max64UAVs may be missing");
  }
  resource.size = (uint32_t)key[4];
  uint64_t hash = str_hash((Str){(const char *)key, sizeof key});
  if (map_get(&analysis->resource_by_key, hash) != NONE)
    return;
  map_put(analysis->arena, &analysis->resource_by_key, hash, analysis->resources.count);
  PUSH(analysis->arena, &analysis->resources, resource);
}

static void scan_typed_load(ShaderAnalysis *analysis, ShaderFunction *function, ValueId id,
                            const IrValue *access) {
  Resource resource =
      access->operand_count ? resource_of_type(ir_operand(function->ir, access, 0)->type) : (Resource){0};
  if (!is_typed(&resource) || resource.components < 2)
    return;
  if (is_uav(&resource))
    set_by_instruction(analysis, function, id, SF_TypedUAVLoadAdditionalFormats,
                       "loads several components from a typed UAV");
  else
    llvm_differs(analysis, function, id,
                 "sets TypedUAVLoadAdditionalFormats here, though the buffer is read-only and so no UAV");
}

static void scan_instruction(ShaderAnalysis *analysis, ShaderFunction *function, ValueId id) {
  const IrFunction *ir = function->ir;
  const IrValue *value = ir_value(ir, id), *first = value->operand_count ? ir_operand(ir, value, 0) : value;
  uint64_t type_flags = scan_types(analysis, function, id);
  bool has_double = type_flags & flag_bit(SF_Doubles);
  bool divides_or_converts = !(value->flags & FLAG_CALL) &&
                             (value->op == OP_FDIV || value->op == OP_SITOFP || value->op == OP_UITOFP ||
                              value->op == OP_FPTOSI || value->op == OP_FPTOUI);
  if (divides_or_converts && !has_double && (function->mask & flag_bit(SF_Doubles)) &&
      !(function->mask & flag_bit(SF_DX11_1_DoubleExtensions)))
    llvm_differs(analysis, function, id,
                 "sets DX11_1_DoubleExtensions here, though only an earlier instruction uses a double");
  if (value->op == OP_FMA && has_double) {
    set_by_instruction(analysis, function, id, SF_DX11_1_DoubleExtensions,
                       "is a fused multiply-add of doubles");
    llvm_differs(analysis, function, id, "does not set DX11_1_DoubleExtensions for an fma of doubles");
  }
  bool picks_lane = value->op == OP_EXTRACT_ELEMENT || value->op == OP_INSERT_ELEMENT;
  if (picks_lane && ir_operand(ir, value, value->operand_count - 1)->type->bits == 64 &&
      !(function->mask & flag_bit(SF_Int64Ops)))
    llvm_differs(analysis, function, id, "sets Int64Ops here, though the i64 only picks a lane");

  if (calls(value, "llvm.dx.wave."))
    set_by_instruction(analysis, function, id, SF_WaveOps, "is a wave operation");
  if (calls(value, "llvm.dx.wave.ballot") || calls(value, "llvm.dx.wave.get.lane.count"))
    llvm_differs(analysis, function, id, "leaves this wave operation out of WaveOps");
  if (calls(value, "llvm.dx.resource.handlefrom"))
    scan_binding(analysis, function, id);
  else if (calls(value, "llvm.dx.resource.") && calls(first, "llvm.dx.resource.handlefrom"))
    name_value(analysis, function, id, describe_binding(analysis, function, value->operands[0]).name);
  if (calls(value, "llvm.dx.resource.load.typedbuffer"))
    scan_typed_load(analysis, function, id, value);
  // Clang reads a buffer through a pointer, which the back end later turns into the call above.
  for (int hops = 0; value->op == OP_LOAD && first->op == OP_GEP && hops < 4; hops++)
    first = ir_operand(ir, first, 0);
  if (value->op == OP_LOAD && calls(first, "llvm.dx.resource.getpointer"))
    scan_typed_load(analysis, function, id, first);
  if (value->op == OP_EXTRACT_VALUE && value->field == 1 &&
      (calls(first, "llvm.dx.resource.load.typedbuffer") || calls(first, "llvm.dx.resource.load.rawbuffer")))
    set_by_instruction(analysis, function, id, SF_TiledResources,
                       "reads whether a buffer load hit mapped tiles");
}

static void scan_entries(ShaderAnalysis *analysis) {
  const ShaderFunction *first = NULL;
  for (uint32_t i = 0; i < analysis->input->function_count; i++) {
    const ShaderFunction *function = &analysis->shader->functions[i];
    if (!function->ir || !function->ir->shader_stage.length)
      continue;
    first = first ? first : function;
    uint32_t line = line_of_value(analysis, function, NONE);
    if (function->ir->is_optnone != first->ir->is_optnone)
      shader_says(analysis, SEVERITY_WARNING, line,
                  "all entry points must agree on `optnone`, but `@%.*s` %s it and this one %s",
                  STR_ARG(first->ir->name), first->ir->is_optnone ? "has" : "lacks",
                  first->ir->is_optnone ? "does not" : "has it");
    else if (function->ir->is_optnone)
      set_by_line(analysis, line, SF_DisableOptimizations, "is an entry point with `optnone`");
  }
}

void scan_intrinsics(ShaderAnalysis *analysis) {
  Shader *shader = analysis->shader;
  uint32_t line;
  analysis->may_promise_no_alias =
      analysis->dxil_version >= 107 && !module_flag_is_set(analysis, "dx.resmayalias", &line);
  if (module_flag_is_set(analysis, "dx.allresourcesbound", &line))
    set_by_line(analysis, line, SF_AllResourcesBound, "is the module flag that promises this");
  if (shader->profile.model >= 602 && module_flag_is_set(analysis, "dx.nativelowprec", &line))
    set_by_line(analysis, line, SF_NativeLowPrecisionMode, "is the module flag that asks for this");
  scan_entries(analysis);
  analysis->everywhere |= shader->mask;
  for (ShaderFunction *function = shader->functions;
       function < shader->functions + analysis->input->function_count; function++)
    for (ValueId id = function->ir ? function->ir->argument_count : 0;
         function->ir && id < function->ir->instruction_end; id++)
      scan_instruction(analysis, function, id);
}
