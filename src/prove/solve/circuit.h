// Gates, and words of them. Equal gates are one, and only those that a requirement needs become clauses.
#pragma once

#include "prove/terms/term.h"

// Twice a gate's index, plus one if it is inverted.
typedef uint32_t Wire;
enum { LOW, HIGH };

// The lowest bit first.
typedef struct {
  Wire *bits;
  uint32_t width;
} Word;

typedef enum { GATE_INPUT, GATE_AND, GATE_XOR, GATE_MUX } GateKind;

typedef struct {
  GateKind kind;
  Wire inputs[3];
  int32_t variable; // of the solver; 0 until a clause names it
  uint64_t hash;    // of its structure, which orders its inputs as it does those of a term
} Gate;

typedef struct {
  Arena *arena;
  VEC(Gate) gates;
  Map by_inputs;
  VEC(int32_t) clauses; // that the solver has not had yet
  int32_t last_variable;
  uint32_t input_count;
} Circuit;

// circuit.c
Circuit circuit_open(Arena *arena);
void circuit_require(Circuit *circuit, Wire wire);
Wire gate_input(Circuit *circuit);
Wire gate_and(Circuit *circuit, Wire a, Wire b);
Wire gate_xor(Circuit *circuit, Wire a, Wire b);
Wire gate_mux(Circuit *circuit, Wire condition, Wire then, Wire otherwise);
// Either, but the same for both orders, and a constant if there is one.
Wire first_wire(const Circuit *circuit, Wire a, Wire b);
static inline Wire gate_or(Circuit *circuit, Wire a, Wire b) { return gate_and(circuit, a ^ 1, b ^ 1) ^ 1; }

// words.c. Words that meet have one width.
static inline Word word_slice(Word word, uint32_t first, uint32_t width) {
  return (Word){word.bits + first, width};
}
static inline Wire word_top(Word word) { return word.bits[word.width - 1]; }
Word word_constant(Circuit *circuit, uint32_t width, int64_t value); // its sign is extended
Word word_inputs(Circuit *circuit, uint32_t width);
Word word_resize(Circuit *circuit, Word word, uint32_t width, Wire filler);
Word word_concat(Circuit *circuit, Word high, Word low);
Word word_flipped(Circuit *circuit, Word word, Wire condition);
Word word_mux(Circuit *circuit, Wire condition, Word then, Word otherwise);
Wire word_any(Circuit *circuit, Word word);
Wire word_equal(Circuit *circuit, Word a, Word b);
Wire word_below(Circuit *circuit, Word a, Word b);
// `carry` goes in and comes out.
Word word_add_with(Circuit *circuit, Word a, Word b, Wire *carry);
Word word_add(Circuit *circuit, Word a, Word b);
Word word_subtract(Circuit *circuit, Word a, Word b);
Word word_shift_left(Circuit *circuit, Word word, Word amount);
// `lost` may be NULL; otherwise it tells whether a set bit fell off.
Word word_shift_right(Circuit *circuit, Word word, Word amount, Wire *lost);
Word word_product(Circuit *circuit, Word a, Word b, uint32_t width);
// One step of long division: takes the divisor from the rest if it fits, and returns whether it did.
Wire word_take(Circuit *circuit, Word *rest, Word divisor);
// A new lowest bit, at the cost of the highest.
Word word_shift_in(Circuit *circuit, Word word, Wire bit);

// fp_circuit.c: an FP term from its operands. A costly one is right only if they are regular.
Word fp_circuit(Circuit *circuit, Node node, const Word operands[3]);
