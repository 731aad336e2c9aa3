// Two places are apart if they lie in different allocas, if one is in an alloca and the other in a global or
// behind an argument, if one is in an alloca whose address no other pointer can hold, or if they are
// different constant distances from one pointer. Nothing else is assumed.
#include "ir/places.h"

enum { MAX_GEP_CHAIN = 8, MAX_OFFSET = 1 << 24 };

Bulk bulk_kind(const IrFunction *function, const IrValue *call) {
  if (call->op != OP_CALL || !call->symbol || call->operand_count != 4 ||
      (call->flags & (FLAG_MISMATCHED | FLAG_DEFINED)))
    return NOT_BULK;
  const IrValue *is_volatile = ir_operand(function, call, 3);
  Str name = str_from(call->symbol);
  return !ir_is_int_constant(is_volatile) || is_volatile->bits ? NOT_BULK
         : str_starts(name, "llvm.memcpy.p")                   ? BULK_COPY
         : str_starts(name, "llvm.memset.p")                   ? BULK_SET
                                                               : NOT_BULK;
}

// NONE if the chain is too long to follow.
static ValueId object_of(const Places *places, ValueId pointer) {
  for (int depth = 0; depth < MAX_GEP_CHAIN; depth++) {
    const IrValue *value = ir_value(places->function, pointer);
    if (value->op != OP_GEP)
      return pointer;
    pointer = value->operands[0];
  }
  return NONE;
}

static bool keeps_private(const Places *places, ValueId id, uint32_t operand) {
  const IrValue *user = ir_value(places->function, id);
  return user->op == OP_LOAD || user->op == OP_LIFETIME || (user->op == OP_STORE && operand == 1) ||
         (user->op == OP_GEP && object_of(places, id) != NONE) ||
         bulk_kind(places->function, user) != NOT_BULK;
}

Places places_of(const IrFunction *function, Arena *scratch) {
  uint32_t count = function->values.count;
  Places places = {.function = function,
                   .scratch = scratch,
                   .numbers = NEW_RAW(scratch, ValueId, count),
                   .is_private = NEW_RAW(scratch, bool, count)};
  bool has_alloca = false;
  for (ValueId id = 0; id < count; id++) {
    places.numbers[id] = id;
    has_alloca |= places.is_private[id] = ir_value(function, id)->op == OP_ALLOCA;
  }
  for (ValueId id = function->argument_count; has_alloca && id < count; id++) {
    const IrValue *user = ir_value(function, id);
    for (uint32_t i = 0; i < user->operand_count; i++) {
      ValueId object = ir_operand(function, user, i)->type->kind == TYPE_POINTER
                           ? object_of(&places, user->operands[i])
                           : NONE;
      if (object != NONE && !keeps_private(&places, id, i))
        places.is_private[object] = false;
    }
  }
  return places;
}

static bool is_same_computation(const Places *places, const IrValue *a, const IrValue *b) {
  bool is_same = a->op == b->op && a->type == b->type && a->flags == b->flags &&
                 a->operand_count == b->operand_count &&
                 (a->op != OP_GEP || a->address->offset == b->address->offset);
  for (uint32_t i = 0; is_same && i < a->operand_count; i++)
    is_same = places->numbers[a->operands[i]] == places->numbers[b->operands[i]] &&
              (a->op != OP_GEP || a->address->strides[i] == b->address->strides[i]);
  return is_same;
}

// Each use of undef may differ, so nothing that takes one repeats another value.
void places_number(Places *places, ValueId id) {
  const IrValue *value = ir_value(places->function, id);
  if (value->op == OP_LOAD)
    places->numbers[id] = places->numbers[ir_original(places->function, id)];
  if (op_family(value->op) != FAMILY_INTEGER && !(value->op == OP_GEP && value->address))
    return;
  uint64_t hash = value->op + (value->op == OP_GEP ? (uint64_t)value->address->offset << 8 : 0);
  for (uint32_t i = 0; i < value->operand_count; i++) {
    if (ir_operand(places->function, value, i)->op == OP_UNDEF)
      return;
    hash = (hash + places->numbers[value->operands[i]]) * UINT64_C(0x9e3779b97f4a7c15);
  }
  ValueId earlier = map_get(&places->computations, hash | 1);
  if (earlier != NONE && is_same_computation(places, value, ir_value(places->function, earlier)))
    places->numbers[id] = earlier;
  else
    map_put(places->scratch, &places->computations, hash | 1, id);
}

static bool adds_constant(const IrValue *gep) {
  if (gep->op != OP_GEP || !gep->address || gep->type->lanes || gep->address->offset < -MAX_OFFSET ||
      gep->address->offset > MAX_OFFSET)
    return false;
  for (uint32_t i = 1; i < gep->operand_count; i++)
    if (gep->address->strides[i])
      return false;
  return true;
}

Place place_at(const Places *places, ValueId pointer, uint64_t size) {
  Place place = {.object = object_of(places, pointer), .size = size <= MAX_OFFSET ? size : 0};
  for (int depth = 0; depth < MAX_GEP_CHAIN && adds_constant(ir_value(places->function, pointer)); depth++) {
    place.offset += ir_value(places->function, pointer)->address->offset;
    pointer = ir_value(places->function, pointer)->operands[0];
  }
  place.base = places->numbers[pointer];
  return place;
}

static Op kind_of_object(const Places *places, Place place) {
  return place.object == NONE ? OP_OTHER : ir_value(places->function, place.object)->op;
}

bool places_may_overlap(const Places *places, Place a, Place b) {
  if (a.base == b.base && a.size && b.size)
    return a.offset < b.offset + (int64_t)b.size && b.offset < a.offset + (int64_t)a.size;
  if (a.object == b.object || a.object == NONE || b.object == NONE)
    return true;
  Op first = kind_of_object(places, a), second = kind_of_object(places, b);
  // An argument was made before any alloca.
  bool is_apart =
      (first == OP_ALLOCA && (second == OP_ALLOCA || second == OP_GLOBAL || second == OP_ARGUMENT)) ||
      (second == OP_ALLOCA && (first == OP_GLOBAL || first == OP_ARGUMENT));
  return !is_apart && !places->is_private[a.object] && !places->is_private[b.object];
}
