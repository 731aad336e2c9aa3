// What LLVM's AMDGPU passes do to OpenCL library calls, and the edits that do the same to the text.
#pragma once

#include "flow/facts.h"
#include "read/text/items.h"

typedef struct {
  Str use_native; // "all", or names separated by commas
  bool is_prelink;
} LibcallOptions;

typedef enum {
  ACTION_NONE,
  ACTION_CONSTANT,
  ACTION_NATIVE,
  ACTION_SINCOS_SPLIT,
  ACTION_SINCOS_MERGE,
  ACTION_INTRINSIC,
  ACTION_REWRITE,
} Action;

typedef struct {
  Str name, text;
} Declaration;

typedef struct {
  ValueId call;
  Action action;
  Str demangled, summary;
  const double *values, *cosines; // of each lane, for a constant; `cosines` is what sincos stores
  uint32_t value_count;
  Str replacement; // the new instructions, one to a line
  Str cost;        // what is given up
  Str llvm_differs;
  Str hint; // what would let a call that stays fold
  Edits edits;
  VEC(Declaration) declarations;
  bool shares_edits; // with an earlier call that it merges with
} Libcall;

typedef struct {
  VEC(Libcall) calls; // in written order
  Diagnostics diagnostics;
} Libcalls;

typedef struct {
  const Facts *facts;
  const Item *item;
  const Source *source;
  const IrModule *module;
  LibcallOptions options;
  const IrFunction *(*find_definition)(void *context, Str name);
  void *context;
} LibcallInput;

// At least as many as find_libcalls finds, and without any facts.
uint32_t count_library_calls(const IrFunction *function, const IrModule *module,
                             const LibcallOptions *options);
Libcalls find_libcalls(const LibcallInput *input, Arena *arena);
bool libcalls_can_use_native(Str names);
const char *action_name(Action action);
