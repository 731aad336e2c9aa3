// What all parts of an encoding use: lanes, choices, shared inputs and unknown functions.
#include "prove/encode/encoder.h"

enum { MAX_TERMS = 400000, MAX_WORK = 3000000, MAX_WIDTH = 2048, MAX_LANES = 64 };

Encoding *encoding_open(const ProofWorld *world, const IrFunction *source, Scope scope, Arena *arena) {
  Encoding *encoding = NEW(arena, Encoding, 1);
  *encoding = (Encoding){arena,
                         terms_open(arena),
                         world,
                         world,
                         scope,
                         NEW(arena, TermLane *, source->argument_count),
                         .premise = ALWAYS,
                         .axioms = ALWAYS};
  PUSH(arena, &encoding->objects, (Object){.argument = NONE});
  for (ValueId id = 0; id < source->argument_count; id++)
    encoding->arguments[id] = argument_lanes(encoding, source, id);
  return encoding;
}

bool is_past_limits(const Encoding *encoding) {
  // An unrolled loop is only searched, and a search should be cheap beside a proof.
  uint32_t share = encoding->scope.iterations ? 10 : 1;
  return encoding->terms->nodes.count > MAX_TERMS / share || encoding->work > MAX_WORK / share;
}

uint32_t lane_count(const IrType *type) {
  if (type->kind == TYPE_AGGREGATE) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < type->member_count; i++)
      count += lane_count(type->members[i]);
    return count && count <= MAX_LANES ? (uint32_t)count : NONE;
  }
  bool has_terms = type_is_fp(type)    ? !format_of(type)->is_wide
                   : type_is_int(type) ? type->bits <= MAX_WIDTH
                                       : type->kind == TYPE_POINTER && type->bits <= 64 && !type->lanes;
  return type->kind == TYPE_VOID                                       ? 0
         : has_terms && !type->is_scalable && type->lanes <= MAX_LANES ? MAX(type->lanes, 1U)
                                                                       : NONE;
}

const IrType *lane_type(const IrType *type, uint32_t lane) {
  uint32_t member = 0;
  for (; type->kind == TYPE_AGGREGATE && lane >= lane_count(type->members[member]); member++)
    lane -= lane_count(type->members[member]);
  return part_type(type, member)->scalar;
}

void give_up(Encoder *encoder, const char *format, ...) {
  Encoding *encoding = encoder->encoding;
  if (encoding->obstacle.length)
    return;
  va_list arguments;
  va_start(arguments, format);
  encoding->obstacle = str_vformat(encoding->arena, format, arguments);
  va_end(arguments);
  encoding->obstacle_source = encoder->source;
  encoding->obstacle_side = encoder->behaviour;
}

void add_doubt(Encoding *encoding, Term when, const char *reason) {
  EACH(doubt, &encoding->doubts) {
    if (doubt->reason == reason) {
      doubt->when = term_or(encoding->terms, doubt->when, when);
      return;
    }
  }
  if (when != NEVER)
    PUSH(encoding->arena, &encoding->doubts, (Doubt){when, reason});
}

void add_undefined(Encoder *encoder, Term condition) {
  Terms *terms = encoder->terms;
  encoder->behaviour->undefined =
      term_or(terms, encoder->behaviour->undefined, term_and(terms, encoder->reach, condition));
}

void steer_by(Encoder *encoder, Term is_rough) {
  Behaviour *behaviour = encoder->behaviour;
  behaviour->steers_roughly =
      term_or(encoder->terms, behaviour->steers_roughly, term_and(encoder->terms, encoder->reach, is_rough));
}

Term new_choice(Encoder *encoder, ChoiceKind kind, uint32_t width, Term key) {
  Behaviour *behaviour = encoder->behaviour;
  TermChoice choice = {term_variable(encoder->terms, width, ROLE_CHOICE, NULL), kind, key,
                       behaviour->events.count};
  PUSH(encoder->encoding->arena, &behaviour->choices, choice);
  return choice.variable;
}

static Term object_or_none(Terms *terms, Term object) {
  return object == NEVER ? term_constant(terms, OBJECT_BITS, 0) : object;
}

TermLane lane_ite(Terms *terms, Term condition, TermLane then, TermLane otherwise) {
  if (then.object != otherwise.object) {
    then.object = object_or_none(terms, then.object);
    otherwise.object = object_or_none(terms, otherwise.object);
  }
  TermLane lane = {term_ite(terms, condition, then.bits, otherwise.bits),
                   term_ite(terms, condition, then.number, otherwise.number),
                   term_ite(terms, condition, then.object, otherwise.object),
                   term_ite(terms, condition, then.poison, otherwise.poison),
                   term_ite(terms, condition, then.undef, otherwise.undef),
                   term_ite(terms, condition, then.is_rough, otherwise.is_rough)};
  return lane;
}

// What is computed from undef may differ at each use. Poison covers all that, and one value is a part of it.
TermLane without_undef(Encoder *encoder, TermLane lane) {
  Terms *terms = encoder->terms;
  Term undef = lane.undef;
  if (undef == NEVER)
    return lane;
  add_doubt(encoder->encoding, term_and(terms, encoder->reach, undef),
            "where something is computed from undef");
  encoder->behaviour->uses_undef = true;
  TermLane instead = lane;
  if (encoder->behaviour->is_target)
    instead.poison = ALWAYS;
  else
    instead.bits = instead.number = new_choice(encoder, CHOICE_ANY_VALUE, width_of(terms, lane.bits), NEVER);
  lane.undef = instead.undef = NEVER;
  return lane_ite(terms, undef, instead, lane);
}

TermLane *shared_lane(Encoding *encoding, uint64_t key, const IrType *type, uint32_t width) {
  Terms *terms = encoding->terms;
  key = mixed_bits(key) + width + ((uint64_t)(type ? type->kind : TYPE_INT) << 32);
  uint32_t index = map_get(&encoding->shared_by_key, key);
  if (index != NONE)
    return &encoding->shared.data[index];
  bool is_pointer = type && type->kind == TYPE_POINTER;
  TermLane lane = plain_lane(term_variable(terms, width, is_pointer ? ROLE_ADDRESS : ROLE_NUMBER, type));
  lane.poison = term_variable(terms, 1, ROLE_ODDITY, NULL);
  lane.object = is_pointer ? term_variable(terms, OBJECT_BITS, ROLE_ODDITY, NULL) : NEVER;
  map_put(encoding->arena, &encoding->shared_by_key, key, encoding->shared.count);
  PUSH(encoding->arena, &encoding->shared, lane);
  return &LAST(&encoding->shared);
}

Term unknown_term(Encoding *encoding, Str word, uint64_t identity, uint32_t width, Term a, Term b) {
  identity = mixed_bits(identity) + str_hash(word);
  if (map_get(&encoding->unknown_words, identity) == NONE) {
    map_put(encoding->arena, &encoding->unknown_words, identity, encoding->words.count);
    PUSH(encoding->arena, &encoding->words, word);
  }
  return term_make(encoding->terms, T_UNKNOWN, width, a, b, NEVER, identity);
}

Str unknown_word(const Encoding *encoding, Term unknown) {
  return encoding->words.data[map_get(&encoding->unknown_words, node_of(encoding->terms, unknown).detail)];
}

static uint64_t number_key(const IrType *type, Term bits) { return (uint64_t)type->kind << 32 | bits; }

void note_number(Encoding *encoding, const IrType *type, TermLane lane) {
  if (lane.number != lane.bits)
    map_put(encoding->arena, &encoding->numbers, number_key(type, lane.bits), lane.number);
}

Term number_behind(const Encoding *encoding, const IrType *type, Term bits) {
  Term number = type ? map_get(&encoding->numbers, number_key(type, bits)) : NONE;
  return number == NONE ? bits : number;
}
