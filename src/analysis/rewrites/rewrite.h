// Whether a function's later version does what its earlier one did, and if not, why and what would help.
#pragma once

#include "analysis/rewrites/pairs.h"
#include "prove/refinement.h"

// A change after which the rewrite is proved correct.
typedef struct {
  Str text;
  uint32_t side;
  Edits edits; // of that side's function, as it was read
  StrVec assumptions;
} Mend;

typedef struct {
  Version versions[2];
  Str pass;
  ProofWorld worlds[2];
  const IrFunction *functions[2]; // NULL for one that is broken
  Item items[2];
  Str labels[2]; // what sentences call them
  Naming naming;
  Arena *arena;

  Refinement refinement;
  Str summary, message;  // a few words, and a sentence without its full stop
  ValueId parting[2];    // where the runs of a difference first part; the source's may be NONE
  uint32_t broken_flags; // of the target where the runs part, if they make its poison
  Str blame;             // if it is wrong and a pass made it
  Str results[2];
  uint64_t ulps; // between two results that are finite, or 0
  VEC(Mend) mends;
} Rewrite;

Rewrite check_rewrite(VersionPair pair, Arena *arena);

// From 0, in its own document. NONE gives the first.
static inline uint32_t line_in_version(const Rewrite *rewrite, uint32_t side, ValueId id) {
  uint32_t line = id == NONE ? 0 : ir_value(rewrite->functions[side], id)->line;
  return rewrite->versions[side].lines ? rewrite->versions[side].lines[line]
                                       : rewrite->items[side].line + line;
}

typedef struct {
  ValueId value; // of the target
  uint32_t added, dropped;
} FlagChange;

typedef VEC(FlagChange) FlagChanges;

// blame.c
FlagChanges find_flag_changes(const Rewrite *rewrite);
// As in "GVNPass added `nnan` to `%6`, which 0.0 / 0.0 breaks".
Str blame_pass(const Rewrite *rewrite);

// wording.c: fills in all from the summary to the ulps.
void describe_rewrite(Rewrite *rewrite);
// mends.c
void find_mends(Rewrite *rewrite);
