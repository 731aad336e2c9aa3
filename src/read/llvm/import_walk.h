// The state of one function's import, shared by the files that do it.
#pragma once

#include "read/llvm/import.h"

struct Callee {
  Spelling spelling;
  Str name;
  bool is_defined, is_dx_op;
  bool is_checked;      // a name under "llvm." must be an intrinsic, with the types that LLVM demands of it
  bool is_known_to_fit; // its operation, with all of its parameters as operands
  LLVMTypeRef type;     // NULL unless it is a function

  // Of the function that last called it.
  const IrFunction *caller;
  const char *symbol;
  uint32_t place; // among that function's callees
  bool may_be_builtin;

  // Of the last call to it.
  const void *attributes;
  uint32_t flags;
  bool returns_twice;
  Promise promise;
  const IrFunction *promised_in; // whose arena has the promises of the operands
};

typedef struct {
  Importer *importer;
  Arena *arena, *scratch;
  const Item *item;
  IrFunction *function;
  Map ids, block_ids;
  LLVMValueRef handle;
  uint32_t return_promise, return_flags;
} Walk;

// import_operands.c
ValueId import_constant(Walk *walk, LLVMValueRef constant, int depth);
const Address *import_address(Walk *walk, LLVMValueRef gep, const IrValue *value);

static inline ValueId operand_id(Walk *walk, LLVMValueRef operand, int depth) {
  ValueId id = map_get(&walk->ids, (uintptr_t)operand);
  return id == NONE ? import_constant(walk, operand, depth) : id;
}

static inline void import_operands(Walk *walk, IrValue *value, LLVMValueRef user, unsigned first,
                                   unsigned end, int depth) {
  ValueId *operands = value->operands = NEW_RAW(walk->arena, ValueId, end - first);
  value->operand_count = end - first;
  for (unsigned i = first; i < end; i++)
    operands[i - first] = operand_id(walk, LLVMGetOperand(user, i), depth);
}

// import_attributes.c
uint32_t add_promise(Walk *walk, const Promise *promise);
Promise promise_of(LLVMValueRef holder, unsigned position, uint32_t *flags);
// Adds what a call's arguments promise.
void read_operand_promises(Walk *walk, LLVMValueRef call, Promise *promise, uint32_t *flags);
void read_metadata(Walk *walk, LLVMValueRef instruction, IrValue *value);
bool has_string_attribute(LLVMValueRef function, Str key);

// import_call.c
void import_call(Walk *walk, LLVMValueRef instruction, IrValue *call);
