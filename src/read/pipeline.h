// A list of LLVM's passes, and what each makes of a module.
#pragma once

#include "read/llvm/passes/runner.h"
#include "support/str.h"

typedef struct {
  PassId id;
  uint32_t width; // of the vectoriser, or 0
} Pass;

typedef VEC(Pass) Pipeline;

// As in "sroa,instcombine,loop-vectorize<4>". Returns nullptr, or a static message that says what is wrong.
const char *parse_pipeline(Str text, Pipeline *pipeline, Arena *arena);
// As a dump calls it.
Str pass_title(Pass pass);

typedef struct {
  Str function, loop, message; // the names have their sigils
} Remark;

typedef VEC(Remark) Remarks;

typedef struct {
  Str module;
  Remarks remarks;
} PassResult;

typedef struct {
  Str problem;
  bool is_refused;         // LLVM cannot read the text
  VEC(PassResult) results; // the module as LLVM prints it, and then one for each pass
} PipelineRun;

// With `keeps_all` false, only the last result has its module.
PipelineRun run_pipeline(Str module, Pipeline pipeline, bool keeps_all, Arena *arena);
