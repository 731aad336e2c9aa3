// Types, interned for a whole document so that equal types are one pointer.
#pragma once

#include "support/format.h"
#include "support/map.h"

typedef enum {
  TYPE_HALF = FORMAT_HALF,
  TYPE_BFLOAT = FORMAT_BFLOAT,
  TYPE_FLOAT = FORMAT_FLOAT,
  TYPE_DOUBLE = FORMAT_DOUBLE,
  TYPE_FP128 = FORMAT_FP128,
  TYPE_X86_FP80 = FORMAT_X86_FP80,
  TYPE_PPC_FP128 = FORMAT_PPC_FP128,
  TYPE_INT = FORMAT_COUNT,
  TYPE_POINTER,
  TYPE_VOID,
  TYPE_AGGREGATE,
  TYPE_TARGET,
  TYPE_OTHER,
} TypeKind;

// Vectors and aggregates with more parts than this are analysed as one.
enum { MAX_PARTS = 16 };

typedef struct IrType IrType;
struct IrType {
  TypeKind kind;  // of a vector: that of its lanes
  uint32_t bits;  // of a number, a pointer or a lane
  uint32_t lanes; // 0 unless a vector
  bool is_scalable;
  uint32_t address_space;
  const IrType *scalar; // a vector's lane type; otherwise the type itself
  Str text;             // as IR spells it

  // Of an aggregate: its fields, flattened; none if there are too many. Of a target type: its type
  // parameters.
  const IrType **members;
  uint32_t member_count;
  Str target_name;
  const uint32_t *integers; // a target type's integer parameters
  uint32_t integer_count;
};

typedef struct {
  Arena arena;
  NameMap by_structure;
  VEC(const IrType *) types;
} TypeTable;

static inline bool type_is_fp(const IrType *type) { return type->kind < TYPE_INT; }
static inline bool type_is_int(const IrType *type) { return type->kind == TYPE_INT; }
static inline bool type_is_number(const IrType *type) { return type->kind <= TYPE_INT; }

static inline const FpFormat *format_of(const IrType *type) { return &fp_formats[type->kind]; }

// The bytes that storing a number, a pointer or a fixed vector writes.
static inline uint64_t type_store_size(const IrType *type) {
  return ((uint64_t)type->bits * MAX(type->lanes, 1) + 7) / 8;
}

// The lanes or members that are told apart; 0 if the value is taken as one.
static inline uint32_t part_count(const IrType *type) {
  if (type->lanes)
    return type->lanes <= MAX_PARTS && !type->is_scalable ? type->lanes : 0;
  return type->kind == TYPE_AGGREGATE ? type->member_count : 0;
}

static inline const IrType *part_type(const IrType *type, uint32_t index) {
  return type->kind == TYPE_AGGREGATE ? type->members[index] : type->scalar;
}

// The prototype and what it points to are copied, if the type is new.
const IrType *type_intern(TypeTable *table, Arena *scratch, IrType prototype);
