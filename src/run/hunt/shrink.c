// Makes a witness plainer for as long as it stays one: fewer elements, then rounder numbers. Inputs of one
// size are changed together first, since a hazard often rests on their being equal.
#include "run/hunt/hunter.h"

typedef struct {
  Hunter *hunter;
  Choice *best;
  uint32_t goal;
  uint64_t limit;
  // What the best has, and its successors must keep.
  bool is_whole, is_first, holds_either_way;
} Shrinker;

bool all_are_ordinary(const Hunter *hunter, const Choice *choice) {
  for (uint32_t i = 0; i < choice->count; i++)
    if (type_is_fp(knob_of(hunter, choice->settings[i])->type) &&
        !is_ordinary(number_of(hunter, choice->settings[i])))
      return false;
  return true;
}

bool meets_either_way(Hunter *hunter, Choice choice, uint32_t goal) {
  TargetChoice usual = hunter->machine.choice;
  hunter->machine.choice = usual == CHOICE_FIRST ? CHOICE_SECOND : CHOICE_FIRST;
  bool meets = meets_goal(hunter, &choice, goal);
  hunter->machine.choice = usual;
  return meets;
}

static bool adopt(Shrinker *shrinker, Choice *tried) {
  Hunter *hunter = shrinker->hunter;
  if (!meets_goal(hunter, tried, shrinker->goal) || tried->count > shrinker->best->count)
    return false;
  bool is_whole = hunter->end == RUN_RETURNED, is_first = !hunter->meetings[shrinker->goal].follows_birth;
  if (is_whole < shrinker->is_whole || is_first < shrinker->is_first)
    return false;
  bool holds_either_way = meets_either_way(hunter, *tried, shrinker->goal);
  if (holds_either_way < shrinker->holds_either_way)
    return false;
  *shrinker = (Shrinker){hunter,   shrinker->best, shrinker->goal,  shrinker->limit,
                         is_whole, is_first,       holds_either_way};
  *shrinker->best = *tried;
  return true;
}

// With `takes_peers`, each input of the same size follows, with its own sign.
static bool try_number(Shrinker *shrinker, uint32_t index, double number, bool takes_peers) {
  Hunter *hunter = shrinker->hunter;
  Choice tried = *shrinker->best;
  Setting model = tried.settings[index];
  double old = number_of(hunter, model);
  if (hunter->machine.steps > shrinker->limit || (is_ordinary(old) && !is_ordinary(number)) ||
      (old >= 0 && number < 0))
    return false;
  for (uint32_t i = 0; i < tried.count; i++) {
    double own = number_of(hunter, tried.settings[i]);
    bool is_peer = takes_peers && fabs(own) == fabs(old) &&
                   knob_of(hunter, tried.settings[i])->type == knob_of(hunter, model)->type;
    if ((i == index || is_peer) &&
        !set_number(hunter, &tried.settings[i], own == -old && old != 0 ? -number : number))
      return false;
  }
  return tried.settings[index].bits == model.bits || adopt(shrinker, &tried);
}

// Takes the integer for a length, and lets the last element of each array stand in for an earlier one.
static void drop_element(Shrinker *shrinker, uint32_t index, int64_t dropped) {
  Hunter *hunter = shrinker->hunter;
  Choice tried = *shrinker->best;
  int64_t last = (int64_t)number_of(hunter, tried.settings[index]) - 1;
  for (Setting *early = tried.settings; early < tried.settings + tried.count; early++) {
    const Knob *knob = knob_of(hunter, *early);
    int64_t size = (int64_t)type_store_size(knob->type);
    for (const Setting *late = tried.settings;
         knob->offset == dropped * size && late < tried.settings + tried.count; late++)
      if (knob_of(hunter, *late)->group == knob->group && knob_of(hunter, *late)->offset == last * size)
        set_number(hunter, early, number_of(hunter, *late));
  }
  if (hunter->machine.steps <= shrinker->limit && set_number(hunter, &tried.settings[index], (double)last))
    adopt(shrinker, &tried);
}

static void shorten_arrays(Shrinker *shrinker, uint32_t index) {
  enum { LONGEST = 16 };
  double length = number_of(shrinker->hunter, shrinker->best->settings[index]);
  for (int64_t i = length > 1 && length <= LONGEST ? (int64_t)length : 0; i-- > 0;)
    drop_element(shrinker, index, i);
}

static void shrink_integer(Shrinker *shrinker, uint32_t index) {
  Hunter *hunter = shrinker->hunter;
  double least = MAX(knob_of(hunter, shrinker->best->settings[index])->least, 0);
  for (int step = 0; step < 5; step++)
    if (try_number(shrinker, index, least + step, false))
      return;
  while (index < shrinker->best->count) {
    double number = number_of(hunter, shrinker->best->settings[index]);
    if (fabs(number) < 2 || !try_number(shrinker, index, trunc(number / 2), false))
      return;
  }
}

static void shrink_fp(Shrinker *shrinker, uint32_t index, bool takes_peers) {
  static const double plain[] = {1, 0, -1, 2, 0.5, 0.1, 10, 100, -100, 1000};
  double number = number_of(shrinker->hunter, shrinker->best->settings[index]);
  for (size_t i = 0; i < COUNT_OF(plain); i++)
    if (try_number(shrinker, index, plain[i], takes_peers))
      return;
  for (int digits = 1; isfinite(number) && digits <= FLT_DECIMAL_DIG; digits++)
    if (try_number(shrinker, index, with_digits(number, digits), takes_peers))
      return;
}

static bool has_earlier_peer(const Hunter *hunter, const Choice *choice, uint32_t index) {
  for (uint32_t i = 0; i < index; i++)
    if (knob_of(hunter, choice->settings[i])->type == knob_of(hunter, choice->settings[index])->type &&
        fabs(number_of(hunter, choice->settings[i])) == fabs(number_of(hunter, choice->settings[index])))
      return true;
  return false;
}

// An input that the best does not set is then the plainest.
void shrink(Hunter *hunter, Choice *choice, uint32_t goal, uint64_t steps) {
  Shrinker shrinker = {hunter, choice, goal, hunter->machine.steps + steps, false, false, false};
  choice->seed = 0;
  Choice first = *choice;
  adopt(&shrinker, &first);
  for (int round = 0; round < 2; round++) {
    for (uint32_t i = 0; i < choice->count; i++)
      if (!type_is_fp(knob_of(hunter, choice->settings[i])->type))
        shrink_integer(&shrinker, i);
    for (uint32_t i = 0; i < choice->count; i++)
      if (!type_is_fp(knob_of(hunter, choice->settings[i])->type) &&
          knob_of(hunter, choice->settings[i])->group == INPUT_ARGUMENT)
        shorten_arrays(&shrinker, i);
    for (uint32_t i = 0; i < choice->count; i++) {
      if (!type_is_fp(knob_of(hunter, choice->settings[i])->type))
        continue;
      if (round || !has_earlier_peer(hunter, choice, i))
        shrink_fp(&shrinker, i, !round);
    }
  }
}
