// DXC's rules, for modules of dx.op calls. Its validator decides whether a shader loads, so its quirks are
// kept.
#include "analysis/shaders/lowered.h"

enum { GROUP_SHARED_SPACE = 3 };

// Operations that set a flag whatever their operands, from some validator version on.
static const struct {
  uint32_t first, last;
  ShaderFlag flag;
  uint32_t validator;
  const char *reason;
} plain_rules[] = {
    {50, 50, SF_DX11_1_ShaderExtensions, 0, "takes a masked sum of absolute differences"},
    {71, 71, SF_TiledResources, 0, "asks whether an access hit mapped tiles"},
    {92, 92, SF_InnerCoverage, 0, "reads the inner coverage"},
    {110, 123, SF_WaveOps, 0, "is a wave operation"},
    {135, 136, SF_WaveOps, 0, "is a wave operation"},
    {165, 167, SF_WaveOps, 0, "is a wave operation"},
    {222, 222, SF_WaveOps, 0, "is a wave operation"},
    {DX_EXPERIMENTAL + 1, DX_EXPERIMENTAL + 2, SF_WaveOps, 0, "is a wave operation"},
    {DX_EXPERIMENTAL + 1, DX_EXPERIMENTAL + 2, SF_RequiresGroup, 108, "asks about the waves of its group"},
    {137, 137, SF_Barycentrics, 106, "reads an attribute at one vertex"},
    {138, 138, SF_ViewID, 0, "reads the view's index"},
    {174, 177, SF_SamplerFeedback, 109, "writes sampler feedback"},
    {178, 178, SF_Raytracing_Tier_1_1, 0, "makes a ray query"},
    {258, 258, SF_Raytracing_Tier_1_1, 0, "makes a ray query"},
    {213, 213, SF_Raytracing_Tier_1_1, 0, "reads the geometry's index"},
    {223, 225, SF_AdvancedTextureOps, 0, "is an advanced texture operation"},
    {225, 225, SF_WriteableMSAATextures, 0, "stores to one sample of a texture"},
    {256, 257, SF_ExtendedCommandInfo, 0, "reads where the draw starts"},
};

typedef struct {
  ShaderAnalysis *analysis;
  ShaderFunction *function;
  const IrFunction *ir;
  ValueId id;
  const IrValue *call;
  ValueId comparison_sample; // the last one with a gradient or a bias, unless a later sample has undone it
  bool is_mesh_entry;
} Scan;

static void set(const Scan *scan, ShaderFlag flag, const char *reason) {
  set_by_instruction(scan->analysis, scan->function, scan->id, flag, reason);
}

// Adds the resource's declaration to the reason.
static void set_by_handle(const Scan *scan, const IrValue *handle, ShaderFlag flag, const char *reason) {
  set(scan, flag, with_subject(scan->analysis, reason, declaration_behind(scan->analysis, scan->ir, handle)));
}

static void say(const Scan *scan, Severity severity, const char *message) {
  shader_says(scan->analysis, severity, line_of_value(scan->analysis, scan->function, scan->id), "%s",
              message);
}

static bool varies(const IrValue *value) {
  return value && (value->block != NONE || value->op == OP_ARGUMENT);
}

// What DXC knows of the resource behind a handle. False if a record that should exist does not.
static bool describe_handle(const Scan *scan, const IrValue *handle, Resource *resource) {
  handle = first_source(scan->ir, handle);
  *resource = (Resource){0};
  uint32_t class = 0;
  if (is_dx(handle, DX_ANNOTATE_HANDLE))
    return read_annotation(scan->analysis->arena, scan->ir, handle, resource);
  const Resource *record =
      is_dx(handle, DX_HANDLE_FROM_BINDING) ? NULL : record_for(scan->analysis, scan->ir, handle);
  if (record)
    *resource = *record;
  return record || !is_dx(handle, DX_CREATE_HANDLE) ||
         (dx_number(dx_argument(scan->ir, handle, 1), &class) && class >= 2);
}

static void scan_handle(const Scan *scan) {
  Resource resource;
  if (!describe_handle(scan, scan->call, &resource))
    say(scan, SEVERITY_WARNING,
        "this handle's resource cannot be found in `!dx.resources` or its properties, so flags that depend "
        "on it may be missing");
  if (!is_uav(&resource) || scan->analysis->shader->validator < 108)
    return;
  if (scan->analysis->may_promise_no_alias)
    set_by_handle(scan, scan->call, SF_ResMayNotAlias,
                  "makes a handle to a UAV, and nothing says that UAVs may overlap");
  if (is_multisampled(&resource))
    set_by_handle(scan, scan->call, SF_WriteableMSAATextures,
                  "makes a handle to a writable multisampled texture");
}

static void scan_load(const Scan *scan) {
  Resource resource;
  describe_handle(scan, dx_argument(scan->ir, scan->call, 1), &resource);
  if (is_uav(&resource) && scan->analysis->shader->validator == 100)
    set_by_handle(scan, dx_argument(scan->ir, scan->call, 1), SF_TypedUAVLoadAdditionalFormats,
                  "loads from a UAV, and validator 1.0 counts every such load");
  else if (is_uav(&resource) && is_typed(&resource) && resource.components > 1)
    set_by_handle(scan, dx_argument(scan->ir, scan->call, 1), SF_TypedUAVLoadAdditionalFormats,
                  "loads several components from a typed UAV");
  else if (is_uav(&resource) && is_typed(&resource) && !resource.components &&
           !scan->analysis->untyped_loader) {
    scan->analysis->untyped_loader = scan->function;
    scan->analysis->untyped_load = scan->id;
  }
  if (scan->call->index != DX_TEXTURE_LOAD)
    return;
  if (varies(dx_argument(scan->ir, scan->call, 6)) || varies(dx_argument(scan->ir, scan->call, 8)) ||
      varies(dx_argument(scan->ir, scan->call, 9)))
    set(scan, SF_AdvancedTextureOps, "has a texel offset that is not a constant");
  else if (varies(dx_argument(scan->ir, scan->call, 7)))
    say(scan, SEVERITY_NOTE,
        "a varying Y offset needs AdvancedTextureOps, but DXC overlooks it, and its validator expects the "
        "flag clear");
}

static void scan_atomic(const Scan *scan) {
  const IrValue *handle = first_source(scan->ir, dx_argument(scan->ir, scan->call, 1));
  Resource resource;
  describe_handle(scan, handle, &resource);
  if (is_typed(&resource))
    set_by_handle(scan, dx_argument(scan->ir, scan->call, 1), SF_AtomicInt64OnTypedResource,
                  "is a 64-bit atomic on a typed resource");
  const IrValue *creation = is_dx(handle, DX_ANNOTATE_HANDLE) ? dx_argument(scan->ir, handle, 1) : NULL;
  const Resource *record =
      creation && !is_dx(creation, DX_CREATE_HANDLE) ? record_for(scan->analysis, scan->ir, creation) : NULL;
  if (!record || !is_uav(record))
    set(scan, SF_AtomicInt64OnHeapResource,
        "is a 64-bit atomic on a handle that DXC cannot trace to a bound UAV");
}

static void scan_derivatives(const Scan *scan) {
  if (scan->analysis->shader->validator >= 108)
    set(scan, SF_UsesDerivatives, "takes derivatives");
  if (scan->is_mesh_entry)
    set(scan, SF_DerivativesInMeshAndAmpShaders, "takes derivatives in a mesh or amplification shader");
}

static void scan_sample(Scan *scan) {
  const IrValue *call = scan->call, *clamp = dx_argument(scan->ir, call, call->operand_count);
  uint32_t opcode = call->index;
  if (varies(dx_argument(scan->ir, call, 7)) || varies(dx_argument(scan->ir, call, 8)) ||
      varies(dx_argument(scan->ir, call, 9)))
    set(scan, SF_AdvancedTextureOps, "has a texel offset that is not a constant");
  if (opcode == DX_SAMPLE_LEVEL || opcode == DX_SAMPLE_CMP_LEVEL_ZERO)
    return;
  bool has_clamp =
      clamp && clamp->op != OP_UNDEF && clamp->op != OP_POISON && !(clamp->op == OP_CONSTANT && !clamp->bits);
  if (has_clamp && scan->analysis->shader->validator >= 108)
    set(scan, SF_TiledResources, "clamps the level of detail");
  if (opcode != DX_SAMPLE_GRAD && opcode != DX_SAMPLE_CMP_GRAD)
    scan_derivatives(scan);
  if (opcode < DX_SAMPLE_CMP_GRAD && scan->comparison_sample != NONE)
    say(scan, SEVERITY_NOTE,
        "in DXC this sample clears the SampleCmpWithGradientOrBias that an earlier one needs, and its "
        "validator expects the same");
  scan->comparison_sample = opcode >= DX_SAMPLE_CMP_GRAD ? scan->id : NONE;
}

static bool barrier_needs_group(const Scan *scan) {
  enum { GLOBAL_FENCE_ONLY = 2, GROUP_MEMORY = 2, ALL_MEMORY = 15, GROUP_SYNC_OR_SCOPE = 3 };
  uint32_t first, second;
  bool has_first = dx_number(dx_argument(scan->ir, scan->call, 1), &first);
  if (scan->call->index == DX_BARRIER)
    return has_first && first != GLOBAL_FENCE_ONLY;
  return (scan->call->index == DX_BARRIER_BY_TYPE && first != ALL_MEMORY && (first & GROUP_MEMORY)) ||
         (dx_number(dx_argument(scan->ir, scan->call, 2), &second) && (second & GROUP_SYNC_OR_SCOPE));
}

static void scan_operation(Scan *scan, uint64_t type_flags) {
  uint32_t opcode = scan->call->index, validator = scan->analysis->shader->validator, is_sampler;
  for (size_t i = 0; i < COUNT_OF(plain_rules); i++)
    if (opcode >= plain_rules[i].first && opcode <= plain_rules[i].last &&
        validator >= plain_rules[i].validator)
      set(scan, plain_rules[i].flag, plain_rules[i].reason);
  if (!dx_operation_name(opcode).length)
    shader_says(scan->analysis, SEVERITY_WARNING, line_of_value(scan->analysis, scan->function, scan->id),
                "DXIL opcode %u is not known to irlens, so a flag that it sets may be missing", opcode);
  if (opcode == DX_FMA && (type_flags & flag_bit(SF_Doubles)))
    set(scan, SF_DX11_1_DoubleExtensions, "is a fused multiply-add of doubles");
  else if (opcode == DX_CREATE_HANDLE || opcode == DX_HANDLE_FOR_LIB || opcode == DX_ANNOTATE_HANDLE)
    scan_handle(scan);
  else if (opcode == DX_TEXTURE_LOAD || opcode == DX_BUFFER_LOAD)
    scan_load(scan);
  else if ((opcode == DX_ATOMIC || opcode == DX_ATOMIC_EXCHANGE) && (type_flags & flag_bit(SF_Int64Ops)))
    scan_atomic(scan);
  else if ((opcode >= DX_SAMPLE && opcode <= DX_SAMPLE_CMP_LEVEL_ZERO) || opcode == DX_SAMPLE_CMP_GRAD ||
           opcode == DX_SAMPLE_CMP_BIAS)
    scan_sample(scan);
  else if (opcode == 81 || (opcode >= 83 && opcode <= 86)) // CalculateLOD and the four derivatives
    scan_derivatives(scan);
  else if (opcode == DX_HANDLE_FROM_HEAP && dx_number(dx_argument(scan->ir, scan->call, 2), &is_sampler))
    set(scan, is_sampler ? SF_SamplerDescriptorHeapIndexing : SF_ResourceDescriptorHeapIndexing,
        "takes a handle from a descriptor heap");
  else if (opcode == DX_HANDLE_FROM_HEAP)
    say(scan, SEVERITY_WARNING, "which heap this reads is not a constant, so its flag is missing");
  else if ((opcode == DX_BARRIER || (opcode >= DX_BARRIER_BY_TYPE && opcode <= DX_BARRIER_BY_RECORD)) &&
           validator >= 108 && barrier_needs_group(scan))
    set(scan, SF_RequiresGroup, "is a barrier for its thread group");
}

static bool is_group_shared(const IrType *type) {
  return type->kind == TYPE_POINTER && type->address_space == GROUP_SHARED_SPACE;
}

static void scan_instruction(Scan *scan) {
  const IrValue *value = scan->call;
  if ((value->flags & FLAG_CALL) && !(value->flags & FLAG_DX_OP)) {
    if (value->symbol && str_starts(str_from(value->symbol), "dx.op."))
      say(scan, SEVERITY_WARNING,
          "this call's opcode is not a constant, so a flag that it sets may be missing");
    return;
  }
  if (value->op == OP_EXTRACT_ELEMENT || value->op == OP_INSERT_ELEMENT)
    return;
  uint64_t type_flags = scan_types(scan->analysis, scan->function, scan->id);
  if (value->op == OP_ATOMIC && (type_flags & flag_bit(SF_Int64Ops)))
    set(scan, SF_AtomicInt64OnGroupShared, "is a 64-bit atomic on memory");
  bool touches_group = is_group_shared(value->type);
  for (uint32_t i = 0; i < value->operand_count; i++)
    touches_group |= is_group_shared(ir_operand(scan->ir, value, i)->type);
  if (touches_group && scan->analysis->shader->validator >= 108)
    set(scan, SF_RequiresGroup, "uses group-shared memory");
  if (value->flags & FLAG_DX_OP)
    scan_operation(scan, type_flags);
}

static bool is_mesh_stage(Stage stage) { return stage == STAGE_MESH || stage == STAGE_AMPLIFICATION; }

void scan_lowered(ShaderAnalysis *analysis) {
  Shader *shader = analysis->shader;
  // Only the declared mask tells whether the shader was compiled with -res-may-alias.
  analysis->may_promise_no_alias =
      analysis->dxil_version >= 107 &&
      (!shader->has_declared || (shader->declared & flag_bit(SF_ResMayNotAlias)));
  scan_records(analysis);
  name_subjects(analysis);
  if (shader->validator >= 105 && shader->validator < 108)
    scan_subobjects(analysis);
  bool *is_mesh_entry = NEW(analysis->arena, bool, analysis->input->function_count);
  EACH(entry, &analysis->entries) {
    scan_signatures(analysis, entry);
    if (entry->function && is_mesh_stage(entry->stage) &&
        (shader->validator >= 108 || is_mesh_stage(shader->profile.stage)))
      is_mesh_entry[entry->function - shader->functions] = true;
  }
  for (uint32_t i = 0; i < analysis->input->function_count; i++) {
    Scan scan = {analysis, &shader->functions[i], shader->functions[i].ir, .comparison_sample = NONE,
                 .is_mesh_entry = is_mesh_entry[i]};
    for (scan.id = scan.ir ? scan.ir->argument_count : 0; scan.ir && scan.id < scan.ir->instruction_end;
         scan.id++) {
      scan.call = ir_value(scan.ir, scan.id);
      scan_instruction(&scan);
    }
    if ((scan.id = scan.comparison_sample) != NONE)
      set(&scan, SF_SampleCmpWithGradientOrBias, "compares while it samples with a gradient or a bias");
  }
}
