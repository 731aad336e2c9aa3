// All that there is to say of one value, gathered for JSON and for text alike.
#pragma once

#include "analysis/reasons/reasons.h"
#include "report/json.h"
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
  Reasons reasons;
  ReasonSteps nan_origins, infinity_origins;
  VEC(Witness) witnesses;
  unsigned witnessed;

  bool has_llvm;
  unsigned llvm_classes;
  unsigned missed_by_llvm, contradicts_llvm;
  Str excuse;     // why LLVM may be within its rights
  Str reproducer; // for whichever of the two there is
} Explanation;

// subject.c. Each returns NULL, or a message that says why there is no such thing.
// On failure it takes nothing from the arena.
const char *gather_subject(Document *document, const IrlensSubject *subject, Arena *arena,
                           Findings *findings);
const char *explain_subject(Document *document, const IrlensSubject *subject, Arena *arena,
                            Explanation *explanation);
WitnessQuestion question_about(Document *document, const Facts *facts, ValueId value, ValueId user);

// run.c
Str describe_datum(Arena *arena, const IrType *type, const Datum *datum);
Str describe_inputs(Arena *arena, const IrFunction *function, const Trace *trace);
void write_trace(const Report *report, const Findings *findings, const Trace *trace);

// reproducer.c
// The function and all that it names, as a module of its own. If `probe` is set, it goes in before `place`.
Str function_as_module(Document *document, uint32_t function, const IrValue *place, Str probe, Arena *arena);
Str make_reproducer(const Explanation *explanation);
