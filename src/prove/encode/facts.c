// The dataflow's sets as terms: for assumptions, and for what its rules know of math functions.
#include "domain/lanewise.h"
#include "prove/encode/encoder.h"

static Term is_between(Terms *terms, Term x, uint64_t first, uint64_t last) {
  Term from_first = term_at_most(terms, term_like(terms, x, first), x);
  return term_and(terms, from_first, term_at_most(terms, x, term_like(terms, x, last)));
}

static Term is_in_set(Terms *terms, const FpSet *set, const FpFormat *format, Term bits) {
  Term size = size_of(terms, format, bits), within[2];
  for (int sign = 0; sign < 2; sign++)
    within[sign] = is_between(terms, size, format_bits(format, set->side[sign].low),
                              format_bits(format, set->side[sign].high));
  Term is_within = term_ite(terms, term_sign(terms, bits), within[1], within[0]),
       if_sized = term_implies(terms, is_sized(terms, format, bits), is_within);
  return term_and(terms, if_sized, has_class(terms, format, bits, set->classes));
}

Term keeps_to_fact(Terms *terms, const Fact *fact, const IrType *type, Term bits) {
  Fact any = fact_any(type, 0);
  if (!type_is_number(type) || type->bits > 64 || fact_has_same_values(fact, &any, type))
    return ALWAYS;
  if (type_is_fp(type))
    return is_in_set(terms, &fact->fp, format_of(type), bits);
  Term is_within = NEVER;
  for (int sign = 0; sign < 2; sign++)
    if (!range_is_empty(fact->integer.half[sign]))
      is_within =
          term_or(terms, is_within,
                  is_between(terms, bits, fact->integer.half[sign].first, fact->integer.half[sign].last));
  return is_within;
}

enum { MAX_CASES = 9 };

// One set for a constant, and otherwise one for each class. Returns how many there are.
static uint32_t cases_of(const Terms *terms, const IrType *type, Term x, Fact cases[MAX_CASES]) {
  static const unsigned classes[MAX_CASES] = {FC_NAN,   FC_NINF, FC_NNORM, FC_NSUB, FC_NZERO,
                                              FC_PZERO, FC_PSUB, FC_PNORM, FC_PINF};
  uint64_t bits = node_of(terms, x).detail;
  if (!type_is_fp(type)) {
    *cases = is_constant(terms, x) ? (Fact){.integer = int_constant(type->bits, bits)} : fact_any(type, 0);
    return 1;
  }
  if (is_constant(terms, x)) {
    *cases = (Fact){.fp = fp_of_value(format_of(type), format_value(format_of(type), bits))};
    return 1;
  }
  for (uint32_t i = 0; i < MAX_CASES; i++)
    cases[i] = (Fact){.fp = fp_of_classes(format_of(type), classes[i])};
  return MAX_CASES;
}

void add_math_axioms(Encoder *encoder, const LaneTerms *work, const Term operands[3], Term result) {
  enum { MAX_TERMS_WITH_AXIOMS = 20000 };
  Terms *terms = encoder->terms;
  if (work->operand_count > 2 || terms->nodes.count > MAX_TERMS_WITH_AXIOMS)
    return;
  // The term is shared with calls that have other flags, and what these allow is no part of it.
  LaneStep lane = {{.op = (uint8_t)work->op,
                    .dialect = work->instruction->dialect,
                    .rounding = ROUND_NEAREST,
                    .env = encoder->function->env.fp,
                    .operand_count = work->operand_count & 3},
                   .type = work->type};
  Fact cases[2][MAX_CASES];
  uint32_t counts[2] = {1, 1};
  for (uint32_t i = 0; i < work->operand_count; i++)
    counts[i] = cases_of(terms, lane.operand_types[i] = work->operand_types[i], operands[i], cases[i]);
  for (uint32_t pair = 0; pair < counts[0] * counts[1]; pair++) {
    Term applies = ALWAYS;
    for (uint32_t i = 0; i < work->operand_count; i++) {
      lane.operands[i] = &cases[i][i ? pair / counts[0] : pair % counts[0]];
      if (counts[i] > 1)
        applies =
            term_and(terms, applies,
                     has_class(terms, format_of(work->type), operands[i], lane.operands[i]->fp.classes));
    }
    Fact fact;
    evaluate_lane(&lane, &fact);
    fact.fp.classes |= fp_has(&fact.fp, FC_NAN) ? FC_NAN : 0;
    Term holds = fact.fp.classes ? keeps_to_fact(terms, &fact, work->type, result) : ALWAYS;
    encoder->encoding->axioms =
        term_and(terms, encoder->encoding->axioms, term_implies(terms, applies, holds));
  }
}
