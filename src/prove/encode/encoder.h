// The state of one call while it is encoded. Only the files of this folder see it.
#pragma once

#include "prove/encode/encoding.h"

typedef struct {
  Encoding *encoding;
  Terms *terms;
  Behaviour *behaviour;
  const IrFunction *function;
  Str text;
  uint32_t depth;
  ValueId source; // the outermost function's instruction
  BlockId block;
  Term reach; // of the place that is being encoded

  TermLane **values;
  TermLane **latest;   // of a value that is used after its loop: from the last iteration that computed it
  TermLane **incoming; // of a phi: from the edges so far
  Term *entries;       // of each block: that one of those edges is taken
  bool *outlives_loop;
  Uses uses;
  Term returns;
  TermLane *result;
} Encoder;

// An attribute, a flag or metadata that the dense IR leaves out, and whose breach is poison or undefined.
typedef struct {
  Str word, text; // the second with what follows it
  uint32_t number;
  uint32_t argument; // or NONE
} Vow;

typedef VEC(Vow) Vows;

// encoding.c
void give_up(Encoder *encoder, const char *format, ...) PRINTF_LIKE(2);
void add_doubt(Encoding *encoding, Term when, const char *reason);
void add_undefined(Encoder *encoder, Term condition);
void steer_by(Encoder *encoder, Term is_rough);
Term new_choice(Encoder *encoder, ChoiceKind kind, uint32_t width, Term key);
static inline TermLane plain_lane(Term bits) { return (TermLane){.bits = bits, .number = bits}; }
TermLane lane_ite(Terms *terms, Term condition, TermLane then, TermLane otherwise);
// For an operand that is computed with.
TermLane without_undef(Encoder *encoder, TermLane lane);
// An input that is the same wherever its key is. Without a type, it is an integer. The pointer
// holds until the next is made.
TermLane *shared_lane(Encoding *encoding, uint64_t key, const IrType *type, uint32_t width);
// Some function of two terms, which is the same wherever its identity is.
Term unknown_term(Encoding *encoding, Str word, uint64_t identity, uint32_t width, Term a, Term b);
void note_number(Encoding *encoding, const IrType *type, TermLane lane);
Term number_behind(const Encoding *encoding, const IrType *type, Term bits);

// walk.c
// The arguments are taken over. Leaves `reach` as where the call returns.
TermLane *encode_body(Encoder *caller, const IrFunction *function, TermLane **arguments);
const TermLane *operand_lanes(Encoder *encoder, const IrValue *user, uint32_t index);
// `lanes` are what the surroundings are shown. Returns the stage that it ends.
uint32_t add_event(Encoder *encoder, Event event);

// values.c
TermLane *new_lanes(Encoder *encoder, const IrType *type);
TermLane *encode_constant(Encoder *encoder, const IrValue *value);
// Any instruction but a phi or a terminator.
TermLane *encode_instruction(Encoder *encoder, const IrValue *value);
// A copy, with poison where the limits are broken.
TermLane *kept_promise(Encoder *encoder, const TermLane *lanes, const IrType *type, const Limits *limits,
                       bool is_noundef);

// One lane of an instruction, or of a part of one. Its operands are not undef.
typedef struct {
  Op op;
  const IrValue *instruction;
  const IrType *type, *operand_types[3];
  TermLane operands[3];
  uint32_t operand_count;
} LaneTerms;

// integer.c and fp.c. The result has only the poison that the operation adds.
TermLane encode_integer(Encoder *encoder, const LaneTerms *work);
bool has_fp_terms(const IrValue *instruction, Op op);
TermLane encode_fp(Encoder *encoder, const LaneTerms *work);
TermLane with_any_zero(Encoder *encoder, const IrValue *instruction, const IrType *type, TermLane lane);

// facts.c: tells the solver what the rules of the dataflow know of a math function.
void add_math_axioms(Encoder *encoder, const LaneTerms *work, const Term operands[3], Term result);

// objects.c
TermLane *argument_lanes(Encoding *encoding, const IrFunction *source, ValueId id);
TermLane global_pointer(Encoder *encoder, const IrValue *global);
TermLane encode_alloca(Encoder *encoder, const IrValue *alloca);
TermLane encode_gep(Encoder *encoder, const IrValue *gep);
Term is_misaligned(Terms *terms, Term address, uint32_t alignment);
// Adds the undefined behaviour of an access.
Access checked_access(Encoder *encoder, TermLane pointer, const IrType *pointer_type, uint32_t size,
                      uint32_t alignment, bool is_write);
void note_leak(Encoder *encoder, TermLane lane);

// memory.c
void add_write(Encoder *encoder, Write write);
// False, with nothing done, if it is not one that has terms.
bool encode_access(Encoder *encoder, const IrValue *access, TermLane *loaded);
bool encode_bulk(Encoder *encoder, const IrValue *call);

// calls.c
TermLane *passed_operand(Encoder *encoder, const IrValue *call, uint32_t index);
// A call without a row, or any other instruction without terms of its own.
TermLane *encode_other(Encoder *encoder, const IrValue *value);

// vows.c
Str instruction_text(const Encoder *encoder, const IrValue *value);
Vows vows_in(const Encoding *encoding, Str text);
Vows header_vows(const Encoding *encoding, const ProofWorld *world, const IrFunction *function);
const Vow *find_vow(const Vows *vows, uint32_t argument, const char *word);
// Makes the lanes poison, or the run undefined, where a vow about them may be broken.
void keep_vows(Encoder *encoder, const IrValue *instruction, uint32_t argument, TermLane *lane, Term subject);
