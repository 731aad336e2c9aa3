#include "flow/value.h"

const ValueFact *value_any(FactPool *pool, const IrType *type, uint8_t taint) {
  Question question = {{ASK_ANY, word_of(type), taint}};
  Answer *answer = pool_slot(pool, &question);
  if (!is_answer_to(answer, &question)) {
    Fact any = fact_any(type, taint);
    *answer = (Answer){question, .value = value_of(pool, type, &any)};
  }
  return answer->value;
}

const ValueFact *value_empty(FactPool *pool, const IrType *type, uint8_t taint) {
  Question question = {{ASK_EMPTY, word_of(type), taint}};
  Answer *answer = pool_slot(pool, &question);
  if (!is_answer_to(answer, &question)) {
    Fact empty = fact_empty(type);
    empty.taint = taint;
    *answer = (Answer){question, .value = value_of(pool, type, &empty)};
  }
  return answer->value;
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
  Question question = {{ASK_PARTS, word_of(type->scalar), count, hash}};
  Answer *answer = pool_slot(pool, &question);
  if (!is_answer_to(answer, &question) || !is_made_of(answer->value, parts, count))
    *answer = (Answer){question, .value = assemble(pool, type, parts, count)};
  return answer->value;
}

const ValueFact *value_unsplit(FactPool *pool, const ValueFact *value) {
  return value->parts ? value_of(pool, value->type, &value->whole) : value;
}

const ValueFact *value_tainted(FactPool *pool, const ValueFact *value, uint8_t more) {
  if (!(more & ~value->whole.taint))
    return value;
  Fact whole = value->whole;
  whole.taint |= more;
  return value_with_whole(pool, value, &whole);
}

static const ValueFact *combine_anew(FactPool *pool, QuestionKind kind, const ValueFact *a,
                                     const ValueFact *b) {
  uint32_t count = MAX(a->part_count, b->part_count);
  if (!count && kind == ASK_MEET)
    return value_within(pool, a, &b->whole);
  if (!count) {
    Fact whole = a->whole;
    fact_join(&whole, &b->whole, a->type);
    return value_with_whole(pool, a, &whole);
  }
  const ValueFact *parts[MAX_PARTS];
  for (uint32_t i = 0; i < count; i++)
    parts[i] =
        (kind == ASK_JOIN ? value_join : value_meet)(pool, value_part(pool, a, i), value_part(pool, b, i));
  return value_of_parts(pool, a->type, parts, count);
}

static inline const ValueFact *combine(FactPool *pool, QuestionKind kind, const ValueFact *a,
                                       const ValueFact *b) {
  Question question = {{kind, word_of(a), word_of(b)}};
  Answer *answer = pool_slot(pool, &question);
  if (!is_answer_to(answer, &question))
    *answer = (Answer){question, .value = kind == ASK_NARROWED ? value_within(pool, a, &b->whole)
                                                               : combine_anew(pool, kind, a, b)};
  return answer->value;
}

const ValueFact *value_join(FactPool *pool, const ValueFact *a, const ValueFact *b) {
  return combine(pool, ASK_JOIN, a, b);
}

const ValueFact *value_meet(FactPool *pool, const ValueFact *a, const ValueFact *b) {
  // The deep pass does this to each new fact, so the pool would seldom have the answer.
  if (!a->parts && !b->parts && type_is_fp(a->type))
    return value_within(pool, a, &b->whole);
  return combine(pool, ASK_MEET, a, b);
}

const ValueFact *value_narrowed(FactPool *pool, const ValueFact *value, const ValueFact *bound) {
  return combine(pool, ASK_NARROWED, value, bound);
}

const ValueFact *value_within(FactPool *pool, const ValueFact *value, const Fact *bound) {
  if (type_is_fp(value->type) && fp_is_within(&value->whole.fp, &bound->fp))
    return value;
  Fact whole = value->whole;
  fact_meet(&whole, bound, value->type);
  return value_with_whole(pool, value, &whole);
}

bool value_equal(const ValueFact *a, const ValueFact *b) {
  if (a == b)
    return true;
  if (a->part_count != b->part_count || !fact_equal(&a->whole, &b->whole, a->type))
    return false;
  for (uint32_t i = 0; i < a->part_count; i++)
    if (!value_equal(a->parts[i], b->parts[i]))
      return false;
  return true;
}
