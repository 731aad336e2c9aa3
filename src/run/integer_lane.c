// Integer instructions, computed in 128 bits so that a wrap can be seen.
#include "run/lane.h"

static Lane of_integer(const IrType *type, Wide number) { return lane_of_integer(type, (uint64_t)number); }

static bool wraps(const IrValue *instruction, Wide unsigned_result, Wide signed_result) {
  uint32_t bits = instruction->type->bits;
  return ((instruction->flags & FLAG_NUW) &&
          unsigned_result != (Wide)((uint64_t)unsigned_result & bit_mask(bits))) ||
         ((instruction->flags & FLAG_NSW) && signed_result != sign_extend((uint64_t)signed_result, bits));
}

static Lane checked(const IrValue *instruction, Wide unsigned_result, Wide signed_result) {
  return wraps(instruction, unsigned_result, signed_result) ? POISON_LANE
                                                            : of_integer(instruction->type, signed_result);
}

static Lane divide(const IrValue *instruction, Wide a, Wide b, bool *is_undefined) {
  *is_undefined = b == 0 || (b == -1 && a == -(Wide)sign_bit(instruction->type->bits));
  if (*is_undefined || ((instruction->flags & FLAG_EXACT) && a % b))
    return POISON_LANE;
  return of_integer(instruction->type,
                    instruction->op == OP_UDIV || instruction->op == OP_SDIV ? a / b : a % b);
}

static Lane count_bits(const IrValue *instruction, uint64_t a, bool zero_is_poison) {
  int bits = (int)instruction->type->bits;
  if (instruction->op == OP_CTPOP)
    return of_integer(instruction->type, __builtin_popcountll(a));
  if (!a)
    return zero_is_poison ? POISON_LANE : of_integer(instruction->type, bits);
  return of_integer(instruction->type,
                    instruction->op == OP_CTTZ ? __builtin_ctzll(a) : __builtin_clzll(a) - (64 - bits));
}

Lane execute_integer(const IrValue *instruction, uint32_t bits, const Lane operands[3], bool *is_undefined) {
  const IrType *type = instruction->type;
  uint64_t a = operands[0].bits, b = operands[1].bits, turn = operands[2].bits % bits;
  Wide sa = sign_extend(a, bits), sb = sign_extend(b, bits), product;
  bool is_inexact_shift = b >= bits || ((instruction->flags & FLAG_EXACT) && (a & bit_mask((uint32_t)b)));
  switch (instruction->op) {
  case OP_ADD: return checked(instruction, (Wide)a + b, sa + sb);
  case OP_SUB: return checked(instruction, (Wide)a - b, sa - sb);
  case OP_MUL:
    return checked(instruction, __builtin_mul_overflow((Wide)a, (Wide)b, &product) ? -1 : product, sa * sb);
  case OP_SHL: return b >= bits ? POISON_LANE : checked(instruction, (Wide)a << b, sa * ((Wide)1 << b));
  case OP_UDIV:
  case OP_UREM: return divide(instruction, a, b, is_undefined);
  case OP_SDIV:
  case OP_SREM: return divide(instruction, sa, sb, is_undefined);
  case OP_LSHR: return is_inexact_shift ? POISON_LANE : of_integer(type, a >> b);
  case OP_ASHR: return is_inexact_shift ? POISON_LANE : of_integer(type, sa >> b);
  case OP_AND: return of_integer(type, a & b);
  case OP_OR: return (instruction->flags & FLAG_DISJOINT) && (a & b) ? POISON_LANE : of_integer(type, a | b);
  case OP_XOR: return of_integer(type, a ^ b);
  case OP_TRUNC: return checked(instruction, a, sa);
  case OP_ZEXT: return (instruction->flags & FLAG_NNEG) && sa < 0 ? POISON_LANE : of_integer(type, a);
  case OP_SEXT: return of_integer(type, sa);
  case OP_SMIN: return of_integer(type, MIN(sa, sb));
  case OP_SMAX: return of_integer(type, MAX(sa, sb));
  case OP_UMIN: return of_integer(type, MIN(a, b));
  case OP_UMAX: return of_integer(type, MAX(a, b));
  case OP_ABS: return b && a == sign_bit(bits) ? POISON_LANE : of_integer(type, sa < 0 ? -sa : sa);
  case OP_FSHL: return of_integer(type, turn ? a << turn | b >> (bits - turn) : a);
  case OP_FSHR: return of_integer(type, turn ? a << (bits - turn) | b >> turn : b);
  case OP_ICMP: {
    bool is_less = instruction->predicate & CMP_SIGNED ? sa < sb : a < b;
    if ((instruction->flags & FLAG_SAMESIGN) && (sa < 0) != (sb < 0))
      return POISON_LANE;
    return of_integer(type, (instruction->predicate & (a == b    ? CMP_EQUAL
                                                       : is_less ? CMP_LESS
                                                                 : CMP_GREATER)) != 0);
  }
  case OP_CTLZ:
  case OP_CTTZ:
  case OP_CTPOP: return count_bits(instruction, a, b);
  default: return OPEN_LANE;
  }
}
