// Terms for the source's choices. A choice must not rest on what only a later event brings, so each is taken
// from the target's of the same stage or an earlier one.
#include "prove/refine/pair.h"

// NULL unless it is one of the side's, which ascend.
static const TermChoice *choice_of(const Behaviour *side, Term variable) {
  uint32_t low = 0, high = side->choices.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (side->choices.data[middle].variable < variable)
      low = middle + 1;
    else
      high = middle;
  }
  return low < side->choices.count && side->choices.data[low].variable == variable ? &side->choices.data[low]
                                                                                   : NULL;
}

static Term mirror_image(Substitution *substitution, Term variable) {
  Term image = map_get(&((Pair *)substitution->context)->mirror, variable);
  return image == NONE ? variable : image;
}

static uint64_t key_of(const Terms *terms, const TermChoice *choice, Term key) {
  return mixed_bits((uint64_t)key << 32 | width_of(terms, choice->variable) << 3 | choice->kind);
}

// Each choice is known by its key and by how many before it had that key. Returns what it is known by.
static uint64_t counted(Arena *arena, Map *counts, uint64_t key) {
  uint32_t count = map_get(counts, key) + 1;
  map_put(arena, counts, key, count);
  return key + count;
}

Substitution mirrored_choices(Pair *pair) {
  Terms *terms = pair->terms;
  const Behaviour *target = pair->sides[TARGET];
  Substitution substitution = {terms, .is_of_choices = true, .image_of = mirror_image, .context = pair};
  Map offered = {0}, counts[2] = {{0}};
  for (uint32_t i = 0; i < target->choices.count; i++) {
    const TermChoice *choice = &target->choices.data[i];
    map_put(terms->arena, &offered,
            counted(terms->arena, &counts[TARGET], key_of(terms, choice, choice->key)), i);
    map_put(terms->arena, &offered, counted(terms->arena, &counts[TARGET], key_of(terms, choice, NONE)), i);
  }
  EACH(choice, &pair->sides[SOURCE]->choices) {
    uint64_t key = key_of(terms, choice, substitute(&substitution, choice->key)),
             by_order = counted(terms->arena, &counts[SOURCE], key_of(terms, choice, NONE));
    uint32_t index = map_get(&offered, counted(terms->arena, &counts[SOURCE], key));
    index = index == NONE ? map_get(&offered, key) : index;
    if (index != NONE)
      map_put(terms->arena, &pair->is_mirrored, choice->variable, 0);
    index = index == NONE && choice->kind != CHOICE_NAN ? map_get(&offered, by_order) : index;
    bool is_folded = choice->kind == CHOICE_FOLDING &&
                     map_get(&target->math, substitute(&substitution, choice->key)) == NONE;
    bool is_offered = index != NONE && target->choices.data[index].stage <= choice->stage;
    map_put(terms->arena, &pair->mirror, choice->variable,
            is_offered ? target->choices.data[index].variable
                       : term_like(terms, choice->variable, is_folded));
  }
  return substitution;
}

typedef struct {
  Pair *pair;
  Substitution substitution;
  Map is_visited;
  uint32_t stage;
  bool is_same_number; // under the mirror, so that only the choice of a NaN is left
} Aim;

static bool is_free(const Aim *aim, Term term) {
  const TermChoice *choice = choice_of(aim->pair->sides[SOURCE], term);
  bool is_settled = !choice || choice->kind >= CHOICE_FOLDING ||
                    (aim->is_same_number && choice->kind != CHOICE_NAN) ||
                    (choice->kind == CHOICE_WAY && map_get(&aim->pair->is_mirrored, term) != NONE);
  return !is_settled && choice->stage >= aim->stage && map_get(&aim->substitution.images, term) == NONE;
}

// A wide choice may be met in parts, which gather in its mirror image.
static void add_part(Aim *aim, Term choice, uint32_t first, Term part) {
  Terms *terms = aim->pair->terms;
  Term old = map_get(&aim->pair->mirror, choice);
  uint32_t end = first + width_of(terms, part), width = width_of(terms, choice);
  part = first ? term_concat(terms, part, term_extract(terms, old, 0, first)) : part;
  part = end < width ? term_concat(terms, term_extract(terms, old, end, width - end), part) : part;
  map_put(terms->arena, &aim->pair->mirror, choice, part);
}

// Makes the choices within a term so that its bits from `first` on are, if they can be, the wanted ones.
static void aim_at(Aim *aim, Term term, uint32_t first, Term wanted, int depth) {
  Terms *terms = aim->pair->terms;
  Node node = node_of(terms, term);
  uint32_t width = width_of(terms, wanted), low = width_of(terms, node.operands[1]);
  Term a = node.operands[0], b = node.operands[1];
  uint64_t visit = (uint64_t)term << 32 | first;
  if (!node.has_choice || !depth-- || map_get(&aim->is_visited, visit) != NONE)
    return;
  map_put(terms->arena, &aim->is_visited, visit, 0);
  if (node.op == T_VARIABLE && is_free(aim, term)) {
    add_part(aim, term, first, wanted);
  } else if (node.op == T_NOT) {
    aim_at(aim, a, first, term_not(terms, wanted), depth);
  } else if (node.op == T_EXTRACT) {
    aim_at(aim, a, first + (uint32_t)node.detail, wanted, depth);
  } else if (node.op == T_AND) {
    aim_at(aim, a, first, wanted, depth);
    aim_at(aim, b, first, wanted, depth);
  } else if (node.op == T_XOR) {
    Term steered = node_of(terms, b).has_choice ? b : a,
         other = term_extract(terms, substitute(&aim->substitution, steered == a ? b : a), first, width);
    aim_at(aim, steered, first, term_xor(terms, wanted, other), depth);
  } else if (node.op == T_CONCAT) {
    uint32_t below = first < low ? MIN(low - first, width) : 0;
    if (below)
      aim_at(aim, b, first, term_extract(terms, wanted, 0, below), depth);
    if (below < width)
      aim_at(aim, a, first + below - low, term_extract(terms, wanted, below, width - below), depth);
  } else if (node.op == T_ITE) {
    aim_at(aim, b, first, wanted, depth);
    aim_at(aim, node.operands[2], first, wanted, depth);
    Term hits =
        is_free(aim, a)
            ? term_equal(terms, term_extract(terms, substitute(&aim->substitution, b), first, width), wanted)
            : NONE;
    if (hits != NONE && is_free(aim, a))
      map_put(terms->arena, &aim->substitution.images, a, hits);
  }
}

Substitution aimed_choices(Pair *pair, Substitution *mirror) {
  enum { MAX_DEPTH = 200 };
  Aim aim = {pair,
             .substitution = {pair->terms, .is_of_choices = true, .image_of = mirror_image, .context = pair}};
  EACH(observation, &pair->observations) {
    aim.stage = observation->stage;
    aim.is_same_number =
        substitute(mirror, observation->lanes[SOURCE].number) == observation->lanes[TARGET].number;
    if (substitute(mirror, observation->lanes[SOURCE].bits) != observation->lanes[TARGET].bits)
      aim_at(&aim, observation->lanes[SOURCE].bits, 0, observation->lanes[TARGET].bits, MAX_DEPTH);
  }
  return aim.substitution;
}

static Term unchanged(Substitution *, Term variable) { return variable; }

// A constant would rule out only one value of a wide choice, so a like one of the target's is better.
static Term likely_image(const Pair *pair, Term choice, uint64_t bits, const uint64_t *values) {
  const Terms *terms = pair->terms;
  Term image = term_like(pair->terms, choice, bits);
  EACH(variable, &terms->variables) {
    Term other = variable->term;
    if (width_of(terms, choice) > 1 && width_of(terms, other) == width_of(terms, choice) &&
        values[other] == bits && !choice_of(pair->sides[SOURCE], other))
      image = other;
  }
  return image;
}

Substitution chosen_as(Pair *pair, const uint64_t *choices, const uint64_t *values) {
  Substitution substitution = {pair->terms, .is_of_choices = true, .image_of = unchanged};
  EACH(choice, &pair->sides[SOURCE]->choices) {
    Term image = choice->kind == CHOICE_ANY_VALUE
                     ? likely_image(pair, choice->variable, choices[choice->variable], values)
                     : term_like(pair->terms, choice->variable, choices[choice->variable]);
    map_put(pair->terms->arena, &substitution.images, choice->variable, image);
  }
  return substitution;
}

Substitution all_but_choices(Pair *pair, const uint64_t *values) {
  Substitution substitution = {pair->terms, .evaluates = true, .image_of = unchanged};
  EACH(variable, &pair->terms->variables) {
    if (!choice_of(pair->sides[SOURCE], variable->term))
      map_put(pair->terms->arena, &substitution.images, variable->term,
              term_like(pair->terms, variable->term, values[variable->term]));
  }
  return substitution;
}
