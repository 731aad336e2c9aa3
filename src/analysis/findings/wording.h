// The few words that stand for a finding, the same in the terminal and on the page.
#pragma once

#include "domain/fp/describe.h"
#include "analysis/findings/findings.h"

// Of an FP value.
Str describe_fact(Arena *arena, const Facts *facts, ValueId id);
// Why an instruction that IS_UNDEFINED is so.
Str describe_undefined(const IrValue *value, const IrFunction *function, bool has_result);
// As in "sum, FAdd, ordered", with this separator.
Str describe_recurrence(Arena *arena, const Recurrence *recurrence, const char *separator);
// Each is empty if there is nothing to say.
Str describe_trip_count(Arena *arena, const TripCount *trips);
Str describe_unrolling(Arena *arena, const IrFunction *function, const LoopSummary *loop);
// Sentences on the values that a fold changes, and on where LLVM does otherwise.
Str describe_fold_caveats(Arena *arena, const Libcall *libcall);
Str describe_libcall(Arena *arena, const Libcall *libcall);
