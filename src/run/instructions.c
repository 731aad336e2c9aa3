// Instructions on whole values: those that move lanes and members, reach memory, or work lane by lane.
#include "run/frame.h"

static void compute_address(const Frame *frame, const IrValue *gep, Datum *result) {
  if (!gep->address || gep->type->lanes)
    return;
  Lane address = lane_of(operand(frame, gep, 0), 0);
  address.bits += (uint64_t)gep->address->offset;
  for (uint32_t i = 1; i < gep->operand_count; i++) {
    address.bits += (uint64_t)gep->address->strides[i] *
                    (uint64_t)sign_extend(operand(frame, gep, i)->bits[0], operand_type(frame, gep, i)->bits);
    address.is_open |= operand(frame, gep, i)->open & 1;
    address.is_poison |= operand(frame, gep, i)->poison & 1;
  }
  address.is_open |= address.bits >> REGION_SHIFT != operand(frame, gep, 0)->bits[0] >> REGION_SHIFT;
  address.is_undef = false;
  set_lane(result, 0, address);
}

static bool fits_one_lane(const IrType *vector) {
  return type_is_number(vector) && !vector->is_scalable && vector->lanes <= MAX_PARTS &&
         (uint64_t)vector->lanes * vector->bits <= 64;
}

// A vector inside an aggregate has one place for all its lanes, and stays open if they do not fit.
static Lane packed(const Datum *vector, const IrType *type) {
  uint64_t lanes = bit_mask(MIN(type->lanes, MAX_PARTS));
  Lane member = {.is_open = !fits_one_lane(type) || (vector->open & lanes),
                 .is_loose_nan = vector->loose_nan & lanes,
                 .is_marked = vector->marked & lanes};
  for (uint32_t i = 0; !member.is_open && i < type->lanes; i++)
    member.bits |= (vector->bits[i] & bit_mask(type->bits)) << i * type->bits;
  return member;
}

static void unpack(Lane member, const IrType *type, Datum *vector) {
  for (uint32_t i = 0; !member.is_open && i < type->lanes; i++) {
    uint64_t bits = member.bits >> i * type->bits & bit_mask(type->bits);
    bool is_nan = type_is_fp(type) && (class_of_bits(type, bits) & FC_NAN);
    set_lane(
        vector, i,
        (Lane){.bits = bits, .is_loose_nan = member.is_loose_nan && is_nan, .is_marked = member.is_marked});
  }
}

static void insert_member(Datum *aggregate, uint32_t first, const Datum *member, const IrType *type) {
  for (uint32_t i = 0; i < (type->lanes ? 1 : datum_lanes(type)); i++)
    set_lane(aggregate, first + i, type->lanes ? packed(member, type) : lane_of(member, i));
}

static void extract_member(const Datum *aggregate, uint32_t first, Datum *member, const IrType *type) {
  if (type->lanes)
    unpack(lane_of(aggregate, first), type, member);
  for (uint32_t i = 0; !type->lanes && i < datum_lanes(type); i++)
    set_lane(member, i, lane_of(aggregate, first + i));
}

void evaluate_constant(Frame *frame, const IrValue *value, Datum *result) {
  for (uint32_t i = 0;
       (value->op == OP_CONSTANT || value->op == OP_NULL_POINTER) && i < datum_lanes(value->type); i++)
    set_lane(result, i, (Lane){.bits = value->bits});
  for (uint32_t i = 0, next = 0; value->op == OP_COMPOSITE && i < value->operand_count; i++) {
    insert_member(result, next, operand(frame, value, i), operand_type(frame, value, i));
    next += operand_type(frame, value, i)->lanes ? 1 : datum_lanes(operand_type(frame, value, i));
  }
  result->poison |= value->op == OP_POISON ? ALL_OPEN : 0;
  result->undef |= value->op == OP_UNDEF ? ALL_OPEN : 0;
  if (value->op == OP_GLOBAL)
    set_lane(result, 0, address_of_global(frame->machine, value));
  if (value->op == OP_GEP)
    compute_address(frame, value, result);
}

static void regroup(const Frame *frame, const IrValue *cast, Datum *result) {
  const IrType *from = operand_type(frame, cast, 0), *to = cast->type;
  const Datum *source = operand(frame, cast, 0);
  if (!frame->function->env.is_little_endian)
    return;
  *result = (Datum){.marked = source->marked ? ALL_OPEN : 0};
  for (uint32_t bit = 0; bit < to->bits * datum_lanes(to); bit++) {
    uint32_t old = bit / from->bits, new = bit / to->bits;
    result->bits[new] |= (source->bits[old] >> bit % from->bits & 1) << bit % to->bits;
    result->open |= (uint16_t)(((source->open | source->loose_nan) >> old & 1) << new);
    result->poison |= (uint16_t)((source->poison >> old & 1) << new);
  }
}

static void move_parts(const Frame *frame, const IrValue *value, Datum *result) {
  const Datum *source = operand(frame, value, 0);
  uint32_t lanes = operand_type(frame, value, 0)->lanes;
  Lane index = lane_of(operand(frame, value, value->operand_count - 1), 0);
  if ((value->op == OP_EXTRACT_ELEMENT || value->op == OP_INSERT_ELEMENT) &&
      (index.is_poison || (!index.is_open && index.bits >= lanes))) {
    result->poison = ALL_OPEN;
  } else if (value->op == OP_EXTRACT_ELEMENT && !index.is_open && index.bits < lanes) {
    set_lane(result, 0, lane_of(source, (uint32_t)index.bits));
  } else if (value->op == OP_INSERT_ELEMENT && !index.is_open && index.bits < lanes) {
    *result = *source;
    set_lane(result, (uint32_t)index.bits, lane_of(operand(frame, value, 1), 0));
  } else if (value->op == OP_EXTRACT_VALUE) {
    extract_member(source, value->index, result, value->type);
  } else if (value->op == OP_INSERT_VALUE) {
    *result = *source;
    insert_member(result, value->index, operand(frame, value, 1), operand_type(frame, value, 1));
  }
  for (uint32_t i = 0; value->op == OP_SHUFFLE && i < value->type->lanes; i++)
    set_lane(result, i,
             value->mask[i] < 0 ? POISON_LANE
                                : lane_of(operand(frame, value, (uint32_t)value->mask[i] >= lanes),
                                          (uint32_t)value->mask[i] % lanes));
}

static void access_memory(Frame *frame, Lane address, const IrType *type, Datum *datum, bool is_store) {
  Machine *machine = frame->machine;
  if (address.is_poison || address.is_undef)
    end_frame(frame, RUN_UNDEFINED);
  if (address.is_open || type->kind == TYPE_AGGREGATE || (type->lanes && type->bits % 8) ||
      !frame->function->env.is_little_endian) {
    machine->is_memory_open |= is_store;
    return;
  }
  for (uint32_t i = 0; i < datum_lanes(type) && frame->end == RUN_RETURNED; i++) {
    uint64_t at = address.bits + (uint64_t)i * (type->bits / 8);
    Lane lane = lane_of(datum, i);
    end_frame(frame, is_store ? store_lane(machine, at, type, lane) : load_lane(machine, at, type, &lane));
    set_lane(datum, i, lane);
  }
}

// x86-64 passes a small structure as two members, the second of which is eight bytes on.
static bool is_register_pair(const Frame *frame, const IrType *type) {
  bool is_pair = type->kind == TYPE_AGGREGATE && type->member_count == 2 && str_starts(type->text, "{ ") &&
                 !str_find(type->text, "<{") && str_starts(frame->machine->world.module->triple, "x86_64");
  for (uint32_t i = 0; is_pair && i < 2; i++)
    is_pair = datum_can_hold(type->members[i]) &&
              (i ? type_store_size(type->members[i]) <= 8 : type_store_size(type->members[i]) == 8);
  return is_pair;
}

static void access_pair(Frame *frame, Lane address, const IrType *type, Datum *pair, bool is_store) {
  for (uint32_t i = 0; i < 2; i++, address.bits += 8) {
    Datum member = {.open = ALL_OPEN};
    if (is_store)
      extract_member(pair, i, &member, type->members[i]);
    access_memory(frame, address, type->members[i], &member, is_store);
    insert_member(pair, i, &member, type->members[i]);
  }
}

static void load_or_store(Frame *frame, const IrValue *access, Datum *result) {
  bool is_store = access->op == OP_STORE;
  Lane address = lane_of(operand(frame, access, is_store), 0);
  Datum stored = *operand(frame, access, 0);
  if (!address.is_open && !can_be_aligned(address.bits, access->index))
    end_frame(frame, RUN_STOPPED);
  const IrType *type = is_store ? operand_type(frame, access, 0) : access->type;
  (is_register_pair(frame, type) ? access_pair : access_memory)(frame, address, type,
                                                                is_store ? &stored : result, is_store);
}

Lane run_lane(Frame *frame, LaneWork *work) {
  Machine *machine = frame->machine;
  const Lane *operands = work->operands;
  bool is_undefined = false;
  work->env = frame->function->env.fp;
  work->choice = machine->choice;
  Lane result = work->op == OP_ICMP && work->operand_types[0]->kind == TYPE_POINTER
                    ? compare_addresses(machine, work->instruction->predicate, operands[0], operands[1])
                    : execute_lane(work, &is_undefined);
  end_frame(frame, is_undefined ? RUN_UNDEFINED : RUN_RETURNED);
  result.is_marked |=
      operands[0].is_marked || (work->op != OP_SELECT && (operands[1].is_marked || operands[2].is_marked));
  if (machine->inspect)
    machine->inspect(
        machine->context,
        (Site){frame->function, (ValueId)(work->instruction - frame->function->values.data), frame->calls},
        work, &result);
  return result;
}

// Runs `op` on the first of an instruction's operands.
static void execute_lanewise(Frame *frame, const IrValue *value, Op op, const IrType *type, uint32_t count,
                             Datum *result) {
  LaneWork work = {.op = op, .instruction = value, .type = type, .operand_count = count};
  for (uint32_t lane = 0; lane < datum_lanes(type); lane++) {
    for (uint32_t i = 0; i < count; i++) {
      const OperandPromise *promise = ir_operand_promise(frame->function, value, i);
      work.operand_types[i] = operand_type(frame, value, i);
      work.operands[i] = lane_of(operand(frame, value, i), datum_lanes(work.operand_types[i]) > 1 ? lane : 0);
      if (promise)
        work.operands[i] = check_limits(&promise->limits, work.operand_types[i], work.operands[i]);
    }
    set_lane(result, lane, run_lane(frame, &work));
  }
}

// frexp, modf and sincos return one result, and store the other.
static void execute_with_pointer(Frame *frame, const IrValue *call, Datum *result) {
  static const IrType exponent = {TYPE_INT, 32, .scalar = &exponent};
  Op other = operations[call->op].parts[0];
  IrType exponents = {TYPE_INT, 32, call->type->lanes, .scalar = &exponent};
  const IrType *type = op_family(other) == FAMILY_TO_INTEGER ? &exponents : call->type;
  Datum stored = {.open = ALL_OPEN};
  execute_lanewise(frame, call, call->op, call->type, 1, result);
  execute_lanewise(frame, call, other, type, 1, &stored);
  access_memory(frame, lane_of(operand(frame, call, 1), 0), type, &stored, true);
}

static void execute_pair(Frame *frame, const IrValue *call, Datum *result) {
  for (uint32_t i = 0; i < 2; i++) {
    Datum half = {.open = ALL_OPEN};
    execute_lanewise(frame, call, operations[call->op].parts[i], call->type->members[i], 1, &half);
    insert_member(result, i, &half, call->type->members[i]);
  }
}

// From the first lane to the last, which is an order that every reduction allows.
static void execute_reduction(Frame *frame, const IrValue *call, Datum *result) {
  const IrType *vector = operand_type(frame, call, call->operand_count - 1), *type = call->type;
  if (!vector->lanes || op_has(call->op, IS_UNORDERED))
    return;
  LaneWork work = {.op = operations[call->op].parts[0],
                   .instruction = call,
                   .type = type,
                   .operand_types = {type, type},
                   .operands = {lane_of(operand(frame, call, 0), 0)},
                   .operand_count = 2};
  for (uint32_t lane = call->operand_count == 1; lane < vector->lanes; lane++) {
    work.operands[1] = lane_of(operand(frame, call, call->operand_count - 1), lane);
    work.operands[0] = run_lane(frame, &work);
  }
  set_lane(result, 0, work.operands[0]);
}

// The pointer of which an integer is the address, or else an open lane.
static Lane pointer_behind(const Frame *frame, const IrValue *integer) {
  bool is_address = integer->op == OP_OTHER && !(integer->flags & (FLAG_EFFECTS | FLAG_CALL)) &&
                    integer->operand_count == 1 && integer->type->bits >= 32 && !integer->type->lanes &&
                    operand_type(frame, integer, 0)->kind == TYPE_POINTER;
  return is_address ? lane_of(operand(frame, integer, 0), 0) : OPEN_LANE;
}

// A vectorised loop first tests that its arrays do not start within a few elements of each other.
static bool execute_overlap_test(Frame *frame, const IrValue *compare, Datum *result) {
  const IrValue *distance = ir_operand(frame->function, compare, 0),
                *limit = ir_operand(frame->function, compare, 1);
  if (distance->op != OP_SUB || distance->flags & (FLAG_NSW | FLAG_NUW) || !ir_is_int_constant(limit) ||
      limit->bits > REGION_START || (compare->predicate & CMP_SIGNED) || !frame->machine->choice ||
      !are_strangers(pointer_behind(frame, ir_operand(frame->function, distance, 0)),
                     pointer_behind(frame, ir_operand(frame->function, distance, 1))))
    return false;
  set_lane(result, 0, (Lane){.bits = (compare->predicate & CMP_GREATER) != 0});
  return true;
}

bool can_hold_all(const Frame *frame, const IrValue *value) {
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (!datum_can_hold(operand_type(frame, value, i)))
      return false;
  return value->type->kind == TYPE_VOID || datum_can_hold(value->type);
}

static void execute_opaque(Frame *frame, const IrValue *value, Datum *result) {
  Lane first = value->operand_count ? lane_of(operand(frame, value, 0), 0) : OPEN_LANE;
  switch (value->op) {
  case OP_GEP: compute_address(frame, value, result); break;
  case OP_LOAD:
  case OP_STORE: load_or_store(frame, value, result); break;
  case OP_ALLOCA: set_lane(result, 0, new_stack_region(frame->machine, value->index)); break;
  case OP_LIFETIME: forget_region(frame->machine, first); break;
  case OP_ASSUME:
    end_frame(frame, first.is_poison || (!first.is_open && !first.bits) ? RUN_UNDEFINED
                     : first.is_open                                    ? RUN_STOPPED
                                                                        : RUN_RETURNED);
    break;
  default: frame->machine->is_memory_open |= (value->flags & FLAG_EFFECTS) != 0;
  }
}

void execute_instruction(Frame *frame, const IrValue *value, Datum *result) {
  Op op = value->op;
  Family family = op_family(op);
  if (op == OP_STORE && (value->flags & FLAG_PROMOTED))
    return;
  bool can_hold = can_hold_all(frame, value);
  if (can_hold && (op == OP_ICMP ? execute_overlap_test : execute_formula)(frame, value, result))
    return;
  if (!can_hold)
    frame->machine->is_memory_open |= (value->flags & FLAG_EFFECTS) && op != OP_LOAD;
  else if (op == OP_COPY || (family == FAMILY_TERMINATOR && value->operand_count))
    *result = *operand(frame, value, 0);
  else if (op_computes_fp(op) && operations[op].parts[0])
    execute_with_pointer(frame, value, result);
  else if (op == OP_SELECT || op == OP_FREEZE || ir_is_lanewise(frame->function, value) ||
           (op == OP_BITCAST && value->type->kind == TYPE_POINTER))
    execute_lanewise(frame, value, op, value->type, value->operand_count, result);
  else if (op == OP_BITCAST)
    regroup(frame, value, result);
  else if (family == FAMILY_PARTS)
    move_parts(frame, value, result);
  else if (family == FAMILY_PAIR)
    execute_pair(frame, value, result);
  else if (family == FAMILY_REDUCTION)
    execute_reduction(frame, value, result);
  else
    execute_opaque(frame, value, result);
}
