// The rules of operations from FP to integers. Each is monotonic on either sign.
#include "domain/fp/bits.h"

#include "ir/evaluate.h"

typedef IntOutcome Rule(Op op, const FpSet *set, const FpFormat *format, uint32_t bits);

// The size of the whole number that the operation makes of a magnitude.
static Wide whole_size(Op op, double magnitude, bool is_upper_bound) {
  double whole =
      !op_has(op, FOLLOWS_MODE) ? math_evaluate(op, magnitude, 0) : floor(magnitude) + is_upper_bound;
  return whole < 0x1p64 ? (Wide)(uint64_t)whole : (Wide)1 << 64;
}

static IntOutcome whole_numbers_of(Op op, const FpSet *set, const FpFormat *format, uint32_t bits) {
  (void)format;
  bool saturates = op_has(op, SATURATES), may_not_fit = fp_has(set, FC_NAN | FC_INF);
  Wide least = op_has(op, IS_SIGNED) ? -(Wide)sign_bit(bits) : 0, greatest = least + bit_mask(bits);
  IntSet result = {{{1, 0}, {1, 0}}, 0, 0};
  if (fp_has(set, FC_ZERO | (saturates ? FC_NAN : 0)))
    int_include(&result, bits, 0, 0);
  for (int sign = 0; sign < 2; sign++) {
    if (saturates && fp_has(set, with_sign(FC_INF, sign)))
      int_include(&result, bits, sign ? least : greatest, sign ? least : greatest);
    if (!fp_has_side(set, sign))
      continue;
    Wide near = whole_size(op, set->side[sign].low, false), far = whole_size(op, set->side[sign].high, true);
    Wide first = sign ? -far : near, last = sign ? -near : far;
    may_not_fit |= first < least || last > greatest;
    if (saturates)
      int_include(&result, bits, MIN(MAX(first, least), greatest), MAX(MIN(last, greatest), least));
    else
      int_include(&result, bits, MAX(first, least), MIN(last, greatest));
  }
  int_tidy(&result, bits);
  bool is_unspecified = may_not_fit && !op_has(op, SATURATES | MAY_POISON);
  return (IntOutcome){is_unspecified ? int_any(bits) : result, may_not_fit && op_has(op, MAY_POISON)};
}

static IntOutcome exponents_of(Op op, const FpSet *set, const FpFormat *format, uint32_t bits) {
  (void)op;
  FpSet sizes = fp_absolute(set);
  IntSet exponents = fp_has(set, ~(unsigned)FC_SIZED) ? int_constant(bits, 0) : int_empty();
  if (fp_has(set, FC_SIZED)) {
    IntSet more = format->is_wide ? int_range(bits, -16500, 16500)
                                  : int_range(bits, exponent_of(sizes.side[0].low) + 1,
                                              exponent_of(sizes.side[0].high) + 1);
    int_join(&exponents, &more);
  }
  return (IntOutcome){.set = exponents};
}

static Rule *const rules[OP_COUNT] = {
#define TO_INTEGER(name, signature, traits, rule, ...) [OP_##name] = (rule),
#include "ir/operations.def"
};

IntOutcome fp_to_integer(Op op, const FpSet *set, const FpFormat *format, uint32_t bits) {
  return rules[op] && bits <= 64 ? rules[op](op, set, format, bits)
                                 : (IntOutcome){int_any(bits), op_has(op, MAY_POISON)};
}
