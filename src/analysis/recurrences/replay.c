// Counts a loop by running its exit test, where that follows from constants alone, as in `i *= 2` or
// `x += 0.1`. The interpreter leaves open whatever a target may choose, so a count holds on every machine.
#include "analysis/recurrences/counting.h"

#include "ir/counter.h"
#include "run/lane.h"

enum { MAX_REPLAYED_VALUES = 24, MAX_REPLAYED_TRIPS = 256 };

// The values that the test rests on, with operands before their users, and what each now holds.
typedef struct {
  const Cycle *cycle;
  ValueId values[MAX_REPLAYED_VALUES];
  Lane lanes[MAX_REPLAYED_VALUES];
  uint32_t count;
} Replay;

static uint32_t place_in(const Replay *replay, ValueId id) {
  uint32_t place = 0;
  while (place < replay->count && replay->values[place] != id)
    place++;
  return place;
}

static Lane constant_lane(const Cycle *cycle, ValueId id) {
  if (id == NONE)
    return OPEN_LANE;
  const IrValue *value = cycle_value(cycle, id);
  const Fact *fact = fact_of(cycle->facts, id);
  if (value->op == OP_CONSTANT)
    return (Lane){.bits = value->bits};
  return type_is_int(value->type) && int_is_constant(&fact->integer) && !(fact->taint & MAY_BE_UNDEF)
             ? (Lane){.bits = fact->integer.ones}
             : OPEN_LANE;
}

static bool gather(Replay *replay, ValueId id, int depth) {
  const Cycle *cycle = replay->cycle;
  if (id == NONE || place_in(replay, id) < replay->count)
    return id != NONE;
  const IrValue *value = cycle_value(cycle, id);
  bool is_computed = in_loop(cycle, id) && !is_header_phi(cycle, id);
  if (!type_is_number(value->type) || value->type->lanes || value->type->bits > 64 ||
      (value->flags & FLAGS_FAST) ||
      (is_computed && (!depth || !ir_is_lanewise(cycle->function, value) || value->operand_count > 3)))
    return false;
  for (uint32_t i = 0; is_computed && i < value->operand_count; i++)
    if (!gather(replay, value->operands[i], depth - 1))
      return false;
  Lane start =
      is_computed
          ? (Lane){0}
          : constant_lane(cycle, in_loop(cycle, id) ? phi_start(cycle->function, cycle->loop, value) : id);
  if (start.is_open || replay->count == MAX_REPLAYED_VALUES)
    return false;
  replay->values[replay->count] = id;
  replay->lanes[replay->count++] = start;
  return true;
}

static ValueId next_of(const Replay *replay, uint32_t place) {
  const Cycle *cycle = replay->cycle;
  return phi_next(cycle->function, cycle->loop, cycle_value(cycle, replay->values[place]));
}

static void run_iteration(Replay *replay) {
  const Cycle *cycle = replay->cycle;
  for (uint32_t place = 0; place < replay->count; place++) {
    const IrValue *value = cycle_value(cycle, replay->values[place]);
    if (!in_loop(cycle, replay->values[place]) || value->op == OP_PHI)
      continue;
    LaneWork work = {.op = value->op,
                     .instruction = value,
                     .env = cycle->function->env.fp,
                     .type = value->type,
                     .operand_count = value->operand_count};
    for (uint32_t i = 0; i < value->operand_count; i++) {
      work.operand_types[i] = ir_operand(cycle->function, value, i)->type;
      work.operands[i] = replay->lanes[place_in(replay, value->operands[i])];
    }
    bool is_undefined = false;
    Lane result = execute_lane(&work, &is_undefined);
    replay->lanes[place] = is_undefined ? OPEN_LANE : result;
  }
}

Formula replay_test(Counting *counting, ValueId condition, bool truth) {
  Replay replay = {.cycle = counting->cycle};
  if (!gather(&replay, condition, MAX_REPLAYED_VALUES))
    return (Formula){0};
  for (uint32_t place = 0; place < replay.count; place++)
    if (is_header_phi(replay.cycle, replay.values[place]) &&
        !gather(&replay, next_of(&replay, place), MAX_REPLAYED_VALUES))
      return (Formula){0};
  for (int passed = 0; passed <= MAX_REPLAYED_TRIPS; passed++) {
    run_iteration(&replay);
    Lane outcome = replay.lanes[place_in(&replay, condition)];
    if (outcome.is_open || outcome.bits != truth)
      return outcome.is_open ? (Formula){0} : formula_constant(counting->algebra, passed);
    Replay before = replay;
    for (uint32_t place = 0; place < replay.count; place++)
      if (is_header_phi(replay.cycle, replay.values[place]))
        replay.lanes[place] = before.lanes[place_in(&before, next_of(&before, place))];
  }
  return (Formula){0};
}
