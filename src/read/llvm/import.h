// Walks a unit that LLVM has read, through LLVM-C, into the engine's own IR.
#pragma once

#include "ir/ir.h"
#include "ir/module.h"
#include "read/llvm/locate.h"

// What a function's header says. The strings last as long as the unit.
typedef struct {
  Str denormals, float_denormals, dxil_denormals, shader_stage;
  bool is_strictfp, is_optnone, is_minsize, is_nobuiltin, is_naked, has_no_builtins;
  bool assumes_no_nans, assumes_no_signed_zeros;
  bool is_dso_local;
  bool is_weak; // the linker may take another definition, which need not be like it
} Attributes;

// What LLVM keeps once for a unit is looked at once too.
typedef struct {
  Arena *scratch; // lives as long as the unit
  TypeTable *types;
  const Source *source;
  ShimModule *module;
  unsigned fpmath_kind, range_kind, noundef_kind;
  // Each map leads from LLVM's objects into the array after it.
  Map type_indices;
  VEC(const IrType *) imported_types;
  Map callee_indices;
  VEC(struct Callee) callees;
  Map number_indices;
  VEC(IrValue) numbers;
  Map attributes_indices;
  VEC(Attributes) attributes;
} Importer;

Importer importer_for(ShimModule *module, const Source *source, TypeTable *types, Arena *scratch);

const IrType *import_new_type(Importer *importer, LLVMTypeRef type);

static inline const IrType *import_type(Importer *importer, LLVMTypeRef type) {
  uint32_t index = map_get(&importer->type_indices, (uintptr_t)type);
  return index == NONE ? import_new_type(importer, type) : importer->imported_types.data[index];
}

// The first of an aggregate's flattened members at or under these indices, or NONE.
uint32_t import_member_index(Importer *importer, LLVMTypeRef aggregate, const unsigned *indices,
                             unsigned count);

Attributes import_attributes(Importer *importer, LLVMValueRef function);

typedef struct {
  LLVMValueRef handle;
  const Item *item; // the text that it was read from
  const Locations *locations;
  const Attributes *attributes;
  Env env;
} Definition;

IrFunction *import_function(Importer *importer, Arena *arena, Arena *scratch, const Definition *definition);
void import_module(Importer *importer, Arena *arena, IrModule *module);

static inline Str llvm_name(LLVMValueRef value) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  return (Str){name, (uint32_t)length};
}
