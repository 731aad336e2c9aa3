// What both forms share: causes, type rules, UAV slots, the flow from callees to callers, and the declared
// mask. A function's flags are the union of its own and its callees', so they settle whatever the order.
#include "analysis/shaders/analysis.h"

#include <stdlib.h>

enum { MAX_SHADER_DIAGNOSTICS = 200, SMALL_UAV_LIMIT = 8 };

uint32_t line_of_node(const ShaderAnalysis *analysis, const Metadata *node) {
  return node && node->item != NONE ? analysis->input->source->items.data[node->item].line : 0;
}

uint32_t line_of_value(const ShaderAnalysis *analysis, const ShaderFunction *function, ValueId id) {
  return analysis->input->source->items.data[function->item].line +
         (id == NONE ? 0 : ir_value(function->ir, id)->line);
}

ShaderFunction *shader_function_named(const ShaderAnalysis *analysis, Str name) {
  uint32_t item = names_get(&analysis->input->source->globals, name);
  uint32_t index = item == NONE ? NONE : analysis->input->function_of_item[item];
  return index == NONE ? NULL : &analysis->shader->functions[index];
}

void set_by_instruction(ShaderAnalysis *analysis, ShaderFunction *function, ValueId id, ShaderFlag flag,
                        const char *reason) {
  function->mask |= flag_bit(flag);
  PUSH(analysis->arena, &function->causes,
       (Cause){flag, id, line_of_value(analysis, function, id), false, str_from(reason)});
}

const char *with_subject(ShaderAnalysis *analysis, const char *reason, Str subject) {
  return subject.length ? str_format(analysis->arena, "%s (%.*s)", reason, STR_ARG(subject)).data : reason;
}

void set_by_line(ShaderAnalysis *analysis, uint32_t line, ShaderFlag flag, const char *reason) {
  analysis->shader->mask |= flag_bit(flag);
  PUSH(analysis->arena, &analysis->shader->causes, (Cause){flag, NONE, line, false, str_from(reason)});
}

void set_by_resource(ShaderAnalysis *analysis, const Resource *resource, ShaderFlag flag,
                     const char *reason) {
  reason = with_subject(analysis, reason, resource->declaration);
  if (resource->function)
    set_by_instruction(analysis, resource->function, resource->call, flag, reason);
  else
    set_by_line(analysis, resource->line, flag, reason);
  // LLVM starts every function from the module's flags; DXC does so only for this one.
  if (resource->function || flag == SF_ResMayNotAlias)
    analysis->everywhere |= flag_bit(flag);
}

void shader_says(ShaderAnalysis *analysis, Severity severity, uint32_t line, const char *format, ...) {
  if (analysis->shader->diagnostics.count >= MAX_SHADER_DIAGNOSTICS && severity == SEVERITY_NOTE)
    return;
  va_list arguments;
  va_start(arguments, format);
  Str message = str_vformat(analysis->arena, format, arguments);
  va_end(arguments);
  diagnose(analysis->arena, &analysis->shader->diagnostics, severity, line, "%.*s", STR_ARG(message));
}

static uint64_t flags_of_type(const IrType *type, bool sees_vectors) {
  if (type->lanes && !sees_vectors)
    return 0;
  if (type->kind == TYPE_HALF || (type_is_int(type) && type->bits == 16))
    return flag_bit(SF_LowPrecisionPresent);
  return type->kind == TYPE_DOUBLE               ? flag_bit(SF_Doubles)
         : type_is_int(type) && type->bits == 64 ? flag_bit(SF_Int64Ops)
                                                 : 0;
}

uint64_t scan_types(ShaderAnalysis *analysis, ShaderFunction *function, ValueId id) {
  const IrValue *value = ir_value(function->ir, id);
  const ValueId *operands = ir_written_operands(function->ir, id);
  bool sees_vectors = !analysis->shader->is_lowered;
  uint64_t flags = flags_of_type(value->type, sees_vectors);
  uint32_t count = value->operand_count - (value->op == OP_EXTRACT_ELEMENT || value->op == OP_INSERT_ELEMENT);
  for (uint32_t i = 0; i < count && value->op != OP_LIFETIME; i++)
    flags |= flags_of_type(ir_value(function->ir, operands[i])->type, sees_vectors);
  if (flags & flag_bit(SF_Doubles))
    set_by_instruction(analysis, function, id, SF_Doubles, "uses a double");
  if (flags & flag_bit(SF_LowPrecisionPresent))
    set_by_instruction(analysis, function, id, SF_LowPrecisionPresent, "uses a 16-bit value");
  if (flags & flag_bit(SF_Int64Ops))
    set_by_instruction(analysis, function, id, SF_Int64Ops, "uses a 64-bit integer");
  bool converts =
      value->op == OP_SITOFP || value->op == OP_UITOFP || value->op == OP_FPTOSI || value->op == OP_FPTOUI;
  if ((flags & flag_bit(SF_Doubles)) && (converts || value->op == OP_FDIV))
    set_by_instruction(analysis, function, id, SF_DX11_1_DoubleExtensions,
                       converts ? "converts between a double and an integer" : "divides doubles");
  return flags;
}

static bool needs_uavs_everywhere(const Shader *shader) {
  Stage stage = shader->profile.stage;
  if (stage == STAGE_PIXEL || stage == STAGE_COMPUTE || stage == STAGE_UNKNOWN)
    return false;
  return stage <= STAGE_DOMAIN || shader->validator < 108;
}

static void scan_uav_slots(ShaderAnalysis *analysis) {
  const Shader *shader = analysis->shader;
  uint64_t slots = 0;
  EACH(resource, &analysis->resources)
    slots += !is_uav(resource) ? 0 : shader->validator < 106 ? 1 : resource->size;
  EACH(resource, &analysis->resources) {
    if (!is_uav(resource))
      continue;
    if (slots > SMALL_UAV_LIMIT)
      set_by_resource(analysis, resource, SF_Max64UAVs,
                      "is one of the UAVs that together take more than eight slots");
    if (slots > SMALL_UAV_LIMIT && (uint32_t)slots <= SMALL_UAV_LIMIT && resource->function &&
        resource->size > SMALL_UAV_LIMIT)
      shader_says(analysis, SEVERITY_NOTE, line_of_value(analysis, resource->function, resource->call),
                  "LLVM 22 misses Max64UAVs here, because its count of slots wraps around");
    if (needs_uavs_everywhere(shader))
      set_by_resource(analysis, resource, SF_UAVsAtEveryStage, "is a UAV outside a pixel or compute shader");
    if (analysis->may_promise_no_alias && shader->validator < 108)
      set_by_resource(analysis, resource, SF_ResMayNotAlias,
                      "is a UAV, and nothing says that UAVs may overlap");
  }
}

static ShaderFunction *callee_at(const ShaderAnalysis *analysis, const ShaderFunction *function, ValueId id) {
  const IrValue *value = ir_value(function->ir, id);
  return value->flags & FLAG_DEFINED ? shader_function_named(analysis, str_from(value->symbol)) : NULL;
}

// A mask can only grow a few dozen times, so each function is taken up again that often at most.
static void inherit_from_callees(ShaderAnalysis *analysis) {
  ShaderFunction *functions = analysis->shader->functions;
  uint32_t count = analysis->input->function_count;
  IndexVec *callers = NEW(analysis->arena, IndexVec, count), work = {0};
  for (uint32_t i = 0; i < count; i++) {
    PUSH(analysis->arena, &work, i);
    for (ValueId id = 0; functions[i].ir && id < functions[i].ir->instruction_end; id++)
      if (callee_at(analysis, &functions[i], id))
        PUSH(analysis->arena, &callers[callee_at(analysis, &functions[i], id) - functions], i);
  }
  EACH(entry, &analysis->entries) {
    if (entry->function && entry->patch_function)
      PUSH(analysis->arena, &callers[entry->patch_function - functions],
           (uint32_t)(entry->function - functions));
  }
  while (work.count) {
    uint32_t callee = POP(&work);
    EACH(caller, &callers[callee]) {
      if (functions[callee].mask & ~functions[*caller].mask)
        PUSH(analysis->arena, &work, *caller);
      functions[*caller].mask |= functions[callee].mask;
    }
  }
}

static int compare_causes(const void *left, const void *right) {
  const Cause *a = left, *b = right;
  return a->value != b->value ? (a->value > b->value) - (a->value < b->value)
                              : (int)a->flag - (int)b->flag + 64 * (a->is_inherited - b->is_inherited);
}

static void mark_inheriting_calls(ShaderAnalysis *analysis, ShaderFunction *function, bool is_mesh_entry) {
  for (ValueId id = 0; id < function->ir->instruction_end; id++) {
    const ShaderFunction *callee = callee_at(analysis, function, id);
    uint64_t inherited = callee && callee != function ? callee->mask & ~analysis->everywhere : 0;
    if (is_mesh_entry && (inherited & flag_bit(SF_UsesDerivatives)))
      inherited |= flag_bit(SF_DerivativesInMeshAndAmpShaders);
    function->mask |= inherited;
    for (ShaderFlag flag = 0; inherited && flag < SF_COUNT; flag++)
      if (inherited & flag_bit(flag))
        PUSH(analysis->arena, &function->causes,
             (Cause){flag, id, line_of_value(analysis, function, id), true,
                     str_format(analysis->arena, "calls `@%s`, which needs it",
                                ir_value(function->ir, id)->symbol)});
  }
}

static void combine_functions(ShaderAnalysis *analysis) {
  Shader *shader = analysis->shader;
  bool inherits = !shader->is_lowered || shader->validator >= 108;
  if (inherits)
    inherit_from_callees(analysis);
  bool *is_mesh_entry = NEW(analysis->arena, bool, analysis->input->function_count);
  EACH(entry, &analysis->entries) {
    if (entry->function && (entry->stage == STAGE_MESH || entry->stage == STAGE_AMPLIFICATION))
      is_mesh_entry[entry->function - shader->functions] = true;
  }
  for (uint32_t i = 0; i < analysis->input->function_count; i++) {
    ShaderFunction *function = &shader->functions[i];
    if (!function->ir || ir_is_partial(function->ir))
      shader_says(analysis, SEVERITY_WARNING, line_of_value(analysis, function, NONE),
                  "this function could not be read in full, so flags that it sets may be missing");
    if (function->ir && inherits)
      mark_inheriting_calls(analysis, function, is_mesh_entry[i]);
    if (function->causes.data)
      qsort(function->causes.data, function->causes.count, sizeof(Cause), compare_causes);
    function->mask |= analysis->everywhere;
    shader->mask |= function->mask & ~(flag_bit(SF_UsesDerivatives) | flag_bit(SF_RequiresGroup));
  }
}

// Without a UAV's element type, only the declared mask tells whether a load from it needs the flag.
static uint64_t bit_of_untyped_loads(ShaderAnalysis *analysis) {
  const Shader *shader = analysis->shader;
  uint64_t bit = flag_bit(SF_TypedUAVLoadAdditionalFormats);
  if (!analysis->untyped_loader || (shader->mask & bit))
    return 0;
  shader_says(analysis, shader->has_declared ? SEVERITY_NOTE : SEVERITY_WARNING,
              line_of_value(analysis, analysis->untyped_loader, analysis->untyped_load),
              "the type of this UAV's elements is not in the text, so TypedUAVLoadAdditionalFormats %s",
              shader->has_declared ? "is copied from the declared mask" : "may be missing");
  return bit;
}

static void copy_declared_bits(ShaderAnalysis *analysis, uint64_t unknown) {
  Shader *shader = analysis->shader;
  uint64_t options = flag_bit(SF_DisableOptimizations) | flag_bit(SF_AllResourcesBound) |
                     flag_bit(SF_NativeLowPrecisionMode);
  uint64_t underivable =
      unknown | options | flag_bit(SF_DisableMathRefactoring) | flag_bit(SF_ForceEarlyDepthStencil);
  // These validators accept the ray tracing flag with no cause, since its subobjects may have been stripped.
  if (shader->validator >= 105 && shader->validator < 108)
    underivable |= flag_bit(SF_Raytracing_Tier_1_1);
  shader->copied = shader->declared & underivable & ~shader->mask;
  for (ShaderFlag flag = 0; flag < SF_COUNT; flag++)
    if (shader->copied & flag_bit(flag))
      set_by_line(analysis, shader->declared_line, flag,
                  "declares it; the code cannot show it, so it is copied");
  for (uint32_t i = 0; i < analysis->input->function_count; i++)
    shader->functions[i].mask |= shader->copied & options;
}

static void compare_with_declared(ShaderAnalysis *analysis) {
  const Shader *shader = analysis->shader;
  uint64_t differing = shader->declared ^ shader->mask;
  uint64_t unchecked = flag_bit(SF_LEVEL9ComparisonFiltering) | flag_bit(SF_ROVs) | flag_bit(SF_RESERVED);
  if (!differing)
    return;
  Text text = {.arena = analysis->arena};
  if (differing & shader->declared)
    text_format(&text, "; declared without cause: %.*s",
                STR_ARG(shader_flag_names(analysis->arena, differing & shader->declared)));
  if (differing & shader->mask)
    text_format(&text, "; needed but not declared: %.*s",
                STR_ARG(shader_flag_names(analysis->arena, differing & shader->mask)));
  shader_says(analysis, differing & ~unchecked ? SEVERITY_WARNING : SEVERITY_NOTE, shader->declared_line,
              "the declared shader flags are 0x%llx, but the actual ones are 0x%llx%.*s%s",
              (unsigned long long)shader->declared, (unsigned long long)shader->mask,
              STR_ARG(text_str(&text)),
              differing & ~unchecked ? "" : "; the validator does not compare these");
}

static const Cause *first_cause_of(const Causes *causes, ShaderFlag flag) {
  EACH(cause, causes) {
    if (cause->flag == flag && !cause->is_inherited)
      return cause;
  }
  return NULL;
}

static void compare_with_profile(ShaderAnalysis *analysis) {
  const Shader *shader = analysis->shader;
  uint32_t model = shader->profile.model, lowest = 0;
  for (ShaderFlag flag = 0; model && flag < SF_COUNT; flag++) {
    Str version = str_from(shader_flags[flag].lowest_model);
    // Older models are converted to DXIL with their own numbers, and have all that 6.0 has.
    if (!(shader->mask & flag_bit(flag)) || !consume_version(&version, ".", &lowest) ||
        lowest <= MAX(model, 600))
      continue;
    const Cause *cause = NULL;
    for (uint32_t i = 0; !cause && i < analysis->input->function_count; i++)
      cause = first_cause_of(&shader->functions[i].causes, flag);
    cause = cause ? cause : first_cause_of(&shader->causes, flag);
    shader_says(analysis, SEVERITY_WARNING, cause ? cause->line : 0,
                "%s needs shader model %s, but the profile's is %u.%u", shader_flags[flag].name,
                shader_flags[flag].lowest_model, model / 100, model % 100);
  }
}

static void find_form(const ShaderInput *input, Shader *shader) {
  shader->is_lowered =
      module_metadata(input->module, "dx.entryPoints") || str_is(input->module->triple, "dxil-ms-dx");
  bool has_operations = false, has_resource_intrinsics = false;
  for (uint32_t i = 0; i < input->function_count; i++)
    for (ValueId id = 0; input->functions[i].ir && id < input->functions[i].ir->instruction_end; id++) {
      const IrValue *value = ir_value(input->functions[i].ir, id);
      bool is_dxil = (value->flags & FLAG_CALL) && value->dialect == DIALECT_DXIL;
      has_operations |= is_dxil && str_starts(str_from(value->symbol), "dx.op.");
      has_resource_intrinsics |= is_dxil && str_starts(str_from(value->symbol), "llvm.dx.");
    }
  shader->is_lowered = has_operations || (shader->is_lowered && !has_resource_intrinsics);
}

const Shader *analyse_shader(const ShaderInput *input, Arena *arena) {
  Shader *shader = NEW(arena, Shader, 1);
  shader->functions = input->functions;
  find_form(input, shader);
  ShaderAnalysis analysis = {.input = input, .arena = arena, .shader = shader};
  read_versions(&analysis);
  if (shader->is_lowered) {
    read_lowered_metadata(&analysis);
    scan_lowered(&analysis);
  } else {
    scan_intrinsics(&analysis);
  }
  scan_uav_slots(&analysis);
  combine_functions(&analysis);
  uint64_t unknown = bit_of_untyped_loads(&analysis);
  if (shader->has_declared) {
    copy_declared_bits(&analysis, unknown);
    compare_with_declared(&analysis);
  }
  compare_with_profile(&analysis);
  return shader;
}
