// Each integer rule must allow the true result, forwards and backwards, and the interpreter must give it.
#include "oracle.h"

#include "domain/integer/transfer.h"
#include "run/lane.h"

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

// How many bits from one end equal `bit`, up to the first that does not or, if it `counts_all`, in all.
static uint64_t count_bits(uint64_t value, uint32_t bits, bool from_top, uint64_t bit, bool counts_all) {
  uint64_t count = 0;
  for (uint32_t i = 0; i < bits && (counts_all || count == i); i++)
    count += (value >> (from_top ? bits - 1 - i : i) & 1) == bit;
  return count;
}

// False for poison and for undefined behaviour.
static bool compute(const IntStep *step, const uint64_t x[3], uint64_t *result) {
  uint32_t bits = step->operand_bits;
  uint64_t a = x[0], b = x[1];
  Wide sa = sign_extend(a, bits), sb = sign_extend(b, bits), as_unsigned = a, as_signed = 0;
  __uint128_t joined = (__uint128_t)a << bits | b;
  bool overflows_division = op_has(step->op, IS_SIGNED) && sb == -1 && a == sign_bit(bits);
  if ((op_has(step->op, DIVIDES) && (!b || overflows_division)) || (op_has(step->op, SHIFTS) && b >= bits) ||
      (op_has(step->op, MAY_POISON) && b && a == (step->op == OP_ABS ? sign_bit(bits) : 0)))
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
  case OP_XOR: as_signed = a ^ b; break;
  case OP_ZEXT: as_signed = a; break;
  case OP_TRUNC:
  case OP_SEXT: as_signed = sa; break;
  case OP_SMIN: as_signed = sa < sb ? a : b; break;
  case OP_SMAX: as_signed = sa > sb ? a : b; break;
  case OP_UMIN: as_signed = a < b ? a : b; break;
  case OP_UMAX: as_signed = a > b ? a : b; break;
  case OP_ABS: as_signed = sa < 0 ? -sa : sa; break;
  case OP_CTLZ: as_signed = count_bits(a, bits, true, 0, false); break;
  case OP_CTTZ: as_signed = count_bits(a, bits, false, 0, false); break;
  case OP_CTPOP: as_signed = count_bits(a, bits, false, 1, true); break;
  case OP_FSHL: as_signed = (uint64_t)(joined << x[2] % bits >> bits); break;
  case OP_FSHR: as_signed = (uint64_t)(joined >> x[2] % bits); break;
  default: fail_msg("%s has no oracle", operations[step->op].name);
  }
  *result = (uint64_t)as_signed & bit_mask(step->bits);
  return !((step->flags & FLAG_NUW) && as_unsigned != *result) &&
         !((step->flags & FLAG_NSW) && as_signed != sign_extend(*result, step->bits));
}

static uint32_t random_width(void) { return (uint32_t[]){1, 3, 8, 8, 16, 32, 33, 64}[random_below(8)]; }

static Lane interpret(const IntStep *step, const uint64_t x[3]) {
  IrType type = {.kind = TYPE_INT, .bits = step->bits};
  IrValue instruction = {.type = &type, .flags = step->flags, .op = (uint8_t)step->op};
  Lane operands[] = {{.bits = x[0]}, {.bits = x[1]}, {.bits = x[2]}};
  return execute_integer(&instruction, step->operand_bits, operands, &(bool){false});
}

static void check_operation(Op op, uint32_t bits, uint32_t operand_bits) {
  uint64_t x[3] = {0}, value;
  IntSet sets[] = {random_set(operand_bits, &x[0]),
                   random_set(op_has(op, IS_UNARY) ? 1 : operand_bits, &x[1]),
                   random_set(operand_bits, &x[2])};
  IntStep step = {op, 0, bits, operand_bits, {&sets[0], &sets[1], &sets[2]}};
  step.flags = op_has(op, MAY_WRAP) ? (uint32_t)random_bits() & (FLAG_NSW | FLAG_NUW) : 0;
  Lane run = interpret(&step, x);
  if (!compute(&step, x, &value)) {
    assert_true(run.is_poison && (op_has(op, DIVIDES) || int_may_create_poison(&step)));
    return;
  }
  IntSet result = int_transfer(&step), wanted = random_set(bits, &(uint64_t){0}),
         one = int_constant(bits, value);
  int_join(&wanted, &one);
  step.flags = 0;
  IntSet first = int_operand_given(&step, 0, &wanted), second = int_operand_given(&step, 1, &wanted);
  if (run.is_open || run.bits != value || !int_contains(&result, value) || !int_contains(&first, x[0]) ||
      !(op_has(op, RESIZES) || int_contains(&second, x[1])))
    fail_msg("%s on i%u %llu and %llu", operations[op].name, operand_bits, (unsigned long long)x[0],
             (unsigned long long)x[1]);
  bool is_constant = int_is_constant(&sets[0]) && int_is_constant(&sets[1]);
  assert_true(!is_constant || op_has(op, IS_UNARY | FUNNELS) || int_is_constant(&result));
}

static void operations_hold_both_ways(void **) {
  for (Op op = 0; op < OP_COUNT; op++) {
    for (int round = 0; op_family(op) == FAMILY_INTEGER && round < ROUNDS / 15; round++) {
      uint32_t bits = random_width(), operand_bits = op_has(op, RESIZES) ? random_width() : bits;
      if (!op_has(op, RESIZES) || (op == OP_TRUNC ? bits < operand_bits : bits > operand_bits))
        check_operation(op, bits, operand_bits);
    }
  }
}

static void compares_meets_and_widening_keep_members(void **) {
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
  const struct CMUnitTest tests[] = {cmocka_unit_test(operations_hold_both_ways),
                                     cmocka_unit_test(compares_meets_and_widening_keep_members)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
