// The state of one function's import, shared by the files that do it.
#pragma once

#include "llvm/import.h"

typedef struct {
  Importer *importer;
  Arena *arena, *scratch;
  const Item *item;
  IrFunction *function;
  Map ids;               // of values and blocks
  uint32_t offset, line; // the last position whose line was counted
  uint32_t next_number;  // for a value that the text leaves unnamed
  bool has_no_builtins;
  unsigned fpmath_kind, range_kind, noundef_kind;
  LLVMValueRef handle;
} Walk;

// import_operands.c
ValueId operand_id(Walk *walk, LLVMValueRef operand, int depth);
void import_operands(Walk *walk, IrValue *value, LLVMValueRef user, unsigned first, unsigned end, int depth);
const Address *import_address(Walk *walk, LLVMValueRef gep, const IrValue *value);

// import_attributes.c
uint32_t add_promise(Walk *walk, Promise promise);
Promise promise_of(LLVMValueRef holder, unsigned position, uint32_t *flags);
void read_metadata(Walk *walk, LLVMValueRef instruction, IrValue *value, Promise *promise);
bool has_string_attribute(LLVMValueRef function, Str key);
void import_attributes(Walk *walk);

// import_call.c
void import_call(Walk *walk, LLVMValueRef instruction, IrValue *call);
