// What attributes and metadata promise of values and of the function.
#include "read/llvm/import_walk.h"

#include <float.h>

uint32_t add_promise(Walk *walk, const Promise *promise) {
  if (!promise->excluded_classes && !promise->has_range && !(promise->ulps > 0))
    return 0;
  PUSH(walk->arena, &walk->function->promises, *promise);
  return walk->function->promises.count - 1;
}

Promise promise_of(LLVMValueRef holder, unsigned position, uint32_t *flags) {
  ShimAttributes attributes = shim_attributes(holder, position);
  *flags |= attributes.is_noundef ? FLAG_NOUNDEF : 0;
  return (Promise){attributes.excluded_classes, attributes.has_range, 0, attributes.range_first,
                   attributes.range_last};
}

// A part of a function may not have passed the verifier, so nothing here relies on that.
static void read_range(const LLVMValueRef bounds[2], uint32_t bits, Promise *promise) {
  if (bits > 64 || !LLVMIsAConstantInt(bounds[0]) || !LLVMIsAConstantInt(bounds[1]))
    return;
  promise->has_range = true;
  promise->range_first = shim_constant_bits(bounds[0], &(uint32_t){0}) & bit_mask(bits);
  promise->range_last = (shim_constant_bits(bounds[1], &(uint32_t){0}) - 1) & bit_mask(bits);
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
    read_range(operands, value->type->bits, &promise);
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

static uint8_t denormal_handling(Str word) {
  return !word.length || str_among(word, "ieee preserve") ? DENORMAL_KEPT
         : str_among(word, "preserve-sign ftz")           ? DENORMAL_SIGNED_ZERO
         : str_is(word, "positive-zero")                  ? DENORMAL_POSITIVE_ZERO
                                                          : DENORMAL_ANY;
}

static DenormalMode denormal_mode(Str attribute) {
  Str output = str_split(&attribute, ',');
  return (DenormalMode){denormal_handling(output), denormal_handling(attribute.length ? attribute : output)};
}

static FunctionTraits read_traits(Importer *importer, LLVMValueRef handle) {
  FunctionTraits traits = {
      {.is_strictfp = has_attribute(handle, "strictfp"),
       .is_optnone = has_attribute(handle, "optnone"),
       .is_minsize = has_attribute(handle, "minsize"),
       .is_nobuiltin = has_attribute(handle, "nobuiltin"),
       .assumes_no_nans = str_is(string_attribute(handle, "no-nans-fp-math"), "true"),
       .assumes_no_signed_zeros = str_is(string_attribute(handle, "no-signed-zeros-fp-math"), "true"),
       .shader_stage = string_attribute(handle, "hlsl.shader"),
       .is_big_endian = importer->is_big_endian,
       .is_dxil = importer->is_dxil},
      has_attribute(handle, "naked"),
      has_string_attribute(handle, STR("no-builtins"))};
  IrFunction *function = &traits.function;
  function->denormals = function->float_denormals =
      denormal_mode(string_attribute(handle, "denormal-fp-math"));
  Str for_float = string_attribute(handle, "denormal-fp-math-f32");
  Str for_dxil = string_attribute(handle, "fp32-denorm-mode");
  if (for_float.length || for_dxil.length)
    function->float_denormals = denormal_mode(for_float.length ? for_float : for_dxil);
  // DXIL's default, "any", lets a driver flush float denormals or keep them.
  if (function->is_dxil && !for_float.length && !str_among(for_dxil, "preserve ftz"))
    function->float_denormals.input = function->float_denormals.output = DENORMAL_KEPT | DENORMAL_SIGNED_ZERO;
  return traits;
}

static const FunctionTraits *traits_of(Importer *importer, LLVMValueRef handle) {
  uintptr_t identity = (uintptr_t)shim_attribute_identity(handle);
  uint32_t index = map_get(&importer->traits_indices, identity);
  if (index != NONE)
    return &importer->traits.data[index];
  map_put(importer->scratch, &importer->traits_indices, identity, importer->traits.count);
  PUSH(importer->scratch, &importer->traits, read_traits(importer, handle));
  return &LAST(&importer->traits);
}

void import_attributes(Walk *walk) {
  IrFunction *function = walk->function;
  LLVMValueRef handle = walk->handle;
  const FunctionTraits *traits = traits_of(walk->importer, handle);
  *function = traits->function;
  if (function->shader_stage.data)
    function->shader_stage = str_copy(walk->arena, function->shader_stage);
  walk->has_no_builtins = traits->has_no_builtins;

  LLVMLinkage linkage = LLVMGetLinkage(handle);
  LLVMTypeRef type = LLVMGlobalGetValueType(handle);
  function->is_internal = linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
  function->is_replaceable =
      linkage == LLVMWeakAnyLinkage || linkage == LLVMLinkOnceAnyLinkage || traits->is_naked;
  function->is_vararg = LLVMIsFunctionVarArg(type);
  function->return_type = import_type(walk->importer, LLVMGetReturnType(type));
  function->promises = (__typeof__(function->promises)){NEW(walk->arena, Promise, 1), 1, 1};
  Promise promise = promise_of(handle, 0, &(uint32_t){0});
  function->return_promise = add_promise(walk, &promise);
}
