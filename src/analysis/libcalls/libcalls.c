#include "analysis/libcalls/fold.h"

#include "support/library.h"

#include <stdlib.h>

const char *action_name(Action action) {
  static const char *const names[] = {"none",         "constant",  "native", "sincos-split",
                                      "sincos-merge", "intrinsic", "rewrite"};
  return names[action];
}

// The passes belong to the AMDGPU back end, so targets that are no GPU get them only on request.
static bool applies_to(const IrModule *module, const LibcallOptions *options) {
  Str triple = module->triple;
  return !triple.length || str_starts(triple, "amdgcn") || str_starts(triple, "r600") ||
         str_starts(triple, "spir") || str_starts(triple, "dxil") || str_find(triple, "-amd-") ||
         options->use_native.length || options->is_prelink;
}

static bool is_pipe(Str symbol) {
  return (str_consume(&symbol, "__read_pipe_") || str_consume(&symbol, "__write_pipe_")) &&
         str_among(symbol, "2 4");
}

static bool may_be_library_call(const IrFunction *function, const IrValue *value) {
  return (value->flags & FLAG_CALL) && value->symbol && value->symbol[0] == '_' &&
         (value->symbol[1] == 'Z' || is_pipe(str_from(value->symbol))) &&
         ir_terminator(function, value->block) != value;
}

static Str demangled(Arena *arena, Str symbol) {
  char *text = demangle(symbol.data, symbol.length);
  Str result = str_copy(arena, text ? str_from(text) : symbol);
  free(text);
  return result;
}

// Returns whether the call gets an entry in the report.
static bool prepare(Fold *fold) {
  Folder *folder = fold->folder;
  Str symbol = str_from(fold->call->symbol);
  NameStatus status = is_pipe(symbol) ? NAME_IS_KNOWN : parse_mangled_name(symbol, &fold->name);
  const char *problem = status == NAME_IS_MALFORMED ? "is not a well-formed name of an OpenCL function"
                        : status == NAME_IS_KNOWN && !is_pipe(symbol) &&
                                !name_fits_call(&fold->name, folder->function, fold->call)
                            ? "is called with types that do not fit its name"
                            : NULL;
  if (problem)
    diagnose(fold->arena, &folder->found.diagnostics, SEVERITY_NOTE,
             folder->input->item->line + fold->call->line, "`@%.*s` %s, so the call is left alone",
             STR_ARG(symbol), problem);
  if (problem || status == NAME_IS_FOREIGN || !read_call_text(folder->input->item, fold->call, &fold->text))
    return false;
  fold->result->demangled = demangled(fold->arena, symbol);
  return true;
}

// In the order of LLVM's pipeline, except that a constant is better than a native call on that constant.
static void try_folds(Fold *fold) {
  Op op = fold->name.op;
  const char *obstacle = fold->call->flags & FLAG_NOBUILTIN ? "nobuiltin"
                         : str_find(str_between(fold->text.whole.data, fold->text.callee.data), "musttail ")
                             ? "musttail"
                             : NULL;
  if (obstacle) {
    give_hint(fold, "A `%s` call is never folded.", obstacle);
    fold->name.op = OP_CALL;
  } else if (is_pipe(str_from(fold->call->symbol))) {
    fold_pipe(fold);
  } else if (!fold_constant(fold) && !fold_to_native(fold) && !fold_to_intrinsic(fold)) {
    if (op == OP_ROOTN)
      fold_root(fold);
    else if (op == OP_POW || op == OP_POWR || op == OP_POWN)
      fold_power(fold);
  }
}

uint32_t count_library_calls(const IrFunction *function, const IrModule *module,
                             const LibcallOptions *options) {
  if (!applies_to(module, options))
    return 0;
  uint32_t count = 0;
  for (ValueId id = function->argument_count; id < function->instruction_end; id++)
    count += may_be_library_call(function, ir_value(function, id));
  return count;
}

Libcalls find_libcalls(const LibcallInput *input, Arena *arena) {
  const IrFunction *function = input->facts->function;
  Folder folder = {.input = input, .arena = arena, .function = function};
  uint32_t count = count_library_calls(function, input->module, &input->options);
  if (!count)
    return folder.found;
  Fold *folds = NEW_RAW(arena, Fold, count);
  VEC_RESERVE(arena, &folder.found.calls, count);
  for (ValueId id = function->argument_count; id < function->instruction_end; id++) {
    const IrValue *call = ir_value(function, id);
    if (!may_be_library_call(function, call))
      continue;
    Fold *fold = &folds[folder.found.calls.count];
    *fold = (Fold){&folder,
                   arena,
                   &folder.found.calls.data[folder.found.calls.count],
                   call,
                   call->type,
                   .flags = call->flags & FLAGS_FAST,
                   .body.arena = arena};
    *fold->result = (Libcall){.call = id};
    if (!prepare(fold))
      continue;
    folder.found.calls.count++;
    try_folds(fold);
  }
  merge_sines_and_cosines(&folder, folds, folder.found.calls.count);
  EACH(call, &folder.found.calls) {
    if (call->action != ACTION_NONE && function->is_optnone)
      call->llvm_differs = STR("LLVM 22 makes no fold in an `optnone` function.");
    if (call->action == ACTION_NONE && !call->hint.length)
      call->hint = STR("The passes have no fold for this function with these arguments.");
  }
  return folder.found;
}
