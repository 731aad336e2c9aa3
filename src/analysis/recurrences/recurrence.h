// Says what kind of recurrence each loop-header phi is and why it is not a freer one, how often each loop
// runs, and whether its recurrences let LLVM vectorise it.
#pragma once

#include "analysis/recurrences/formula.h"
#include "flow/facts.h"
#include "ir/reduction_kinds.h"
#include "read/text/items.h"

typedef enum {
  CATEGORY_UNKNOWN,
  CATEGORY_INDUCTION,
  CATEGORY_REDUCTION,
  CATEGORY_FIXED_ORDER,
  CATEGORY_POLYNOMIAL,
  CATEGORY_GEOMETRIC,
  CATEGORY_SCAN,
  CATEGORY_LINEAR,
} Category;

// Two phis that do one job together.
typedef enum { IDIOM_NONE, IDIOM_KAHAN, IDIOM_ARGMIN, IDIOM_ARGMAX } Idiom;

// What it takes to remove an obstacle, from the least.
typedef enum {
  REMEDY_NOT_NEEDED,
  REMEDY_PASSES, // sroa and loop-rotate, which every pipeline runs before the vectorizer
  REMEDY_FLAGS,
  REMEDY_UNSURE, // LLVM may find a way by itself
  REMEDY_NONE,
} Remedy;

typedef struct {
  Remedy remedy;
  Str reason;
} Obstacle;

typedef struct {
  ValueId instruction;
  uint32_t flags;
} FlagNeed;

typedef VEC(FlagNeed) FlagNeeds;

// Adding all the fast-math flags that a loop's recurrences lack.
typedef struct {
  Str flags, effect; // empty if there is no such fix
  FlagNeeds needs;
} FlagFix;

typedef struct {
  ValueId phi;
  uint32_t loop;
  Category category;
  const char *kind;  // LLVM's RecurKind for a reduction or a scan; int, ptr or fp for an induction
  const char *label; // a word or two for people: "sum", "counter"
  IndexVec chain;    // the instructions from the phi to its next value
  Str start, step, identity, closed_form, update;

  ValueId exit, store, ordered_by; // each may be NONE
  uint32_t common_flags, narrowed_bits;
  Idiom idiom;
  ValueId partner; // the idiom's other phi

  bool llvm_agrees; // LLVM 22 gives the phi this name as it is written
  Obstacle naming;  // why it does not
  Obstacle refusal; // why its vectorizer would not take the phi even so
  Str cause;        // why it is not a reduction, or may not be reordered
  ValueId blamed;
  FlagNeeds needs;
  const FlagFix *fix; // its loop's, if it needs flags and they are enough; otherwise NULL

  Kind operation;      // that its chain applies throughout, whatever its category
  bool takes_counter;  // it only ever keeps its value or takes a counter's
  bool shares_partial; // a minimum or maximum that LLVM names a reduction, though the loop reads it
} Recurrence;

typedef struct {
  Str count;   // of whole iterations; empty unless the loop is a counted one
  Str premise; // without which the count does not hold; usually empty
  bool is_exact, is_signed;
  uint64_t most; // 0 if not known

  Formula formula, stride; // of the count, and of the counter that is tested
  ValueId bound;           // that the counter is tested against, or NONE
} TripCount;

typedef struct {
  uint32_t block_count; // of those that it can leave from
  bool leaves_at_header, leaves_at_latch;
  bool are_counted;    // each by a counter, which is what the vectorizer needs
  ValueId uncountable; // a test that nothing can count, or NONE
} LoopExits;

typedef struct {
  bool is_written; // the loop has metadata, so what that lacks is not just missing from the paste
  bool must_progress, is_vectorised, allows_reordering;
} LoopHints;

typedef enum { ROLE_WHOLE, ROLE_VECTOR_BODY, ROLE_VECTOR_EPILOGUE, ROLE_UNROLLED_BODY, ROLE_REMAINDER } Role;

// What a loop is of the source loop that the optimiser has split.
typedef struct {
  Role role;
  uint32_t main;   // the body that it belongs with, which may be itself
  uint32_t lanes;  // 0 unless it is vectorised
  uint32_t copies; // of the source's body, or of its vector form, in one iteration; 0 if not known
  bool is_scalable;
} LoopPart;

typedef enum {
  VERDICT_UNKNOWN,
  VERDICT_ALLOWED,
  VERDICT_BLOCKED,
  VERDICT_VECTORISED,
  VERDICT_OUTER
} VerdictKind;

typedef struct {
  VerdictKind kind;
  Str summary, reason; // a few words, and the rest of the sentence
  IndexVec blockers;   // among the function's recurrences
  FlagFix fix;
} LoopVerdict;

typedef struct {
  uint32_t first_entry, entry_count; // its recurrences
  bool is_followed;                  // every phi's cycle was traced
  bool is_whole;                     // the paste has all of its paths
  bool is_innermost, writes_memory;
  TripCount trips;
  LoopExits exits;
  LoopHints hints;
  LoopPart part;
  LoopVerdict verdict;
} LoopSummary;

typedef struct {
  VEC(Recurrence) entries;
  LoopSummary *loops; // of each of the function's
} Recurrences;

typedef struct {
  const Facts *facts;
  const Item *item;
  const Source *source;
} RecurrenceInput;

Recurrences find_recurrences(const RecurrenceInput *input, Arena *arena);
const char *category_name(Category category);
const char *idiom_name(Idiom idiom);
const char *role_name(Role role);
const char *verdict_name(VerdictKind kind);

// The worse of the two things that may keep the vectorizer from taking it.
static inline const Obstacle *obstacle_to_vectorising(const Recurrence *recurrence) {
  return recurrence->refusal.remedy >= recurrence->naming.remedy ? &recurrence->refusal : &recurrence->naming;
}
