// One run of a hunt: it gives the machine its inputs, and notes how near each goal came.
#include "run/hunt/hunter.h"

enum { STEPS_OF_STARTING = 24 };

static uint64_t key_of_site(Site site) { return mixed_bits((uintptr_t)site.function) + site.id; }

static Knob knob_for(const Hunter *hunter, const InputSlot *slot) {
  const InputSlot *slots = hunter->machine.slots;
  Knob knob = {slot->key,
               slot->kind == INPUT_MEMORY ? slots[slot->pointer].key : slot->kind,
               slot->kind == INPUT_MEMORY ? slot->offset : (int64_t)(slot->key >> 1),
               slot->type,
               allowed_input(&hunter->hunt->rules, slots, slot),
               0,
               0};
  Fact finite = knob.allowed;
  if (type_is_fp(knob.type))
    fp_keep(&finite.fp, format_of(knob.type), FC_FINITE);
  if (fact_is_empty(&finite, knob.type))
    return knob;
  bool is_signed = knob.type->bits > 1;
  knob.least = type_is_fp(knob.type) ? fp_least(&finite.fp)
                                     : (double)int_least(&finite.integer, knob.type->bits, is_signed);
  knob.greatest = type_is_fp(knob.type) ? fp_greatest(&finite.fp)
                                        : (double)int_greatest(&finite.integer, knob.type->bits, is_signed);
  return knob;
}

static bool takes_place_of(const Hunter *hunter, uint32_t index, uint32_t position) {
  const Knob *knob = &hunter->knobs.data[index];
  const Setting *old = &hunter->given->settings[position];
  return position < hunter->given->count && knob_of(hunter, *old)->type == knob->type &&
         is_allowed(&knob->allowed, knob->type, old->bits);
}

static uint64_t choose(void *context, const InputSlot *slot) {
  Hunter *hunter = context;
  uint64_t key = slot->key + ((uint64_t)slot->type->bits << 48);
  uint32_t knob = map_get(&hunter->knob_of_key, key), found = hunter->taken.count;
  if (knob == NONE) {
    map_put(hunter->arena, &hunter->knob_of_key, key, knob = hunter->knobs.count);
    PUSH(hunter->arena, &hunter->knobs, knob_for(hunter, slot));
  }
  const Choice *given = hunter->given;
  if (found >= given->count || given->settings[found].knob != knob)
    for (found = 0; found < given->count && given->settings[found].knob != knob;)
      found++;
  // While it shrinks, an element keeps its value when an index moves it.
  if (found == given->count && !given->seed && takes_place_of(hunter, knob, hunter->taken.count))
    found = hunter->taken.count;
  uint64_t bits = found < given->count ? given->settings[found].bits
                  : hunter->hint       ? hunter->hint->bits[slot - hunter->machine.slots]
                                       : bits_by_seed(hunter, given->seed, knob);
  hunter->breaks_rules |= hunter->hint && !is_allowed(&hunter->knobs.data[knob].allowed, slot->type, bits);
  hunter->taken.settings[hunter->taken.count++] = (Setting){knob, bits};
  return bits;
}

static void observe(void *context, const IrFunction *function, ValueId id, const Datum *all) {
  Hunter *hunter = context;
  hunter->breaks_rules |= !keeps_to_bounds(&hunter->hunt->rules, function, id, &all[id]);
  const IrType *type = hunter->seen ? fact_type(function, ir_value(function, id)) : NULL;
  for (uint32_t i = 0; type && type_is_fp(type) && datum_can_hold(type) && i < datum_lanes(type); i++)
    hunter->seen[id] |= all[id].open >> i & 1 ? 0 : class_of_bits(type, all[id].bits[i]);
}

// About a logarithm of the size.
static double magnitude(double number) {
  return isnan(number) ? INFINITY : (double)double_bits(fabs(number));
}

// A margin of exactly zero is often as far as trivial inputs get, and as often one rounding short of the
// goal.
static double margin(const Hunter *hunter, double room) {
  return magnitude(room == 0 && !hunter->seeks_edge ? 0x1p-40 : room);
}

static double distance_to_nan(const Hunter *hunter, Op op, const double x[3]) {
  switch (op) {
  case OP_FDIV: return magnitude(x[0]) + magnitude(x[1]);
  case OP_FREM:
  case OP_REMAINDER: return magnitude(x[1]);
  case OP_ASIN:
  case OP_ACOS:
  case OP_ATANH:
  case OP_ACOSH: return margin(hunter, 1 - fabs(x[0]));
  case OP_LOG1P: return margin(hunter, 1 + x[0]);
  default: return op_has(op, KEEPS_INFINITY) ? -magnitude(x[0]) - magnitude(x[1]) : margin(hunter, x[0]);
  }
}

static double distance_to_infinity(Op op, const double x[3], double result) {
  return op == OP_LOG || op == OP_LOG2 || op == OP_LOG10 ? magnitude(x[0])
         : isnan(result)                                 ? INFINITY
                                                         : -magnitude(result);
}

static void note_hint(Hunter *hunter, double number) {
  if (isfinite(number) && number != 0)
    hunter->hints[hunter->hint_count < MAX_HINTS ? hunter->hint_count++
                                                 : mixed_bits(double_bits(number)) % MAX_HINTS] = number;
}

static unsigned kind_of(double number) { return isnan(number) ? FC_NAN : isinf(number) ? FC_INF : 0; }

// False if any is open.
static bool read_numbers(const LaneWork *work, Lane result, Meeting *meeting) {
  *meeting = (Meeting){.op = work->op, .operand_count = work->operand_count};
  for (uint32_t i = 0; i < work->operand_count; i++) {
    const IrType *type = work->operand_types[i];
    if (work->operands[i].is_open || !type_is_number(type))
      return false;
    meeting->operands[i] = type_is_fp(type) ? format_value(format_of(type), work->operands[i].bits)
                                            : (double)sign_extend(work->operands[i].bits, type->bits);
  }
  meeting->result = type_is_fp(work->type) ? format_value(format_of(work->type), result.bits) : 0;
  return !result.is_open;
}

static void note_target(Hunter *hunter, uint32_t index, Meeting meeting, unsigned taken, unsigned born,
                        Lane *result) {
  uint32_t id = hunter->hunt->targets.data[index].goal;
  const Goal *goal = &hunter->hunt->goals.data[id];
  if (!((goal->is_taken ? taken : born) & goal->classes)) {
    double distance = goal->classes == FC_NAN
                          ? distance_to_nan(hunter, meeting.op, meeting.operands)
                          : distance_to_infinity(meeting.op, meeting.operands, meeting.result);
    hunter->distances[id] = MIN(hunter->distances[id], distance);
    return;
  }
  result->is_marked |= id == hunter->marked_goal;
  meeting.is_met = true;
  meeting.follows_birth = hunter->has_birth && taken;
  meeting.target = index;
  if (!hunter->meetings[id].is_met || hunter->meetings[id].follows_birth > meeting.follows_birth)
    hunter->meetings[id] = meeting;
}

static void inspect(void *context, Site site, const LaneWork *work, Lane *result) {
  Hunter *hunter = context;
  Meeting meeting;
  bool is_compare = op_family(work->op) == FAMILY_COMPARE;
  if ((op_family(work->op) == FAMILY_INTEGER) || (work->op == OP_ICMP && below(&hunter->random, 8)) ||
      !read_numbers(work, *result, &meeting))
    return;
  if (is_compare && !below(&hunter->random, 4))
    note_hint(hunter, meeting.operands[below(&hunter->random, 4) != 0]);
  unsigned taken = kind_of(meeting.operands[0]) | kind_of(meeting.operands[1]) | kind_of(meeting.operands[2]);
  taken = work->op == OP_SELECT ? kind_of(meeting.result) : taken;
  unsigned born = op_computes_fp(work->op) && !(taken & FC_NAN) ? kind_of(meeting.result) & ~taken : 0;
  for (uint32_t index = map_get(&hunter->first_targets, key_of_site(site)); index != NONE;
       index = hunter->next_targets[index]) {
    const Site *own = &hunter->hunt->targets.data[index].site;
    if (own->function == site.function && own->id == site.id && (!own->calls || own->calls == site.calls))
      note_target(hunter, index, meeting, taken, born, result);
  }
  hunter->has_birth |= born != 0;
}

void start_hunter(Hunter *hunter, const Hunt *hunt, Arena *runs, Arena *arena) {
  *hunter = (Hunter){.hunt = hunt,
                     .arena = arena,
                     .machine = {.world = hunt->world,
                                 .choice = usual_choice(hunt->world.module),
                                 .steps_of_one_run = STEPS_OF_SHOWN_RUN,
                                 .arena = runs,
                                 .observe = observe,
                                 .inspect = inspect,
                                 .choose = choose,
                                 .context = hunter},
                     .next_targets = NEW_RAW(arena, uint32_t, hunt->targets.count),
                     .meetings = NEW(arena, Meeting, hunt->goals.count),
                     .distances = NEW(arena, double, hunt->goals.count)};
  for (uint32_t i = 0; i < hunt->targets.count; i++) {
    uint64_t key = key_of_site(hunt->targets.data[i].site);
    hunter->next_targets[i] = map_get(&hunter->first_targets, key);
    map_put(arena, &hunter->first_targets, key, i);
  }
}

// Pointers that are taken to be strangers may really be the two ends of one array, which no loop then
// reaches.
bool try_choice(Hunter *hunter, Choice *choice, uint32_t marked_goal) {
  Machine *machine = &hunter->machine;
  for (uint32_t i = 0; i < hunter->hunt->goals.count; i++) {
    hunter->meetings[i].is_met = false;
    hunter->distances[i] = INFINITY;
  }
  hunter->given = choice;
  hunter->taken.count = 0;
  hunter->marked_goal = marked_goal;
  hunter->breaks_rules = hunter->has_birth = false;
  machine->steps += STEPS_OF_STARTING + hunter->hunt->goals.count / 8;
  hunter->end = machine_run(machine, hunter->hunt->function, NULL);
  choice->count = hunter->taken.count;
  memcpy(choice->settings, hunter->taken.settings, choice->count * sizeof(Setting));
  return !hunter->breaks_rules &&
         (hunter->end == RUN_RETURNED || (hunter->end == RUN_STOPPED && !machine->orders_strangers));
}

bool meets_goal(Hunter *hunter, Choice *choice, uint32_t goal) {
  return try_choice(hunter, choice, goal) && hunter->meetings[goal].is_met &&
         (hunter->machine.uses_mark || hunter->hunt->goals.data[goal].is_unused) &&
         inputs_keep_to(&hunter->hunt->rules, &hunter->machine);
}
