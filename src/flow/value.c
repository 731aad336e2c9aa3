#include "flow/value.h"

#include "domain/fp/leeway.h"

typedef struct {
  const IrType *type;
  uintptr_t taint;
} TypeKey;

static Reply make_any(FactPool *pool, TypeKey key) {
  Fact any = fact_any(key.type, (uint8_t)key.taint);
  return (Reply){.value = value_of(pool, key.type, &any)};
}

static Reply make_empty(FactPool *pool, TypeKey key) {
  Fact empty = fact_empty(key.type);
  empty.taint = (uint8_t)key.taint;
  return (Reply){.value = value_of(pool, key.type, &empty)};
}

REMEMBERED(ask_any, TypeKey, make_any)
REMEMBERED(ask_empty, TypeKey, make_empty)

const ValueFact *value_any(FactPool *pool, const IrType *type, uint8_t taint) {
  return ask_any(pool, (TypeKey){type, taint}).value;
}

const ValueFact *value_empty(FactPool *pool, const IrType *type, uint8_t taint) {
  return ask_empty(pool, (TypeKey){type, taint}).value;
}

const ValueFact *value_member(FactPool *pool, const ValueFact *aggregate, uint32_t index) {
  return (value_is_empty(aggregate) ? value_empty : value_any)(pool, aggregate->type->members[index],
                                                               aggregate->whole.taint);
}

static const ValueFact *assemble(FactPool *pool, const IrType *type, const ValueFact *const *parts,
                                 uint32_t count) {
  bool is_vector = type->kind != TYPE_AGGREGATE, differ = !is_vector;
  Fact whole = is_vector ? parts[0]->whole : fact_any(type, 0);
  for (uint32_t i = 0; i < count; i++) {
    whole.taint |= parts[i]->whole.taint;
    if (is_vector && i && !value_equal(parts[i], parts[i - 1])) {
      differ = true;
      fact_join(&whole, &parts[i]->whole, type);
    }
  }
  return differ ? value_split(pool, type, &whole, parts, count) : parts[0];
}

static bool is_made_of(const ValueFact *value, const ValueFact *const *parts, uint32_t count) {
  bool differs = false;
  for (uint32_t i = 0; i < count; i++)
    differs |= parts[i] != (value->parts ? value->parts[i] : value);
  return !differs;
}

const ValueFact *value_of_parts(FactPool *pool, const IrType *type, const ValueFact *const *parts,
                                uint32_t count) {
  // The parts do not fit in a question, so it holds their hash, and the answer is checked against them.
  uint64_t hash = 0;
  for (uint32_t i = 0; i < count; i++)
    hash = hash * 33 + word_of(parts[i]);
  uint64_t question[QUESTION_WORDS] = {word_of(type->scalar), count, hash};
  uint32_t asker = (uint32_t)(uintptr_t)assemble;
  Answer *answer = pool_slot(pool, asker, question);
  if (!is_answer_to(answer, asker, question) || !is_made_of(answer->value, parts, count))
    pool_remember(answer, asker, question, (Reply){.value = assemble(pool, type, parts, count)});
  CHECK(value_equal(answer->value, assemble(pool, type, parts, count)));
  return answer->value;
}

const ValueFact *value_unsplit(FactPool *pool, const ValueFact *value) {
  return value->parts ? value_of(pool, value->type, &value->whole) : value;
}

const ValueFact *value_tainted(FactPool *pool, const ValueFact *value, uint8_t more) {
  if (more && value->parts) {
    const ValueFact *parts[MAX_PARTS];
    for (uint32_t i = 0; i < value->part_count; i++)
      parts[i] = value_tainted(pool, value->parts[i], more);
    return value_of_parts(pool, value->type, parts, value->part_count);
  }
  Fact whole = value->whole;
  whole.taint |= more;
  return value_with_whole(pool, value, &whole);
}

const ValueFact *value_with_taint_within(FactPool *pool, const ValueFact *value, uint8_t most) {
  Fact whole = value->whole;
  whole.taint &= most;
  return value_with_whole(pool, value, &whole);
}

const ValueFact *value_with_any_leeway(FactPool *pool, const ValueFact *value, uint32_t flags) {
  uint32_t count = value->parts ? value->part_count : part_count(value->type);
  if (flags && count) {
    const ValueFact *parts[MAX_PARTS];
    for (uint32_t i = 0; i < count; i++)
      parts[i] = value_with_any_leeway(pool, value_part(pool, value, i), flags);
    return value_of_parts(pool, value->type, parts, count);
  }
  Fact whole = value->whole;
  if (flags && type_is_fp(value->type))
    allow_any_leeway(&whole.fp, format_of(value->type), flags);
  return value_with_whole(pool, value, &whole);
}

bool value_has_leeway(const ValueFact *value) {
  for (uint32_t i = 0; i < value->part_count; i++)
    if (value_has_leeway(value->parts[i]))
      return true;
  return type_is_fp(value->type) && value->whole.fp.leeway.error;
}

typedef struct {
  const ValueFact *a, *b;
} Pair;

static const ValueFact *combine_parts(FactPool *pool, Pair pair,
                                      const ValueFact *(*combine)(FactPool *, const ValueFact *,
                                                                  const ValueFact *)) {
  const ValueFact *parts[MAX_PARTS];
  uint32_t count = MAX(pair.a->part_count, pair.b->part_count);
  for (uint32_t i = 0; i < count; i++)
    parts[i] = combine(pool, value_part(pool, pair.a, i), value_part(pool, pair.b, i));
  return value_of_parts(pool, pair.a->type, parts, count);
}

static Reply join(FactPool *pool, Pair pair) {
  if (pair.a->parts || pair.b->parts)
    return (Reply){.value = combine_parts(pool, pair, value_join)};
  Fact whole = pair.a->whole;
  fact_join(&whole, &pair.b->whole, pair.a->type);
  return (Reply){.value = value_with_whole(pool, pair.a, &whole)};
}

static Reply narrow(FactPool *pool, Pair pair) {
  return (Reply){.value = value_within(pool, pair.a, &pair.b->whole)};
}

static Reply meet(FactPool *pool, Pair pair) {
  return pair.a->parts || pair.b->parts ? (Reply){.value = combine_parts(pool, pair, value_meet)}
                                        : narrow(pool, pair);
}

REMEMBERED(ask_join, Pair, join)
REMEMBERED(ask_narrowed, Pair, narrow)
REMEMBERED(ask_meet, Pair, meet)

const ValueFact *value_join(FactPool *pool, const ValueFact *a, const ValueFact *b) {
  return ask_join(pool, (Pair){a, b}).value;
}

const ValueFact *value_meet(FactPool *pool, const ValueFact *a, const ValueFact *b) {
  // The deep pass does this to each new fact, so the pool would seldom have the answer.
  if (!a->parts && !b->parts && type_is_fp(a->type))
    return value_within(pool, a, &b->whole);
  return ask_meet(pool, (Pair){a, b}).value;
}

const ValueFact *value_narrowed(FactPool *pool, const ValueFact *value, const ValueFact *bound) {
  return ask_narrowed(pool, (Pair){value, bound}).value;
}

const ValueFact *value_within(FactPool *pool, const ValueFact *value, const Fact *bound) {
  if (type_is_fp(value->type) && fp_is_within(&value->whole.fp, &bound->fp))
    return value;
  Fact whole = value->whole;
  fact_meet(&whole, bound, value->type);
  return value_with_whole(pool, value, &whole);
}
