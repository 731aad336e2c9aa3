// FP instructions: flags, denormal modes and the choice of a NaN, around the operations on numbers.
#include "prove/encode/encoder.h"

static bool is_exact_dialect(const IrValue *instruction) {
  return instruction->dialect == DIALECT_INSTRUCTION || instruction->dialect == DIALECT_INTRINSIC ||
         instruction->dialect == DIALECT_LIBM;
}

static bool is_math_function(Op op) {
  const char *signature = operations[op].signature;
  return op_family(op) == FAMILY_ARITHMETIC && !strpbrk(signature, "*p") && signature[2] == 'f';
}

bool has_fp_terms(const IrValue *instruction, Op op) {
  if (op_has(op, SETS_SIGN) || (op == OP_IS_FPCLASS && instruction->dialect == DIALECT_INTRINSIC))
    return true;
  if (instruction->dialect == DIALECT_CONSTRAINED || instruction->rounding != ROUND_NEAREST)
    return false;
  if (!is_exact_dialect(instruction))
    return is_math_function(op);
  return op_family(op) == FAMILY_DERIVED ? op == OP_FMULADD : op != OP_FROM_HALF_BITS;
}

TermLane with_any_zero(Encoder *encoder, const IrValue *instruction, const IrType *type, TermLane lane) {
  Terms *terms = encoder->terms;
  if (!(instruction->flags & FLAG_NSZ) || !type_is_fp(type))
    return lane;
  const FpFormat *format = format_of(type);
  Term zero = is_zero(terms, format, lane.number);
  if (zero == NEVER)
    return lane;
  Term sign = new_choice(encoder, CHOICE_ZERO_SIGN, 1, size_of(terms, format, lane.number));
  lane.bits =
      with_sign_of(terms, format, term_ite(terms, zero, sign, term_sign(terms, lane.bits)), lane.bits);
  lane.number =
      with_sign_of(terms, format, term_ite(terms, zero, sign, term_sign(terms, lane.number)), lane.number);
  return lane;
}

// A mode that is not known is one more input, the same for both functions.
static Term mode_is(Encoder *encoder, const IrType *type, bool is_input, unsigned handling, unsigned wanted) {
  if (!(handling & wanted) || handling == wanted)
    return handling == wanted;
  Term is_so = shared_lane(encoder->encoding,
                           str_hash(STR("denormals")) + 16 * wanted + 2 * type->kind + is_input, NULL, 1)
                   ->poison;
  add_doubt(encoder->encoding, is_so, "if subnormals are flushed, which the text leaves open");
  return is_so;
}

// Flushing an input is required, and flushing a result is allowed.
static Term flushed(Encoder *encoder, const IrType *type, Term x, bool is_input, bool is_sure) {
  Terms *terms = encoder->terms;
  const FpFormat *format = format_of(type);
  DenormalMode mode = env_denormals(encoder->function->env.fp, type);
  unsigned handling = is_input ? mode.input : mode.output;
  if (handling == DENORMAL_KEPT)
    return x;
  Term drops_sign = mode_is(encoder, type, is_input, handling, DENORMAL_POSITIVE_ZERO),
       flushes = term_or(terms, drops_sign, mode_is(encoder, type, is_input, handling, DENORMAL_SIGNED_ZERO)),
       size = size_of(terms, format, x);
  flushes = term_and(terms, flushes, has_class(terms, format, x, FC_SUB));
  if (!is_sure)
    flushes = term_and(terms, flushes, new_choice(encoder, CHOICE_WAY, 1, size));
  Term sign = term_unless(terms, term_sign(terms, x), term_and(terms, flushes, drops_sign));
  return term_concat(terms, sign, term_ite(terms, flushes, term_like(terms, size, 0), size));
}

// Its highest digits, or all of them with zeros after.
static Term fraction_as(Terms *terms, const FpFormat *to, const FpFormat *from, Term bits) {
  uint32_t wanted = (uint32_t)to->precision - 1, own = (uint32_t)from->precision - 1, kept = MIN(wanted, own);
  Term fraction = term_extract(terms, bits, own - kept, kept);
  return wanted > own ? term_concat(terms, fraction, term_constant(terms, wanted - own, 0)) : fraction;
}

// Any sign, and the preferred payload or an operand's, quieted or not.
static Term chosen_nan(Encoder *encoder, const LaneTerms *work, Term key) {
  Terms *terms = encoder->terms;
  const FpFormat *format = format_of(work->type);
  uint32_t width = (uint32_t)format->precision - 1, order[3] = {0, 1, 2};
  Term preferred = term_constant(terms, width, sign_bit(width)), fraction = preferred;
  if (work->operand_count > 1 && comes_first(terms, work->operands[1].number, work->operands[0].number)) {
    order[0] = 1;
    order[1] = 0;
  }
  for (uint32_t i = 0; i < work->operand_count; i++) {
    const IrType *type = work->operand_types[order[i]];
    TermLane operand = work->operands[order[i]];
    Term has_nan = type_is_fp(type) ? is_nan(terms, format_of(type), operand.number) : NEVER;
    if (has_nan == NEVER)
      continue;
    Term own = fraction_as(terms, format, format_of(type), operand.bits);
    if (format_of(type)->precision > format->precision)
      has_nan = term_unless(terms, has_nan, term_equals(terms, own, 0));
    for (int is_quieted = 1; is_quieted >= (work->op == OP_CANONICALIZE); is_quieted--) {
      Term offered = term_ite(
          terms, has_nan,
          is_quieted ? term_concat(terms, ALWAYS, term_extract(terms, own, 0, width - 1)) : own, preferred);
      fraction = term_ite(terms, new_choice(encoder, CHOICE_NAN, 1, key), offered, fraction);
    }
  }
  Term size = term_concat(terms, term_constant(terms, format->bits - 1 - width, UINT64_MAX), fraction);
  return term_concat(terms, new_choice(encoder, CHOICE_NAN, 1, key), size);
}

// LangRef has a signalling NaN give a NaN, and also lets it count as a quiet one.
static Term yields_to_signalling(Encoder *encoder, const LaneTerms *work, Term key) {
  Terms *terms = encoder->terms;
  Term signals = NEVER;
  for (int i = 0; i < 2 && !(work->instruction->flags & FLAG_NNAN); i++)
    signals =
        term_or(terms, signals, has_class(terms, format_of(work->type), work->operands[i].bits, FC_SNAN));
  if (signals == NEVER)
    return NEVER;
  signals = term_and(terms, signals, new_choice(encoder, CHOICE_WAY, 1, key));
  if (encoder->behaviour->is_target)
    add_doubt(encoder->encoding, signals,
              "if `minnum` or `maxnum` gives a NaN for a signalling NaN and a number, as some targets do");
  return signals;
}

static Term extreme(Encoder *encoder, const LaneTerms *work, Term x, Term y) {
  Terms *terms = encoder->terms;
  const FpFormat *format = format_of(work->type);
  NanPolicy policy = operations[work->op].nan_policy;
  put_in_order(terms, &x, &y);
  Term is_ordered = number_precedes(terms, format, x, y), nan = term_like(terms, x, quiet_nan_size(format)),
       result = op_has(work->op, IS_MAXIMUM) ? term_ite(terms, is_ordered, y, x)
                                             : term_ite(terms, is_ordered, x, y),
       key = result, are_zeros = term_and(terms, is_zero(terms, format, x), is_zero(terms, format, y));
  if (policy == NANS_QUIET_IGNORED && are_zeros != NEVER) {
    Term either =
        term_ite(terms, new_choice(encoder, CHOICE_WAY, 1, key), term_sign(terms, x), term_sign(terms, y));
    result =
        with_sign_of(terms, format, term_ite(terms, are_zeros, either, term_sign(terms, result)), result);
  }
  result = term_ite(terms, is_nan(terms, format, y), policy == NANS_PASSED ? nan : x, result);
  result = term_ite(terms, is_nan(terms, format, x), policy == NANS_PASSED ? nan : y, result);
  return term_ite(terms, policy == NANS_QUIET_IGNORED ? yields_to_signalling(encoder, work, key) : NEVER, nan,
                  result);
}

// So many ulps larger or smaller, between zero and infinity.
static Term with_error(Encoder *encoder, const FpFormat *format, Term x, Term is_inexact) {
  enum { ERROR_BITS = 5 };
  Terms *terms = encoder->terms;
  Term size = size_of(terms, format, x), infinity = size_term(terms, format, INFINITY),
       error = term_resize(terms, new_choice(encoder, CHOICE_ERROR, ERROR_BITS, x), format->bits - 1, true),
       moved = term_add(terms, size, error),
       stays = term_or(terms, is_nan(terms, format, x), term_below(terms, infinity, moved)),
       sign = term_sign(terms, x);
  return term_concat(terms, sign, term_ite(terms, term_unless(terms, is_inexact, stays), moved, size));
}

static Term math_term(Terms *terms, Op op, const FpFormat *format, Dialect library, const Term x[3]) {
  bool is_odd = op == OP_SIN || op == OP_TAN || op == OP_SINH || op == OP_TANH || op == OP_ASIN ||
                op == OP_ATAN || op == OP_ASINH || op == OP_ATANH || op == OP_ERF || op == OP_CBRT,
       is_symmetric = library == DIALECT_LIBM && (is_odd || op == OP_COS || op == OP_COSH);
  Term result =
      term_make(terms, T_MATH, format->bits, is_symmetric ? with_sign_of(terms, format, NEVER, x[0]) : x[0],
                x[1], x[2], math_detail(op, kind_of(format), library));
  return is_symmetric && is_odd
             ? term_ite(terms, term_sign(terms, x[0]), negated(terms, format, result), result)
             : result;
}

// What computes the same real number, and no less exactly; otherwise the result itself.
static Term simpler_form(Terms *terms, Op op, const FpFormat *format, const Term x[3], Term result) {
  Term one = term_like(terms, result, format_bits(format, 1)),
       two = term_like(terms, result, format_bits(format, 2));
  // An evaluator also gives NaN where it does not know.
  Term folded = is_constant(terms, x[0]) && is_constant(terms, x[1])
                    ? substitute(&(Substitution){terms, .evaluates = true}, result)
                    : NONE;
  if (folded != NONE)
    return is_nan(terms, format, folded) == NEVER ? folded : result;
  if (op != OP_POW)
    return result;
  if (x[0] == two || term_is(terms, x[0], format_bits(format, 10)))
    return math_term(terms, x[0] == two ? OP_EXP2 : OP_EXP10, format, DIALECT_LIBM, (Term[3]){x[1]});
  return x[0] == one || is_zero(terms, format, x[1]) == ALWAYS ? one
         : x[1] == one                                         ? x[0]
         : x[1] == two                                         ? number_product(terms, format, x[0], x[0])
         : x[1] == negated(terms, format, one)                 ? number_quotient(terms, format, one, x[0])
                                                               : result;
}

static Term math_function(Encoder *encoder, const LaneTerms *work, const Term x[3]) {
  Terms *terms = encoder->terms;
  const FpFormat *format = format_of(work->type);
  Term operands[3] = {NEVER, NEVER, NEVER}, is_inexact = ALWAYS;
  for (uint32_t i = 0; i < work->operand_count; i++) {
    operands[i] = with_any_zero(encoder, work->instruction, work->operand_types[i], plain_lane(x[i])).number;
    if (type_is_fp(work->operand_types[i])) {
      Term nan = term_like(terms, x[i], quiet_nan_size(format));
      operands[i] = term_ite(terms, is_nan(terms, format, x[i]), nan, operands[i]);
      is_inexact = term_and(terms, is_inexact, is_sized(terms, format, x[i]));
    }
  }
  Dialect library = is_exact_dialect(work->instruction) ? DIALECT_LIBM : work->instruction->dialect;
  Term result = math_term(terms, work->op, format, library, operands);
  add_math_axioms(encoder, work, operands, result);
  map_put(terms->arena, &encoder->behaviour->math, result, 0);
  if (encoder->behaviour->is_target)
    return result;
  Term simpler = library == DIALECT_LIBM ? simpler_form(terms, work->op, format, operands, result) : result;
  if (simpler != result)
    result = term_ite(terms, new_choice(encoder, CHOICE_FOLDING, 1, result), simpler, result);
  return with_error(encoder, format, result, is_inexact);
}

static Term fraction_part(Terms *terms, const FpFormat *format, Term x) {
  Term sign = term_sign(terms, x), whole = number_rounded(terms, format, x, ROUND_TO_ZERO),
       rest = number_sum(terms, format, x, negated(terms, format, whole)), zero = term_like(terms, x, 0);
  return with_sign_of(terms, format, sign, term_ite(terms, is_infinite(terms, format, x), zero, rest));
}

static Term multiply_add(Encoder *encoder, const LaneTerms *work, const Term x[3]) {
  Terms *terms = encoder->terms;
  const FpFormat *format = format_of(work->type);
  Term fused = number_fused(terms, format, x[0], x[1], x[2]),
       product = flushed(encoder, work->type, number_product(terms, format, x[0], x[1]), true, true),
       apart = number_sum(terms, format, product, x[2]);
  return term_ite(terms, new_choice(encoder, CHOICE_WAY, 1, size_of(terms, format, fused)), fused, apart);
}

static Term computed_number(Encoder *encoder, const LaneTerms *work, const Term x[3]) {
  Terms *terms = encoder->terms;
  const FpFormat *format = format_of(work->type);
  if (!is_exact_dialect(work->instruction))
    return math_function(encoder, work, x);
  if (op_has(work->op, CHOOSES))
    return extreme(encoder, work, x[0], x[1]);
  switch (work->op) {
  case OP_FADD: return number_sum(terms, format, x[0], x[1]);
  case OP_FSUB: return number_sum(terms, format, x[0], negated(terms, format, x[1]));
  case OP_FMUL: return number_product(terms, format, x[0], x[1]);
  case OP_FDIV:
    return number_quotient(terms, format, x[0],
                           with_any_zero(encoder, work->instruction, work->type, plain_lane(x[1])).number);
  case OP_FREM: return number_remainder(terms, format, x[0], x[1]);
  case OP_SQRT: return number_root(terms, format, x[0]);
  case OP_FMA: return number_fused(terms, format, x[0], x[1], x[2]);
  case OP_FMULADD: return multiply_add(encoder, work, x);
  case OP_LDEXP: return number_scaled(terms, format, x[0], x[1]);
  case OP_CANONICALIZE: return x[0];
  case OP_FPEXT:
  case OP_FPTRUNC: return number_converted(terms, format, format_of(work->operand_types[0]), x[0]);
  case OP_SITOFP:
  case OP_UITOFP: return number_from_integer(terms, format, x[0], work->op == OP_SITOFP);
  case OP_FLOOR: return number_rounded(terms, format, x[0], ROUND_DOWN);
  case OP_CEIL: return number_rounded(terms, format, x[0], ROUND_UP);
  case OP_FTRUNC: return number_rounded(terms, format, x[0], ROUND_TO_ZERO);
  case OP_ROUND: return number_rounded(terms, format, x[0], ROUND_TIES_AWAY);
  case OP_ROUNDEVEN:
  case OP_RINT: return number_rounded(terms, format, x[0], ROUND_NEAREST);
  case OP_MODF_PART: return fraction_part(terms, format, x[0]);
  case OP_FREXP_PART:
    return number_scaled(terms, format, x[0],
                         term_negate_if(terms, ALWAYS, number_exponent(terms, format, x[0])));
  default: return math_function(encoder, work, x);
  }
}

static bool is_contracted_product(const IrFunction *function, const IrValue *value) {
  while (value->op == OP_FNEG || value->op == OP_FPEXT)
    value = ir_operand(function, value, 0);
  return value->op == OP_FMUL || value->op == OP_SQRT;
}

// Whether its flags could give it another value. Those that join instructions need one to join it to.
static bool may_be_rewritten(const IrFunction *function, const IrValue *value, Op op) {
  bool follows_instruction = op_family(value->op) == FAMILY_REDUCTION || op == OP_FMA,
       follows_product = op == OP_FMA;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    follows_instruction |= ir_operand(function, value, i)->block != NONE;
    follows_product |= is_contracted_product(function, ir_operand(function, value, i));
  }
  return ((value->flags & FLAG_REASSOC) && follows_instruction) ||
         ((value->flags & FLAG_CONTRACT) && follows_product) ||
         ((value->flags & FLAG_ARCP) && op == OP_FDIV) ||
         ((value->flags & FLAG_AFN) && (op == OP_FDIV || (value->flags & FLAG_CALL)));
}

static TermLane arithmetic(Encoder *encoder, const LaneTerms *work, const Term x[3]) {
  Terms *terms = encoder->terms;
  const IrFunction *function = encoder->function;
  const IrValue *instruction = work->instruction;
  const FpFormat *format = format_of(work->type);
  Term number = flushed(encoder, work->type, computed_number(encoder, work, x), false,
                        work->op == OP_CANONICALIZE),
       size = size_of(terms, format, number);
  TermLane lane = with_any_zero(encoder, instruction, work->type, plain_lane(number));
  bool gives_no_nan =
      op_has(work->op, FROM_INTEGER) || (classes_poisoned_by(instruction->flags, function->env.fp) & FC_NAN);
  Term nan = gives_no_nan ? NEVER : is_nan(terms, format, number);
  if (nan != NEVER)
    lane.bits = term_ite(terms, nan, chosen_nan(encoder, work, size), lane.number);
  PUSH(encoder->encoding->arena, &encoder->behaviour->computations,
       (Computation){instruction,
                     encoder->reach,
                     {number, work->operands[0].number, work->operands[1].number, work->operands[2].number},
                     {work->type, work->operand_types[0], work->operand_types[1], work->operand_types[2]}});
  Licence licence = {size, instruction->flags & (FLAGS_REWRITING | FLAG_AFN),
                     ir_promise(function, instruction)->ulps, encoder->source};
  PUSH(encoder->encoding->arena, &encoder->behaviour->licences, licence);
  lane.is_rough = may_be_rewritten(function, instruction, work->op) || licence.ulps > 0 ||
                  !is_exact_dialect(instruction) || !env_trusts_flags(function->env.fp) ||
                  work->op == OP_POWI;
  lane.poison = instruction->flags & FLAG_NNEG ? term_sign(terms, x[0]) : NEVER;
  return lane;
}

static TermLane with_new_sign(Encoder *encoder, const LaneTerms *work) {
  Terms *terms = encoder->terms;
  const FpFormat *format = format_of(work->type);
  TermLane x = work->operands[0], lane = {0};
  if (work->op == OP_FNEG) {
    lane.bits = negated(terms, format, x.bits);
    lane.number = negated(terms, format, x.number);
  } else {
    Term sign =
        work->op == OP_FABS
            ? NEVER
            : term_sign(terms, with_any_zero(encoder, work->instruction, work->type, work->operands[1]).bits);
    lane.bits = with_sign_of(terms, format, sign, x.bits);
    lane.number = with_sign_of(terms, format, sign, x.number);
  }
  return with_any_zero(encoder, work->instruction, work->type, lane);
}

static Term tested_class(Terms *terms, const LaneTerms *work) {
  TermLane x = work->operands[0];
  unsigned classes = operations[work->op].tested_classes;
  classes = classes ? classes : (unsigned)node_of(terms, work->operands[1].bits).detail;
  bool tells_nans_apart = (classes & FC_NAN) && (classes & FC_NAN) != FC_NAN;
  return has_class(terms, format_of(work->operand_types[0]), tells_nans_apart ? x.bits : x.number, classes);
}

static TermLane to_integer(Encoder *encoder, const LaneTerms *work, Term x) {
  Terms *terms = encoder->terms;
  const FpFormat *format = format_of(work->operand_types[0]);
  uint32_t width = work->type->bits;
  bool is_signed = op_has(work->op, IS_SIGNED);
  Term fits, zero = term_constant(terms, width, 0), whole;
  if (work->op == OP_EXPONENT) {
    whole = term_resize(terms, number_exponent(terms, format, x), width, true);
    whole = term_ite(terms, is_zero(terms, format, x), zero, whole);
    fits = is_finite(terms, format, x);
  } else {
    Rounding rounding = work->op == OP_LRINT ? ROUND_NEAREST : ROUND_TIES_AWAY;
    whole = number_to_integer(
        terms, format,
        work->op == OP_LRINT || work->op == OP_LROUND ? number_rounded(terms, format, x, rounding) : x, width,
        is_signed, &fits);
  }
  if (op_has(work->op, MAY_POISON) && env_trusts_flags(encoder->function->env.fp))
    return (TermLane){whole, whole, .poison = term_not(terms, fits)};
  if (!op_has(work->op, SATURATES))
    return plain_lane(term_ite(terms, fits, whole, new_choice(encoder, CHOICE_ANY_VALUE, width, whole)));
  Term greatest = term_binary(terms, T_SHIFT_RIGHT, term_not(terms, zero), term_like(terms, zero, is_signed)),
       least = is_signed ? term_not(terms, greatest) : zero,
       nearest = term_ite(terms, term_sign(terms, x), least, greatest);
  return plain_lane(term_ite(terms, fits, whole, term_ite(terms, is_nan(terms, format, x), zero, nearest)));
}

TermLane encode_fp(Encoder *encoder, const LaneTerms *work) {
  Terms *terms = encoder->terms;
  Family family = op_family(work->op);
  unsigned poisoned = classes_poisoned_by(work->instruction->flags, encoder->function->env.fp);
  Term x[3] = {NEVER, NEVER, NEVER}, poison = NEVER;
  for (uint32_t i = 0; i < work->operand_count; i++) {
    const IrType *type = work->operand_types[i];
    x[i] = work->operands[i].number;
    if (type_is_fp(type) && poisoned)
      poison = term_or(terms, poison, has_class(terms, format_of(type), x[i], poisoned));
    if (type_is_fp(type) && family != FAMILY_CLASS_TEST && !op_has(work->op, SETS_SIGN))
      x[i] = flushed(encoder, type, x[i], true, true);
  }
  TermLane lane = op_has(work->op, SETS_SIGN)   ? with_new_sign(encoder, work)
                  : family == FAMILY_CLASS_TEST ? plain_lane(tested_class(terms, work))
                  : family == FAMILY_TO_INTEGER ? to_integer(encoder, work, x[0])
                  : family == FAMILY_COMPARE
                      ? plain_lane(number_compare(terms, format_of(work->operand_types[0]),
                                                  work->instruction->predicate, x[0], x[1]))
                      : arithmetic(encoder, work, x);
  lane.poison = term_or(terms, poison, lane.poison);
  return lane;
}
