#include "flow/pool.h"

// About as many as stay in a processor's second cache.
enum { FACTS_BETWEEN_RENEWALS = 8000 };

enum {
  TABLE_BYTES =
      (sizeof(Answer) << ANSWER_INDEX_BITS) + ((sizeof(ValueFact *) + sizeof(uint16_t)) << FACT_INDEX_BITS)
};

void pool_open(FactPool *pool) {
  if (pool->answers)
    return;
  // An answer that straddled two cache lines would take twice the loads.
  char *memory = arena_alloc(&pool->tables, TABLE_BYTES + sizeof(Answer));
  pool->answers = (Answer *)(memory + -(uintptr_t)memory % sizeof(Answer));
  pool->facts = (const ValueFact **)(pool->answers + (1 << ANSWER_INDEX_BITS));
  pool->tags = (uint16_t *)(pool->facts + (1 << FACT_INDEX_BITS));
  pool->limit = FACTS_BETWEEN_RENEWALS;
}

void pool_free(FactPool *pool) {
  arena_free(&pool->arena);
  arena_free(&pool->spare);
  arena_free(&pool->tables);
  *pool = (FactPool){0};
}

void pool_renew(FactPool *pool) {
  Arena old = pool->arena;
  pool->arena = pool->spare;
  pool->spare = old;
  pool->count = 0;
  memset(pool->answers, 0, TABLE_BYTES);
}

void pool_finish_renewal(FactPool *pool, uint32_t work) {
  arena_reset(&pool->spare);
  pool->limit = pool->count + MAX(work, FACTS_BETWEEN_RENEWALS);
}

// Round numbers differ only in their high bits, which a product would lose.
static uint64_t folded(uint64_t word) { return word ^ word >> 32; }

static uint64_t hash_fact(const Fact *fact, const IrType *type) {
  if (!type_is_fp(type)) {
    const IntSet *set = &fact->integer;
    return hash_words((uint64_t[]){set->half[0].first + word_of(type), set->half[0].last + fact->taint,
                                   set->half[1].first, set->half[1].last, set->zeros, set->ones});
  }
  const FpSet *set = &fact->fp;
  return hash_words(
      (uint64_t[]){folded(double_bits(set->side[0].low)), folded(double_bits(set->side[0].high)),
                   folded(double_bits(set->side[1].low)), folded(double_bits(set->side[1].high)),
                   word_of(type) + fact->taint,
                   (uint64_t)(set->leeway.error ^ set->leeway.terms) << 32 |
                       (uint64_t)(uint16_t)set->grain << 16 | set->classes << 2 | set->nan_signs});
}

static const ValueFact *intern(FactPool *pool, const IrType *type, const Fact *whole,
                               const ValueFact *const *parts, uint32_t part_count) {
  CHECK(fact_is_well_formed(whole, type));
  uint64_t hash =
      hash_fact(whole, type) + hash_words((uint64_t[QUESTION_WORDS]){word_of((const void *)parts)});
  uint32_t index = (uint32_t)(hash >> (64 - FACT_INDEX_BITS));
  uint16_t tag = (uint16_t)(hash >> 32) | 1;
  const ValueFact **slot = &pool->facts[index];
  if (pool->tags[index] == tag && (*slot)->type == type && (*slot)->parts == parts &&
      fact_equal(&(*slot)->whole, whole, type))
    return *slot;
  ValueFact *value = NEW_RAW(&pool->arena, ValueFact, 1);
  *value = (ValueFact){*whole, type, parts, NULL, part_count};
  pool->count++;
  pool->tags[index] = tag;
  return *slot = value;
}

const ValueFact *value_of(FactPool *pool, const IrType *type, const Fact *whole) {
  return intern(pool, type->scalar, whole, NULL, 0);
}

const ValueFact *value_with_whole(FactPool *pool, const ValueFact *value, const Fact *whole) {
  return fact_equal(&value->whole, whole, value->type)
             ? value
             : intern(pool, value->type, whole, value->parts, value->part_count);
}

const ValueFact *value_split(FactPool *pool, const IrType *type, const Fact *whole,
                             const ValueFact *const *parts, uint32_t count) {
  const ValueFact **copy =
      (const ValueFact **)arena_copy(&pool->arena, (const void *)parts, count * sizeof(ValueFact *));
  return intern(pool, type->scalar, whole, copy, count);
}

const ValueFact *value_keep(Arena *arena, const ValueFact *value) {
  if (value->kept)
    return value->kept;
  ValueFact *copy = NEW_RAW(arena, ValueFact, 1);
  *copy = *value;
  if (value->parts) {
    const ValueFact **parts = NEW_RAW(arena, const ValueFact *, value->part_count);
    for (uint32_t i = 0; i < value->part_count; i++)
      parts[i] = value_keep(arena, value->parts[i]);
    copy->parts = parts;
  }
  // This is a note beside the fact, and no change to it.
  return ((ValueFact *)value)->kept = copy->kept = copy;
}

const ValueFact *value_share(FactPool *pool, const ValueFact *value) {
  if (!value->parts)
    return value_of(pool, value->type, &value->whole);
  const ValueFact *parts[MAX_PARTS];
  for (uint32_t i = 0; i < value->part_count; i++)
    parts[i] = value_share(pool, value->parts[i]);
  return value_split(pool, value->type, &value->whole, parts, value->part_count);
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

bool replies_agree(Reply a, Reply b) {
  return a.steps == b.steps && a.notes == b.notes &&
         (a.value && b.value ? value_equal(a.value, b.value) : a.value == b.value);
}
