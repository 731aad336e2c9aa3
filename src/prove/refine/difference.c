// From a model to two runs of the interpreter that differ.
#include "prove/encode/follow.h"
#include "prove/refine/pair.h"

static bool differ(const Lane lanes[2]) {
  Lane source = lanes[SOURCE], target = lanes[TARGET];
  if (source.is_open || source.is_loose_nan || target.is_loose_nan)
    return source.is_undef && target.is_poison;
  return target.is_open ? target.is_poison || target.is_undef : source.bits != target.bits;
}

static bool differs_in_result(Difference *difference, const IrType *type) {
  for (uint32_t i = 0; datum_can_hold(type) && i < datum_lanes(type); i++) {
    for (int side = 0; side < 2; side++)
      difference->lanes[side] =
          lane_of(&difference->runs[side].trace.values[difference->runs[side].trace.last], i);
    difference->type = part_type(type, i);
    difference->lane = i;
    difference->kind = difference->lanes[TARGET].is_poison ? DIFFERS_IN_POISON : DIFFERS_IN_VALUE;
    // Each run numbers its objects for itself.
    if (differ(difference->lanes) && !difference->type->lanes &&
        (difference->type->kind != TYPE_POINTER || difference->lanes[TARGET].is_poison))
      return true;
  }
  return false;
}

static ValueId last_store(const Behaviour *side, const uint64_t *values, uint64_t address) {
  ValueId store = NONE;
  EACH(write, &side->writes) {
    if (write->kind == WRITE_LANE && values[write->when] &&
        address - values[write->access.address] < write->access.size)
      store = write->source;
  }
  return store;
}

static bool differs_in_memory(Pair *pair, const uint64_t *values, Follower *followers[2],
                              const Naming *naming, Difference *difference) {
  static const IrType byte = {TYPE_INT, 8, .scalar = &byte, .text = {"i8", 2}};
  EACH(observation, &pair->observations) {
    const Write *write = observation->write;
    uint64_t index = write ? values[write->access.object] : 0;
    if (!index || index >= pair->encoding->objects.count || !values[observation->when] ||
        observation->stage + 1 != pair->sides[SOURCE]->events.count)
      continue;
    InputSlot slots[2];
    uint64_t address = values[write->access.address];
    difference->type = write->type ? write->type : &byte;
    for (int side = 0; side < 2 && type_is_number(difference->type) && difference->type->bits <= 64; side++) {
      difference->lanes[side] = left_in_memory(followers[side], &pair->encoding->objects.data[index], address,
                                               difference->type, slots);
      difference->store[side] = last_store(pair->sides[side], values, address);
      if (side == TARGET && differ(difference->lanes)) {
        difference->kind = DIFFERS_IN_MEMORY;
        difference->place = slot_name(naming, slots, 1);
        return true;
      }
    }
  }
  return false;
}

static Str describe_argument(const Difference *difference, const Naming *naming, uint32_t slot) {
  const Replay *run = &difference->runs[SOURCE];
  const IrType *type = ir_value(naming->function, run->trace.slots[slot].source)->type;
  Datum datum = {0};
  for (uint32_t i = 0; i < datum_lanes(type); i++)
    set_lane(&datum, i, run->inputs[slot + i]);
  return describe_exactly(naming->arena, type, &datum);
}

// Empty for a pointer of which there is nothing to say.
static Str describe_input(const Replay *run, const Naming *naming, uint32_t slot) {
  Lane lane = run->inputs[slot];
  const IrType *type = run->trace.slots[slot].type;
  Datum datum = {0};
  set_lane(&datum, 0, lane);
  if (type->kind != TYPE_POINTER || lane.is_poison)
    return describe_exactly(naming->arena, type, &datum);
  for (uint32_t i = 0; lane.bits && i < slot; i++)
    if (run->trace.slots[i].type->kind == TYPE_POINTER && run->inputs[i].bits == lane.bits)
      return slot_name(naming, run->trace.slots, i);
  return lane.bits ? STR("") : STR("null");
}

static Str describe_all_inputs(const Difference *difference, const Naming *naming) {
  Text text = {.arena = naming->arena};
  NameMap is_listed = {0};
  for (int side = 0; side < 2; side++) {
    const Replay *run = &difference->runs[side];
    for (uint32_t i = 0; i < run->trace.slot_count; i++) {
      const InputSlot *slot = &run->trace.slots[i];
      bool is_vector = slot->kind == INPUT_ARGUMENT && slot->lane != NONE;
      Str name = is_vector ? str_from(ir_value(naming->function, slot->source)->name)
                           : slot_name(naming, run->trace.slots, i);
      if (names_get(&is_listed, name) != NONE)
        continue;
      names_put(naming->arena, &is_listed, name, 0);
      Str value = is_vector ? describe_argument(difference, naming, i) : describe_input(run, naming, i);
      if (value.length)
        text_join(&text, ", ", str_format(naming->arena, "%.*s = %.*s", STR_ARG(name), STR_ARG(value)));
    }
  }
  return text_str(&text);
}

const Difference *confirm_difference(Pair *pair, const uint64_t *values, const Naming *naming, Arena *arena) {
  Difference *difference = NEW(arena, Difference, 1);
  Follower *followers[2];
  for (int side = 0; side < 2; side++)
    followers[side] = follow_model(pair->encoding, pair->sides[side], values, &difference->runs[side], arena);
  bool is_confirmed = difference->runs[SOURCE].trace.end == RUN_RETURNED;
  if (difference->runs[TARGET].trace.end == RUN_RETURNED)
    is_confirmed =
        is_confirmed && (differs_in_result(difference, pair->sides[SOURCE]->function->return_type) ||
                         differs_in_memory(pair, values, followers, naming, difference));
  else
    difference->kind = DIFFERS_IN_DEFINEDNESS;
  for (int side = 0; side < 2; side++)
    is_confirmed &= close_follower(followers[side], arena);
  difference->inputs = is_confirmed ? describe_all_inputs(difference, naming) : STR("");
  return is_confirmed ? difference : NULL;
}
