// These flags let LLVM compute another formula: one with the same value over the reals, but with its
// roundings in other places. So every such formula's result is near the exact value, and a set that holds
// that value, padded by what the roundings of any order can add up to, holds them all.
//
// A value keeps a Leeway, which sums up the formula that it is the root of. An operation that may be merged
// with its operands first loosens each: a branch has tested one way of computing it, and the merged formula
// holds another. Its rule then bounds the exact result, and that is padded by the leeway of the larger
// formula:
//   - by a share of the result, while all terms have one sign;
//   - by a share of the terms' sizes, once they may cancel;
//   - without any bound, if a partial result may overflow or underflow.
// LLVM does not move a term out of a square, an absolute value or a function's argument, so a sum there is
// sealed.
#include "domain/fp/leeway.h"

#include "domain/fp/rules.h"

enum {
  // What the last operation may be.
  IS_SUM = 1 << 2,
  IS_PRODUCT = 1 << 3,
  IS_FUNCTION = 1 << 4,
  HAS_SUM = 1 << 5,
  CANCELS = 1 << 6,
  REGROUPS = 1 << 7,     // it has more than one operation
  HIDES_NUMBER = 1 << 8, // it is NaN where an inverse function would undo it, as exp does log
  ALL_TRAITS = (1 << 9) - 1,
};

// The top 16 bits of a positive double, rounded up. Sums and products of these are near enough exact.
enum { COARSE_SHIFT = 47 };
static uint16_t packed(double size) {
  return (uint16_t)((double_bits(size) + bit_mask(COARSE_SHIFT)) >> COARSE_SHIFT);
}
static double unpacked(uint16_t size) { return double_from_bits((uint64_t)size << COARSE_SHIFT); }
static double coarse(double size) { return unpacked(packed(size)); }
static double times(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

typedef struct {
  double error, terms, ceiling, depth;
  unsigned traits;
} Formula;

// What one operation adds to the error. It allows for the two more roundings of multiplying out a sum.
static double rounding_error(const FpFormat *format) {
  return power_of_two(2 - MIN(format->precision, DBL_MANT_DIG));
}

// A set may also hold values that have no leeway, such as the constant that starts a sum.
static Formula formula_of(const FpSet *set, const FpFormat *format) {
  const Leeway *leeway = &set->leeway;
  Formula formula = {unpacked(leeway->error), unpacked(leeway->terms), MAX(unpacked(leeway->ceiling), 1),
                     MAX(unpacked(leeway->depth), 1), leeway->traits};
  for (int sign = 0; sign < 2; sign++) {
    formula.traits |= fp_has(set, with_sign(FC_SIZED | FC_INF, sign)) ? LEEWAY_SIGN_0 << sign : 0;
    if (!fp_has_side(set, sign))
      continue;
    Magnitudes sizes = real_bounds(set, sign, format);
    formula.terms = MAX(formula.terms, coarse(sizes.high));
    formula.depth = MAX(formula.depth, coarse(1 / sizes.low));
  }
  formula.terms = fp_has(set, FC_INF) ? INFINITY : formula.terms;
  formula.ceiling = MAX(formula.ceiling, formula.terms);
  return formula;
}

static Leeway leeway_of(Formula formula) {
  return (Leeway){packed(formula.error), packed(formula.terms), packed(formula.ceiling),
                  packed(formula.depth), (uint16_t)formula.traits};
}

static bool may_overflow(const Formula *formula, const FpFormat *format) {
  return formula->ceiling * (1 + MIN(formula->error, 1)) > format->greatest;
}

static bool may_underflow(const Formula *formula, const FpFormat *format) {
  return formula->depth * MAX(format->least_normal, DBL_MIN) >= 0.25;
}

static void include(FpSet *set, const FpFormat *format, int sign, double low, double high) {
  double below = format_round(format, low), above = format_round(format, high);
  below = below > low ? format_previous(format, below) : below;
  above = above < high ? format_next(format, above) : above;
  set->grain = (int16_t)format_grain(format);
  set->classes |= (uint16_t)with_sign((low <= 0 ? FC_ZERO : 0) | (isinf(above) ? FC_INF : 0), sign);
  fp_include(set, sign,
             (Magnitudes){MIN(MAX(below, format->least), format->greatest),
                          MIN(MAX(above, format->least), format->greatest)});
}

// Adds all that is within a share of the formula's error, and then within a distance, of a member. The result
// keeps to the formula's signs.
static FpSet padded(const FpSet *set, const FpFormat *format, const Formula *formula, double distance) {
  // Rounding keeps order, so it takes no single product past a bound, nor any product of numbers past 1.
  bool is_product = !(formula->traits & HAS_SUM);
  double most = !is_product                     ? INFINITY
                : !(formula->traits & REGROUPS) ? formula->terms
                : formula->ceiling == 1         ? 1
                                                : INFINITY;
  double least = is_product && formula->depth == 1 ? 1 : format->least;
  double share = formula->error < 0.25 ? 2 * formula->error : INFINITY;
  FpSet result = *set;
  result.grain = (int16_t)format_grain(format);
  for (int sign = 0; sign < 2; sign++) {
    Magnitudes sizes = fp_has_side(set, sign) ? set->side[sign] : (Magnitudes){INFINITY, 0};
    if (fp_has_side(set, sign)) {
      double low = MAX(share < 1 ? sizes.low * (1 - share) : 0, least);
      include(&result, format, sign, distance > 0 ? MAX(low - distance, 0) : low,
              MIN(sizes.high * (1 + share) + distance, most));
    }
    double nearest = fp_has(set, FC_ZERO) ? 0 : fp_has_side(set, !sign) ? set->side[!sign].low : INFINITY;
    bool may_cross = (formula->traits & CANCELS) || nearest == 0;
    if (distance > 0 && (distance >= nearest || isinf(distance)) && may_cross &&
        (formula->traits & LEEWAY_SIGN_0 << sign))
      include(&result, format, sign, 0, MIN(distance, most));
  }
  fp_tidy(&result, format);
  return result;
}

static double cancelled_size(const Formula *formula) {
  return formula->traits & CANCELS
             ? times(formula->error < 0.25 ? 2 * formula->error : INFINITY, formula->terms)
             : 0;
}

// All that an operand may stand for in a merged formula. Sets `is_off_scale` if that may be no number of the
// format: one below the least, which a zero stands for, or above the greatest.
static FpSet loosened(const FpSet *set, const FpFormat *format, bool *is_off_scale) {
  Formula formula = formula_of(set, format);
  bool is_tiny = may_underflow(&formula, format) && fp_has(set, FC_ZERO | FC_SUB);
  bool is_huge = may_overflow(&formula, format) && fp_has(set, FC_INF);
  FpSet result = padded(set, format, &formula, cancelled_size(&formula));
  for (int sign = 0; sign < 2; sign++) {
    bool may_have_sign = formula.traits & LEEWAY_SIGN_0 << sign;
    if (is_tiny && may_have_sign && fp_has(set, FC_ZERO | with_sign(FC_SUB, sign)))
      include(&result, format, sign, 0, format->least_normal);
    if (is_huge && fp_has(set, with_sign(FC_INF, sign)))
      include(&result, format, sign, format->greatest, format->greatest);
  }
  fp_tidy(&result, format);
  *is_off_scale |= is_tiny || is_huge;
  return result;
}

// A rule sees only numbers of the format. Real ones also give all between its results and a zero or an
// infinity.
static void fill_gaps(FpSet *set, const FpFormat *format, unsigned ends) {
  unsigned reached = set->classes & ends;
  for (int sign = 0; sign < 2; sign++) {
    if (fp_has_side(set, sign) && (reached & FC_ZERO))
      include(set, format, sign, 0, format->least);
    if (fp_has_side(set, sign) && with_sign(reached & FC_INF, sign))
      include(set, format, sign, format->greatest, format->greatest);
  }
  set->grain = (int16_t)format_grain(format);
  fp_tidy(set, format);
}

typedef enum {
  KIND_OTHER = 0,
  KIND_SUM = IS_SUM,
  KIND_PRODUCT = IS_PRODUCT,
  KIND_FUNCTION = IS_FUNCTION
} Kind;

static Kind kind_of(Op op) {
  return op == OP_FADD || op == OP_FSUB                            ? KIND_SUM
         : op == OP_FMUL || op == OP_FDIV                          ? KIND_PRODUCT
         : is_math_function(op) || op == OP_POWI || op == OP_LDEXP ? KIND_FUNCTION
                                                                   : KIND_OTHER;
}

// Contraction fuses a product into a sum, a sum with 1 into a product, and a root into a division.
static bool may_merge(const FpStep *step, const FpSet *operand) {
  Kind kind = kind_of(step->op);
  unsigned traits = operand->leeway.traits;
  if (!operand->leeway.error)
    return false;
  if (step->flags & FLAG_REASSOC)
    return true;
  return (step->flags & FLAG_CONTRACT) && kind != KIND_FUNCTION &&
         (traits & (kind == KIND_SUM ? IS_PRODUCT : IS_SUM | IS_FUNCTION));
}

static bool has_leeway(const FpStep *step) {
  if (step->flags & (FLAG_REASSOC | FLAG_IN_REGROUPING))
    return true;
  bool may_fuse = step->op == OP_FMUL || step->op == OP_SQRT ||
                  (step->op == OP_FDIV && (step->flags & FLAG_ARCP)) ||
                  (kind_of(step->op) == KIND_SUM && (step->flags & FLAG_NINF));
  return (step->flags & FLAG_CONTRACT) && may_fuse;
}

static unsigned signs_of_product(unsigned a, unsigned b) {
  unsigned opposite = (b >> 1 & 1) | (b & 1) << 1;
  return (a & LEEWAY_SIGN_0 ? b & LEEWAY_SIGNS : 0) | (a & LEEWAY_SIGN_1 ? opposite : 0);
}

static Formula sum_of(const FpStep *step, Formula a, Formula b) {
  unsigned signs = (a.traits & LEEWAY_SIGNS) |
                   signs_of_product(step->op == OP_FSUB ? LEEWAY_SIGN_1 : LEEWAY_SIGN_0, b.traits);
  // A term that cancels out takes its NaN with it.
  bool has_nan = fp_has(step->operands[0], FC_NAN) || fp_has(step->operands[1], FC_NAN);
  bool cancels = signs == LEEWAY_SIGNS || ((a.traits | b.traits) & CANCELS);
  return (Formula){.error = a.error + b.error,
                   .terms = has_nan && cancels ? INFINITY : a.terms + b.terms,
                   .ceiling = a.ceiling + b.ceiling,
                   .depth = MAX(a.depth, b.depth),
                   .traits = IS_SUM | HAS_SUM | signs | (cancels ? CANCELS : 0)};
}

static Formula product_of(const FpStep *step, Formula a, Formula b) {
  if (step->op == OP_FDIV) {
    // A divisor that may cancel may be anywhere near zero.
    double inverse = b.traits & CANCELS
                         ? INFINITY
                         : coarse(1 / least_size(step->operands[1], step->format) * (1 + b.error));
    b = (Formula){b.error + rounding_error(step->format), inverse, MAX(b.depth, inverse), b.ceiling,
                  b.traits};
  }
  unsigned signs = step->is_same ? LEEWAY_SIGN_0 : signs_of_product(a.traits, b.traits);
  return (Formula){.error = a.error + b.error,
                   .terms = times(a.terms, b.terms),
                   .ceiling = a.ceiling * b.ceiling,
                   .depth = a.depth * b.depth,
                   .traits = IS_PRODUCT | signs | ((a.traits | b.traits) & (HAS_SUM | CANCELS))};
}

// Products of roots and powers are merged by multiplying their operands, and exponentials by adding theirs.
static Formula function_of(const FpStep *step, Formula a, const FpOutcome *outcome) {
  Formula own = formula_of(&outcome->set, step->format);
  own.traits |= IS_FUNCTION | (outcome->notes & MAKES_NAN ? HIDES_NUMBER : 0);
  if (outcome->notes & MAKES_INFINITY)
    own.ceiling = INFINITY;
  if (step->op == OP_SQRT || step->op == OP_POW || step->op == OP_POWI) {
    own.ceiling = MAX(own.ceiling, a.ceiling);
    own.depth = MAX(own.depth, a.depth);
  }
  if (step->op != OP_SQRT)
    own.error = rounding_error(step->format) * MIN(a.terms, -step->format->min_exponent);
  return own;
}

// Pads a sum or a product for the other orders of the formula that it ends.
static void add_regroupings(FpOutcome *outcome, const FpStep *step, const Formula *formula,
                            bool has_many_terms) {
  const FpFormat *format = step->format;
  bool is_sum = formula->traits & IS_SUM, underflows = may_underflow(formula, format);
  double distance = is_sum       ? has_many_terms ? cancelled_size(formula) : 0
                    : underflows ? 4 * format->least_normal * formula->ceiling
                                 : 0;
  FpSet set = padded(&outcome->set, format, formula, distance);
  if (may_overflow(formula, format)) {
    for (int sign = 0; sign < 2; sign++)
      if (formula->traits & LEEWAY_SIGN_0 << sign)
        include(&set, format, sign, format->greatest, INFINITY);
    bool may_be_invalid = underflows || fp_has(&set, FC_ZERO) || (formula->traits & CANCELS);
    set.classes |= may_be_invalid ? FC_QNAN : 0;
    set.nan_signs = NAN_EITHER_SIGN;
    outcome->notes |= OVERFLOWS | (may_be_invalid ? MAKES_NAN : 0);
  }
  // Leaving terms of one sign out of a sum cannot raise it, so it is at least either operand.
  for (uint32_t i = 0; is_sum && !(formula->traits & CANCELS) && i < 2; i++)
    for (int sign = 0; sign < 2 && !fp_has(step->operands[i], FC_ZERO | FC_SUB); sign++)
      set.side[sign].low =
          MAX(set.side[sign].low, MIN(least_size(step->operands[i], format), outcome->set.side[sign].low));
  fp_tidy(&set, format);
  outcome->set = set;
}

// The factors of a product may still be taken out, with any sum among them as one.
static void seal_sums(Leeway *leeway) {
  if (leeway->traits & (IS_PRODUCT | IS_FUNCTION))
    leeway->traits &= (uint16_t)~(IS_SUM | HAS_SUM | CANCELS);
  else
    *leeway = (Leeway){0};
}

static FpOutcome run_merged(const FpStep *given) {
  const FpFormat *format = given->format;
  Kind kind = kind_of(given->op);
  FpStep step = *given;
  FpSet operands[2];
  Formula formulas[2] = {0};
  bool is_merged = false, is_off_scale = false, undoes_nan = false;
  for (uint32_t i = 0; i < step.operand_count; i++) {
    operands[i] = *step.operands[i];
    if (kind == KIND_FUNCTION || (step.op == OP_FMUL && step.is_same))
      seal_sums(&operands[i].leeway);
    formulas[i] = formula_of(&operands[i], format);
    if (may_merge(&step, &operands[i])) {
      undoes_nan |=
          kind == KIND_FUNCTION && (formulas[i].traits & HIDES_NUMBER) && fp_has(&operands[i], FC_NAN);
      operands[i] = loosened(&operands[i], format, &is_off_scale);
      is_merged = true;
    }
    step.operands[i] = &operands[i];
  }
  // Of two uses of one product, one may be fused and the other not.
  step.relation = is_merged ? 0 : step.relation;
  step.is_same &= !is_merged || step.op == OP_FMUL;
  FpOutcome outcome = step.op == OP_FDIV ? run_division(&step) : run_as_written(&step);
  if (undoes_nan)
    outcome.set = fp_of_classes(format, FC_ALL);
  if (!outcome.set.classes)
    return outcome;

  Formula formula = kind == KIND_FUNCTION ? function_of(&step, formulas[0], &outcome)
                    : kind == KIND_SUM    ? sum_of(&step, formulas[0], formulas[1])
                                          : product_of(&step, formulas[0], formulas[1]);
  formula.error += rounding_error(format);
  bool may_cancel = kind == KIND_FUNCTION || (kind == KIND_SUM && (formula.traits & CANCELS));
  if (is_merged)
    fill_gaps(&outcome.set, format, is_off_scale ? FC_ZERO | FC_INF : may_cancel ? FC_ZERO : 0);
  bool regroups = kind != KIND_FUNCTION && (step.flags & (FLAG_REASSOC | FLAG_IN_REGROUPING)) &&
                  (formulas[0].error > 0 || formulas[1].error > 0);
  formula.traits |= regroups ? REGROUPS : 0;
  if (regroups && (step.flags & FLAG_REASSOC))
    add_regroupings(&outcome, &step, &formula, (formulas[0].traits | formulas[1].traits) & HAS_SUM);
  // Multiplying out, cancelling in another order and undoing a function may give the other zero.
  unsigned reordered = kind == KIND_FUNCTION ? IS_FUNCTION : HAS_SUM;
  if (is_merged && ((formulas[0].traits | formulas[1].traits) & reordered) && fp_has(&outcome.set, FC_ZERO))
    outcome.set.classes |= FC_ZERO;
  // Contraction alone leaves out one rounding, and none before it.
  if (!(step.flags & (FLAG_REASSOC | FLAG_IN_REGROUPING))) {
    formula.error = rounding_error(format) * (step.op == OP_FDIV ? 2 : 1);
    formula.traits &= ~(unsigned)(CANCELS | (kind == KIND_SUM ? 0 : HAS_SUM));
  }
  bool is_flushed_root = step.op == OP_SQRT && may_be_rough(&step) && fp_has(&operands[0], FC_SUB | FC_NAN);
  formula.traits |= is_flushed_root ? LEEWAY_ESCAPES_TESTS : 0;
  outcome.set.leeway = has_leeway(&step) || is_flushed_root ? leeway_of(formula) : (Leeway){0};
  return outcome;
}

// A conversion is no obstacle to merging. What was off the scale of a narrower format is on that of a wider
// one.
static FpOutcome run_conversion(const FpStep *given) {
  FpStep step = *given;
  bool is_off_scale = false;
  FpSet operand = loosened(step.operands[0], step.operand_format, &is_off_scale);
  Formula formula = formula_of(step.operands[0], step.operand_format);
  FpOutcome outcome = run_as_written(&step);
  formula.error += rounding_error(step.format);
  if (is_off_scale && step.op == OP_FPEXT) {
    formula.traits |= CANCELS;
    formula.terms = MAX(formula.terms, step.operand_format->least_normal / formula.error);
    formula.ceiling = fp_has(&operand, FC_INF) ? INFINITY : formula.ceiling;
  }
  outcome.set.leeway = leeway_of(formula);
  return outcome;
}

FpOutcome run_with_leeway(const FpStep *step) {
  if (op_has(step->op, RESIZES) && step->operands[0]->leeway.error)
    return run_conversion(step);
  if (kind_of(step->op) != KIND_OTHER)
    return run_merged(step);
  if (step->op == OP_FMA && (step->flags & FLAG_REASSOC))
    return derive_multiply_add(step);
  FpOutcome outcome = run_as_written(step);
  if (op_has(step->op, SETS_SIGN) && step->op != OP_FNEG)
    seal_sums(&outcome.set.leeway);
  return outcome;
}

void allow_any_leeway(FpSet *set, const FpFormat *format, uint32_t flags) {
  bool regroups = flags & FLAG_REASSOC;
  FpSet any = fp_empty();
  any.leeway = leeway_of(
      (Formula){regroups ? INFINITY : 2 * rounding_error(format), INFINITY, INFINITY, INFINITY,
                regroups ? ALL_TRAITS : IS_SUM | IS_PRODUCT | IS_FUNCTION | HAS_SUM | LEEWAY_SIGNS});
  fp_join(set, &any);
}

double greatest_in_any_form(const FpSet *set) {
  double size = MAX(set->side[0].high, set->side[1].high), error = unpacked(set->leeway.error);
  return error > 0 ? times(MAX(size, unpacked(set->leeway.terms)), error < 0.25 ? 1 + 2 * error : INFINITY)
                   : size;
}

void terms_add(Terms *terms, const FpFormat *format, const FpSet *const *factors, uint32_t factor_count) {
  double size = 1, parts = 1, ceiling = 1;
  terms->error += 2 * rounding_error(format);
  for (uint32_t i = 0; i < factor_count; i++) {
    Formula factor = formula_of(factors[i], format);
    size = fp_has(factors[i], FC_INF) ? INFINITY : size * greatest_in_any_form(factors[i]);
    parts = times(parts, factor.terms);
    ceiling *= factor.ceiling;
    terms->error += factor.error;
  }
  terms->size += isnan(size) ? INFINITY : size;
  terms->sizes_of_parts += parts;
  terms->ceiling += ceiling;
  terms->count++;
}

void limit_leeway_of_sum(FpSet *sum, const FpFormat *format, const FpSet *start, const Terms *terms,
                         double iterations) {
  Formula first = formula_of(start, format);
  Leeway *leeway = &sum->leeway;
  leeway->error = MIN(leeway->error, packed(first.error + iterations * terms->error));
  leeway->terms = MIN(leeway->terms, packed(first.terms + iterations * terms->sizes_of_parts));
  leeway->ceiling = MIN(leeway->ceiling, packed(first.ceiling + iterations * terms->ceiling));
}
