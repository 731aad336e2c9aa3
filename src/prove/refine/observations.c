// What the surroundings see of two functions, and when that differs.
#include "prove/refine/pair.h"

Term lane_refines(Terms *terms, const TermLane lanes[2]) {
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

void observe_pair(Pair *pair) {
  Terms *terms = pair->terms;
  const Behaviour *source = pair->sides[SOURCE], *target = pair->sides[TARGET];
  Term differs = target->undefined;
  pair->are_events_alike = are_events_alike(source, target);
  for (uint32_t left = pair->are_events_alike ? source->events.count : 1; left; left--) {
    const Event *events[2] = {&source->events.data[source->events.count - left],
                              &target->events.data[target->events.count - left]};
    differs = term_or(terms, differs, term_xor(terms, events[SOURCE]->when, events[TARGET]->when));
    observe_event(pair, events, source->events.count - left);
  }
  Term differs_surely = differs;
  EACH(observation, &pair->observations) {
    Term fails = term_unless(terms, observation->when, lane_refines(terms, observation->lanes)),
         may_be_allowed =
             term_unless(terms, observation->lanes[SOURCE].is_rough, observation->lanes[TARGET].poison);
    differs = term_or(terms, differs, fails);
    differs_surely = term_or(terms, differs_surely, term_unless(terms, fails, may_be_allowed));
  }
  pair->is_excused = term_or(terms, source->steers_roughly, term_unless(terms, differs, differs_surely));
  Term is_beyond = term_or(terms, source->beyond, target->beyond),
       counts = term_unless(terms, pair->encoding->premise, term_or(terms, source->undefined, is_beyond));
  pair->differs = term_and(terms, counts, differs);
}
