// All that there is to say of one value, gathered for JSON and for text alike.
#pragma once

#include "analysis/findings/findings.h"
#include "analysis/reasons/reasons.h"
#include "read/debug_info.h"
#include "run/search.h"

typedef struct {
  unsigned class;
  Str inputs; // as in "%x = -0.0, %y = 0.0"
  Trace trace;
} Witness;

typedef struct {
  Findings findings;
  ValueId id, user; // `user` is NONE at the definition
  ValueId used;     // what `user` really takes, which for a load of a stack slot is the stored value
  const IrType *type;
  Fact fact;
  Str variable; // in the source; may be empty
  SourceLines source;
  Reasons reasons;
  ReasonSteps nan_origins, infinity_origins;
  VEC(Witness) witnesses;
  unsigned witnessed, disproved; // the second by the solver, though the fact allows them

  bool has_llvm;
  unsigned llvm_classes;
  unsigned missed_by_llvm, contradicts_llvm;
  Str excuse;     // why LLVM may be within its rights
  Str reproducer; // of the contradiction if it has no excuse, or else of what LLVM misses; may be empty
} Explanation;

// `name` is as in "%r", or "ret". `line` counts from 1, and may be 0 for none. Returns NULL, or a message
// that says why there is nothing to explain.
const char *explain_value(const Findings *findings, const char *name, uint32_t line,
                          Explanation *explanation);
WitnessQuestion question_about(const Findings *findings, ValueId value, ValueId user);
// It has no naming yet.
Reasoner open_reasoner(const Findings *findings);
Naming naming_for(const Findings *findings);

// versus_llvm.c: fills in the part about LLVM, from the witnesses.
void compare_with_llvm(Explanation *explanation);
