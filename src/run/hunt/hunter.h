// The state of one hunt. Only the files of this folder see it.
#pragma once

#include "run/hunt/hunt.h"

// One number among the inputs, whichever run asks for it.
typedef struct {
  uint64_t key, group; // a group is an array, a structure or the arguments
  int64_t offset;
  const IrType *type;
  Fact allowed;
  double least, greatest; // of the allowed numbers that are finite
} Knob;

typedef struct {
  uint32_t knob;
  uint64_t bits;
} Setting;

// The inputs of a run. Those that it does not set follow from the seed.
typedef struct {
  uint64_t seed;
  uint32_t count;
  Setting settings[MAX_INPUTS];
} Choice;

enum { MAX_HINTS = 64 };

typedef struct {
  const Hunt *hunt;
  Arena *arena;
  Machine machine;
  Map first_targets; // by function and value
  uint32_t *next_targets;
  VEC(Knob) knobs;
  Map knob_of_key;
  double hints[MAX_HINTS]; // what runs have compared with
  uint32_t hint_count;
  uint64_t random;
  bool is_extreme; // inputs may be of any size

  bool shuns_negatives; // as arguments, of which many are lengths, weights or tolerances
  bool seeks_edge;      // an operand right on the edge of its domain counts as nearest
  // Of the run in hand.
  const Choice *given;
  const Inputs *hint; // stands in for the seed, unless NULL
  Choice taken;
  uint32_t marked_goal; // or NONE
  bool breaks_rules, has_birth;
  RunEnd end;
  Meeting *meetings;
  double *distances; // from each goal
  uint16_t *seen;    // NULL unless wanted
} Hunter;

static inline uint64_t below(uint64_t *random, uint64_t limit) { return advance_random(random) % limit; }
static inline const Knob *knob_of(const Hunter *hunter, Setting setting) {
  return &hunter->knobs.data[setting.knob];
}

static inline double number_of(const Hunter *hunter, Setting setting) {
  const IrType *type = knob_of(hunter, setting)->type;
  return type_is_fp(type) ? format_value(format_of(type), setting.bits)
                          : (double)sign_extend(setting.bits, MAX(type->bits, 2));
}

// runs.c
void start_hunter(Hunter *hunter, const Hunt *hunt, Arena *runs, Arena *arena);
// Then sets the choice to what the run took. False if the run does not count.
bool try_choice(Hunter *hunter, Choice *choice, uint32_t marked_goal);
bool meets_goal(Hunter *hunter, Choice *choice, uint32_t goal);

// values.c
bool is_ordinary(double number);
double with_digits(double number, int digits);
// False, and changes nothing, if the input cannot be that.
bool set_number(const Hunter *hunter, Setting *setting, double number);
uint64_t bits_by_seed(const Hunter *hunter, uint64_t seed, uint32_t knob);
void mutate(Hunter *hunter, Choice *choice);

// shrink.c
void shrink(Hunter *hunter, Choice *choice, uint32_t goal, uint64_t steps);
bool all_are_ordinary(const Hunter *hunter, const Choice *choice);
// Whether it meets the goal also where the target chooses otherwise.
bool meets_either_way(Hunter *hunter, Choice choice, uint32_t goal);
