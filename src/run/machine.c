// Control flow, calls, and the instructions that move lanes and members.
#include "run/machine.h"

enum { STEPS_OF_ONE_RUN = 4000, MAX_MACHINE_DEPTH = 8, ALL_OPEN = UINT16_MAX };

typedef struct {
  Machine *machine;
  const IrFunction *function;
  Datum *values;
  bool is_undefined, has_stopped;
} Frame;

static Lane lane_of(const Datum *datum, uint32_t index) {
  return (Lane){datum->bits[index], datum->open >> index & 1, datum->loose_nan >> index & 1,
                datum->poison >> index & 1};
}

static void set_lane(Datum *datum, uint32_t index, Lane lane) {
  uint16_t bit = (uint16_t)(1 << index);
  datum->bits[index] = lane.bits;
  datum->open = lane.is_open ? datum->open | bit : datum->open & (uint16_t)~bit;
  datum->loose_nan = lane.is_loose_nan ? datum->loose_nan | bit : datum->loose_nan & (uint16_t)~bit;
  datum->poison = lane.is_poison ? datum->poison | bit : datum->poison & (uint16_t)~bit;
}

static const Datum *operand(const Frame *frame, const IrValue *value, uint32_t index) {
  return &frame->values[value->operands[index]];
}
static const IrType *operand_type(const Frame *frame, const IrValue *value, uint32_t index) {
  return ir_operand(frame->function, value, index)->type;
}

static void compute_address(const Frame *frame, const IrValue *gep, Datum *result) {
  if (!gep->address || gep->type->lanes)
    return;
  Lane address = lane_of(operand(frame, gep, 0), 0);
  address.bits += (uint64_t)gep->address->offset;
  for (uint32_t i = 1; i < gep->operand_count; i++) {
    address.bits += (uint64_t)gep->address->strides[i] *
                    (uint64_t)sign_extend(operand(frame, gep, i)->bits[0], operand_type(frame, gep, i)->bits);
    address.is_open |= operand(frame, gep, i)->open & 1;
  }
  address.is_open |= address.bits >> REGION_SHIFT != operand(frame, gep, 0)->bits[0] >> REGION_SHIFT;
  set_lane(result, 0, address);
}

// A vector inside an aggregate has one place for all its lanes, so it stays open.
static void copy_members(Datum *into, uint32_t first, const Datum *from, uint32_t from_first,
                         const IrType *type) {
  for (uint32_t i = 0; i < (type->lanes ? 1 : datum_lanes(type)); i++)
    set_lane(into, first + i, type->lanes ? (Lane){.is_open = true} : lane_of(from, from_first + i));
}

static void evaluate_constant(Frame *frame, const IrValue *value, Datum *result) {
  for (uint32_t i = 0; value->op == OP_CONSTANT && i < datum_lanes(value->type); i++)
    set_lane(result, i, (Lane){.bits = value->bits});
  for (uint32_t i = 0, next = 0; value->op == OP_COMPOSITE && i < value->operand_count; i++) {
    copy_members(result, next, operand(frame, value, i), 0, operand_type(frame, value, i));
    next += operand_type(frame, value, i)->lanes ? 1 : datum_lanes(operand_type(frame, value, i));
  }
  result->poison |= value->op == OP_POISON ? ALL_OPEN : 0;
  if (value->op == OP_GLOBAL)
    set_lane(result, 0, (Lane){.bits = address_of_global(frame->machine, value->symbol)});
  if (value->op == OP_GEP)
    compute_address(frame, value, result);
}

static void regroup(const Frame *frame, const IrValue *cast, Datum *result) {
  const IrType *from = operand_type(frame, cast, 0), *to = cast->type;
  const Datum *source = operand(frame, cast, 0);
  result->poison = (source->poison & bit_mask(datum_lanes(from))) && datum_lanes(to) == 1;
  if (!frame->function->env.is_little_endian ||
      ((source->open | source->loose_nan) & bit_mask(datum_lanes(from))))
    return;
  *result = (Datum){0};
  for (uint32_t bit = 0; bit < to->bits * datum_lanes(to); bit++)
    result->bits[bit / to->bits] |= (source->bits[bit / from->bits] >> bit % from->bits & 1)
                                    << bit % to->bits;
}

static void move_parts(const Frame *frame, const IrValue *value, Datum *result) {
  const Datum *source = operand(frame, value, 0);
  uint32_t lanes = operand_type(frame, value, 0)->lanes;
  Lane index = lane_of(operand(frame, value, value->operand_count - 1), 0);
  if (value->op == OP_EXTRACT_ELEMENT && !index.is_open && index.bits < lanes) {
    set_lane(result, 0, lane_of(source, (uint32_t)index.bits));
  } else if (value->op == OP_INSERT_ELEMENT && !index.is_open && index.bits < lanes) {
    *result = *source;
    set_lane(result, (uint32_t)index.bits, lane_of(operand(frame, value, 1), 0));
  } else if (value->op == OP_EXTRACT_VALUE) {
    copy_members(result, 0, source, value->index, value->type);
  } else if (value->op == OP_INSERT_VALUE) {
    *result = *source;
    copy_members(result, value->index, operand(frame, value, 1), 0, operand_type(frame, value, 1));
  }
  for (uint32_t i = 0; value->op == OP_SHUFFLE && i < value->type->lanes; i++)
    if (value->mask[i] >= 0)
      set_lane(result, i,
               lane_of(operand(frame, value, (uint32_t)value->mask[i] >= lanes),
                       (uint32_t)value->mask[i] % lanes));
}

static void access_memory(Frame *frame, const IrValue *access, Datum *result) {
  Machine *machine = frame->machine;
  const IrType *type = access->op == OP_LOAD ? access->type : operand_type(frame, access, 0);
  Lane address = lane_of(operand(frame, access, access->op == OP_STORE), 0), lane;
  if (address.is_open || type->kind == TYPE_AGGREGATE || (type->lanes && type->bits % 8) ||
      !frame->function->env.is_little_endian) {
    machine->is_memory_open |= access->op == OP_STORE;
    return;
  }
  for (uint32_t i = 0; i < datum_lanes(type) && !frame->is_undefined; i++) {
    uint64_t at = address.bits + (uint64_t)i * (type->bits / 8);
    frame->is_undefined = access->op == OP_STORE
                              ? !store_lane(machine, at, type, lane_of(operand(frame, access, 0), i))
                              : !load_lane(machine, at, type, &lane);
    if (access->op == OP_LOAD && !frame->is_undefined)
      set_lane(result, i, lane);
  }
}

static void execute_lanewise(Frame *frame, const IrValue *value, Datum *result) {
  for (uint32_t lane = 0; lane < datum_lanes(value->type); lane++) {
    Lane operands[3] = {0};
    bool is_undefined = false;
    for (uint32_t i = 0; i < value->operand_count; i++)
      operands[i] =
          lane_of(operand(frame, value, i), datum_lanes(operand_type(frame, value, i)) > 1 ? lane : 0);
    set_lane(result, lane, execute_lane(frame->function, value, operands, &is_undefined));
    frame->is_undefined |= is_undefined;
  }
}

static RunEnd run_function(Machine *machine, const IrFunction *function, Datum *values, Datum *result);

// A function that the paste lacks may return anything and write anywhere.
static void execute_call(Frame *frame, const IrValue *call, Datum *result) {
  Machine *machine = frame->machine;
  const IrFunction *callee =
      call->flags & FLAG_DEFINED ? machine->find_callee(machine->context, str_from(call->symbol)) : NULL;
  if (!callee || !ir_stands_for_calls(callee) || (call->flags & FLAG_MISMATCHED) ||
      callee->argument_count != call->operand_count || machine->depth == MAX_MACHINE_DEPTH) {
    machine->is_memory_open |= (call->flags & FLAG_EFFECTS) != 0;
    return;
  }
  Datum *values = NEW(machine->arena, Datum, callee->values.count);
  for (uint32_t i = 0; i < call->operand_count; i++)
    values[i] = *operand(frame, call, i);
  machine->depth++;
  RunEnd end = run_function(machine, callee, values, result);
  machine->depth--;
  frame->is_undefined = end == RUN_UNDEFINED;
  frame->has_stopped = end == RUN_STOPPED;
}

static bool can_hold_all(const Frame *frame, const IrValue *value) {
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (!datum_can_hold(operand_type(frame, value, i)))
      return false;
  return value->type->kind == TYPE_VOID || datum_can_hold(value->type);
}

static void execute(Frame *frame, const IrValue *value, Datum *result) {
  Op op = value->op;
  if (op == OP_LIFETIME || (op == OP_STORE && (value->flags & FLAG_PROMOTED)))
    return;
  if (!can_hold_all(frame, value))
    frame->machine->is_memory_open |= (value->flags & FLAG_EFFECTS) && op != OP_LOAD;
  else if (op == OP_COPY || (op == OP_RET && value->operand_count))
    *result = *operand(frame, value, 0);
  else if (op == OP_SELECT || op == OP_FREEZE || ir_is_lanewise(frame->function, value) ||
           (op == OP_BITCAST && value->type->kind == TYPE_POINTER))
    execute_lanewise(frame, value, result);
  else if (op == OP_BITCAST)
    regroup(frame, value, result);
  else if (op_family(op) == FAMILY_PARTS)
    move_parts(frame, value, result);
  else if (op == OP_GEP)
    compute_address(frame, value, result);
  else if (op == OP_LOAD || op == OP_STORE)
    access_memory(frame, value, result);
  else if (op == OP_ALLOCA)
    set_lane(result, 0, (Lane){.bits = new_region(frame->machine)});
  else if (op == OP_BRANCH || op == OP_SWITCH)
    frame->is_undefined = value->operand_count && (operand(frame, value, 0)->poison & 1);
  else if (op == OP_ASSUME)
    frame->is_undefined = (operand(frame, value, 0)->open & 1) || !operand(frame, value, 0)->bits[0];
  else if (op == OP_CALL)
    execute_call(frame, value, result);
  else
    frame->machine->is_memory_open |= (value->flags & FLAG_EFFECTS) != 0;
}

static void define(Frame *frame, ValueId id) {
  const IrValue *value = ir_value(frame->function, id);
  const IrType *type = fact_type(frame->function, value);
  Datum *datum = &frame->values[id];
  bool has_promise = value->promise || (value->flags & (FLAG_NNAN | FLAG_NINF));
  Limits limits = ir_promise(frame->function, value)->limits;
  limits.excluded_classes |= classes_poisoned_by(value->flags);
  for (uint32_t i = 0; has_promise && datum_can_hold(type) && i < datum_lanes(type); i++) {
    Lane before = lane_of(datum, i), after = datum_can_hold(part_type(type, i))
                                                 ? check_limits(&limits, part_type(type, i), before)
                                                 : before;
    set_lane(datum, i, after);
  }
  frame->is_undefined |=
      (value->flags & FLAG_NOUNDEF) && datum_can_hold(type) && (datum->poison & bit_mask(datum_lanes(type)));
  if (!frame->machine->depth && !frame->is_undefined && !frame->has_stopped)
    frame->machine->observe(frame->machine->context, id, datum, frame->values);
}

// NONE if the way on is not known.
static BlockId next_block(const Frame *frame, BlockId block) {
  const IrValue *terminator = ir_terminator(frame->function, block);
  const BlockId *successors = ir_block(frame->function, block)->successors.data;
  if (terminator->op == OP_CALL || (terminator->op == OP_BRANCH && !terminator->operand_count))
    return successors[0];
  if ((terminator->op != OP_BRANCH && terminator->op != OP_SWITCH) ||
      (operand(frame, terminator, 0)->open & 1))
    return NONE;
  uint64_t tested = operand(frame, terminator, 0)->bits[0];
  for (uint32_t i = 1; i < terminator->operand_count; i++)
    if (operand(frame, terminator, i)->bits[0] == tested)
      return successors[i];
  return successors[terminator->op == OP_BRANCH && !tested];
}

// All the phis of a block take their values at once. Returns how many there are.
static uint32_t enter_block(Frame *frame, BlockId block, BlockId from, Datum *incoming) {
  const ValueId *ids = ir_block(frame->function, block)->instructions.data;
  uint32_t count = 0;
  for (const IrValue *phi; (phi = ir_value(frame->function, ids[count]))->op == OP_PHI; count++) {
    incoming[count] = (Datum){.open = ALL_OPEN};
    for (uint32_t i = 0; i < phi->operand_count; i++)
      if (phi->incoming[i] == from)
        incoming[count] = *operand(frame, phi, i);
    frame->machine->steps += 1 + phi->operand_count / 8;
  }
  for (uint32_t i = 0; i < count; i++) {
    frame->values[ids[i]] = incoming[i];
    define(frame, ids[i]);
  }
  return count;
}

static void start_frame(Frame *frame) {
  const IrFunction *function = frame->function;
  frame->machine->steps += function->values.count / 4;
  for (ValueId id = function->argument_count; id < function->values.count; id++) {
    frame->values[id].open = ALL_OPEN;
    frame->values[id].loose_nan = 0;
    const IrValue *value = ir_value(function, id);
    if (value->block == NONE && can_hold_all(frame, value))
      evaluate_constant(frame, value, &frame->values[id]);
  }
  for (ValueId id = 0; id < function->argument_count; id++)
    define(frame, id);
}

static RunEnd run_function(Machine *machine, const IrFunction *function, Datum *values, Datum *result) {
  Frame frame = {machine, function, values, false, false};
  Datum *incoming = NEW_RAW(machine->arena, Datum, function->values.count - function->argument_count);
  start_frame(&frame);
  for (BlockId block = 0, from = NONE; block != NONE; from = block, block = next_block(&frame, block)) {
    const IndexVec *ids = &ir_block(function, block)->instructions;
    for (uint32_t i = enter_block(&frame, block, from, incoming); i < ids->count; i++) {
      const IrValue *value = ir_value(function, ids->data[i]);
      if (frame.is_undefined || frame.has_stopped || ++machine->steps > machine->step_limit)
        return frame.is_undefined ? RUN_UNDEFINED : RUN_STOPPED;
      machine->current = machine->depth ? machine->current : ids->data[i];
      values[ids->data[i]].open = ALL_OPEN;
      values[ids->data[i]].poison = 0;
      execute(&frame, value, &values[ids->data[i]]);
      define(&frame, ids->data[i]);
      if (value->op == OP_UNREACHABLE)
        return ir_is_partial(function) ? RUN_STOPPED : RUN_UNDEFINED;
      if (value->op == OP_RET) {
        *result = values[ids->data[i]];
        return frame.is_undefined ? RUN_UNDEFINED : RUN_RETURNED;
      }
    }
  }
  return frame.is_undefined ? RUN_UNDEFINED : RUN_STOPPED;
}

RunEnd machine_run(Machine *machine, const IrFunction *function, const Inputs *inputs) {
  arena_reset(machine->arena);
  machine->inputs = inputs;
  machine->slot_count = machine->regions = 0;
  machine->memory = (Map){0};
  machine->globals = (StrVec){0};
  machine->is_memory_open = false;
  machine->step_limit = machine->steps + STEPS_OF_ONE_RUN + 2 * (uint64_t)function->values.count;
  Datum *values = NEW(machine->arena, Datum, function->values.count), result;
  for (machine->current = 0; machine->current < function->argument_count; machine->current++) {
    const IrType *type = ir_value(function, machine->current)->type;
    values[machine->current].open = ALL_OPEN;
    for (uint32_t i = 0; datum_can_hold(type) && type->kind != TYPE_AGGREGATE && i < datum_lanes(type); i++)
      set_lane(&values[machine->current], i, next_input(machine, type, 0));
  }
  return ir_has_gaps(function) ? RUN_STOPPED : run_function(machine, function, values, &result);
}
