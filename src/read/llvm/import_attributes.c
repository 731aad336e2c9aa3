// What attributes and metadata promise of values and of the function.
#include "read/llvm/import_walk.h"

#include <float.h>

uint32_t add_promise(Walk *walk, const Promise *promise) {
  if (!has_limits(&promise->limits) && !(promise->ulps > 0) && !promise->operands)
    return 0;
  PUSH(walk->arena, &walk->function->promises, *promise);
  return walk->function->promises.count - 1;
}

static Limits limits_of(const ShimAttributes *attributes) {
  return (Limits){.range_first = attributes->range_first,
                  .range_last = attributes->range_last,
                  .has_range = attributes->has_range,
                  .excluded_classes = attributes->excluded_classes};
}

Promise promise_of(LLVMValueRef holder, unsigned position, uint32_t *flags) {
  ShimAttributes attributes = shim_attributes(holder, position);
  *flags |= attributes.is_noundef ? FLAG_NOUNDEF : 0;
  return (Promise){.limits = limits_of(&attributes)};
}

void read_operand_promises(Walk *walk, LLVMValueRef call, Promise *promise, uint32_t *flags) {
  OperandPromise *operands = NULL;
  promise->operand_count = LLVMGetNumArgOperands(call);
  for (uint32_t i = 0; i < promise->operand_count; i++) {
    ShimAttributes attributes = shim_attributes(call, i + 1);
    OperandPromise operand = {.limits = limits_of(&attributes),
                              .is_noundef = attributes.is_noundef,
                              .is_byval = attributes.byval_type};
    if (!has_limits(&operand.limits) && !operand.is_noundef && !operand.is_byval)
      continue;
    if (operand.is_byval)
      operand.byval_size =
          (uint32_t)MIN(shim_type_size(walk->importer->module, attributes.byval_type), UINT32_MAX);
    *flags |= has_limits(&operand.limits) && !operand.is_noundef ? FLAG_LIMITS_OPERANDS : 0;
    operands = operands ? operands : NEW(walk->arena, OperandPromise, promise->operand_count);
    operands[i] = operand;
  }
  promise->operands = operands;
}

// A part of a function may not have passed the verifier, so nothing here relies on that.
static void read_range(const LLVMValueRef bounds[2], uint32_t bits, Limits *limits) {
  if (bits > 64 || !LLVMIsAConstantInt(bounds[0]) || !LLVMIsAConstantInt(bounds[1]))
    return;
  limits->has_range = true;
  limits->range_first = shim_constant_bits(bounds[0], &(uint32_t){0}) & bit_mask(bits);
  limits->range_last = (shim_constant_bits(bounds[1], &(uint32_t){0}) - 1) & bit_mask(bits);
}

void read_metadata(Walk *walk, LLVMValueRef instruction, IrValue *value) {
  const Importer *importer = walk->importer;
  Promise promise = *ir_promise(walk->function, value);
  LLVMValueRef node, operands[2];
  if ((node = LLVMGetMetadata(instruction, importer->fpmath_kind)) && LLVMGetMDNodeNumOperands(node) == 1) {
    LLVMGetMDNodeOperands(node, operands);
    promise.ulps =
        LLVMIsAConstantFP(operands[0]) ? (float)LLVMConstRealGetDouble(operands[0], &(LLVMBool){0}) : FLT_MAX;
  }
  if ((node = LLVMGetMetadata(instruction, importer->range_kind)) && LLVMGetMDNodeNumOperands(node) == 2) {
    LLVMGetMDNodeOperands(node, operands);
    read_range(operands, value->type->bits, &promise.limits);
  }
  value->flags |= LLVMGetMetadata(instruction, importer->noundef_kind) ? FLAG_NOUNDEF : 0;
  value->promise = add_promise(walk, &promise);
}

static Str string_attribute(LLVMValueRef function, const char *key) {
  LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(
      function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, key, (unsigned)strlen(key));
  Str value = {0};
  if (attribute)
    value.data = LLVMGetStringAttributeValue(attribute, &value.length);
  return value;
}

static bool has_attribute(LLVMValueRef function, const char *name) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  return LLVMGetEnumAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, kind) != NULL;
}

bool has_string_attribute(LLVMValueRef function, Str key) {
  return LLVMGetStringAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, key.data,
                                       key.length);
}

static Attributes read_attributes(LLVMValueRef function) {
  return (Attributes){.denormals = string_attribute(function, "denormal-fp-math"),
                      .float_denormals = string_attribute(function, "denormal-fp-math-f32"),
                      .dxil_denormals = string_attribute(function, "fp32-denorm-mode"),
                      .shader_stage = string_attribute(function, "hlsl.shader"),
                      .is_strictfp = has_attribute(function, "strictfp"),
                      .is_optnone = has_attribute(function, "optnone"),
                      .is_minsize = has_attribute(function, "minsize"),
                      .is_nobuiltin = has_attribute(function, "nobuiltin"),
                      .is_naked = has_attribute(function, "naked"),
                      .has_no_builtins = has_string_attribute(function, STR("no-builtins")),
                      .assumes_no_nans = str_is(string_attribute(function, "no-nans-fp-math"), "true"),
                      .assumes_no_signed_zeros =
                          str_is(string_attribute(function, "no-signed-zeros-fp-math"), "true")};
}

Attributes import_attributes(Importer *importer, LLVMValueRef function) {
  uintptr_t identity = (uintptr_t)shim_attribute_identity(function);
  uint32_t index = map_get(&importer->attributes_indices, identity);
  if (index == NONE) {
    map_put(importer->scratch, &importer->attributes_indices, identity, index = importer->attributes.count);
    PUSH(importer->scratch, &importer->attributes, read_attributes(function));
  }
  Attributes attributes = importer->attributes.data[index];
  LLVMLinkage linkage = LLVMGetLinkage(function);
  attributes.is_weak = linkage == LLVMWeakAnyLinkage || linkage == LLVMLinkOnceAnyLinkage;
  attributes.is_dso_local = shim_is_dso_local(function);
  return attributes;
}
