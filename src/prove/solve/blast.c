#include "prove/solve/blast.h"

#include "prove/terms/numbers.h"

static Word one_wire(Circuit *circuit, Wire wire) { return word_resize(circuit, (Word){0}, 1, wire); }

static Word bitwise(Circuit *circuit, Wire (*gate)(Circuit *, Wire, Wire), Word a, Word b) {
  Word result = word_constant(circuit, a.width, 0);
  for (uint32_t i = 0; i < a.width; i++)
    result.bits[i] = gate(circuit, a.bits[i], b.bits[i]);
  return result;
}

static Wire product_wraps(Circuit *circuit, Word a, Word b, bool is_signed) {
  uint32_t width = 2 * a.width;
  Word product = word_product(circuit, word_resize(circuit, a, width, is_signed ? word_top(a) : LOW),
                              word_resize(circuit, b, width, is_signed ? word_top(b) : LOW), width),
       kept = word_slice(product, 0, a.width);
  return word_equal(circuit, product, word_resize(circuit, kept, width, is_signed ? word_top(kept) : LOW)) ^
         1;
}

static Word divided(Circuit *circuit, Word a, Word b, bool gives_rest) {
  Word rest = word_constant(circuit, a.width + 1, 0), quotient = word_constant(circuit, a.width, 0),
       divisor = word_resize(circuit, b, rest.width, LOW);
  for (uint32_t i = a.width; i-- > 0;) {
    rest = word_shift_in(circuit, rest, a.bits[i]);
    quotient.bits[i] = word_take(circuit, &rest, divisor);
  }
  return gives_rest ? word_slice(rest, 0, a.width) : quotient;
}

// Its operands must have their words.
static Word computed(Blaster *blaster, Node node) {
  Circuit *circuit = &blaster->circuit;
  const Word *words = blaster->words.data;
  Word a = words[node.operands[0]], b = words[node.operands[1]], c = words[node.operands[2]];
  switch (node.op) {
  case T_CONSTANT: return word_constant(circuit, node.width, (int64_t)node.detail);
  case T_VARIABLE: return word_inputs(circuit, node.width);
  case T_NOT: return word_flipped(circuit, a, HIGH);
  case T_AND: return bitwise(circuit, gate_and, a, b);
  case T_XOR: return bitwise(circuit, gate_xor, a, b);
  case T_ITE: return word_mux(circuit, a.bits[0], b, c);
  case T_EQUAL: return one_wire(circuit, word_equal(circuit, a, b));
  case T_BELOW: return one_wire(circuit, word_below(circuit, a, b));
  case T_EXTRACT: return word_slice(a, (uint32_t)node.detail, node.width);
  case T_CONCAT: return word_concat(circuit, a, b);
  case T_SIGN_EXTEND: return word_resize(circuit, a, node.width, word_top(a));
  case T_ADD: return word_add(circuit, a, b);
  case T_SUBTRACT: return word_subtract(circuit, a, b);
  case T_SHIFT_LEFT: return word_shift_left(circuit, a, b);
  case T_SHIFT_RIGHT: return word_shift_right(circuit, a, b, NULL);
  case T_PRODUCT_WRAPS: return one_wire(circuit, product_wraps(circuit, a, b, node.detail));
  case T_PRODUCT: return word_product(circuit, a, b, node.width);
  case T_QUOTIENT:
  case T_REMAINDER: return divided(circuit, a, b, node.op == T_REMAINDER);
  default: return fp_circuit(circuit, node, (Word[3]){a, b, c});
  }
}

Word blasted(Blaster *blaster, Term root) {
  Arena *arena = blaster->circuit.arena;
  while (blaster->words.count < blaster->terms->nodes.count)
    PUSH(arena, &blaster->words, (Word){0});
  Word *words = blaster->words.data;
  words[NEVER] = words[NEVER].bits ? words[NEVER] : one_wire(&blaster->circuit, LOW);
  TermVec pending = {0};
  while (!words[root].bits) {
    Term term = pending.count ? LAST(&pending) : root, missing = NONE;
    Node node = node_of(blaster->terms, term);
    for (int i = 0; i < 3; i++)
      missing = words[node.operands[i]].bits ? missing : node.operands[i];
    if (missing != NONE) {
      PUSH(arena, &pending, missing);
      continue;
    }
    if (node.op >= FIRST_COSTLY)
      PUSH(arena, &blaster->costly, term);
    words[term] =
        node.op >= FIRST_COSTLY ? word_inputs(&blaster->circuit, node.width) : computed(blaster, node);
    pending.count -= pending.count > 0;
  }
  return words[root];
}

Wire is_computed(Blaster *blaster, Term costly) {
  Word word = blasted(blaster, costly);
  Wire is_regular = blasted(blaster, has_regular_operands(blaster->terms, costly)).bits[0];
  return gate_or(&blaster->circuit, is_regular ^ 1,
                 word_equal(&blaster->circuit, word, computed(blaster, node_of(blaster->terms, costly))));
}
