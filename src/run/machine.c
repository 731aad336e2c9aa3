// Control flow, calls, and the promises whose breach is poison or undefined behaviour.
#include "run/frame.h"

enum { MAX_MACHINE_DEPTH = 8 };

static RunEnd run_function(Frame frame, Datum *result);

static void keep_promise(Frame *frame, Datum *datum, const IrType *type, const Limits *limits,
                         bool is_noundef) {
  if (!datum_can_hold(type))
    return;
  for (uint32_t i = 0; has_limits(limits) && i < datum_lanes(type); i++)
    if (part_type(type, i)->lanes)
      set_lane(datum, i, (Lane){.is_open = true, .is_marked = lane_of(datum, i).is_marked});
    else if (datum_can_hold(part_type(type, i)))
      set_lane(datum, i, check_limits(limits, part_type(type, i), lane_of(datum, i)));
  if (is_noundef && ((datum->poison | datum->undef) & bit_mask(datum_lanes(type))))
    end_frame(frame, RUN_UNDEFINED);
}

static Datum passed_argument(Frame *frame, const IrValue *call, uint32_t index) {
  const OperandPromise *promise = ir_operand_promise(frame->function, call, index);
  Datum datum = *operand(frame, call, index);
  if (promise)
    keep_promise(frame, &datum, operand_type(frame, call, index), &promise->limits, promise->is_noundef);
  if (promise && promise->is_byval) {
    Lane copy = new_stack_region(frame->machine, promise->byval_size);
    if (!copy.is_open)
      end_frame(frame,
                copy_bytes(frame->machine, copy, lane_of(&datum, 0), (Lane){.bits = promise->byval_size}));
    set_lane(&datum, 0, copy);
  }
  return datum;
}

static void use_operands(const Frame *frame, const IrValue *user) {
  for (uint32_t i = 0; i < user->operand_count; i++)
    frame->machine->uses_mark |= operand(frame, user, i)->marked != 0;
}

static void execute_call(Frame *frame, const IrValue *call, Datum *result) {
  Machine *machine = frame->machine;
  const IrFunction *callee = call->flags & FLAG_DEFINED
                                 ? machine->world.find_callee(machine->world.context, str_from(call->symbol))
                                 : NULL;
  bool is_entered = callee && ir_stands_for_calls(callee) && !(call->flags & FLAG_MISMATCHED) &&
                    callee->argument_count == call->operand_count && machine->depth < MAX_MACHINE_DEPTH;
  Datum *values = is_entered ? NEW(machine->arena, Datum, callee->values.count) : NULL;
  for (uint32_t i = 0; i < call->operand_count; i++) {
    Datum passed = passed_argument(frame, call, i);
    if (values)
      values[i] = passed;
  }
  if (frame->end != RUN_RETURNED)
    return;
  if (call->op != OP_CALL && op_family(call->op) != FAMILY_EXCHANGE) {
    execute_instruction(frame, call, result);
  } else if (values) {
    machine->depth++;
    frame->end =
        run_function((Frame){machine, callee, values, RUN_RETURNED,
                             call_path(frame->calls, (ValueId)(call - frame->function->values.data))},
                     result);
    machine->depth--;
  } else {
    use_operands(frame, call);
    execute_outside(frame, call, result);
  }
}

static void define(Frame *frame, ValueId id) {
  const IrFunction *function = frame->function;
  const IrValue *value = ir_value(function, id);
  Machine *machine = frame->machine;
  Limits limits = ir_promise(function, value)->limits;
  limits.excluded_classes |= classes_poisoned_by(value->flags, function->env.fp);
  bool steers = value->op == OP_BRANCH || value->op == OP_SWITCH;
  if (machine->settle && frame->end == RUN_RETURNED)
    machine->settle(machine->context, function, id, frame->values);
  keep_promise(frame, &frame->values[id], fact_type(function, value), &limits,
               steers || (value->flags & FLAG_NOUNDEF));
  if ((!machine->depth || function == machine->watched) && frame->end == RUN_RETURNED)
    machine->observe(machine->context, function, id, frame->values);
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

static uint32_t input_lanes(const IrType *type) {
  return datum_can_hold(type) && type->kind != TYPE_AGGREGATE ? datum_lanes(type) : 0;
}

static void log_arguments(Machine *machine, const IrFunction *function, const Datum *values) {
  machine->log.count = 0;
  for (ValueId id = 0; id < function->argument_count; id++)
    for (uint32_t i = 0; i < input_lanes(ir_value(function, id)->type); i++)
      PUSH(machine->arena, &machine->log, lane_of(&values[id], i));
}

static void start_frame(Frame *frame) {
  const IrFunction *function = frame->function;
  frame->machine->steps += function->values.count / 4;
  if (function == frame->machine->watched && frame->machine->depth && !frame->machine->keeps_log &&
      !frame->machine->script)
    log_arguments(frame->machine, function, frame->values);
  for (ValueId id = function->argument_count; id < function->values.count; id++) {
    frame->values[id].open = ALL_OPEN;
    const IrValue *value = ir_value(function, id);
    if (value->block == NONE && can_hold_all(frame, value))
      evaluate_constant(frame, value, &frame->values[id]);
  }
  for (ValueId id = 0; id < function->argument_count; id++)
    define(frame, id);
}

// A call before it has not returned.
static RunEnd reach_unreachable(const IrFunction *function, const IrValue *value) {
  const IndexVec *ids = &ir_block(function, value->block)->instructions;
  bool follows_call =
      ids->count > 1 && ir_value(function, ids->data[ids->count - 2])->op == OP_CALL &&
      !(ir_value(function, ids->data[ids->count - 2])->flags & (FLAG_WILL_RETURN | FLAG_DEFINED));
  return follows_call || ir_is_partial(function) ? RUN_STOPPED : RUN_UNDEFINED;
}

static RunEnd run_function(Frame frame, Datum *result) {
  Machine *machine = frame.machine;
  const IrFunction *function = frame.function;
  Datum *values = frame.values;
  Datum *incoming = NEW_RAW(machine->arena, Datum, function->values.count - function->argument_count);
  start_frame(&frame);
  for (BlockId block = 0, from = NONE; block != NONE; from = block, block = next_block(&frame, block)) {
    const IndexVec *ids = &ir_block(function, block)->instructions;
    for (uint32_t i = enter_block(&frame, block, from, incoming); i < ids->count; i++) {
      ValueId id = ids->data[i];
      const IrValue *value = ir_value(function, id);
      end_frame(&frame, ++machine->steps > machine->step_limit ? RUN_STOPPED : RUN_RETURNED);
      if (frame.end != RUN_RETURNED)
        return frame.end;
      machine->current = machine->depth ? machine->current : id;
      values[id].open = ALL_OPEN;
      values[id].poison = values[id].undef = values[id].marked = 0;
      (value->flags & FLAG_CALL ? execute_call : execute_instruction)(&frame, value, &values[id]);
      define(&frame, id);
      if (value->op == OP_UNREACHABLE)
        return reach_unreachable(function, value);
      if (value->op == OP_STORE
              ? ir_uses_operands(value)
              : op_family(value->op) == FAMILY_TERMINATOR && !(value->op == OP_RET && machine->depth))
        use_operands(&frame, value);
      if (value->op == OP_RET) {
        *result = values[id];
        return frame.end;
      }
    }
  }
  end_frame(&frame, RUN_STOPPED);
  return frame.end;
}

RunEnd machine_run(Machine *machine, const IrFunction *function, const Inputs *inputs) {
  arena_reset(machine->arena);
  if (inputs)
    machine->inputs = *inputs;
  machine->slot_count = 0;
  machine->memory = machine->initial = machine->open_regions = (Map){0};
  machine->log = (Lanes){0};
  machine->unknown_calls = (StrVec){0};
  machine->globals = (typeof(machine->globals)){0};
  machine->stack = (typeof(machine->stack)){0};
  machine->addresses = (typeof(machine->addresses)){0};
  machine->is_memory_open = machine->keeps_log = machine->uses_mark = machine->orders_strangers = false;
  machine->step_limit = machine->steps + machine->steps_of_one_run + 2 * (uint64_t)function->values.count;
  Datum *values = NEW(machine->arena, Datum, function->values.count), result;
  for (machine->current = 0; machine->current < function->argument_count; machine->current++) {
    const IrType *type = ir_value(function, machine->current)->type;
    values[machine->current].open = ALL_OPEN;
    for (uint32_t i = 0; i < input_lanes(type); i++) {
      set_lane(
          &values[machine->current], i,
          next_input(machine, (InputSlot){INPUT_ARGUMENT, type->scalar, mixed_bits(machine->current + 1) + i,
                                          .lane = type->lanes ? i : NONE}));
      if (machine->script)
        PUSH(machine->arena, &machine->log, OPEN_LANE);
    }
  }
  return ir_has_gaps(function)
             ? RUN_STOPPED
             : run_function((Frame){machine, function, values, RUN_RETURNED, NO_CALLS}, &result);
}

TargetChoice usual_choice(const IrModule *module) {
  Str triple = module->triple;
  return !triple.length || str_among(str_split(&triple, '-'), "x86_64 i386 i586 i686 wasm32 wasm64")
             ? CHOICE_SECOND
             : CHOICE_FIRST;
}
