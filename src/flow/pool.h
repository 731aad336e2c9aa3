// Shared, immutable facts, and the answers to recent questions about them. Real code asks the same few
// questions over and over: most values are constants, or may be anything.
//
// Both tables forget whatever collides, so equal facts usually have one address, but need not. Nothing that
// the analyses find may depend on which is the case.
#pragma once

#include "domain/fact.h"

// A fact for the whole value, and one for each lane or member where they differ.
typedef struct ValueFact ValueFact;
struct ValueFact {
  Fact whole;
  const IrType *type;            // of a vector: that of its lanes
  const ValueFact *const *parts; // NULL unless it is split; the parts themselves are not
  const ValueFact *kept;         // its copy outside the pool, once there is one
  uint32_t part_count;
};

typedef enum {
  ASK_ANY = 1,
  ASK_EMPTY,
  ASK_CONSTANT,
  ASK_PARTS,
  ASK_JOIN,
  ASK_MEET,
  ASK_NARROWED,
  ASK_TRUTH,
  ASK_LANE,
  ASK_SELECT,
  ASK_FINISH,
  ASK_OPERAND,
  ASK_TABLE,
  ASK_CALL,
} QuestionKind;

enum { QUESTION_KIND_BITS = 4, QUESTION_WORDS = 6 };

// Everything that an answer depends on. The kind is in the low bits of the first word.
typedef struct {
  uint64_t words[QUESTION_WORDS];
} Question;

typedef struct {
  _Alignas(64) Question question;
  const ValueFact *value;
  uint32_t steps; // that it took, which count against the budgets each time that it is given
  uint8_t notes;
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
static inline Answer *pool_slot(const FactPool *pool, const Question *question) {
  return &pool->answers[hash_words(question->words) >> (64 - ANSWER_INDEX_BITS)];
}

static inline bool is_answer_to(const Answer *answer, const Question *question) {
  const uint64_t *a = answer->question.words, *b = question->words;
  return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3] && a[4] == b[4] && a[5] == b[5];
}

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
