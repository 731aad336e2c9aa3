// Integers and addresses as first + step*k in iteration k. Sums and constant multiples always keep the low
// bits right. The number itself stays right where a flag makes a wrap poison, or the ranges rule one out;
// only then may it be widened or compared.
#include "analysis/recurrences/counting.h"

#include "ir/counter.h"

enum { MAX_DEPTH = 16 };

static Progression follow(Counting *counting, ValueId id, Reading reading, int depth);

uint32_t width_of(const Counting *counting, ValueId id) {
  const IrType *type = cycle_value(counting->cycle, id)->type;
  return type->kind == TYPE_POINTER ? address_bits(counting->cycle->input, type->address_space) : type->bits;
}

static Progression fixed(const Counting *counting, Formula number) {
  return (Progression){number, formula_constant(counting->algebra, 0), number.is_known};
}

// a + factor*b
static Progression combined(const Counting *counting, Progression a, Whole factor, Progression b) {
  Algebra algebra = counting->algebra;
  return (Progression){formula_add(algebra, a.first, formula_times(algebra, b.first, factor)),
                       formula_add(algebra, a.step, formula_times(algebra, b.step, factor)),
                       a.is_exact && b.is_exact};
}

static bool forbids_wrap(const IrValue *value, Reading reading) {
  return reading != AS_LOW_BITS &&
         (value->flags & (FLAG_DISJOINT | (reading == AS_SIGNED ? FLAG_NSW : FLAG_NUW)));
}

static Progression follow_arithmetic(Counting *counting, const IrValue *value, Reading reading, int depth) {
  Progression a = follow(counting, value->operands[0], reading, depth);
  if (!progression_is_known(&a))
    return a;
  Progression b = follow(counting, value->operands[1], reading, depth),
              zero = fixed(counting, formula_constant(counting->algebra, 0)), result = {0};
  bool is_b_constant = formula_is_constant(b.first) && formula_is(b.step, 0);
  if (value->op == OP_ADD || value->op == OP_OR || value->op == OP_SUB)
    result = combined(counting, a, value->op == OP_SUB ? -1 : 1, b);
  else if (value->op == OP_MUL && is_b_constant)
    result = combined(counting, zero, b.first.constant, a);
  else if (value->op == OP_MUL && formula_is_constant(a.first) && formula_is(a.step, 0))
    result = combined(counting, zero, a.first.constant, b);
  else if (value->op == OP_SHL && is_b_constant && b.first.constant >= 0 &&
           b.first.constant < value->type->bits)
    result = combined(counting, zero, two_to_the((uint32_t)b.first.constant), a);
  result.is_exact = a.is_exact && b.is_exact && forbids_wrap(value, reading);
  return result;
}

// `xor x, -1` is -1 - x, which cannot wrap.
static Progression follow_complement(Counting *counting, const IrValue *value, Reading reading, int depth) {
  const IrValue *mask = cycle_value(counting->cycle, value->operands[1]);
  if (!ir_is_int_constant(mask) || mask->bits != bit_mask(mask->type->bits))
    return (Progression){0};
  return combined(counting, follow(counting, value->operands[1], reading, depth), -1,
                  follow(counting, value->operands[0], reading, depth));
}

static bool is_never_negative(Counting *counting, const Progression *progression) {
  return progression->is_exact && is_at_least(counting, progression->first, 0) &&
         is_at_least(counting, progression->step, 0);
}

static Progression follow_extension(Counting *counting, const IrValue *value, Reading reading, int depth) {
  bool is_signed = value->op == OP_SEXT;
  Progression narrow = follow(counting, value->operands[0], is_signed ? AS_SIGNED : AS_UNSIGNED, depth);
  if (!is_signed && !narrow.is_exact && progression_is_known(&narrow)) {
    narrow = follow(counting, value->operands[0], AS_SIGNED, depth);
    narrow.is_exact &= (value->flags & FLAG_NNEG) || is_never_negative(counting, &narrow);
  }
  if (!narrow.is_exact)
    return (Progression){0};
  narrow.is_exact = !is_signed || reading == AS_SIGNED || is_never_negative(counting, &narrow);
  return narrow;
}

static Progression follow_address(Counting *counting, ValueId id, Reading reading, int depth) {
  const IrValue *gep = cycle_value(counting->cycle, id);
  if (!gep->address)
    return (Progression){0};
  Progression address = follow(counting, gep->operands[0], reading, depth);
  address.first = formula_plus(counting->algebra, address.first, gep->address->offset);
  for (uint32_t i = 1; i < gep->operand_count; i++) {
    if (!gep->address->strides[i])
      continue;
    Progression index = follow(counting, gep->operands[i], AS_SIGNED, depth);
    if (!index.is_exact && width_of(counting, gep->operands[i]) < width_of(counting, id))
      return (Progression){0};
    address = combined(counting, address, gep->address->strides[i], index);
  }
  address.is_exact &= reading == AS_UNSIGNED && (gep->flags & FLAG_STAYS_IN_RANGE);
  return address;
}

// What all of a phi's edges from inside the loop bring.
static Progression follow_edges(Counting *counting, const IrValue *phi, Reading reading, int depth) {
  Progression common = {0};
  for (uint32_t i = 0; i < phi->operand_count; i++) {
    if (!comes_from_latch(counting->cycle, phi, i))
      continue;
    Progression brought = follow(counting, phi->operands[i], reading, depth);
    if (!progression_is_known(&brought))
      return brought;
    if (!common.first.is_known)
      common = brought;
    else if (!formula_equal(common.first, brought.first) || !formula_equal(common.step, brought.step))
      return (Progression){0};
    common.is_exact &= brought.is_exact;
  }
  return common;
}

static bool mentions(Formula formula, const IrValue *value) {
  for (uint32_t i = 0; i < formula.count; i++)
    if (formula.terms[i].symbol->value == value)
      return true;
  return false;
}

// The phi stands for itself, like an invariant, while its next value is read; the difference is the step.
static Progression follow_counter(Counting *counting, ValueId id, Reading reading, int depth) {
  const Cycle *cycle = counting->cycle;
  Algebra algebra = counting->algebra;
  const IrValue *phi = cycle_value(cycle, id);
  ValueId start = phi_start(cycle->function, cycle->loop, phi), outer = counting->followed_phi;
  if (start == NONE)
    return (Progression){0};
  Progression first = follow(counting, start, reading, depth);
  counting->followed_phi = id;
  Progression own = follow(counting, id, reading, depth), next = follow_edges(counting, phi, reading, depth);
  counting->followed_phi = outer;
  Formula step = formula_subtract(algebra, next.first, own.first);
  // It lags another counter by one iteration, and starts just where that one would have been.
  if (!formula_is(next.step, 0))
    step =
        !mentions(next.first, phi) && formula_equal(next.first, formula_add(algebra, first.first, next.step))
            ? next.step
            : (Formula){0};
  if (mentions(step, phi))
    return (Progression){0};
  return (Progression){first.first, step, first.is_exact && next.is_exact};
}

static Progression follow_instruction(Counting *counting, ValueId id, Reading reading, int depth) {
  const Cycle *cycle = counting->cycle;
  const IrValue *value = cycle_value(cycle, id);
  switch (value->op) {
  case OP_OR:
    return value->flags & FLAG_DISJOINT ? follow_arithmetic(counting, value, reading, depth)
                                        : (Progression){0};
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
  case OP_SHL: return follow_arithmetic(counting, value, reading, depth);
  case OP_XOR: return follow_complement(counting, value, reading, depth);
  case OP_ZEXT:
  case OP_SEXT: return follow_extension(counting, value, reading, depth);
  case OP_TRUNC: {
    Progression wide = follow(counting, value->operands[0], reading, depth);
    wide.is_exact &= forbids_wrap(value, reading);
    return wide;
  }
  case OP_GEP: return follow_address(counting, id, reading, depth);
  case OP_PHI:
    if (!in_loop(cycle, id) ||
        cycle->function->loops.data + ir_block(cycle->function, value->block)->loop != cycle->loop)
      return (Progression){0};
    return is_header_phi(cycle, id) ? follow_counter(counting, id, reading, depth)
                                    : follow_edges(counting, value, reading, depth);
  default: return (Progression){0};
  }
}

static Progression follow(Counting *counting, ValueId id, Reading reading, int depth) {
  const IrValue *value = cycle_value(counting->cycle, id);
  uint32_t bits = width_of(counting, id);
  bool is_followed = type_is_int(value->type) || (value->type->kind == TYPE_POINTER && reading != AS_SIGNED);
  if (!is_followed || value->type->lanes || bits > 64)
    return (Progression){0};
  if (ir_is_int_constant(value))
    return fixed(counting, formula_constant(counting->algebra, reading == AS_UNSIGNED
                                                                   ? (Whole)value->bits
                                                                   : (Whole)sign_extend(value->bits, bits)));
  Progression result = {0};
  if (depth && counting->steps_left && id != counting->followed_phi) {
    counting->steps_left--;
    result = follow_instruction(counting, id, reading, depth - 1);
  }
  result.is_exact &= progression_is_known(&result);
  if (result.is_exact || (reading == AS_LOW_BITS && progression_is_known(&result)))
    return result;
  if (formula_is(result.step, 0)) {
    Formula number = number_fitted(counting, result.first, span_of_type(bits, reading == AS_SIGNED));
    if (number.is_known)
      return fixed(counting, number);
  }
  return is_invariant(counting->cycle, id) || id == counting->followed_phi
             ? fixed(counting, number_on_entry(counting, id, reading == AS_SIGNED))
             : result;
}

Progression progression_of(Counting *counting, ValueId id, Reading reading) {
  Progression result = follow(counting, id, reading, MAX_DEPTH);
  result.is_exact &= reading != AS_LOW_BITS;
  // A counter that rises from 0 with `nsw` cannot wrap as an unsigned one either.
  if (reading == AS_UNSIGNED && !result.is_exact && progression_is_known(&result)) {
    Progression as_signed = follow(counting, id, AS_SIGNED, MAX_DEPTH);
    return is_never_negative(counting, &as_signed) ? as_signed : result;
  }
  return result;
}
