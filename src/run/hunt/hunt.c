// Takes turns between fresh inputs and changes to those that came nearest to some goal: first with numbers of
// ordinary size and no negative argument, then with any sign, and then with any size.
#include "run/hunt/hunter.h"

enum {
  ORDINARY_STEPS = 160000,
  EXTREME_STEPS = 80000,
  FEWEST_RUNS = 40, // however long each is
  RUNS_OF_AN_EPOCH = 160,
  STEPS_OF_ONE_SHRINKING = 40000,
  STEPS_OF_ALL_SHRINKING = 1000000,
};

typedef struct {
  int rank; // 0 until it is met
  Choice *witness, *nearest;
  double distance;
} Progress;

enum { MET = 1, IS_FIRST = 2, IS_WHOLE = 4, HOLDS_EITHER_WAY = 8, BEST_RANK = 15 };

static Choice *kept(Hunter *hunter, Choice *room, const Choice *choice) {
  room = room ? room : NEW_RAW(hunter->arena, Choice, 1);
  memcpy(room, choice, offsetof(Choice, settings) + choice->count * sizeof(Setting));
  return room;
}

static bool is_wanted(const Hunter *hunter, const Progress *progress, uint32_t goal) {
  return !hunter->hunt->goals.data[goal].is_passive && !(progress[goal].rank & IS_FIRST);
}

// A witness is replaced by one that needs no earlier birth, that runs to its end, or that holds on any
// target.
static void confirm(Hunter *hunter, Progress *progress, Choice *choice, uint32_t goal) {
  if (!meets_goal(hunter, choice, goal))
    return;
  int rank = MET | (hunter->meetings[goal].follows_birth ? 0 : IS_FIRST) |
             (hunter->end == RUN_RETURNED ? IS_WHOLE : 0);
  rank |= meets_either_way(hunter, *choice, goal) ? HOLDS_EITHER_WAY : 0;
  if (rank != progress->rank && !(progress->rank & ~rank) &&
      (!hunter->is_extreme || !(progress->rank & IS_FIRST))) {
    progress->rank = rank;
    progress->witness = kept(hunter, progress->witness, choice);
  }
}

static void try_and_learn(Hunter *hunter, Progress *progress, Choice *choice, IndexVec *met) {
  if (!try_choice(hunter, choice, NONE))
    return;
  met->count = 0;
  for (uint32_t goal = 0; goal < hunter->hunt->goals.count; goal++) {
    Progress *own = &progress[goal];
    const Meeting *meeting = &hunter->meetings[goal];
    bool may_improve = is_wanted(hunter, progress, goal)
                           ? !own->rank || !meeting->follows_birth
                           : own->rank && own->rank != BEST_RANK && !hunter->is_extreme;
    if (meeting->is_met && may_improve)
      PUSH(hunter->arena, met, goal);
    if (is_wanted(hunter, progress, goal) && hunter->distances[goal] <= own->distance &&
        hunter->distances[goal] < INFINITY) {
      own->distance = hunter->distances[goal];
      own->nearest = kept(hunter, own->nearest, choice);
    }
  }
  EACH(goal, met)
    confirm(hunter, &progress[*goal], choice, *goal);
}

// NONE if there is none.
static uint32_t some_wanted_goal(Hunter *hunter, const Progress *progress) {
  uint32_t chosen = NONE;
  for (uint32_t goal = 0, count = 0; goal < hunter->hunt->goals.count; goal++) {
    uint32_t weight = hunter->hunt->goals.data[goal].needs_size && !hunter->is_extreme ? 1 : 8;
    if (is_wanted(hunter, progress, goal) && below(&hunter->random, count += weight) < weight)
      chosen = goal;
  }
  return chosen;
}

// Doing so now and then gets a search out of dead ends.
static void forget_distances(const Hunter *hunter, Progress *progress) {
  for (uint32_t i = 0; i < hunter->hunt->goals.count; i++)
    progress[i].distance = INFINITY;
}

static void search(Hunter *hunter, Progress *progress, uint64_t steps) {
  uint64_t limit = hunter->machine.steps + steps;
  IndexVec met = {0};
  for (uint32_t run = 0; hunter->machine.steps < limit || run < FEWEST_RUNS; run++) {
    if ((run + 1) % RUNS_OF_AN_EPOCH == 0)
      forget_distances(hunter, progress);
    hunter->seeks_edge = (run + 1) / RUNS_OF_AN_EPOCH % 2;
    uint32_t goal = some_wanted_goal(hunter, progress);
    if ((goal == NONE && (hunter->is_extreme || run >= FEWEST_RUNS)) || (run && !hunter->knobs.count))
      return;
    Choice choice;
    choice.seed = advance_random(&hunter->random);
    choice.count = 0;
    if (goal != NONE && progress[goal].distance < INFINITY && progress[goal].nearest->count && run % 2) {
      kept(hunter, &choice, progress[goal].nearest);
      for (uint64_t i = below(&hunter->random, 3) / 2; i < 2; i++)
        mutate(hunter, &choice);
    }
    try_and_learn(hunter, progress, &choice, &met);
  }
}

static Catch catch_of(Hunter *hunter, Choice *witness, uint32_t goal, Arena *arena) {
  const Machine *machine = &hunter->machine;
  Catch caught = {.needs_choice = !meets_either_way(hunter, *witness, goal),
                  .seen = NEW(arena, uint16_t, hunter->hunt->function->values.count)};
  hunter->seen = caught.seen;
  caught.is_found = meets_goal(hunter, witness, goal);
  hunter->seen = NULL;
  caught.is_ordinary = all_are_ordinary(hunter, witness);
  caught.meetings = arena_copy(arena, hunter->meetings, hunter->hunt->goals.count * sizeof(Meeting));
  take_inputs(&caught.trace, machine, arena);
  caught.trace.end = hunter->end;
  return caught;
}

Catch *hunt_for(const Hunt *hunt, Arena *arena) {
  Arena runs = {0}, own = {0};
  Hunter *hunter = NEW_RAW(&own, Hunter, 1);
  start_hunter(hunter, hunt, &runs, &own);
  Progress *progress = NEW(&own, Progress, hunt->goals.count);
  forget_distances(hunter, progress);
  hunter->shuns_negatives = true;
  search(hunter, progress, ORDINARY_STEPS / 3);
  hunter->shuns_negatives = false;
  search(hunter, progress, ORDINARY_STEPS - ORDINARY_STEPS / 3);
  hunter->is_extreme = true;
  search(hunter, progress, EXTREME_STEPS);
  Catch *catches = NEW(arena, Catch, hunt->goals.count);
  uint32_t found = 0;
  for (uint32_t goal = 0; goal < hunt->goals.count; goal++)
    found += progress[goal].rank != 0;
  for (uint32_t goal = 0; goal < hunt->goals.count; goal++) {
    if (!progress[goal].rank)
      continue;
    shrink(hunter, progress[goal].witness, goal,
           MIN(STEPS_OF_ONE_SHRINKING, STEPS_OF_ALL_SHRINKING / MAX(found, 1)));
    catches[goal] = catch_of(hunter, progress[goal].witness, goal, arena);
  }
  arena_free(&runs);
  arena_free(&own);
  return catches;
}

Catch hunt_from(const Hunt *hunt, uint32_t goal, const Inputs *inputs, Arena *arena) {
  Arena runs = {0}, own = {0};
  Hunter *hunter = NEW_RAW(&own, Hunter, 1);
  Choice *choice = NEW(&own, Choice, 1);
  Catch caught = {0};
  start_hunter(hunter, hunt, &runs, &own);
  hunter->is_extreme = true;
  hunter->hint = inputs;
  bool is_met = meets_goal(hunter, choice, goal);
  hunter->hint = NULL;
  if (is_met) {
    shrink(hunter, choice, goal, STEPS_OF_ONE_SHRINKING);
    caught = catch_of(hunter, choice, goal, arena);
  }
  arena_free(&runs);
  arena_free(&own);
  return caught;
}
