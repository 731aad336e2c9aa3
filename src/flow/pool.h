// Shared, immutable facts, and the answers to recent questions about them. Real code asks the same few
// questions over and over: most values are constants, or may be anything.
//
// Both tables forget whatever collides, so equal facts usually have one address, but need not. Nothing that
// the analyses find may depend on which is the case.
#pragma once

#include "domain/fact.h"
#include "support/check.h"

// A fact for the whole value, and one for each lane or member where they differ.
typedef struct ValueFact ValueFact;
struct ValueFact {
  Fact whole;
  const IrType *type;            // of a vector: that of its lanes
  const ValueFact *const *parts; // NULL unless it is split; the parts themselves are not
  const ValueFact *kept;         // its copy outside the pool, once there is one
  uint32_t part_count;
};

enum { QUESTION_WORDS = 6, MAX_REPLY_STEPS = (1 << 24) - 1 };

typedef struct {
  const ValueFact *value;
  uint32_t steps : 24; // that it took, which count against the budgets each time that it is given
  uint32_t notes : 8;
} Reply;

// It fills one cache line.
typedef struct {
  _Alignas(64) uint64_t question[QUESTION_WORDS];
  const ValueFact *value;
  uint32_t steps : 24, notes : 8;
  uint32_t asker; // the low half of the address of the function that gave it
} Answer;

enum { ANSWER_INDEX_BITS = 12, FACT_INDEX_BITS = 12 };

// A zeroed pool is ready for pool_open.
typedef struct {
  Arena tables, arena, spare;
  Answer *answers;
  const ValueFact **facts;
  uint16_t *tags; // more of each fact's hash, which spares most looks at the fact
  uint32_t count, limit;
} FactPool;

void pool_open(FactPool *pool);
void pool_free(FactPool *pool);

static inline uint64_t word_of(const void *address) { return (uintptr_t)address; }

static inline uint64_t hash_words(const uint64_t words[QUESTION_WORDS]) {
  return words[0] * UINT64_C(0x9e3779b97f4a7c15) + words[1] * UINT64_C(0xc2b2ae3d27d4eb4f) +
         words[2] * UINT64_C(0x165667b19e3779f9) + words[3] * UINT64_C(0xd6e8feb86659fd93) +
         words[4] * UINT64_C(0xff51afd7ed558ccd) + words[5] * UINT64_C(0xc4ceb9fe1a85ec53);
}

// Where the answer is, if the pool has it; otherwise where it goes.
static inline Answer *pool_slot(const FactPool *pool, uint32_t asker,
                                const uint64_t question[QUESTION_WORDS]) {
  return &pool->answers[(hash_words(question) + asker * UINT64_C(0x94d049bb133111eb)) >>
                        (64 - ANSWER_INDEX_BITS)];
}

static inline bool is_answer_to(const Answer *answer, uint32_t asker,
                                const uint64_t question[QUESTION_WORDS]) {
  const uint64_t *a = answer->question, *b = question;
  return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3] && a[4] == b[4] && a[5] == b[5] &&
         answer->asker == asker;
}

static inline void pool_remember(Answer *answer, uint32_t asker, const uint64_t question[QUESTION_WORDS],
                                 Reply reply) {
  memcpy(answer->question, question, sizeof answer->question);
  answer->value = reply.value;
  answer->steps = reply.steps;
  answer->notes = reply.notes;
  answer->asker = asker;
}

bool replies_agree(Reply a, Reply b);

// Defines `Reply name(FactPool *, Key)`, which gives what `Reply answer(FactPool *, Key)` does, but remembers
// it. The whole key is the question and `answer` is given nothing else, so no input can be left out. Padding
// in a key would only make the pool forget.
#define REMEMBERED(name, Key, answer)                                                                        \
  __attribute__((always_inline)) static inline Reply name(FactPool *pool, Key key) {                         \
    uint64_t question[QUESTION_WORDS] = {0};                                                                 \
    static_assert(sizeof key <= sizeof question, "the key needs more QUESTION_WORDS");                       \
    memcpy(question, (const void *)&key, sizeof key);                                                        \
    uint32_t asker = (uint32_t)(uintptr_t)(answer);                                                          \
    Answer *slot = pool_slot(pool, asker, question);                                                         \
    if (is_answer_to(slot, asker, question)) {                                                               \
      Reply known = {slot->value, slot->steps, slot->notes};                                                 \
      CHECK(replies_agree(known, (answer)(pool, key)));                                                      \
      return known;                                                                                          \
    }                                                                                                        \
    Reply reply = (answer)(pool, key);                                                                       \
    pool_remember(slot, asker, question, reply);                                                             \
    return reply;                                                                                            \
  }

bool value_equal(const ValueFact *a, const ValueFact *b);
const ValueFact *value_of(FactPool *pool, const IrType *type, const Fact *whole);
// The same parts, under another fact for the whole.
const ValueFact *value_with_whole(FactPool *pool, const ValueFact *value, const Fact *whole);
const ValueFact *value_split(FactPool *pool, const IrType *type, const Fact *whole,
                             const ValueFact *const *parts, uint32_t count);

// A copy that outlives the pool. The pool must be freed no later than `arena`.
const ValueFact *value_keep(Arena *arena, const ValueFact *value);
// A copy in the pool.
const ValueFact *value_share(FactPool *pool, const ValueFact *value);

// To drop the facts that are no longer needed: renew the pool, share each that still is, and finish.
static inline bool pool_is_full(const FactPool *pool) { return pool->count > pool->limit; }
void pool_renew(FactPool *pool);
// `work` is how many places had to be looked at, which sets how soon it is worth doing again.
void pool_finish_renewal(FactPool *pool, uint32_t work);
