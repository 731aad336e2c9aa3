// Each integer rule must allow the true result, forwards and backwards.
#include "oracle.h"

#include "domain/integer/transfer.h"

enum { MEMBERS = 3, ROUNDS = 300000 };

static uint64_t random_integer(uint32_t bits) {
  uint64_t power = UINT64_C(1) << random_below(bits),
           choices[] = {random_below(9), -random_below(9),  power, power - 1, -power,
                        random_bits(),   random_below(bits)};
  return choices[random_below(COUNT_OF(choices))] & bit_mask(bits);
}

static IntSet random_set(uint32_t bits, uint64_t *member) {
  IntSet set = int_empty();
  for (uint64_t i = 0, count = 1 + random_below(MEMBERS); i < count; i++) {
    uint64_t value =
        i && random_below(2) ? (*member + random_below(20)) & bit_mask(bits) : random_integer(bits);
    *member = !i || random_below(2) ? value : *member;
    IntSet one = int_constant(bits, value);
    int_join(&set, &one);
  }
  return set;
}

// False for poison and for undefined behaviour.
static bool compute(const IntStep *step, uint64_t a, uint64_t b, uint64_t *result) {
  uint32_t bits = step->bits;
  Wide sa = sign_extend(a, bits), sb = sign_extend(b, bits), as_unsigned = 0, as_signed = 0;
  if ((step->op >= OP_UDIV && step->op <= OP_SREM && (!b || (sb == -1 && a == sign_bit(bits)))) ||
      (step->op >= OP_SHL && step->op <= OP_ASHR && b >= bits))
    return false;
  switch (step->op) {
  case OP_ADD: as_unsigned = (Wide)a + b, as_signed = sa + sb; break;
  case OP_SUB: as_unsigned = (Wide)a - b, as_signed = sa - sb; break;
  case OP_MUL:
    as_unsigned = __builtin_mul_overflow(a, b, result) ? -1 : (Wide)*result, as_signed = sa * sb;
    break;
  case OP_SHL: as_unsigned = (Wide)a << b, as_signed = sa * ((Wide)1 << b); break;
  case OP_UDIV: as_signed = a / b; break;
  case OP_SDIV: as_signed = sa / sb; break;
  case OP_UREM: as_signed = a % b; break;
  case OP_SREM: as_signed = sa % sb; break;
  case OP_LSHR: as_signed = a >> b; break;
  case OP_ASHR: as_signed = sa >> b; break;
  case OP_AND: as_signed = a & b; break;
  case OP_OR: as_signed = a | b; break;
  default: as_signed = a ^ b; break;
  }
  *result = (uint64_t)as_signed & bit_mask(bits);
  return !((step->flags & FLAG_NUW) && as_unsigned != *result) &&
         !((step->flags & FLAG_NSW) && as_signed != sign_extend(*result, bits));
}

static uint32_t random_width(void) { return (uint32_t[]){1, 3, 8, 8, 16, 32, 33, 64}[random_below(8)]; }

static void binary_operations_hold_both_ways(void **state) {
  (void)state;
  for (int round = 0; round < ROUNDS; round++) {
    uint32_t bits = random_width();
    uint64_t a = 0, b = 0, value;
    IntSet left = random_set(bits, &a), right = random_set(bits, &b);
    IntStep step = {(Op)(OP_ADD + random_below(OP_XOR - OP_ADD + 1)), 0, bits, bits, {&left, &right}};
    step.flags = step.op <= OP_MUL || step.op == OP_SHL ? (uint32_t)random_bits() & (FLAG_NSW | FLAG_NUW) : 0;
    if (!compute(&step, a, b, &value))
      continue;
    IntSet result = int_transfer(&step), wanted = random_set(bits, &(uint64_t){0}),
           one = int_constant(bits, value);
    int_join(&wanted, &one);
    step.flags = 0;
    IntSet first = int_operand_given(&step, 0, &wanted), second = int_operand_given(&step, 1, &wanted);
    if (!int_contains(&result, value) || !int_contains(&first, a) || !int_contains(&second, b))
      fail_msg("operation %d on i%u %llu and %llu", step.op, bits, (unsigned long long)a,
               (unsigned long long)b);
    assert_true(!int_is_constant(&left) || !int_is_constant(&right) || int_is_constant(&result));
  }
}

static void compares_meets_and_widening_keep_members(void **state) {
  (void)state;
  for (int round = 0; round < ROUNDS; round++) {
    uint32_t bits = random_width();
    uint64_t a = 0, b = 0;
    IntSet left = random_set(bits, &a), right = random_set(bits, &b), both = left, kept = left;
    unsigned sign = random_below(2) ? CMP_SIGNED : 0;
    unsigned outcome = a == b                                                         ? CMP_EQUAL
                       : (sign ? sign_extend(a, bits) < sign_extend(b, bits) : a < b) ? CMP_LESS
                                                                                      : CMP_GREATER;
    assert_true(int_compare(&left, &right, bits, sign) & outcome);
    int_restrict(&kept, sign | outcome | (outcome == CMP_EQUAL ? 0 : (unsigned)random_below(2)), &right,
                 bits);
    assert_true(int_contains(&kept, a));
    int_join(&both, &right);
    int_widen(&both, &left, bits);
    int_meet(&both, &right, bits);
    assert_true(int_contains(&both, b));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(binary_operations_hold_both_ways),
                                     cmocka_unit_test(compares_meets_and_widening_keep_members)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
