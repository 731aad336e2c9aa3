// FP circuits against MPFR, and each simplification and circuit of the other terms against their plain
// values. Gates fold constants, so a circuit that is given constants evaluates itself.
#include "oracle.h"

#include "prove/solve/blast.h"
#include "prove/terms/numbers.h"

enum { SAMPLES = 1500, FORMULAS = 3000, VALUES_OF_A_FORMULA = 4 };

// With each variable as a constant word, and each costly term as its circuit if the lemmas leave it open.
static uint64_t by_circuit(Terms *terms, Term root, const uint64_t *values, Arena *arena) {
  Blaster blaster = {terms, .circuit = circuit_open(arena)};
  TermVec cone = cone_of(terms, root, arena);
  blasted(&blaster, NEVER);
  EACH(term, &cone) {
    Node node = node_of(terms, *term);
    if (node.op == T_VARIABLE || node.op >= FIRST_COSTLY)
      blaster.words.data[*term] = word_constant(&blaster.circuit, node.width, (int64_t)values[*term]);
    blasted(&blaster, *term);
    if (node.op < FIRST_COSTLY)
      continue;
    assert_int_equal(is_computed(&blaster, *term), HIGH);
    assert_int_equal(blasted(&blaster, lemmas_of(terms, *term)).bits[0], HIGH);
  }
  Word word = blasted(&blaster, root);
  uint64_t bits = 0;
  for (uint32_t i = 0; i < word.width; i++) {
    assert_in_range(word.bits[i], LOW, HIGH);
    bits |= (uint64_t)word.bits[i] << i;
  }
  return bits;
}

typedef struct {
  Op op;
  const FpFormat *format, *from;
  Terms *terms;
  Term operands[3];
} Subject;

static Term built(const Subject *subject) {
  Terms *terms = subject->terms;
  const FpFormat *format = subject->format;
  const Term *x = subject->operands;
  switch (subject->op) {
  case OP_FADD: return number_sum(terms, format, x[0], x[1]);
  case OP_FMUL: return number_product(terms, format, x[0], x[1]);
  case OP_FDIV: return number_quotient(terms, format, x[0], x[1]);
  case OP_FREM: return number_remainder(terms, format, x[0], x[1]);
  case OP_FMA: return number_fused(terms, format, x[0], x[1], x[2]);
  case OP_SQRT: return number_root(terms, format, x[0]);
  case OP_LDEXP: return number_scaled(terms, format, x[0], x[1]);
  case OP_SITOFP: return number_from_integer(terms, format, x[0], true);
  default: return number_converted(terms, format, subject->from, x[0]);
  }
}

static bool is_integer(const Subject *subject, int index) {
  return subject->op == OP_SITOFP || (subject->op == OP_LDEXP && index == 1);
}

// An operand whose bit is set in `constants` is a constant, for which there are simpler forms.
static void check(Subject subject, const double x[3], unsigned constants, Arena *arena) {
  arena_reset(arena);
  Terms *terms = subject.terms = terms_open(arena);
  uint64_t bits[3];
  for (int i = 0; i < 3; i++) {
    uint32_t width = is_integer(&subject, i) ? 54 : subject.from->bits;
    bits[i] =
        is_integer(&subject, i) ? (uint64_t)(int64_t)x[i] & bit_mask(width) : format_bits(subject.from, x[i]);
    subject.operands[i] = constants >> i & 1 ? term_constant(terms, width, bits[i])
                                             : term_variable(terms, width, ROLE_NUMBER, NULL);
  }
  Term result = built(&subject);
  uint64_t *values = NEW(arena, uint64_t, terms->nodes.count);
  for (int i = 0; i < 3; i++)
    values[subject.operands[i]] = bits[i];
  evaluate_terms(terms, cone_of(terms, result, arena), values);
  double truth = oracle(subject.op, subject.format, ROUND_NEAREST, x),
         value = format_value(subject.format, values[result]);
  if (by_circuit(terms, result, values, arena) != values[result] ||
      (isnan(truth) ? !isnan(value) : double_bits(value) != double_bits(truth)))
    fail_msg("%s(%a, %a, %a) at precision %d is %a, not %a", operations[subject.op].name, x[0], x[1], x[2],
             subject.format->precision, truth, value);
}

static void unary_circuits_are_right_for_every_half(void **) {
  Arena arena = {0};
  const FpFormat *half = &fp_formats[FORMAT_HALF];
  // The sign goes round the circuit, so one is enough.
  for (uint64_t bits = 0; bits <= infinite_size(half) + 1; bits++) {
    const double x[3] = {format_value(half, bits)};
    check((Subject){OP_SQRT, half, .from = half}, x, 0, &arena);
    check((Subject){OP_FPEXT, &fp_formats[FORMAT_BFLOAT + bits % 3], .from = half}, x, 0, &arena);
  }
  arena_free(&arena);
}

static void choose_operands(const Subject *subject, double x[3]) {
  for (int i = 0; i < 3; i++) {
    double whole = (double)(random_bits() >> (11 + random_below(53)));
    x[i] = is_integer(subject, i) ? (random_below(2) ? whole : 0 - whole) : random_value(subject->from);
  }
  // Terms that nearly cancel, or nearly tie.
  if (!is_integer(subject, 1) && !random_below(3))
    x[1] = stepped(subject->from, random_below(2) ? x[0] : -x[0], (int64_t)random_below(5) - 2);
  if (subject->op == OP_FMA && !random_below(3))
    x[2] = stepped(subject->from, -oracle(OP_FMUL, subject->from, ROUND_NEAREST, x),
                   (int64_t)random_below(3) - 1);
}

static void circuits_are_right_on_edges_and_samples(void **) {
  static const Op ops[] = {OP_FADD, OP_FMUL,  OP_FDIV,   OP_FREM,   OP_FMA,
                           OP_SQRT, OP_LDEXP, OP_SITOFP, OP_FPTRUNC};
  Arena arena = {0};
  for (size_t i = 0; i < COUNT_OF(ops); i++)
    for (int sample = 0; sample < SAMPLES; sample++) {
      const FpFormat *format = &fp_formats[sample % (ops[i] == OP_FREM && sample > 40 ? 3 : 4)];
      Subject subject = {ops[i], format,
                         .from = ops[i] == OP_FPTRUNC ? &fp_formats[random_below(4)] : format};
      double x[3];
      choose_operands(&subject, x);
      check(subject, x, sample % 3 ? 0 : (unsigned)random_below(8), &arena);
    }
  arena_free(&arena);
}

static void narrowing_a_wider_result_rounds_as_often_as_written(void **) {
  static const Op ops[] = {OP_FADD, OP_FMUL, OP_FDIV, OP_FREM, OP_SQRT};
  Arena arena = {0};
  for (int sample = 0; sample < 10 * SAMPLES; sample++) {
    arena_reset(&arena);
    const FpFormat *narrow = &fp_formats[random_below(3)],
                   *wide = &fp_formats[FORMAT_FLOAT + random_below(2)];
    Subject subject = {ops[random_below(COUNT_OF(ops))], wide, narrow, .terms = terms_open(&arena)};
    Terms *terms = subject.terms;
    Term inputs[2];
    double x[3];
    choose_operands(&subject, x);
    for (int i = 0; i < 2; i++)
      subject.operands[i] = number_converted(
          terms, wide, narrow, inputs[i] = term_variable(terms, narrow->bits, ROLE_NUMBER, NULL));
    Term result = number_converted(terms, narrow, wide, built(&subject));
    uint64_t *values = NEW(&arena, uint64_t, terms->nodes.count);
    for (int i = 0; i < 2; i++)
      values[inputs[i]] = format_bits(narrow, x[i]);
    evaluate_terms(terms, cone_of(terms, result, &arena), values);
    double truth =
        oracle(OP_FPTRUNC, narrow, ROUND_NEAREST, (double[3]){oracle(subject.op, wide, ROUND_NEAREST, x)});
    assert_true(isnan(truth) ? isnan(format_value(narrow, values[result]))
                             : values[result] == format_bits(narrow, truth));
  }
  arena_free(&arena);
}

enum { STEPS = 14, WIDTH = 8 };

// Each step has its term, and its value as the operation alone defines it.
typedef struct {
  Terms *terms;
  Term made[3 + STEPS];
  uint64_t values[3 + STEPS][VALUES_OF_A_FORMULA];
  uint32_t count;
} Formula;

static uint32_t operand_of_width(Formula *formula, uint32_t width) {
  uint32_t chosen = NONE;
  for (uint32_t i = 0, seen = 0; i < formula->count; i++)
    chosen = width_of(formula->terms, formula->made[i]) == width && !random_below(++seen) ? i : chosen;
  return chosen;
}

static void add_step(Formula *formula) {
  static const TermOp ops[] = {T_NOT,        T_AND,         T_AND,           T_XOR,       T_ITE,
                               T_ITE,        T_EQUAL,       T_EQUAL,         T_BELOW,     T_EXTRACT,
                               T_EXTRACT,    T_CONCAT,      T_ADD,           T_ADD,       T_SUBTRACT,
                               T_PRODUCT,    T_QUOTIENT,    T_SIGN_EXTEND,   T_REMAINDER, T_CONSTANT,
                               T_SHIFT_LEFT, T_SHIFT_RIGHT, T_PRODUCT_WRAPS, T_CONSTANT};
  Terms *terms = formula->terms;
  TermOp op = ops[random_below(COUNT_OF(ops))];
  uint32_t places[3] = {(uint32_t)random_below(formula->count)},
           width = width_of(terms, formula->made[places[0]]);
  places[1] = op == T_CONCAT ? (uint32_t)random_below(formula->count) : operand_of_width(formula, width);
  if (op == T_ITE) {
    places[2] = places[0];
    places[0] = operand_of_width(formula, 1);
  }
  uint32_t arity = op == T_CONSTANT                                        ? 0
                   : op == T_ITE                                           ? 3
                   : op == T_NOT || op == T_EXTRACT || op == T_SIGN_EXTEND ? 1
                                                                           : 2;
  Node node = {(uint8_t)op, .width = width};
  for (uint32_t i = 0; i < arity; i++)
    node.operands[i] = formula->made[places[i]];
  node.detail = op == T_EXTRACT         ? random_below(width)
                : op == T_PRODUCT_WRAPS ? random_below(2)
                : op == T_CONSTANT      ? (random_below(7) - 2) & bit_mask(width)
                                        : 0;
  node.width = op == T_EQUAL || op == T_BELOW || op == T_PRODUCT_WRAPS ? 1
               : op == T_EXTRACT     ? 1 + (uint32_t)random_below(width - node.detail)
               : op == T_SIGN_EXTEND ? width + 3
               : op == T_CONCAT      ? width + width_of(terms, node.operands[1])
                                     : width;
  if (node.width > 64)
    return;
  for (int i = 0; i < VALUES_OF_A_FORMULA; i++)
    formula->values[formula->count][i] =
        node_value(terms, &node, formula->values[places[0]][i], formula->values[places[1]][i],
                   formula->values[places[2]][i]);
  formula->made[formula->count++] = op == T_CONSTANT
                                        ? term_constant(terms, width, node.detail)
                                        : term_make(terms, op, node.width, node.operands[0], node.operands[1],
                                                    node.operands[2], node.detail);
}

static void simpler_terms_and_their_circuits_keep_their_values(void **) {
  Arena arena = {0};
  for (int round = 0; round < FORMULAS; round++) {
    arena_reset(&arena);
    Formula formula = {terms_open(&arena), .count = 3};
    Terms *terms = formula.terms;
    for (int i = 0; i < 3; i++) {
      formula.made[i] = term_variable(terms, i ? WIDTH : 1, ROLE_NUMBER, NULL);
      for (int k = 0; k < VALUES_OF_A_FORMULA; k++)
        formula.values[i][k] = (k % 2 ? random_bits() : random_below(5) - 1) & bit_mask(i ? WIDTH : 1);
    }
    for (int step = 0; step < STEPS; step++)
      add_step(&formula);
    for (uint32_t step = 3; step < formula.count; step++) {
      uint64_t *values = NEW(&arena, uint64_t, terms->nodes.count), k = random_below(VALUES_OF_A_FORMULA);
      for (int i = 0; i < 3; i++)
        values[formula.made[i]] = formula.values[i][k];
      evaluate_terms(terms, cone_of(terms, formula.made[step], &arena), values);
      assert_int_equal(values[formula.made[step]], formula.values[step][k]);
      assert_int_equal(by_circuit(terms, formula.made[step], values, &arena), formula.values[step][k]);
    }
  }
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(unary_circuits_are_right_for_every_half),
                                     cmocka_unit_test(circuits_are_right_on_edges_and_samples),
                                     cmocka_unit_test(narrowing_a_wider_result_rounds_as_often_as_written),
                                     cmocka_unit_test(simpler_terms_and_their_circuits_keep_their_values)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
