// Turns integers and pointers into linear forms. Only values that decide a branch or make an address are
// asked for, and poison in those is undefined behaviour, so `nsw`, `nuw` and `inbounds` can be taken at their
// word.
#include "ir/counter.h"
#include "ir/sweeps/path.h"

enum { MAX_FORM_DEPTH = 16, MAX_STEPS_OF_COUNTER = 16 };

static const Linear lost = {.is_lost = true};

PathMark path_mark(const Path *path) {
  return (PathMark){path->known.rows.count, path->forms.count, path->quotients.count, path->unknowns.count};
}

void path_take_back(Path *path, PathMark mark) {
  path->known.rows.count = mark.rows;
  path->forms.count = mark.forms;
  path->quotients.count = mark.quotients;
  path->unknowns.count = mark.unknowns;
  EACH(unknown, &path->unknowns)
    unknown->fixed_by = unknown->fixed_by < mark.rows ? unknown->fixed_by : NONE;
}

static Linear new_unknown(Path *path, BlockId block, uint32_t bits) {
  PUSH(path->known.arena, &path->unknowns, (Unknown){block, bits, NONE});
  return linear_unknown(path->unknowns.count - 1);
}

static void assume_between(Path *path, Linear form, Wide least, Wide greatest) {
  assume_not_negative(&path->known, linear_plus(form, -least));
  assume_not_negative(&path->known, linear_minus(linear_constant(greatest), form));
}

Linear path_new_count(Path *path, Linear most) {
  Linear count = new_unknown(path, NONE, 0);
  assume_not_negative(&path->known, count);
  assume_not_negative(&path->known, linear_minus(most, count));
  return count;
}

static Wide least_of(uint32_t bits, Reading reading) {
  return reading == READ_SIGNED ? -(Wide)sign_bit(bits) : 0;
}

bool path_fits(Path *path, Linear form, uint32_t bits, Reading reading) {
  Wide least = least_of(bits, reading);
  return proves_not_negative(&path->known, linear_plus(form, -least)) &&
         proves_not_negative(&path->known, linear_minus(linear_constant(least + bit_mask(bits)), form));
}

bool path_is_steady(const Path *path, const Linear *form, uint32_t loop) {
  for (uint32_t i = 0; i < form->count; i++)
    if (ir_loop_contains(path->function, &path->function->loops.data[loop],
                         path->unknowns.data[form->summands[i].unknown].block))
      return false;
  return !form->is_lost;
}

int path_truth(const Path *path, ValueId condition) {
  const IrValue *value = ir_value(path->function, condition);
  Wide range[2];
  if (value->op == OP_CONSTANT)
    return value->bits != 0;
  return path->oracle.find && path->oracle.find(path->oracle.context, condition, range) &&
                 range[0] == range[1]
             ? range[0] != 0
             : -1;
}

// Rounded down.
static Linear quotient_of(Path *path, const IrValue *user, Linear dividend, uint32_t shift) {
  if (!shift || dividend.is_lost)
    return dividend;
  EACH(known, &path->quotients) {
    Linear difference = linear_minus(known->dividend, dividend);
    if (known->shift == shift && !difference.is_lost && !difference.count && !difference.constant)
      return linear_unknown(known->unknown);
  }
  Linear quotient = new_unknown(path, user->block, 0);
  assume_between(path, linear_add(&dividend, -((Wide)1 << shift), &quotient), 0, bit_mask(shift));
  PUSH(path->known.arena, &path->quotients, (Quotient){dividend, shift, path->unknowns.count - 1});
  return quotient;
}

static Linear masked(Path *path, const IrValue *value, uint64_t mask) {
  uint32_t low = mask ? (uint32_t)__builtin_ctzll(mask) : 0,
           high = low + (uint32_t)__builtin_popcountll(mask);
  if (!mask || mask != (bit_mask(high) & ~bit_mask(low)))
    return lost;
  Linear whole = path_form(path, value->operands[0], READ_WRAPPED);
  Linear kept = linear_times(quotient_of(path, value, whole, low), (Wide)1 << low);
  if (high == value->type->bits || (low && path_fits(path, whole, high, READ_UNSIGNED)))
    return kept;
  Linear above = quotient_of(path, value, whole, high);
  return linear_add(&kept, -((Wide)1 << high), &above);
}

static Linear extreme(Path *path, const IrValue *value) {
  Reading reading = op_has(value->op, IS_SIGNED) ? READ_SIGNED : READ_UNSIGNED;
  int sign = value->op == OP_SMAX || value->op == OP_UMAX ? 1 : -1;
  Linear forms[] = {path_form(path, value->operands[0], reading),
                    path_form(path, value->operands[1], reading)};
  for (int i = 0; i < 2; i++)
    if (proves_not_negative(&path->known, linear_times(linear_minus(forms[i], forms[!i]), sign)))
      return forms[i];
  return lost;
}

static Linear address_of(Path *path, const IrValue *gep) {
  if (!gep->address || !(gep->flags & FLAG_STAYS_IN_RANGE))
    return lost;
  Linear address = linear_plus(path_form(path, gep->operands[0], READ_WRAPPED), gep->address->offset);
  for (uint32_t i = 1; i < gep->operand_count; i++) {
    if (!gep->address->strides[i])
      continue;
    if (ir_operand(path->function, gep, i)->type->bits > gep->type->bits)
      return lost;
    Linear index = path_form(path, gep->operands[i], READ_SIGNED);
    address = linear_add(&address, gep->address->strides[i], &index);
  }
  return address;
}

static uint32_t flag_for(Reading reading) {
  return reading == READ_SIGNED ? FLAG_NSW : reading == READ_UNSIGNED ? FLAG_NUW : 0;
}

static Wide constant_as(const IrValue *constant, Reading reading) {
  return reading == READ_UNSIGNED ? (Wide)constant->bits : sign_extend(constant->bits, constant->type->bits);
}

// What each iteration adds to a header's phi.
static bool find_step(const IrFunction *function, const IrLoop *loop, ValueId phi, Reading reading,
                      Wide *step) {
  ValueId id = phi_next(function, loop, ir_value(function, phi));
  *step = 0;
  for (int i = 0; id != phi && id != NONE && i < MAX_STEPS_OF_COUNTER; i++) {
    const IrValue *value = ir_value(function, id);
    if (value->op == OP_GEP && !reading && (value->flags & FLAG_STAYS_IN_RANGE) && ir_adds_constant(value))
      *step += value->address->offset;
    else if ((value->op == OP_ADD || value->op == OP_SUB) && !(flag_for(reading) & ~value->flags) &&
             ir_is_int_constant(ir_operand(function, value, 1)))
      *step += constant_as(ir_operand(function, value, 1), reading) * (value->op == OP_ADD ? 1 : -1);
    else
      return false;
    id = value->operands[0];
  }
  return id == phi;
}

static Linear form_of_phi(Path *path, ValueId id, Reading reading) {
  const IrFunction *function = path->function;
  const IrValue *phi = ir_value(function, id);
  uint32_t index = ir_block(function, phi->block)->loop;
  const IrLoop *loop = ir_loop_headed_by(function, phi->block);
  ValueId start = loop ? phi_start(function, loop, phi) : NONE;
  for (uint32_t i = 0; i < phi->operand_count; i++)
    start = phi->incoming[i] == path->came_from[phi->block] ? phi->operands[i] : start;
  Wide step = 0;
  if (start == NONE || (loop && !find_step(function, loop, id, reading, &step)))
    return lost;
  Linear form = path_form(path, start, reading),
         iteration = linear_unknown(loop ? path->iterations[index] : 0);
  return loop ? linear_add(&form, step, &iteration) : form;
}

static Linear form_of_arithmetic(Path *path, const IrValue *value, Reading reading) {
  const IrValue *right = ir_operand(path->function, value, 1);
  bool is_scaling = value->op == OP_MUL || value->op == OP_SHL;
  if (value->op == OP_OR ? !(value->flags & FLAG_DISJOINT) : (flag_for(reading) & ~value->flags) != 0)
    return lost;
  if (is_scaling && (!ir_is_int_constant(right) || (value->op == OP_SHL && right->bits >= value->type->bits)))
    return lost;
  Linear left = path_form(path, value->operands[0], reading);
  if (is_scaling)
    return linear_times(left, value->op == OP_SHL ? (Wide)1 << right->bits : constant_as(right, reading));
  Linear other = path_form(path, value->operands[1], reading);
  return linear_add(&left, value->op == OP_SUB ? -1 : 1, &other);
}

// Those that give no more than the value's bits.
static Linear wrapped_form(Path *path, const IrValue *value) {
  const IrValue *right = value->operand_count == 2 ? ir_operand(path->function, value, 1) : NULL;
  bool has_constant = right && ir_is_int_constant(right);
  switch (value->op) {
  case OP_GEP: return address_of(path, value);
  case OP_TRUNC: return path_form(path, value->operands[0], READ_WRAPPED);
  case OP_AND: return has_constant ? masked(path, value, right->bits) : lost;
  case OP_LSHR:
    return has_constant && right->bits < value->type->bits
               ? quotient_of(path, value, path_form(path, value->operands[0], READ_UNSIGNED),
                             (uint32_t)right->bits)
               : lost;
  case OP_SMIN:
  case OP_SMAX:
  case OP_UMIN:
  case OP_UMAX: return extreme(path, value);
  default: return lost;
  }
}

static Linear form_by_operation(Path *path, ValueId id, Reading reading) {
  const IrValue *value = ir_value(path->function, id);
  int truth;
  switch (value->op) {
  case OP_CONSTANT: return linear_constant(constant_as(value, reading));
  case OP_PHI: return form_of_phi(path, id, reading);
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
  case OP_SHL:
  case OP_OR: return form_of_arithmetic(path, value, reading);
  case OP_SEXT: return reading == READ_UNSIGNED ? lost : path_form(path, value->operands[0], READ_SIGNED);
  case OP_ZEXT:
    return path_form(path, value->operands[0], value->flags & FLAG_NNEG ? READ_SIGNED : READ_UNSIGNED);
  case OP_SELECT:
    truth = path_truth(path, value->operands[0]);
    return truth < 0 ? lost : path_form(path, value->operands[truth ? 1 : 2], reading);
  default: return reading ? lost : wrapped_form(path, value);
  }
}

bool path_form_by_flags(Path *path, ValueId id, Reading reading, Linear *form) {
  const IrValue *value = ir_value(path->function, id);
  if (value->type->lanes || value->type->bits > 64 || path->depth == MAX_FORM_DEPTH)
    return false;
  path->depth++;
  *form = form_by_operation(path, id, reading);
  path->depth--;
  return !form->is_lost;
}

// An unknown that only stands for some bits may be any of the numbers that have them, until one is chosen.
static Linear read_as(Path *path, const IrValue *value, Linear form, Reading reading) {
  uint32_t bits = value->type->bits;
  Unknown *unknown =
      form.count == 1 && form.summands[0].factor == 1 ? &path->unknowns.data[form.summands[0].unknown] : NULL;
  if (unknown && unknown->bits == bits && unknown->fixed_by == NONE)
    unknown->fixed_by = path->known.rows.count;
  else if (path_fits(path, form, bits, reading))
    return form;
  else
    form = new_unknown(path, value->block, 0);
  assume_between(path, form, least_of(bits, reading), least_of(bits, reading) + bit_mask(bits));
  return form;
}

static Linear form_of_opaque(Path *path, ValueId id) {
  const IrValue *value = ir_value(path->function, id);
  Wide range[2];
  bool has_range = value->op == OP_ARGUMENT && type_is_int(value->type) && path->oracle.find &&
                   path->oracle.find(path->oracle.context, id, range) && range[0] >= 0;
  Linear form =
      new_unknown(path, value->block, has_range || !type_is_int(value->type) ? 0 : value->type->bits);
  if (has_range)
    assume_between(path, form, range[0], range[1]);
  return form;
}

Linear path_form(Path *path, ValueId id, Reading reading) {
  const IrValue *value = ir_value(path->function, id);
  if (value->op == OP_UNDEF || value->type->lanes || value->type->bits > 64)
    return lost;
  path->known.steps += 1 + path->forms.count / 32;
  EACH(known, &path->forms) {
    if (known->value == id && known->reading == reading)
      return known->form;
  }
  Linear form;
  if (!path_form_by_flags(path, id, reading, &form))
    form =
        reading ? read_as(path, value, path_form(path, id, READ_WRAPPED), reading) : form_of_opaque(path, id);
  PUSH(path->known.arena, &path->forms, (KnownForm){id, reading, form});
  return form;
}
