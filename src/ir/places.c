// Two places are apart if they lie in different allocas, if one is in an alloca and the other in a global or
// behind an argument, if one is in an alloca whose address no other pointer can hold, or if they are
// different constant distances from one pointer. What a `noalias` argument leads to is apart
// from the other arguments' and from globals. Nothing else is assumed.
#include "ir/places.h"

enum { MAX_GEP_CHAIN = 8, MAX_CHOICES = 12, MAX_OFFSET = 1 << 24 };

Bulk bulk_kind(const IrFunction *function, const IrValue *call) {
  if (call->op == OP_COPY_BYTES)
    return BULK_COPY;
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

bool ir_is_masked_load(const IrFunction *function, const IrValue *call) {
  uint32_t count = call->operand_count;
  if (call->op != OP_CALL || !call->symbol || count < 3 || (call->flags & (FLAG_MISMATCHED | FLAG_DEFINED)) ||
      !str_starts(ir_intrinsic_name(call), "llvm.masked.load."))
    return false;
  const IrType *mask = ir_operand(function, call, count - 2)->type,
               *pointer = ir_operand(function, call, 0)->type;
  return pointer->kind == TYPE_POINTER && !pointer->lanes && type_is_int(mask) && mask->bits == 1 &&
         mask->lanes && mask->lanes == call->type->lanes &&
         ir_operand(function, call, count - 1)->type == call->type;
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

Places places_of(const IrFunction *function, bool assumes_no_alias, Arena *arena) {
  uint32_t count = function->values.count;
  Places places = {function, NEW_RAW(arena, bool, count), count, assumes_no_alias};
  bool has_alloca = false;
  for (ValueId id = 0; id < count; id++)
    has_alloca |= places.is_private[id] = ir_value(function, id)->op == OP_ALLOCA;
  for (ValueId id = function->argument_count; has_alloca && id < count; id++) {
    const IrValue *user = ir_value(function, id);
    for (uint32_t i = 0; ir_uses_operands(user) && i < user->operand_count; i++) {
      ValueId object = ir_operand(function, user, i)->type->kind == TYPE_POINTER
                           ? object_of(&places, user->operands[i])
                           : NONE;
      if (object != NONE && !keeps_private(&places, id, i))
        places.is_private[object] = false;
    }
  }
  return places;
}

static bool is_short_step(const IrValue *gep) {
  return ir_adds_constant(gep) && gep->address->offset >= -MAX_OFFSET && gep->address->offset <= MAX_OFFSET;
}

Place place_at(const Places *places, ValueId pointer, uint64_t size) {
  Place place = {.object = object_of(places, pointer), .size = size <= MAX_OFFSET ? size : 0};
  for (int depth = 0; depth < MAX_GEP_CHAIN && is_short_step(ir_value(places->function, pointer)); depth++) {
    place.offset += ir_value(places->function, pointer)->address->offset;
    pointer = ir_value(places->function, pointer)->operands[0];
  }
  place.base = pointer;
  return place;
}

bool steps_by_multiples(const IrFunction *function, ValueId pointer, ValueId object, uint64_t size) {
  for (int depth = 0; pointer != object; depth++) {
    const IrValue *gep = ir_value(function, pointer);
    if (depth == MAX_GEP_CHAIN || gep->op != OP_GEP || !gep->address || (size & (size - 1)) ||
        (uint64_t)gep->address->offset % size)
      return false;
    for (uint32_t i = 1; i < gep->operand_count; i++)
      if ((uint64_t)gep->address->strides[i] % size)
        return false;
    pointer = gep->operands[0];
  }
  return true;
}

static Op kind_of_object(const Places *places, Place place) {
  return place.object == NONE           ? OP_OTHER
         : place.object == OTHER_GLOBAL ? OP_GLOBAL
                                        : ir_value(places->function, place.object)->op;
}

static bool is_noalias(const Places *places, Place place) {
  return kind_of_object(places, place) == OP_ARGUMENT && ir_value(places->function, place.object)->index;
}

static bool is_private(const Places *places, Place place) {
  return place.object < places->count && places->is_private[place.object];
}

static bool may_overlap(const Places *places, Place a, Place b, int *budget);

static bool any_choice_may_overlap(const Places *places, const IrValue *choice, Place other, int *budget) {
  for (uint32_t i = choice->op == OP_SELECT; i < choice->operand_count; i++)
    if (--*budget < 0 || may_overlap(places, other, place_at(places, choice->operands[i], 0), budget))
      return true;
  return false;
}

static bool may_overlap(const Places *places, Place a, Place b, int *budget) {
  if (a.base == b.base && a.size && b.size)
    return a.offset < b.offset + (int64_t)b.size && b.offset < a.offset + (int64_t)a.size;
  if (a.object == b.object || a.object == NONE || b.object == NONE)
    return true;
  if (is_private(places, a) || is_private(places, b))
    return false;
  Op first = kind_of_object(places, a), second = kind_of_object(places, b);
  if (first == OP_PHI || first == OP_SELECT)
    return any_choice_may_overlap(places, ir_value(places->function, a.object), b, budget);
  if (second == OP_PHI || second == OP_SELECT)
    return any_choice_may_overlap(places, ir_value(places->function, b.object), a, budget);
  // An argument was made before any alloca.
  if (first == OP_ALLOCA || second == OP_ALLOCA) {
    Op other = first == OP_ALLOCA ? second : first;
    return other != OP_ALLOCA && other != OP_GLOBAL && other != OP_ARGUMENT;
  }
  bool are_from_outside =
      (first == OP_ARGUMENT || first == OP_GLOBAL) && (second == OP_ARGUMENT || second == OP_GLOBAL);
  return !are_from_outside || !(places->assumes_no_alias || is_noalias(places, a) || is_noalias(places, b));
}

bool places_may_overlap(const Places *places, Place a, Place b) {
  return may_overlap(places, a, b, &(int){MAX_CHOICES});
}

Place place_of_access(const Places *places, const IrValue *access) {
  const IrType *type = access->op == OP_STORE ? ir_operand(places->function, access, 0)->type : access->type;
  bool has_size = type->kind <= TYPE_POINTER && !type->is_scalable;
  return place_at(places, access->operands[access->op == OP_STORE], has_size ? type_store_size(type) : 0);
}

Place place_of_bulk(const Places *places, const IrValue *call, uint32_t operand) {
  if (call->op == OP_COPY_BYTES)
    return place_at(places, call->operands[operand], call->index);
  const IrValue *length = ir_operand(places->function, call, 2);
  return place_at(places, call->operands[operand], ir_is_int_constant(length) ? length->bits : 0);
}

bool may_write(const Places *places, const IrValue *value, Place place, const IrType *type) {
  if (value->flags & FLAG_PROMOTED)
    return false;
  if (value->op == OP_ALLOCA)
    return (ValueId)(value - places->function->values.data) == place.object;
  if (value->op == OP_LIFETIME)
    return value->operand_count &&
           places_may_overlap(places, place, place_at(places, value->operands[value->operand_count - 1], 0));
  if (!(value->flags & FLAG_EFFECTS) || value->op == OP_ASSUME)
    return false;
  // An atomic access may order another thread's writes before what follows.
  if (value->op == OP_LOAD || value->op == OP_STORE)
    return ((value->flags & FLAG_VOLATILE) && !is_private(places, place)) ||
           (value->op == OP_STORE && places_may_overlap(places, place, place_of_access(places, value)));
  if (bulk_kind(places->function, value) != NOT_BULK)
    return places_may_overlap(places, place, place_of_bulk(places, value, 0));
  if (op_computes_fp(value->op) && operations[value->op].parts[0] &&
      places_may_overlap(places, place, place_at(places, value->operands[1], 0)))
    return true;
  // A math function writes nothing else but errno, which is an integer.
  bool may_be_errno =
      !type_is_fp(type) && !(places->assumes_no_alias && kind_of_object(places, place) == OP_ARGUMENT);
  return !is_private(places, place) && (op_family(value->op) == FAMILY_OPAQUE || may_be_errno);
}
