// Integer arithmetic on words of wires.
#include "prove/solve/circuit.h"

static Word new_word(Circuit *circuit, uint32_t width) {
  return (Word){NEW(circuit->arena, Wire, width), width};
}

Word word_constant(Circuit *circuit, uint32_t width, int64_t value) {
  Word word = new_word(circuit, width);
  for (uint32_t i = 0; i < width; i++)
    word.bits[i] = (uint64_t)value >> MIN(i, 63U) & 1;
  return word;
}

Word word_inputs(Circuit *circuit, uint32_t width) {
  Word word = new_word(circuit, width);
  for (uint32_t i = 0; i < width; i++)
    word.bits[i] = gate_input(circuit);
  return word;
}

Word word_resize(Circuit *circuit, Word word, uint32_t width, Wire filler) {
  Word result = new_word(circuit, width);
  for (uint32_t i = 0; i < width; i++)
    result.bits[i] = i < word.width ? word.bits[i] : filler;
  return result;
}

Word word_concat(Circuit *circuit, Word high, Word low) {
  Word result = word_resize(circuit, low, low.width + high.width, LOW);
  memcpy(result.bits + low.width, high.bits, high.width * sizeof(Wire));
  return result;
}

Word word_flipped(Circuit *circuit, Word word, Wire condition) {
  Word result = new_word(circuit, word.width);
  for (uint32_t i = 0; i < word.width; i++)
    result.bits[i] = gate_xor(circuit, word.bits[i], condition);
  return result;
}

Word word_mux(Circuit *circuit, Wire condition, Word then, Word otherwise) {
  Word result = new_word(circuit, then.width);
  for (uint32_t i = 0; i < then.width; i++)
    result.bits[i] = gate_mux(circuit, condition, then.bits[i], otherwise.bits[i]);
  return result;
}

Wire word_any(Circuit *circuit, Word word) {
  Wire any = LOW;
  for (uint32_t i = 0; i < word.width; i++)
    any = gate_or(circuit, any, word.bits[i]);
  return any;
}

Wire word_equal(Circuit *circuit, Word a, Word b) {
  Wire differ = LOW;
  for (uint32_t i = 0; i < a.width; i++)
    differ = gate_or(circuit, differ, gate_xor(circuit, a.bits[i], b.bits[i]));
  return differ ^ 1;
}

Wire word_below(Circuit *circuit, Word a, Word b) {
  Wire below = LOW;
  for (uint32_t i = 0; i < a.width; i++)
    below = gate_mux(circuit, gate_xor(circuit, a.bits[i], b.bits[i]), b.bits[i], below);
  return below;
}

Word word_add_with(Circuit *circuit, Word a, Word b, Wire *carry) {
  Word sum = new_word(circuit, a.width);
  for (uint32_t i = 0; i < a.width; i++) {
    Wire differ = gate_xor(circuit, a.bits[i], b.bits[i]);
    sum.bits[i] = gate_xor(circuit, differ, *carry);
    *carry = gate_mux(circuit, differ, *carry, first_wire(circuit, a.bits[i], b.bits[i]));
  }
  return sum;
}

Word word_add(Circuit *circuit, Word a, Word b) { return word_add_with(circuit, a, b, &(Wire){LOW}); }

Word word_subtract(Circuit *circuit, Word a, Word b) {
  return word_add_with(circuit, a, word_flipped(circuit, b, HIGH), &(Wire){HIGH});
}

static Word reversed(Circuit *circuit, Word word) {
  Word result = new_word(circuit, word.width);
  for (uint32_t i = 0; i < word.width; i++)
    result.bits[i] = word.bits[word.width - 1 - i];
  return result;
}

Word word_shift_left(Circuit *circuit, Word word, Word amount) {
  return reversed(circuit, word_shift_right(circuit, reversed(circuit, word), amount, NULL));
}

Word word_shift_right(Circuit *circuit, Word word, Word amount, Wire *lost) {
  for (uint32_t stage = 0, step = 0; stage < amount.width && step < word.width; stage++) {
    step = MIN(1U << stage, word.width);
    Wire shifts = step < word.width ? amount.bits[stage]
                                    : word_any(circuit, word_slice(amount, stage, amount.width - stage));
    if (lost)
      *lost =
          gate_or(circuit, *lost, gate_and(circuit, shifts, word_any(circuit, word_slice(word, 0, step))));
    word = word_mux(circuit, shifts,
                    word_resize(circuit, word_slice(word, step, word.width - step), word.width, LOW), word);
  }
  return word;
}

Word word_product(Circuit *circuit, Word a, Word b, uint32_t width) {
  Word sum = new_word(circuit, width);
  for (uint32_t row = 0; row < MIN(b.width, width); row++) {
    Word term = new_word(circuit, width);
    for (uint32_t i = 0; i < MIN(a.width, width - row); i++)
      term.bits[row + i] = gate_and(circuit, a.bits[i], b.bits[row]);
    sum = word_add(circuit, sum, term);
  }
  return sum;
}

Wire word_take(Circuit *circuit, Word *rest, Word divisor) {
  Wire fits = HIGH;
  Word less = word_add_with(circuit, *rest, word_flipped(circuit, divisor, HIGH), &fits);
  *rest = word_mux(circuit, fits, less, *rest);
  return fits;
}

Word word_shift_in(Circuit *circuit, Word word, Wire bit) {
  return word_concat(circuit, word_slice(word, 0, word.width - 1), (Word){&bit, 1});
}
