// What the surroundings see of two functions, and when that differs.
#include "prove/refine/pair.h"

static Term lane_refines(Terms *terms, const TermLane lanes[2]) {
  TermLane source = lanes[SOURCE], target = lanes[TARGET];
  Term is_same = term_equal(terms, source.bits, target.bits);
  if (source.object != NEVER)
    is_same = term_and(terms, is_same,
                       target.object == NEVER ? term_equals(terms, source.object, 0)
                                              : term_equal(terms, source.object, target.object));
  Term fits = term_or(terms, source.undef, term_unless(terms, is_same, target.undef));
  return term_or(terms, source.poison, term_unless(terms, fits, target.poison));
}

static uint32_t first_live_write(const Behaviour *side, const Event *event) {
  uint32_t first = event->write_count;
  for (; first; first--) {
    const Write *write = &side->writes.data[first - 1];
    if (write->kind == WRITE_ANYTHING && write->when == ALWAYS &&
        (write->reaches_stack || !event->shows_stack))
      break;
  }
  return first;
}

static void observe_write(Pair *pair, const Event *const events[2], uint32_t stage, const Write *write,
                          Map *seen) {
  Encoding *encoding = pair->encoding;
  Terms *terms = pair->terms;
  Access access = write->access;
  const Object *object = object_of(encoding, access.object);
  bool is_last = events[SOURCE] == &LAST(&pair->sides[SOURCE]->events);
  Term is_hidden = object && object->is_private && is_last ? ALWAYS
                   : events[SOURCE]->shows_stack           ? NEVER
                                                           : term_sign(terms, access.object);
  Observation observation = {
      term_unless(terms, term_and(terms, write->when, events[SOURCE]->when), is_hidden), .stage = stage,
      .write = write};
  // One place stands for all of an object that has become undef.
  if (write->kind == WRITE_UNDEF && observation.when != NEVER)
    access.address = term_variable(terms, width_of(terms, access.address), ROLE_ADDRESS, NULL);
  uint64_t key = mixed_bits((uint64_t)access.address << 32 | observation.when) + access.size;
  if (observation.when == NEVER || map_get(seen, key) == access.object)
    return;
  map_put(encoding->arena, seen, key, access.object);
  for (int side = 0; side < 2; side++)
    observation.lanes[side] =
        read_memory(encoding, pair->sides[side], events[side]->write_count, access, write->type);
  PUSH(encoding->arena, &pair->observations, observation);
}

static void observe_event(Pair *pair, const Event *const events[2], uint32_t stage) {
  for (uint32_t i = 0; i < events[SOURCE]->lane_count; i++)
    PUSH(pair->encoding->arena, &pair->observations,
         (Observation){
             events[SOURCE]->when, {events[SOURCE]->lanes[i], events[TARGET]->lanes[i]}, stage, .lane = i});
  Map seen = {0};
  for (int side = 0; side < 2 && events[SOURCE]->shows_memory; side++)
    for (uint32_t i = first_live_write(pair->sides[side], events[side]);
         i < events[side]->write_count && !is_past_limits(pair->encoding); i++)
      if (pair->sides[side]->writes.data[i].kind != WRITE_ANYTHING)
        observe_write(pair, events, stage, &pair->sides[side]->writes.data[i], &seen);
}

static bool are_events_alike(const Behaviour *source, const Behaviour *target) {
  bool are_alike = source->events.count == target->events.count;
  for (uint32_t i = 0; are_alike && i < source->events.count; i++)
    are_alike = source->events.data[i].identity == target->events.data[i].identity &&
                source->events.data[i].lane_count == target->events.data[i].lane_count;
  return are_alike;
}

static void events_at(const Pair *pair, uint32_t left, const Event *events[2]) {
  for (int side = 0; side < 2; side++)
    events[side] = &pair->sides[side]->events.data[pair->sides[side]->events.count - left];
}

// Of unlike events, only the returns can be compared.
static uint32_t compared_events(const Pair *pair) {
  return pair->are_events_alike ? pair->sides[SOURCE]->events.count : 1;
}

void observe_pair(Pair *pair) {
  pair->are_events_alike = are_events_alike(pair->sides[SOURCE], pair->sides[TARGET]);
  for (uint32_t left = compared_events(pair); left; left--) {
    const Event *events[2];
    events_at(pair, left, events);
    observe_event(pair, events, pair->sides[SOURCE]->events.count - left);
  }
}

static TermLane substituted(Substitution *substitution, TermLane lane) {
  Term *parts[] = {&lane.bits, &lane.object, &lane.poison, &lane.undef, &lane.is_rough};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    *parts[i] = substitute(substitution, *parts[i]);
  return lane;
}

// The lanes are compared only once the choices are made, so that those which become one term need no compare.
Differing differing_under(const Pair *pair, Substitution *choices) {
  enum { FAR = 4096 };
  Terms *terms = pair->terms;
  const Behaviour *source = pair->sides[SOURCE], *target = pair->sides[TARGET];
  Term any = substitute(choices, target->undefined);
  for (uint32_t left = compared_events(pair); left; left--) {
    const Event *events[2];
    events_at(pair, left, events);
    Term when = substitute(choices, events[SOURCE]->when);
    any = term_or(terms, any, term_xor(terms, when, substitute(choices, events[TARGET]->when)));
  }
  Term surely = any, widely = any;
  EACH(observation, &pair->observations) {
    TermLane lanes[2];
    for (int side = 0; side < 2; side++)
      lanes[side] = substituted(choices, observation->lanes[side]);
    Term fails = term_unless(terms, substitute(choices, observation->when), lane_refines(terms, lanes)),
         may_be_allowed = term_unless(terms, lanes[SOURCE].is_rough, lanes[TARGET].poison),
         far = term_like(terms, lanes[SOURCE].bits, width_of(terms, lanes[SOURCE].bits) > 16 ? FAR : 0),
         distance = term_add(terms, term_subtract(terms, lanes[SOURCE].bits, lanes[TARGET].bits), far),
         is_far =
             term_or(terms, lanes[TARGET].poison, term_below(terms, term_add(terms, far, far), distance));
    any = term_or(terms, any, fails);
    surely = term_or(terms, surely, term_unless(terms, fails, may_be_allowed));
    widely = term_or(terms, widely, term_and(terms, fails, is_far));
  }
  Term is_beyond = term_or(terms, source->beyond, target->beyond),
       counts = substitute(choices, term_unless(terms, pair->encoding->premise,
                                                term_or(terms, source->undefined, is_beyond)));
  return (Differing){
      term_and(terms, counts, any), widely,
      term_or(terms, substitute(choices, source->steers_roughly), term_unless(terms, any, surely))};
}
