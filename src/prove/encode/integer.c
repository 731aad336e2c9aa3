// Integer instructions, and compares of integers and pointers.
#include "prove/encode/encoder.h"

static Term if_flag(const LaneTerms *work, uint32_t flag, Term condition) {
  return work->instruction->flags & flag ? condition : NEVER;
}

static TermLane unless_wrapped(Terms *terms, const LaneTerms *work, Term bits, Term as_unsigned,
                               Term as_signed) {
  TermLane lane = plain_lane(bits);
  lane.poison = term_or(terms, if_flag(work, FLAG_NUW, as_unsigned), if_flag(work, FLAG_NSW, as_signed));
  return lane;
}

static TermLane poison_if(Term condition, Term bits) {
  TermLane lane = plain_lane(bits);
  lane.poison = condition;
  return lane;
}

static TermLane sum(Terms *terms, const LaneTerms *work, Term a, Term b) {
  bool adds = work->op == OP_ADD;
  Term result = term_binary(terms, adds ? T_ADD : T_SUBTRACT, a, b);
  if (!(work->instruction->flags & (FLAG_NSW | FLAG_NUW)))
    return plain_lane(result);
  Term sign = term_sign(terms, a), is_mixed = term_xor(terms, sign, term_sign(terms, b)),
       has_turned = term_xor(terms, sign, term_sign(terms, result)),
       carries = adds ? term_below(terms, result, comes_first(terms, a, b) ? a : b) : term_below(terms, a, b);
  return unless_wrapped(terms, work, result, carries,
                        term_and(terms, has_turned, adds ? term_not(terms, is_mixed) : is_mixed));
}

static Term shift_keeping_sign(Terms *terms, Term a, Term amount) {
  Term filler = term_resize(terms, term_sign(terms, a), width_of(terms, a), true);
  return term_xor(terms, filler, term_binary(terms, T_SHIFT_RIGHT, term_xor(terms, a, filler), amount));
}

static TermLane shift(Terms *terms, const LaneTerms *work, Term a, Term amount) {
  Term is_far = term_at_most(terms, term_like(terms, a, work->type->bits), amount),
       result = work->op == OP_ASHR
                    ? shift_keeping_sign(terms, a, amount)
                    : term_binary(terms, work->op == OP_SHL ? T_SHIFT_LEFT : T_SHIFT_RIGHT, a, amount),
       loses = term_differ(
           terms, a, term_binary(terms, work->op == OP_SHL ? T_SHIFT_RIGHT : T_SHIFT_LEFT, result, amount)),
       loses_sign = term_differ(terms, a, shift_keeping_sign(terms, result, amount));
  TermLane lane = unless_wrapped(terms, work, result, loses, loses_sign);
  lane.poison = term_or(terms, is_far, term_or(terms, lane.poison, if_flag(work, FLAG_EXACT, loses)));
  return lane;
}

static Term is_least(Terms *terms, Term a) {
  uint32_t width = width_of(terms, a);
  return term_equal(terms, a,
                    width > 1 ? term_concat(terms, ALWAYS, term_constant(terms, width - 1, 0)) : ALWAYS);
}

static TermLane divide(Encoder *encoder, const LaneTerms *work, Term a, Term b) {
  Terms *terms = encoder->terms;
  bool is_signed = op_has(work->op, IS_SIGNED);
  add_undefined(encoder, term_or(terms, work->operands[1].poison, term_equals(terms, b, 0)));
  Term a_sign = is_signed ? term_sign(terms, a) : NEVER, b_sign = is_signed ? term_sign(terms, b) : NEVER,
       may_be_least = is_signed ? term_or(terms, work->operands[0].poison, is_least(terms, a)) : NEVER;
  add_undefined(encoder, term_and(terms, may_be_least, term_equals(terms, term_not(terms, b), 0)));
  a = term_negate_if(terms, a_sign, a);
  b = term_negate_if(terms, b_sign, b);
  Term rest = term_binary(terms, T_REMAINDER, a, b), sign = term_xor(terms, a_sign, b_sign);
  if (work->op == OP_UREM || work->op == OP_SREM)
    return plain_lane(term_negate_if(terms, a_sign, rest));
  Term is_inexact = if_flag(work, FLAG_EXACT, term_not(terms, term_equals(terms, rest, 0)));
  return poison_if(is_inexact, term_negate_if(terms, sign, term_binary(terms, T_QUOTIENT, a, b)));
}

static Term funnel(Terms *terms, const LaneTerms *work, Term a, Term b) {
  Term width = term_like(terms, a, work->type->bits),
       turn = work->type->bits > 1 ? term_binary(terms, T_REMAINDER, work->operands[2].bits, width) : NEVER,
       rest = term_subtract(terms, width, turn),
       high = term_binary(terms, T_SHIFT_LEFT, a, work->op == OP_FSHL ? turn : rest);
  return term_or(terms, high, term_binary(terms, T_SHIFT_RIGHT, b, work->op == OP_FSHL ? rest : turn));
}

static Term compare(Terms *terms, unsigned predicate, Term a, Term b) {
  unsigned outcomes = predicate & CMP_ORDERED;
  if (outcomes == CMP_EQUAL)
    return term_equal(terms, a, b);
  if (outcomes == CMP_GREATER)
    return compare(terms, predicate_swapped(predicate), b, a);
  if (outcomes == CMP_LESS)
    return predicate & CMP_SIGNED ? term_signed_below(terms, a, b) : term_below(terms, a, b);
  return term_not(terms, compare(terms, predicate ^ CMP_ORDERED, a, b));
}

static TermLane resize(Terms *terms, const LaneTerms *work, Term a) {
  uint32_t width = width_of(terms, a);
  Term result = term_resize(terms, a, work->type->bits, work->op == OP_SEXT);
  if (work->op != OP_TRUNC)
    return poison_if(if_flag(work, FLAG_NNEG, term_sign(terms, a)), result);
  Term as_unsigned = term_differ(terms, a, term_resize(terms, result, width, false));
  return unless_wrapped(terms, work, result, as_unsigned,
                        term_differ(terms, a, term_resize(terms, result, width, true)));
}

static TermLane count_bits(Terms *terms, Op op, Term a, Term zero_is_poison) {
  if (op == OP_CTPOP)
    return plain_lane(term_count_ones(terms, a));
  Term poison = term_and(terms, zero_is_poison, term_equals(terms, a, 0)),
       less_one = term_subtract(terms, a, term_like(terms, a, 1));
  return poison_if(poison, op == OP_CTLZ ? term_leading_zeros(terms, a)
                                         : term_count_ones(terms, term_unless(terms, less_one, a)));
}

TermLane encode_integer(Encoder *encoder, const LaneTerms *work) {
  Terms *terms = encoder->terms;
  Op op = work->op;
  Term a = work->operands[0].bits, b = work->operands[1].bits;
  if (op_has(op, DIVIDES))
    return divide(encoder, work, a, b);
  if (op_has(op, SHIFTS))
    return shift(terms, work, a, b);
  if (op_has(op, RESIZES))
    return resize(terms, work, a);
  switch (op) {
  case OP_ADD:
  case OP_SUB: return sum(terms, work, a, b);
  case OP_MUL: {
    Term product = term_binary(terms, T_PRODUCT, a, b),
         as_unsigned = term_make(terms, T_PRODUCT_WRAPS, 1, a, b, NEVER, 0);
    return unless_wrapped(terms, work, product, as_unsigned,
                          term_make(terms, T_PRODUCT_WRAPS, 1, a, b, NEVER, 1));
  }
  case OP_AND: return plain_lane(term_and(terms, a, b));
  case OP_XOR: return plain_lane(term_xor(terms, a, b));
  case OP_OR: {
    Term overlap =
        if_flag(work, FLAG_DISJOINT, term_not(terms, term_equals(terms, term_and(terms, a, b), 0)));
    return poison_if(overlap, term_or(terms, a, b));
  }
  case OP_ABS: {
    Term poison = term_and(terms, b, is_least(terms, a));
    return poison_if(poison, term_negate_if(terms, term_sign(terms, a), a));
  }
  case OP_FSHL:
  case OP_FSHR: return plain_lane(funnel(terms, work, a, b));
  case OP_CTLZ:
  case OP_CTTZ:
  case OP_CTPOP: return count_bits(terms, op, a, b);
  case OP_ICMP: {
    Term is_mixed = term_sign(terms, term_xor(terms, a, b));
    note_leak(encoder, work->operands[0]);
    note_leak(encoder, work->operands[1]);
    return poison_if(if_flag(work, FLAG_SAMESIGN, is_mixed),
                     compare(terms, work->instruction->predicate, a, b));
  }
  default: {
    unsigned order =
        (op == OP_SMIN || op == OP_UMIN ? CMP_LESS : CMP_GREATER) | (op_has(op, IS_SIGNED) ? CMP_SIGNED : 0);
    put_in_order(terms, &a, &b);
    return plain_lane(term_ite(terms, compare(terms, order, a, b), a, b));
  }
  }
}
