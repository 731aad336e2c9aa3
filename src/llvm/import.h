// Walks a unit that LLVM has read, through LLVM-C, into the engine's own IR.
#pragma once

#include "ir/ir.h"
#include "ir/module.h"
#include "llvm/shim.h"
#include "source/unit.h"

typedef struct {
  Arena *scratch; // lives as long as the unit
  TypeTable *types;
  const Source *source;
  const Unit *unit;
  ShimModule *module;
  Map type_indices; // from LLVM's types to `imported_types`
  VEC(const IrType *) imported_types;
  Map callee_indices;
  VEC(struct Callee {
    Spelling spelling;
    Str name;
    bool is_defined;
    const IrFunction *last_caller;
    uint32_t place; // among that caller's callees
  }) callees;
} Importer;

const IrType *import_type(Importer *importer, LLVMTypeRef type);
// The first of an aggregate's flattened members at or under these indices, or NONE.
uint32_t import_member_index(Importer *importer, LLVMTypeRef aggregate, const unsigned *indices,
                             unsigned count);

// `item` is the text that the function was read from.
IrFunction *import_function(Importer *importer, Arena *arena, Arena *scratch, LLVMValueRef handle,
                            const Item *item);
void import_module(Importer *importer, Arena *arena, IrModule *module);

static inline Str llvm_name(LLVMValueRef value) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  return (Str){name, (uint32_t)length};
}
