// What is known of one value, whatever its type.
#pragma once

#include "domain/fp/set.h"
#include "domain/integer/set.h"

enum { MAY_BE_POISON = 1, MAY_BE_UNDEF = 2 };

// The values other than poison. For a type that is not a number, `integer` only tells whether there are any.
typedef struct {
  union {
    FpSet fp;
    IntSet integer;
  };
  uint8_t taint;
} Fact;

static_assert(sizeof(FpSet) <= sizeof(IntSet),
              "facts are copied often, so FP ones should not make them larger");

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

static inline bool fact_has_same_values(const Fact *a, const Fact *b, const IrType *type) {
  return type_is_fp(type) ? fp_equal(&a->fp, &b->fp) : int_equal(&a->integer, &b->integer);
}

static inline bool fact_equal(const Fact *a, const Fact *b, const IrType *type) {
  return a->taint == b->taint && fact_has_same_values(a, b, type);
}

// Whether its parts agree with each other, as every operation on sets leaves them.
bool fact_is_well_formed(const Fact *fact, const IrType *type);
void fact_join(Fact *into, const Fact *other, const IrType *type);
void fact_meet(Fact *into, const Fact *other, const IrType *type);
void fact_apply_limits(Fact *fact, const IrType *type, const Limits *limits);
