#include "domain/fact.h"

void fact_join(Fact *into, const Fact *other, const IrType *type) {
  if (type_is_fp(type))
    fp_join(&into->fp, &other->fp);
  else
    int_join(&into->integer, &other->integer);
  into->taint |= other->taint;
}

// Leaves the taint as it is.
void fact_meet(Fact *into, const Fact *other, const IrType *type) {
  if (type_is_fp(type))
    fp_meet(&into->fp, &other->fp, format_of(type));
  else
    int_meet(&into->integer, &other->integer, fact_bits(type));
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
