// What is known of one value, whatever its type.
#pragma once

#include "fpclass/set.h"
#include "intrange/set.h"

enum { MAY_BE_POISON = 1, MAY_BE_UNDEF = 2 };
// Of an instruction: what its FP operands may be, and what it may make from ordinary numbers.
enum { TAKES_NAN = 1, TAKES_INFINITY = 2, MAKES_NAN = 4, MAKES_INFINITY = 8 };

// The values other than poison. For a type that is not a number, `integer` only tells whether there are any.
typedef struct {
  union {
    FpSet fp;
    IntSet integer;
  };
  uint8_t taint, notes;
} Fact;

static inline uint32_t fact_bits(const IrType *type) { return type_is_int(type) ? type->bits : 1; }

static inline Fact fact_empty(const IrType *type) {
  return type_is_fp(type) ? (Fact){.fp = fp_empty()} : (Fact){.integer = int_empty()};
}

static inline Fact fact_any(const IrType *type, uint8_t taint) {
  return type_is_fp(type) ? (Fact){.fp = fp_of_classes(format_of(type), FC_ALL), .taint = taint}
                          : (Fact){.integer = int_any(fact_bits(type)), .taint = taint};
}

static inline bool fact_is_empty(const Fact *fact, const IrType *type) {
  return type_is_fp(type) ? !fact->fp.classes : int_is_empty(&fact->integer);
}

void fact_join(Fact *into, const Fact *other, const IrType *type);
void fact_meet(Fact *into, const Fact *other, const IrType *type);
bool fact_equal(const Fact *a, const Fact *b, const IrType *type);
// Applies nofpclass, range and noundef.
void fact_apply_promise(Fact *fact, const IrType *type, const Promise *promise, uint32_t flags);

// A fact for the whole value, and one for each lane or member where they differ.
typedef struct {
  Fact whole;
  Fact *parts; // storage, kept for reuse while the value is not split
  bool is_split;
} ValueFact;

static inline uint32_t part_count(const IrType *type) {
  if (type->lanes)
    return type->lanes <= MAX_PARTS && !type->is_scalable ? type->lanes : 0;
  return type->kind == TYPE_AGGREGATE ? type->member_count : 0;
}

static inline const IrType *part_type(const IrType *type, uint32_t index) {
  return type->kind == TYPE_AGGREGATE ? type->members[index] : type->scalar;
}

static inline void value_set(ValueFact *value, Fact whole) {
  value->whole = whole;
  value->is_split = false;
}

Fact value_part(const ValueFact *value, const IrType *type, uint32_t index);
void value_set_parts(Arena *arena, ValueFact *value, const IrType *type, const Fact *parts);
void value_copy(Arena *arena, ValueFact *into, const ValueFact *other, const IrType *type);
void value_join(Arena *arena, ValueFact *into, const ValueFact *other, const IrType *type);
void value_meet(Arena *arena, ValueFact *into, const ValueFact *other, const IrType *type);
bool value_equal(const ValueFact *a, const ValueFact *b, const IrType *type);
