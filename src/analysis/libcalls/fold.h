// One call being folded, shared by the files of this folder.
#pragma once

#include "analysis/libcalls/libcalls.h"
#include "analysis/libcalls/mangling.h"

// A value in the text that is being written.
typedef struct {
  Str type, text;
} Operand;

// Where the parts of a call are in its function's text.
typedef struct {
  Str whole, callee;
  Str convention;     // with the blank after it; if there is none, it is empty and where one would go
  Str debug_location; // such as ", !dbg !7"; may be empty
  Str arguments[6];   // each with its type and attributes
  Operand operands[6];
  uint32_t argument_count;
} CallText;

typedef struct {
  const LibcallInput *input;
  Arena *arena;
  const IrFunction *function;
  NameMap names;      // the function's local names, once one has been made up
  NameMap leads_back; // 1 for each library function that may call this one, 0 for the others
  Libcalls found;
} Folder;

typedef struct {
  Folder *folder;
  Arena *arena;
  Libcall *result;
  const IrValue *call;
  const IrType *type;
  MangledName name;
  CallText text;
  uint32_t flags; // the fast-math flags of what is written
  Text body;
} Fold;

static inline ValueId fold_operand_id(const Fold *fold, uint32_t index) {
  return ir_written_operands(fold->folder->function, fold->result->call)[index];
}
static inline const IrValue *fold_operand(const Fold *fold, uint32_t index) {
  return ir_value(fold->folder->function, fold_operand_id(fold, index));
}
static inline const Fact *fold_fact(const Fold *fold, uint32_t index) {
  return fact_of(fold->folder->input->facts, fold_operand_id(fold, index));
}

// call_text.c
// The calling convention in a function's header or in a call.
Str read_convention(Str text);
bool read_call_text(const Item *item, const IrValue *call, CallText *text);

// emit.c: each emit_ function adds one instruction to the body and returns its result.
Operand emit(Fold *fold, const char *role, Str type, const char *format, ...) PRINTF_LIKE(4);
Operand emit_arithmetic(Fold *fold, const char *role, const char *opcode, Operand a, Operand b);
Operand emit_cast(Fold *fold, const char *role, const char *opcode, Operand value, Str type);
Operand emit_call(Fold *fold, const char *role, Str callee, Str type, const Operand *operands,
                  uint32_t count);
Operand emit_splat(Fold *fold, Operand scalar);
void emit_store(Fold *fold, Operand value, Operand address);
// Gives the last instruction a tolerance.
void emit_tolerance(Fold *fold, float ulps);
Operand constant_operand(const Fold *fold, const double *lanes, uint32_t count);
Str integer_type(const Fold *fold, uint32_t bits);
Str intrinsic_name(const Fold *fold, Str base);
// Replaces the call with the body, and makes `result` its value.
void finish_with(Fold *fold, Action action, Operand result, Str summary);
// Changes only the callee's name.
void finish_as_call_to(Fold *fold, Action action, Str callee, Str summary);
void insert_body_before(Fold *fold, const IrValue *instruction);

// library.c
// The mangled name of a library function of the call's type, if it may be called; if not, leaves a hint.
Str find_library_function(Fold *fold, Str prefix, const char *base, const char *rest);
void give_hint(Fold *fold, const char *format, ...) PRINTF_LIKE(2);
// Whether the options ask for a native form of the call.
bool prefers_native(const Fold *fold);
// Whether the call may become an intrinsic; if not, leaves a hint.
bool may_use_intrinsic(Fold *fold);

// recursion.c: whether calling this function instead could be endless; if so, leaves a hint.
bool would_recurse(Fold *fold, Str callee);

// llvm_view.c: these say so if LLVM may not know that x is never negative, or that y is a whole number.
void note_need_of_sign(Fold *fold);
void note_need_of_wholeness(Fold *fold);

// Each returns whether it has folded the call.
bool fold_constant(Fold *fold);                                            // constants.c
bool fold_power(Fold *fold);                                               // powers.c
bool fold_root(Fold *fold);                                                // powers.c
bool fold_to_native(Fold *fold);                                           // library.c
bool fold_to_intrinsic(Fold *fold);                                        // library.c
bool fold_pipe(Fold *fold);                                                // library.c
void merge_sines_and_cosines(Folder *folder, Fold *folds, uint32_t count); // sincos.c

// constants.c: an operand's lanes, if all are numbers. With `allows_poison`, a poison lane repeats another.
bool constant_lanes(const Fold *fold, uint32_t index, bool allows_poison, double lanes[MAX_PARTS]);
