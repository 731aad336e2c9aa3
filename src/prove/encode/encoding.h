// All that a function may do, as terms over its inputs and its choices.
#pragma once

#include "prove/proof.h"
#include "prove/terms/numbers.h"

enum { OBJECT_BITS = 16, STACK_OBJECTS = 1 << (OBJECT_BITS - 1) };

// One lane of a value. Vectors and aggregates are arrays of them.
typedef struct {
  Term bits;   // of a pointer: its address
  Term number; // the bits, but for which NaN it is; arithmetic uses it, so that it rests on no choice of NaN
  Term object; // that a pointer is based on; otherwise NEVER
  Term poison, undef;
  Term is_rough; // flags or a rough instruction allow values that the terms do not show
} TermLane;

typedef enum {
  CHOICE_NAN, // one bit of several that say which NaN a result is
  CHOICE_ZERO_SIGN,
  CHOICE_ANY_VALUE,
  CHOICE_WAY,     // of two that an operation may take
  CHOICE_FOLDING, // whether a math function gives what a simpler form of it does
  CHOICE_ERROR,   // of a math function, in ulps; it may excuse a difference, but proves nothing
} ChoiceKind;

typedef struct {
  Term variable;
  ChoiceKind kind;
  Term key;       // the other function's choice for the same key is likely to match
  uint32_t stage; // how many events came before
} TermChoice;

typedef struct {
  Term object, address;
  uint32_t size, alignment, address_space;
} Access;

typedef enum {
  WRITE_LANE,
  WRITE_UNDEF,    // to a whole object
  WRITE_ANYTHING, // to all memory, the same in both functions
} WriteKind;

typedef struct {
  WriteKind kind;
  Term when;
  Access access;
  TermLane lane;
  const IrType *type; // of the lane; NULL for bytes
  uint32_t stage;
  bool reaches_stack;
  ValueId source; // in the outermost function
} Write;

// Where a function meets its surroundings: a call that is not followed, a cut in a loop, or its end. Two
// functions must have the same events, with the same lanes and memory.
typedef struct {
  uint64_t identity;
  Term when;
  const TermLane *lanes;
  uint32_t lane_count, write_count;
  bool shows_memory, shows_stack;
  ValueId source;
} Event;

// One run of an instruction, before its promises are kept.
typedef struct {
  const IrFunction *function;
  ValueId id;
  Term when;
  const TermLane *lanes, *kept; // the second is after them
} TermStep;

// One lane of an FP operation: its result, and then its operands.
typedef struct {
  const IrValue *instruction;
  Term when, numbers[4];
  const IrType *types[4];
} Computation;

// What an instruction lets LLVM do beyond what its terms show.
typedef struct {
  Term size; // of its result
  uint32_t flags;
  float ulps;
  ValueId source;
} Licence;

// Which pointer arguments are so used, a bit for each; the last is for all other memory.
typedef struct {
  uint64_t read, written, leaked;
} Footprint;

typedef struct {
  const ProofWorld *world;
  const IrFunction *function;
  bool is_target; // so its terms may show more behaviours than it has; a source's may show fewer
  Term undefined;
  Term beyond; // it runs on past what was encoded
  VEC(Event) events;
  VEC(Write) writes;
  VEC(TermChoice) choices;
  VEC(TermStep) steps;
  VEC(Computation) computations;
  VEC(Licence) licences;
  Map math; // the terms of its math functions
  Footprint footprint;
  uint32_t stack_count;
  bool leaks_stack, calls_unknown, has_cuts, uses_undef;
  Term steers_roughly; // a branch, a promise or an access rests on a rough value
} Behaviour;

typedef struct {
  const char *symbol; // of a global
  ValueId argument;   // or NONE
  Term address;
  uint32_t size;   // that is known to be readable
  bool is_apart;   // no other pointer argument or global leads to it
  bool is_private; // the caller does not see what is written there
  const ConstantTable *table;
} Object;

typedef struct {
  Term address, bits, poison;
} InitialByte;

typedef struct {
  uint32_t stage;
  Access access;
  TermLane lane;
} FirstRead;

// A difference does not count where this holds.
typedef struct {
  Term when;
  const char *reason; // as in "the functions differ only ..."
} Doubt;

// How much of all behaviours is encoded.
typedef struct {
  uint32_t iterations; // of a loop whose end is not known; with 0, one iteration stands for all
  bool pins_integers;
  uint64_t pinned;    // the value of each integer argument
  ValueId aliased[2]; // these two arguments are one pointer, unless they are equal; all others are apart
} Scope;

// What the functions of one question share.
typedef struct {
  Arena *arena;
  Terms *terms;
  const ProofWorld *premises; // the source's world, whose assumptions and effort count
  const ProofWorld *world;    // of the function that is being encoded
  Scope scope;
  TermLane **arguments;
  VEC(Object) objects; // those outside the stack; the first is null's
  VEC(Object) stack;
  VEC(InitialByte) initial;
  VEC(FirstRead) first_reads;
  VEC(TermLane) shared;
  Map shared_by_key, numbers, unknown_words;
  StrVec words;
  Term premise, axioms;
  VEC(Doubt) doubts;
  bool has_alias_promises; // the source has metadata that rules out some aliasing
  uint64_t work;
  Str obstacle; // why the encoding is not whole
  ValueId obstacle_source;
  const Behaviour *obstacle_side;
} Encoding;

// The source decides what the arguments are.
Encoding *encoding_open(const ProofWorld *world, const IrFunction *source, Scope scope, Arena *arena);
Behaviour *encode_function(Encoding *encoding, const ProofWorld *world, const IrFunction *function,
                           bool is_target);
// 0 for void, and NONE for a type that has no terms.
uint32_t lane_count(const IrType *type);
const IrType *lane_type(const IrType *type, uint32_t lane);

// memory.c: what is there after the first so many writes. The type may be NULL.
TermLane read_memory(Encoding *encoding, Behaviour *behaviour, uint32_t write_count, Access access,
                     const IrType *type);
// NULL unless the term is a constant.
Object *object_of(const Encoding *encoding, Term object);
bool is_past_limits(const Encoding *encoding);
// What an unknown term of one bit stands for, as in "`nonnull`".
Str unknown_word(const Encoding *encoding, Term unknown);

// vows.c: a promise in the target's header that neither the source makes nor its body is seen to keep.
Str unchecked_vow(const Encoding *encoding, const Behaviour *source, const Behaviour *target);
// facts.c
Term keeps_to_fact(Terms *terms, const Fact *fact, const IrType *type, Term bits);
