// Two places are apart if they lie in different allocas, if one is in an alloca and the other in a global or
// behind an argument, if one is in an alloca whose address no other pointer can hold, or if they are
// different constant distances from one pointer. What a `noalias` argument leads to is apart
// from the other arguments' and from globals. Nothing else is assumed.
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

// A pointer that only steps on from itself stays in the object in which it starts. NONE if that takes too
// long to find.
static ValueId find_object(const IrFunction *function, ValueId pointer, int *budget) {
  while (--*budget >= 0 && ir_value(function, pointer)->op == OP_GEP)
    pointer = ir_value(function, pointer)->operands[0];
  const IrValue *phi = ir_value(function, pointer);
  if (*budget < 0 || phi->op != OP_PHI || phi->operand_count != 2)
    return *budget < 0 ? NONE : pointer;
  for (uint32_t i = 0; i < 2; i++) {
    ValueId next = phi->operands[i];
    for (int depth = 0; depth < MAX_GEP_CHAIN && ir_value(function, next)->op == OP_GEP; depth++)
      next = ir_value(function, next)->operands[0];
    if (next == pointer)
      return find_object(function, phi->operands[!i], budget);
  }
  return pointer;
}

static ValueId object_of(const Places *places, ValueId pointer) {
  return find_object(places->function, pointer, &(int){MAX_GEP_CHAIN});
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

static bool is_noalias(const Places *places, ValueId object) {
  const IrValue *value = ir_value(places->function, object);
  return value->op == OP_ARGUMENT && value->index;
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
  bool are_from_outside =
      (first == OP_ARGUMENT || first == OP_GLOBAL) && (second == OP_ARGUMENT || second == OP_GLOBAL);
  is_apart |= are_from_outside &&
              (places->assumes_no_alias || is_noalias(places, a.object) || is_noalias(places, b.object));
  return !is_apart && !places->is_private[a.object] && !places->is_private[b.object];
}

Place place_of_access(const Places *places, const IrValue *access) {
  const IrType *type = access->op == OP_STORE ? ir_operand(places->function, access, 0)->type : access->type;
  bool has_size = type->kind <= TYPE_POINTER && !type->is_scalable;
  return place_at(places, access->operands[access->op == OP_STORE], has_size ? type_store_size(type) : 0);
}

Place place_of_bulk(const Places *places, const IrValue *call, uint32_t operand) {
  const IrValue *length = ir_operand(places->function, call, 2);
  return place_at(places, call->operands[operand], ir_is_int_constant(length) ? length->bits : 0);
}

bool may_write(const Places *places, const IrValue *value, Place place, const IrType *type) {
  bool is_private = place.object != NONE && places->is_private[place.object];
  if (value->op == OP_ALLOCA)
    return value == ir_value(places->function, place.object == NONE ? 0 : place.object);
  if (value->op == OP_LIFETIME)
    return value->operand_count &&
           places_may_overlap(places, place, place_at(places, value->operands[value->operand_count - 1], 0));
  if (!(value->flags & FLAG_EFFECTS) || value->op == OP_ASSUME)
    return false;
  // An atomic access may order another thread's writes before what follows.
  if (value->op == OP_LOAD || value->op == OP_STORE)
    return ((value->flags & FLAG_VOLATILE) && !is_private) ||
           (value->op == OP_STORE && places_may_overlap(places, place, place_of_access(places, value)));
  if (bulk_kind(places->function, value) != NOT_BULK)
    return places_may_overlap(places, place, place_of_bulk(places, value, 0));
  if (op_computes_fp(value->op) && operations[value->op].parts[0] &&
      places_may_overlap(places, place, place_at(places, value->operands[1], 0)))
    return true;
  // A math function writes nothing else but errno, which is an integer.
  bool may_be_errno =
      !type_is_fp(type) && !(places->assumes_no_alias && kind_of_object(places, place) == OP_ARGUMENT);
  return !is_private && (op_family(value->op) == FAMILY_OPAQUE || may_be_errno);
}
