// A write can come before an instruction only if it is earlier in the function's order, or if one loop holds
// both. Writes are compared with an element by their objects, and by their offsets only where those are from
// an argument or a global, which no iteration changes.
#include "ir/entry_memory.h"

enum { MAX_COMPARISONS = 2000000 };

// NULL unless the write is a call that writes only through its arguments.
static const EntryMemory *modest_callee(const EntryMemory *memory, const IrValue *write) {
  const EntryMemory *callee = (write->flags & (FLAG_DEFINED | FLAG_MISMATCHED)) == FLAG_DEFINED
                                  ? memory->callees[write->index]
                                  : NULL;
  return callee && !callee->writes_anywhere && callee->places.function->argument_count == write->operand_count
             ? callee
             : NULL;
}

static void note_write_through(EntryMemory *memory, ValueId pointer) {
  const IrFunction *function = memory->places.function;
  ValueId object = place_at(&memory->places, pointer, 0).object;
  if (object < MIN(function->argument_count, 64))
    memory->written_arguments |= UINT64_C(1) << object;
  else
    memory->writes_anywhere |= object == NONE || ir_value(function, object)->op != OP_ALLOCA;
}

static void note_write(EntryMemory *memory, const IrValue *write) {
  // A math function may set errno, which only an integer can be, and only by aliasing.
  const IrType number = {
      .kind = memory->places.assumes_no_alias ? TYPE_FLOAT : TYPE_INT, .bits = 32, .scalar = &number};
  const EntryMemory *callee = modest_callee(memory, write);
  if (callee) {
    for (uint64_t left = callee->written_arguments; left; left &= left - 1)
      note_write_through(memory, write->operands[__builtin_ctzll(left)]);
  } else if (write->op == OP_STORE && !(write->flags & FLAG_VOLATILE)) {
    note_write_through(memory, write->operands[1]);
  } else if (bulk_kind(memory->places.function, write) != NOT_BULK) {
    note_write_through(memory, write->operands[0]);
  } else if (write->op != OP_LIFETIME) {
    memory->writes_anywhere |= may_write(&memory->places, write, (Place){NONE, NONE, 0, 0}, &number);
  }
}

EntryMemory entry_memory_of(const IrFunction *function, const EntryMemory *const *callees,
                            bool assumes_no_alias, Arena *arena) {
  EntryMemory memory = {.places = places_of(function, assumes_no_alias, arena),
                        .callees = callees,
                        .writes_anywhere = !ir_stands_for_calls(function)};
  uint64_t accesses = 0;
  for (ValueId id = function->argument_count; id < function->values.count; id++) {
    const IrValue *value = ir_value(function, id);
    if (!(value->flags & FLAG_EFFECTS) || value->block == NONE || !ir_is_reachable(function, value))
      continue;
    accesses++;
    if (value->op == OP_LOAD && !(value->flags & FLAG_VOLATILE))
      continue;
    PUSH(arena, &memory.writes, id);
    note_write(&memory, value);
  }
  memory.is_in_order = !ir_is_partial(function) && !function->may_be_resumed &&
                       function->irreducible_entry == NONE &&
                       accesses * memory.writes.count <= MAX_COMPARISONS;
  return memory;
}

Element element_behind(const EntryMemory *memory, ValueId pointer, Element within) {
  Place place = place_at(&memory->places, pointer, 0);
  bool is_global = place.object != NONE && ir_value(memory->places.function, place.object)->op == OP_GLOBAL;
  return (Element){place.object, within.has_offset && place.base == place.object,
                   place.offset + within.offset, within.type,
                   is_global ? ir_value(memory->places.function, place.object)->symbol : NULL};
}

Element element_in(const EntryMemory *memory, Element element) {
  const IrFunction *function = memory->places.function;
  element.object = OTHER_GLOBAL;
  for (ValueId id = function->values.count; id-- > function->instruction_end;)
    if (ir_value(function, id)->op == OP_GLOBAL && !strcmp(ir_value(function, id)->symbol, element.global))
      element.object = id;
  return element;
}

static bool may_come_before(const IrFunction *function, ValueId write, ValueId instruction) {
  BlockId block = ir_value(function, instruction)->block, other = ir_value(function, write)->block;
  if (other == block && ir_block(function, block)->loop == NONE)
    return ir_comes_first(function, write, instruction);
  return ir_block(function, other)->position <= ir_end_within(function, block, NONE);
}

static bool may_change(const EntryMemory *memory, const IrValue *write, Place place, const IrType *type) {
  const EntryMemory *callee = modest_callee(memory, write);
  if (!callee)
    return may_write(&memory->places, write, place, type);
  for (uint64_t left = callee->written_arguments; left; left &= left - 1)
    if (places_may_overlap(&memory->places, place,
                           place_at(&memory->places, write->operands[__builtin_ctzll(left)], 0)))
      return true;
  return false;
}

bool is_as_on_entry(const EntryMemory *memory, Sweeps *sweeps, ValueId instruction, Element element) {
  enum { MAX_STORES = 32 };
  const IrFunction *function = memory->places.function;
  if (!memory->is_in_order || element.object == NONE)
    return false;
  bool is_fixed = element.has_offset &&
                  (element.object == OTHER_GLOBAL || ir_value(function, element.object)->block == NONE);
  Place place = {element.object, element.object, element.offset,
                 is_fixed ? type_store_size(element.type) : 0};
  IndexVec stores = {(ValueId[MAX_STORES]){0}, 0, MAX_STORES};
  EACH(write, &memory->writes) {
    const IrValue *value = ir_value(function, *write);
    if (!may_come_before(function, *write, instruction) || !may_change(memory, value, place, element.type))
      continue;
    if (value->op != OP_STORE || ir_value(function, instruction)->op != OP_LOAD || stores.count == MAX_STORES)
      return false;
    stores.data[stores.count++] = *write;
  }
  if (stores.count)
    sweeps_keep_hits(sweeps, NONE, instruction, &stores);
  return !stores.count;
}
