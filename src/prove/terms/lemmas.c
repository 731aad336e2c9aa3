// What the solver is told of a costly operation before it is given the circuit. Most rewrites need no more.
// The lemmas settle all operands that are zero, infinite or NaN, which the circuits therefore leave out.
#include "prove/terms/numbers.h"

typedef struct {
  Terms *terms;
  const FpFormat *format;
  Term all;
  Term is_open; // no special case has applied so far
  Term result;
} Lemmas;

static void imply(Lemmas *lemmas, Term condition, Term conclusion) {
  Terms *terms = lemmas->terms;
  lemmas->all = term_and(terms, lemmas->all,
                         term_implies(terms, term_and(terms, lemmas->is_open, condition), conclusion));
}

// The first case that applies gives the result, and later lemmas hold only where none does.
static void special_case(Lemmas *lemmas, Term condition, Term result) {
  imply(lemmas, condition, term_equal(lemmas->terms, lemmas->result, result));
  lemmas->is_open = term_unless(lemmas->terms, lemmas->is_open, condition);
}

static void special_size(Lemmas *lemmas, Term one, Term other, double size) {
  Term result = term_resize(lemmas->terms, size_term(lemmas->terms, lemmas->format, size),
                            width_of(lemmas->terms, lemmas->result), false);
  special_case(lemmas, term_or(lemmas->terms, one, other), result);
}

// Rounding keeps order: if `a` is at most `b`, so is `x` at most `y`, and likewise at least.
static void follows_order(Lemmas *lemmas, Term a, Term b, Term x, Term y) {
  for (int turn = 0; turn < 2; turn++) {
    Term condition = term_at_most(lemmas->terms, turn ? a : b, turn ? b : a);
    imply(lemmas, condition, term_at_most(lemmas->terms, turn ? x : y, turn ? y : x));
  }
}

typedef struct {
  Term size, is_nan, is_infinite, is_zero;
} Kinds;

static Kinds kinds_of(const Lemmas *lemmas, Term x) {
  Terms *terms = lemmas->terms;
  Kinds kinds = {size_of(terms, lemmas->format, x), is_nan(terms, lemmas->format, x),
                 is_infinite(terms, lemmas->format, x), is_zero(terms, lemmas->format, x)};
  return kinds;
}

static void invalid_product(Lemmas *lemmas, Kinds a, Kinds b) {
  Term one_way = term_and(lemmas->terms, a.is_infinite, b.is_zero);
  special_size(lemmas, one_way, term_and(lemmas->terms, a.is_zero, b.is_infinite), NAN);
}

static void describe_sum(Lemmas *lemmas, Kinds a, Kinds b, Term subtracts) {
  Terms *terms = lemmas->terms;
  Term result = lemmas->result, larger = term_ite(terms, term_below(terms, a.size, b.size), b.size, a.size);
  special_size(lemmas, term_and(terms, subtracts, term_and(terms, a.is_infinite, b.is_infinite)), NEVER, NAN);
  special_size(lemmas, a.is_infinite, b.is_infinite, INFINITY);
  special_case(lemmas, term_or(terms, a.is_zero, b.is_zero), larger);
  Term cancels = term_equal(terms, a.size, b.size);
  imply(lemmas, subtracts, term_equal(terms, cancels, term_equals(terms, result, 0)));
  imply(lemmas, subtracts, term_at_most(terms, result, larger));
  Term grows = term_at_most(terms, larger, result);
  imply(lemmas, term_not(terms, subtracts), grows);
}

static void describe_fused(Lemmas *lemmas, Kinds a, Kinds b, Term sign, Term addend) {
  Terms *terms = lemmas->terms;
  Kinds c = kinds_of(lemmas, addend);
  Term subtracts = term_xor(terms, sign, term_sign(terms, addend)),
       has_infinity = term_or(terms, a.is_infinite, b.is_infinite),
       infinity = term_concat(terms, sign, size_term(terms, lemmas->format, INFINITY)),
       plus_zero =
           number_sum(terms, lemmas->format, term_concat(terms, sign, term_like(terms, a.size, 0)), addend);
  invalid_product(lemmas, a, b);
  special_size(lemmas, c.is_nan, term_and(terms, subtracts, term_and(terms, has_infinity, c.is_infinite)),
               NAN);
  special_case(lemmas, has_infinity, infinity);
  special_case(lemmas, term_or(terms, c.is_infinite, term_or(terms, a.is_zero, b.is_zero)), plus_zero);
  Term size = size_of(terms, lemmas->format, lemmas->result), adds = term_not(terms, subtracts);
  imply(lemmas, adds, term_equal(terms, term_sign(terms, lemmas->result), sign));
  imply(lemmas, adds, term_at_most(terms, c.size, size));
}

static void describe_fp(Lemmas *lemmas, Node node) {
  Terms *terms = lemmas->terms;
  Kinds a = kinds_of(lemmas, node.operands[0]),
        b = node.op == T_FP_ROOT ? a : kinds_of(lemmas, node.operands[1]);
  Term one = size_term(terms, lemmas->format, 1), result = lemmas->result;
  special_size(lemmas, a.is_nan, b.is_nan, NAN);
  if (node.op == T_FP_SUM) {
    describe_sum(lemmas, a, b, node.operands[2]);
  } else if (node.op == T_FP_FUSED) {
    describe_fused(lemmas, a, b, term_sign(terms, node.operands[0]), node.operands[2]);
  } else if (node.op == T_FP_PRODUCT) {
    invalid_product(lemmas, a, b);
    special_size(lemmas, a.is_infinite, b.is_infinite, INFINITY);
    special_size(lemmas, a.is_zero, b.is_zero, 0);
    follows_order(lemmas, b.size, one, result, a.size);
    follows_order(lemmas, a.size, one, result, b.size);
  } else if (node.op == T_FP_QUOTIENT) {
    Term are_zeros = term_and(terms, a.is_zero, b.is_zero);
    special_size(lemmas, are_zeros, term_and(terms, a.is_infinite, b.is_infinite), NAN);
    special_size(lemmas, a.is_infinite, b.is_zero, INFINITY);
    special_size(lemmas, a.is_zero, b.is_infinite, 0);
    follows_order(lemmas, one, b.size, result, a.size);
    follows_order(lemmas, a.size, b.size, result, one);
  } else if (node.op == T_FP_REMAINDER) {
    special_size(lemmas, a.is_infinite, b.is_zero, NAN);
    special_case(lemmas, term_below(terms, a.size, b.size), a.size);
    special_size(lemmas, term_equal(terms, a.size, b.size), NEVER, 0);
    imply(lemmas, ALWAYS, term_below(terms, result, b.size));
  } else {
    special_case(lemmas, term_or(terms, a.is_zero, a.is_infinite), a.size);
    follows_order(lemmas, a.size, one, result, one);
    follows_order(lemmas, one, a.size, result, a.size);
  }
  imply(lemmas, ALWAYS, term_not(terms, is_nan(terms, lemmas->format, result)));
}

static void describe_integer(Lemmas *lemmas, Node node) {
  Terms *terms = lemmas->terms;
  Term a = node.operands[0], b = node.operands[1], zero = term_like(terms, a, 0);
  special_case(lemmas, term_equal(terms, b, zero),
               node.op == T_PRODUCT    ? zero
               : node.op == T_QUOTIENT ? term_not(terms, zero)
                                       : a);
  special_case(lemmas, term_equal(terms, a, zero), zero);
  special_case(lemmas, term_equals(terms, b, 1), node.op == T_REMAINDER ? zero : a);
  if (node.op == T_PRODUCT)
    special_case(lemmas, term_equals(terms, a, 1), b);
  else
    imply(lemmas, ALWAYS, term_below(terms, lemmas->result, node.op == T_REMAINDER ? b : a));
}

static Lemmas describe(Terms *terms, Term costly) {
  Node node = node_of(terms, costly);
  bool is_fp = node.op <= T_FP_FUSED;
  Lemmas lemmas = {terms, is_fp ? &fp_formats[node.detail] : NULL, ALWAYS, ALWAYS, costly};
  if (node.op < FIRST_UNINTERPRETED)
    (is_fp ? describe_fp : describe_integer)(&lemmas, node);
  return lemmas;
}

Term has_regular_operands(Terms *terms, Term costly) { return describe(terms, costly).is_open; }
Term lemmas_of(Terms *terms, Term costly) { return describe(terms, costly).all; }
