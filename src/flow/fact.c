#include "flow/fact.h"

void fact_join(Fact *into, const Fact *other, const IrType *type) {
  if (type_is_fp(type))
    fp_join(&into->fp, &other->fp);
  else
    int_join(&into->integer, &other->integer);
  into->taint |= other->taint;
  into->notes |= other->notes;
}

// Leaves the taint and the notes as they are.
void fact_meet(Fact *into, const Fact *other, const IrType *type) {
  if (type_is_fp(type))
    fp_meet(&into->fp, &other->fp, format_of(type));
  else
    int_meet(&into->integer, &other->integer, fact_bits(type));
}

bool fact_equal(const Fact *a, const Fact *b, const IrType *type) {
  return a->taint == b->taint &&
         (type_is_fp(type) ? fp_equal(&a->fp, &b->fp) : int_equal(&a->integer, &b->integer));
}

void fact_apply_promise(Fact *fact, const IrType *type, const Promise *promise, uint32_t flags) {
  if (type_is_fp(type) && fp_has(&fact->fp, promise->excluded_classes)) {
    fp_keep(&fact->fp, format_of(type), ~(unsigned)promise->excluded_classes);
    fact->taint |= MAY_BE_POISON;
  }
  if (type_is_int(type) && promise->has_range) {
    uint64_t extent = (promise->range_last - promise->range_first) & bit_mask(type->bits);
    IntSet range = int_range(type->bits, promise->range_first, (Wide)promise->range_first + extent);
    int_meet(&fact->integer, &range, type->bits);
    fact->taint |= MAY_BE_POISON;
  }
  if (flags & FLAG_NOUNDEF)
    fact->taint = 0;
}

Fact value_part(const ValueFact *value, const IrType *type, uint32_t index) {
  if (value->is_split)
    return value->parts[index];
  if (type->kind != TYPE_AGGREGATE)
    return value->whole;
  Fact member = fact_is_empty(&value->whole, type) ? fact_empty(type->members[index])
                                                   : fact_any(type->members[index], 0);
  member.taint = value->whole.taint;
  return member;
}

void value_set_parts(Arena *arena, ValueFact *value, const IrType *type, const Fact *parts) {
  uint32_t count = part_count(type);
  bool is_vector = type->lanes, differ = !is_vector;
  Fact whole = is_vector ? parts[0] : fact_any(type, 0);
  for (uint32_t i = 0; i < count; i++) {
    whole.taint |= parts[i].taint;
    if (is_vector && i && !fact_equal(&parts[i], &parts[i - 1], type)) {
      differ = true;
      fact_join(&whole, &parts[i], type);
    }
    whole.notes |= parts[i].notes;
  }
  if (differ && !value->parts)
    value->parts = NEW_RAW(arena, Fact, count);
  if (differ)
    memmove(value->parts, parts, count * sizeof(Fact));
  value->whole = whole;
  value->is_split = differ;
}

void value_copy(Arena *arena, ValueFact *into, const ValueFact *other, const IrType *type) {
  if (other->is_split && !into->parts)
    into->parts = NEW_RAW(arena, Fact, part_count(type));
  if (other->is_split)
    memmove(into->parts, other->parts, part_count(type) * sizeof(Fact));
  into->whole = other->whole;
  into->is_split = other->is_split;
}

static void combine(Arena *arena, ValueFact *into, const ValueFact *other, const IrType *type,
                    void (*operation)(Fact *, const Fact *, const IrType *)) {
  if (!into->is_split && !other->is_split) {
    operation(&into->whole, &other->whole, type);
    return;
  }
  Fact parts[MAX_PARTS], whole = into->whole;
  operation(&whole, &other->whole, type);
  for (uint32_t i = 0; i < part_count(type); i++) {
    Fact theirs = value_part(other, type, i);
    parts[i] = value_part(into, type, i);
    operation(&parts[i], &theirs, part_type(type, i));
  }
  value_set_parts(arena, into, type, parts);
  into->whole.notes = whole.notes;
}

void value_join(Arena *arena, ValueFact *into, const ValueFact *other, const IrType *type) {
  combine(arena, into, other, type, fact_join);
}

void value_meet(Arena *arena, ValueFact *into, const ValueFact *other, const IrType *type) {
  combine(arena, into, other, type, fact_meet);
}

bool value_equal(const ValueFact *a, const ValueFact *b, const IrType *type) {
  if (a->is_split != b->is_split || !fact_equal(&a->whole, &b->whole, type))
    return false;
  for (uint32_t i = 0; a->is_split && i < part_count(type); i++)
    if (!fact_equal(&a->parts[i], &b->parts[i], part_type(type, i)))
      return false;
  return true;
}
