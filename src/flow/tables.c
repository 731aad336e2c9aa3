// Loads from constant globals.
#include "flow/solver.h"

#include "domain/fp/bits.h"

// Offsets are taken modulo 2^32, which is right for every pointer that has an Address.
enum { OFFSET_BITS = 32, MAX_GEP_CHAIN = 8, MAX_ELEMENTS_READ = 4096 };

typedef struct {
  IntSet offsets;
  int64_t base, spacing; // every offset is base plus a multiple of spacing
} Reach;

static void add_index(Reach *reach, const IntSet *index, uint32_t bits, int64_t stride) {
  IntSet factor = int_constant(OFFSET_BITS, (uint32_t)stride);
  IntSet resized =
      int_transfer(&(IntStep){bits > OFFSET_BITS ? OP_TRUNC : OP_SEXT, 0, OFFSET_BITS, bits, {index}});
  IntSet scaled = int_transfer(&(IntStep){OP_MUL, 0, OFFSET_BITS, OFFSET_BITS, {&resized, &factor}});
  reach->offsets = int_transfer(&(IntStep){OP_ADD, 0, OFFSET_BITS, OFFSET_BITS, {&reach->offsets, &scaled}});
  Wide farthest = MAX(int_greatest(&resized, OFFSET_BITS, true), -int_least(&resized, OFFSET_BITS, true));
  // After a wrap only the stride's factors of two are still to be seen.
  bool may_wrap = stride > INT16_MAX || farthest * stride > 1 << 24;
  reach->spacing = common_divisor(reach->spacing, may_wrap ? MIN(stride & -stride, 1 << 16) : stride);
}

static const ConstantTable *find_table(const Flow *flow, const IrValue *pointer, Reach *reach) {
  *reach = (Reach){int_constant(OFFSET_BITS, 0), 0, 0};
  const IrValue *root = pointer;
  for (int depth = 0; root->op == OP_GEP && root->address && depth < MAX_GEP_CHAIN; depth++)
    root = ir_operand(flow->function, root, 0);
  const ConstantTable *table =
      root->op == OP_GLOBAL ? module_initialiser(flow->world->module, str_from(root->symbol)) : NULL;
  if (!table || (table->is_variable && !root->index))
    return NULL;
  for (; pointer != root; pointer = ir_operand(flow->function, pointer, 0)) {
    if (pointer->address->offset < -(1 << 24) || pointer->address->offset > 1 << 24)
      return NULL;
    reach->base += pointer->address->offset;
    for (uint32_t i = 1; i < pointer->operand_count; i++)
      if (pointer->address->strides[i] > 0)
        add_index(reach, &flow_operand(flow, pointer, i)->integer,
                  ir_operand(flow->function, pointer, i)->type->bits, pointer->address->strides[i]);
  }
  IntSet base = int_constant(OFFSET_BITS, (uint32_t)reach->base);
  reach->offsets = int_transfer(&(IntStep){OP_ADD, 0, OFFSET_BITS, OFFSET_BITS, {&reach->offsets, &base}});
  return table;
}

static Fact element_at(const ConstantTable *table, uint64_t offset, const IrType *type) {
  uint64_t bits = table_read(table, offset, type->bits / 8);
  Fact fact = {.integer = int_constant(type->bits, bits)};
  if (type_is_fp(type)) {
    double value = format_value(format_of(type), bits);
    fact.fp =
        isnan(value) ? fp_from_bits(&fact.integer, format_of(type)) : fp_of_value(format_of(type), value);
  }
  return fact;
}

// The offsets from `first` to `last`, `spacing` apart, that are also in a set.
typedef struct {
  const ConstantTable *table;
  const IrType *type;
  const ValueFact *offsets;
  uint32_t first, last, spacing, taint;
} Stretch;

static Reply read_stretch(FactPool *pool, Stretch stretch) {
  const IrType *type = stretch.type;
  const ValueFact *lanes[MAX_PARTS];
  uint32_t count = MAX(type->lanes, 1);
  for (uint32_t lane = 0; lane < count; lane++) {
    Fact joined = fact_empty(type);
    for (uint64_t offset = stretch.first; offset <= stretch.last; offset += stretch.spacing)
      if (int_contains(&stretch.offsets->whole.integer, offset)) {
        Fact element = element_at(stretch.table, offset + (uint64_t)lane * type->bits / 8, type);
        fact_join(&joined, &element, type);
      }
    joined.taint = (uint8_t)stretch.taint;
    lanes[lane] = value_of(pool, type, &joined);
  }
  return (Reply){.value = value_of_parts(pool, type, lanes, count)};
}

REMEMBERED(ask_stretch, Stretch, read_stretch)

// Reading outside the table is undefined behaviour, so only the offsets within it count.
static const ValueFact *read_table(Flow *flow, const ConstantTable *table, const IrType *type, Reach reach,
                                   uint8_t taint) {
  static const IrType offset_type = {TYPE_INT, OFFSET_BITS, .scalar = &offset_type};
  uint32_t lanes = MAX(type->lanes, 1), lane_size = type->bits / 8;
  if (!table || !type_is_number(type) || type->bits % 8 || type->bits > 64 ||
      (type->lanes && !part_count(type)) || !flow->function->env.is_little_endian ||
      table->size < lanes * lane_size || range_is_empty(reach.offsets.half[0]))
    return NULL;
  int64_t spacing = MAX(reach.spacing, 1), first = (int64_t)reach.offsets.half[0].first;
  int64_t last = MIN((int64_t)reach.offsets.half[0].last, (int64_t)(table->size - lanes * lane_size));
  first += ((reach.base - first) % spacing + spacing) % spacing;
  if (first > last || (last - first) / spacing > MAX_ELEMENTS_READ)
    return NULL;
  flow->steps += (uint64_t)((last - first) / spacing) * lanes / 4;

  Stretch stretch = {.table = table,
                     .type = type,
                     .offsets = value_of(flow->pool, &offset_type, &(Fact){.integer = reach.offsets}),
                     .first = (uint32_t)first,
                     .last = (uint32_t)last,
                     .spacing = (uint32_t)spacing,
                     .taint = taint};
  return ask_stretch(flow->pool, stretch).value;
}

const ValueFact *flow_load_from_table(Flow *flow, const IrValue *load) {
  Reach reach;
  if (load->flags & FLAG_VOLATILE)
    return NULL;
  const ConstantTable *table = find_table(flow, ir_operand(flow->function, load, 0), &reach);
  return read_table(flow, table, load->type, reach, flow_operand(flow, load, 0)->taint & MAY_BE_UNDEF);
}
