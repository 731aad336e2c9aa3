// What the facts and the hunt leave open in loop-free code goes to the solver.
#include "analysis/hazards/checker.h"

static Reacher *reacher_of(Checker *checker) {
  if (!checker->has_reacher && !checker->hunt.function->loops.count) {
    checker->world = program_proof_world(checker->program, checker->check.function, checker->arena);
    checker->world.run = checker->hunt.world;
    checker->world.rules = checker->hunt.rules;
    checker->reacher = reacher_open(&checker->world, checker->hunt.function, checker->arena);
  }
  checker->has_reacher = true;
  return checker->reacher;
}

// A hazard is disproved only if each of its copies is.
static void settle(Checker *checker, uint32_t index) {
  Hazard *hazard = &checker->check.hazards.data[index];
  Map is_asked = {0};
  bool is_never = true;
  EACH(target, &checker->hunt.targets) {
    uint64_t key = mixed_bits((uintptr_t)target->site.function) + target->site.id;
    if (target->goal != index || map_get(&is_asked, key) != NONE || checker->catches[index].is_found)
      continue;
    map_put(checker->arena, &is_asked, key, 0);
    Inputs inputs;
    Reach reach =
        reach_for(checker->reacher,
                  (Wanted){target->site.function, target->site.id, NONE, hazard->classes, true}, &inputs);
    is_never &= reach == REACH_NEVER;
    if (reach == REACH_CANDIDATE)
      checker->catches[index] = hunt_from(&checker->hunt, index, &inputs, checker->arena);
  }
  hazard->is_disproved = is_never && is_asked.count;
}

void settle_open_hazards(Checker *checker) {
  Hazard *hazards = checker->check.hazards.data;
  for (uint32_t i = 0; i < checker->check.hazards.count; i++) {
    // What followed from one that cannot happen must stand by itself.
    if (hazards[i].cause != NONE && hazards[hazards[i].cause].is_disproved)
      hazards[i].cause = NONE;
    if (hazards[i].kind == HAZARD_BIRTH && hazards[i].cause == NONE && !checker->catches[i].is_found &&
        reacher_of(checker))
      settle(checker, i);
  }
}

bool is_disproved(Checker *checker, ValueId id, unsigned classes) {
  return reacher_of(checker) &&
         reach_for(checker->reacher, (Wanted){checker->hunt.function, id, NONE, .classes = classes},
                   &(Inputs){0}) == REACH_NEVER;
}
