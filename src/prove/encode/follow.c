#include "prove/encode/follow.h"

#include "prove/solve/decide.h"

struct Follower {
  Machine machine;
  Encoding *encoding;
  const Behaviour *behaviour;
  const uint64_t *values;
  Replay *replay;
  uint32_t next_step, moment;
  Map initial;                    // by the model's address
  uint64_t addresses[MAX_INPUTS]; // the model's, of each pointer among the inputs
  bool disagrees;
};

uint64_t *completed_values(const Terms *terms, const uint64_t *values, uint32_t count) {
  uint64_t *all = plain_values(terms);
  EACH(variable, &terms->variables) {
    if (variable->term < count)
      all[variable->term] = values[variable->term];
  }
  for (Term term = 0; term < terms->nodes.count; term++)
    evaluate_terms(terms, (TermVec){&term, 1, 1}, all);
  return all;
}

static Lane modelled(const Follower *follower, TermLane lane) {
  const uint64_t *values = follower->values;
  return values[lane.poison]  ? POISON_LANE
         : values[lane.undef] ? (Lane){.is_open = true, .is_undef = true}
                              : (Lane){.bits = values[lane.bits]};
}

// NULL if the model's run has ended.
static const TermStep *upcoming_step(Follower *follower) {
  const Behaviour *behaviour = follower->behaviour;
  while (follower->next_step < behaviour->steps.count &&
         !follower->values[behaviour->steps.data[follower->next_step].when])
    follower->next_step++;
  return follower->next_step < behaviour->steps.count ? &behaviour->steps.data[follower->next_step] : NULL;
}

static Lane initial_lane(const Follower *follower, uint64_t address, const IrType *type) {
  Lane lane = {0};
  for (uint32_t i = 0; i < type->bits / 8; i++) {
    uint32_t index = map_get(&follower->initial, address + i);
    if (index == NONE)
      continue;
    const InitialByte *byte = &follower->encoding->initial.data[index];
    if (follower->values[byte->poison])
      return POISON_LANE;
    lane.bits |= follower->values[byte->bits] << 8 * i;
  }
  return lane;
}

static Lane model_of_input(Follower *follower, const InputSlot *slot) {
  uint32_t lane = slot->lane == NONE ? 0 : slot->lane;
  if (slot->kind == INPUT_ARGUMENT)
    return modelled(follower, follower->encoding->arguments[slot->source][lane]);
  if (slot->kind == INPUT_MEMORY)
    return initial_lane(follower, follower->addresses[slot->pointer] + (uint64_t)slot->offset, slot->type);
  EACH(object, &follower->encoding->objects) {
    if (slot->kind == INPUT_GLOBAL && object->symbol && !strcmp(object->symbol, slot->symbol))
      return (Lane){.bits = follower->values[object->address]};
  }
  const TermStep *step = slot->kind == INPUT_CALL ? upcoming_step(follower) : NULL;
  return step && lane < lane_count(ir_value(step->function, step->id)->type)
             ? modelled(follower, step->lanes[lane])
             : (Lane){.bits = UINT64_MAX};
}

static Lane give(void *context, uint32_t index, Lane made_up) {
  Follower *follower = context;
  const InputSlot *slot = &follower->machine.slots[index];
  Lane lane = model_of_input(follower, slot);
  lane.bits &= bit_mask(slot->type->bits);
  follower->disagrees |= slot->is_rest;
  if (slot->type->kind == TYPE_POINTER && !lane.is_open && lane.bits) {
    uint32_t first = 0;
    follower->addresses[index] = lane.bits;
    while (follower->addresses[first] != lane.bits)
      first++;
    lane = first < index ? follower->replay->inputs[first] : made_up;
  }
  follower->machine.inputs.bits[index] = lane.bits;
  return follower->replay->inputs[index] = lane;
}

static bool has_vector_members(const IrType *type) {
  return type->kind == TYPE_AGGREGATE && lane_count(type) != type->member_count;
}

// Whether the interpreter leaves the instruction open only where the IR gives a choice.
static bool has_choice(const IrFunction *function, const IrValue *value) {
  Op op = value->op;
  return op == OP_FREEZE || op == OP_FMULADD || op == OP_LRINT || op == OP_LROUND || op == OP_FREXP ||
         (op_has(op, CHOOSES) && (value->dialect == DIALECT_INTRINSIC || value->dialect == DIALECT_LIBM)) ||
         op == OP_REDUCE_MINNUM || op == OP_REDUCE_MAXNUM ||
         (op == OP_EXTRACT_VALUE && ir_operand(function, value, 0)->op == OP_FREXP);
}

static bool has_zero_operand(const IrFunction *function, const IrValue *value, const Datum *all,
                             uint32_t lane) {
  bool has_zero = false;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    const IrType *type = ir_operand(function, value, i)->type;
    has_zero |= type_is_fp(type) &&
                (class_of_bits(type, all[value->operands[i]].bits[type->lanes ? lane : 0]) & FC_ZERO);
  }
  return has_zero;
}

static bool is_allowed_instead(const IrFunction *function, const IrValue *value, const Datum *all,
                               uint32_t index, Lane own, uint64_t bits) {
  const IrType *type = part_type(fact_type(function, value), index);
  if (!type_is_fp(type))
    return own.is_open ? has_choice(function, value) : own.bits == bits;
  unsigned class = class_of_bits(type, bits);
  bool may_be_flushed = op_computes_fp(value->op) && (class & (FC_SUB | FC_ZERO)) &&
                        env_denormals(function->env.fp, type).output != DENORMAL_KEPT;
  if (own.is_open)
    return has_choice(function, value) || may_be_flushed;
  if (own.is_loose_nan)
    return class & FC_NAN;
  return own.bits == bits || ((value->flags & FLAG_NSZ) && (own.bits ^ bits) == sign_bit(type->bits) &&
                              ((class & FC_ZERO) || has_zero_operand(function, value, all, index)));
}

static void settle(void *context, const IrFunction *function, ValueId id, Datum *all) {
  Follower *follower = context;
  const IrValue *value = ir_value(function, id);
  const IrType *type = fact_type(function, value);
  const TermStep *step = upcoming_step(follower);
  if (!lane_count(type) || follower->disagrees)
    return;
  follower->disagrees = !step || step->function != function || step->id != id || !datum_can_hold(type);
  follower->next_step++;
  for (uint32_t i = 0; !follower->disagrees && !has_vector_members(type) && i < datum_lanes(type); i++) {
    Lane own = lane_of(&all[id], i), model = modelled(follower, step->lanes[i]);
    if (part_type(type, i)->kind == TYPE_POINTER)
      follower->disagrees =
          own.is_poison != model.is_poison || (own.is_open && !model.is_open && value->op != OP_ALLOCA);
    else if (own.is_poison || own.is_undef || model.is_open)
      follower->disagrees = own.is_poison != model.is_poison || own.is_undef != model.is_undef;
    else if (!(follower->disagrees = !is_allowed_instead(function, value, all, i, own, model.bits)))
      set_lane(&all[id], i, model);
  }
  if (!follower->machine.depth)
    follower->replay->unkept[id] = all[id];
}

static void observe(void *context, const IrFunction *function, ValueId id, const Datum *all) {
  Follower *follower = context;
  Replay *replay = follower->replay;
  replay->trace.values[id] = all[id];
  replay->trace.times[id]++;
  replay->moment[id] = ++follower->moment;
  for (ValueId constant = function->instruction_end;
       follower->moment == 1 && constant < function->values.count; constant++)
    replay->trace.values[constant] = all[constant];
}

Follower *follow_model(Encoding *encoding, const Behaviour *behaviour, const uint64_t *values, Replay *replay,
                       Arena *arena) {
  Follower *follower = NEW(arena, Follower, 1);
  uint32_t count = behaviour->function->values.count;
  *replay = (Replay){{.values = NEW(arena, Datum, count), .times = NEW(arena, uint32_t, count)},
                     NEW(arena, Datum, count),
                     .moment = NEW(arena, uint32_t, count)};
  *follower = (Follower){{behaviour->world->run, CHOICE_OPEN, STEPS_OF_SHOWN_RUN, NEW(arena, Arena, 1),
                          .observe = observe, .give = give, .settle = settle, .context = follower},
                         encoding,
                         behaviour,
                         values,
                         .replay = replay};
  for (uint32_t i = 0; i < encoding->initial.count; i++)
    map_put(arena, &follower->initial, values[encoding->initial.data[i].address], i);
  replay->trace.end = machine_run(&follower->machine, behaviour->function, NULL);
  replay->trace.last = follower->machine.current;
  return follower;
}

bool close_follower(Follower *follower, Arena *arena) {
  take_inputs(&follower->replay->trace, &follower->machine, arena);
  arena_free(follower->machine.arena);
  return !follower->disagrees && follower->replay->trace.end != RUN_STOPPED;
}

Lane left_in_memory(Follower *follower, const Object *object, uint64_t address, const IrType *type,
                    InputSlot slots[2]) {
  Machine *machine = &follower->machine;
  uint64_t base = follower->values[object->address];
  slots[0] = (InputSlot){object->symbol ? INPUT_GLOBAL : INPUT_ARGUMENT, .source = object->argument,
                         .lane = NONE, .symbol = object->symbol};
  slots[1] = (InputSlot){INPUT_MEMORY, type, .offset = (int64_t)(address - base)};
  for (uint32_t i = 0; i < machine->slot_count; i++)
    if (follower->addresses[i] == base)
      return machine_peek(machine, follower->replay->inputs[i].bits + (address - base), type);
  return initial_lane(follower, address, type);
}
