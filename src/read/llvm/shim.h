// What LLVM-C lacks: a parse that cannot abort, source locations, located verifier errors and exact
// constants.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// A module in a context of its own.
typedef struct ShimModule ShimModule;

typedef struct {
  const char *message; // owned by the module; NULL if all is well
  // Of a parser error: its byte, in the first. Of a verifier error: the instructions that it names.
  // UINT32_MAX where there is none.
  uint32_t offsets[2];
} ShimError;

// With `locate`, the text must end in a function, and instructions keep their offsets.
ShimModule *shim_parse(const char *text, uint32_t length, bool locate, ShimError *error);
void shim_dispose(ShimModule *module);
LLVMModuleRef shim_module(const ShimModule *module);

typedef struct {
  uint32_t offset;
  enum { SPOT_BLOCK, SPOT_VALUE, SPOT_VOID } kind;
} ShimSpot;

// Each block, followed by its instructions. Call it once for a function; the list lasts until the next call.
const ShimSpot *shim_locate(ShimModule *module, LLVMValueRef function, uint32_t *count);
// For the function that was last located.
ShimError shim_verify_function(ShimModule *module, LLVMValueRef function);
ShimError shim_verify_module(ShimModule *module);

// The node written as !number, in a module parsed without `locate`.
LLVMValueRef shim_numbered_metadata(const ShimModule *module, uint32_t number);

// LLVM-C has the data layout only in a library that needs a code generator.
bool shim_is_big_endian(const ShimModule *module);
uint64_t shim_field_offset(const ShimModule *module, LLVMTypeRef structure, unsigned field);
// The bytes that a value of this type takes in memory, or UINT64_MAX if that is not fixed.
uint64_t shim_type_size(const ShimModule *module, LLVMTypeRef type);

// An integer or FP constant, as the `bits` and, in `tag`, the `index` of an IrValue.
uint64_t shim_constant_bits(LLVMValueRef constant, uint32_t *tag);
LLVMValueRef shim_splat_value(LLVMValueRef constant);

typedef struct {
  uint16_t excluded_classes;
  bool is_noundef, has_range;
  uint64_t range_first, range_last;
} ShimAttributes;

// Of a function's or a call's result (position 0) or parameter (from 1). A call includes its callee's.
ShimAttributes shim_attributes(LLVMValueRef holder, unsigned position);

typedef struct {
  bool is_nobuiltin, is_noinline, is_strictfp, will_return;
} ShimCallTraits;

// Equal for two calls or two functions only if they have the same attributes. NULL for a call whose traits
// depend on more than those and its callee.
const void *shim_attribute_identity(LLVMValueRef holder);
ShimCallTraits shim_call_traits(LLVMValueRef call);
bool shim_has_effects(LLVMValueRef instruction);

#ifdef __cplusplus
}
#endif
