// What LLVM-C lacks: a parse that cannot abort, source locations, located verifier errors and exact
// constants.
#pragma once

#include <llvm-c/Core.h>

#ifdef __cplusplus
extern "C" {
#endif

// A module in a context of its own.
typedef struct ShimModule ShimModule;

typedef struct {
  const char *message; // owned by the module; NULL if all is well
  uint32_t offset;
  bool is_in_syntax; // and not in resolving names at the module's end
} ShimError;

typedef struct {
  bool locates;        // keeps the offset of each function and instruction
  bool has_debug_info; // which is dropped before any upgrade
} ShimParseOptions;

// Calls to llvm.dbg.* are erased.
ShimModule *shim_parse(const char *text, uint32_t length, ShimParseOptions options, ShimError *error);
void shim_dispose(ShimModule *module);
LLVMModuleRef shim_module(const ShimModule *module);

// Makes a type of the module known to the next shim_check_syntax.
void shim_lend_type(ShimModule *types, const char *name, size_t length);
// Parses one item with the module's layout and the types lent, and leaves all its other names unresolved.
ShimError shim_check_syntax(ShimModule *types, const char *text, uint32_t length);

// Steps through the definitions, with `next` from 0. NULL after the last.
LLVMValueRef shim_next_definition(const ShimModule *module, uint32_t *next, uint32_t *offset);

typedef struct {
  uint32_t offset;
  enum { SPOT_BLOCK, SPOT_VALUE, SPOT_VOID } kind;
} ShimSpot;

// Each block, followed by its instructions. Call it once for a function; the list lasts until the next call.
const ShimSpot *shim_locate(ShimModule *module, LLVMValueRef function, uint32_t *count);
// In the verifier's report, each instruction ends in this and its offset.
#define SHIM_OFFSET_MARK ", !irlens !DIExpression(DW_OP_constu, "
// Each returns the verifier's report, or NULL if it has none. The function must be the one last located.
const char *shim_verify_function(ShimModule *module, LLVMValueRef function);
// Empties the functions' bodies first.
const char *shim_verify_globals(ShimModule *module);
bool shim_fits_intrinsic(LLVMValueRef declaration);

// The node written as !number.
LLVMValueRef shim_numbered_metadata(const ShimModule *module, uint32_t number);

// LLVM-C has the data layout only in a library that needs a code generator.
bool shim_is_big_endian(const ShimModule *module);
uint64_t shim_field_offset(const ShimModule *module, LLVMTypeRef structure, unsigned field);
// The bytes that a value of this type takes in memory, or UINT64_MAX if that is not fixed.
uint64_t shim_type_size(const ShimModule *module, LLVMTypeRef type);

typedef struct {
  uint32_t bits, index_bits;
} ShimPointer;

ShimPointer shim_pointer(const ShimModule *module, unsigned address_space);
bool shim_is_dso_local(LLVMValueRef global);

// An integer or FP constant, as the `bits` and, in `tag`, the `index` of an IrValue.
uint64_t shim_constant_bits(LLVMValueRef constant, uint32_t *tag);
LLVMValueRef shim_splat_value(LLVMValueRef constant);

typedef struct {
  uint16_t excluded_classes;
  bool is_noundef, is_noalias, has_range;
  uint64_t range_first, range_last;
  LLVMTypeRef byval_type;
} ShimAttributes;

// Of a function's or a call's result (position 0) or parameter (from 1). A call includes its callee's.
ShimAttributes shim_attributes(LLVMValueRef holder, unsigned position);

typedef struct {
  bool is_nobuiltin, is_noinline, is_strictfp, will_return, returns_twice;
} ShimCallTraits;

// Equal for two calls or two functions only if they have the same attributes. NULL for a call whose traits
// depend on more than those and its callee.
const void *shim_attribute_identity(LLVMValueRef holder);
ShimCallTraits shim_call_traits(LLVMValueRef call);
bool shim_has_effects(LLVMValueRef instruction);

#ifdef __cplusplus
}
#endif
