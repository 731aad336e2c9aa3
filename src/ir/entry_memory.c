// A write can come before an instruction only if it is earlier in the function's order, or if one loop holds both.
// Writes are compared with an element by their objects, and by their offsets only where those are from an argument
// or a global, which no iteration changes.
#include "ir/entry_memory.h"

enum { MAX_COMPARISONS = 2000000 };

static bool writes_only_its_stack(const EntryMemory *memory) {
  // A math function may set errno, which only an integer can be, and only by aliasing.
  const IrType number = {.kind = memory->places.assumes_no_alias ? TYPE_FLOAT : TYPE_INT, .bits = 32, .scalar = &number};
  const IrFunction *function = memory->places.function;
  EACH(id, &memory->writes) {
    const IrValue *write = ir_value(function, *id);
    ValueId object = write->op == OP_STORE ? place_of_access(&memory->places, write).object : NONE;
    bool is_own = write->op == OP_LIFETIME || (object != NONE && ir_value(function, object)->op == OP_ALLOCA);
    if (!is_own && may_write(&memory->places, write, (Place){NONE, NONE, 0, 0}, &number))
      return false;
  }
  return ir_stands_for_calls(function);
}

EntryMemory entry_memory_of(const IrFunction *function, const bool *is_harmless, bool assumes_no_alias, Arena *arena) {
  EntryMemory memory = {.places = places_of(function, arena)};
  memory.places.assumes_no_alias = assumes_no_alias;
  uint64_t accesses = 0;
  for (ValueId id = function->argument_count; id < function->instruction_end; id++) {
    const IrValue *value = ir_value(function, id);
    if (!(value->flags & FLAG_EFFECTS) || !ir_is_reachable(function, value))
      continue;
    accesses++;
    bool is_plain_load = value->op == OP_LOAD && !(value->flags & FLAG_VOLATILE);
    if (!is_plain_load && !((value->flags & FLAG_DEFINED) && is_harmless[value->index]))
      PUSH(arena, &memory.writes, id);
  }
  memory.is_in_order = !ir_is_partial(function) && !function->may_be_resumed && function->irreducible_entry == NONE &&
                       accesses * memory.writes.count <= MAX_COMPARISONS;
  memory.writes_only_its_stack = writes_only_its_stack(&memory);
  return memory;
}

Element element_behind(const EntryMemory *memory, ValueId pointer, Element within) {
  Place place = place_at(&memory->places, pointer, 0);
  return (Element){place.object, within.has_offset && place.base == place.object, place.offset + within.offset, within.type};
}

static uint32_t last_position_before(const IrFunction *function, BlockId block) {
  uint32_t position = ir_block(function, block)->position;
  for (uint32_t loop = ir_block(function, block)->loop; loop != NONE; loop = function->loops.data[loop].parent)
    position = function->loops.data[loop].last_position;
  return position;
}

static bool may_come_before(const IrFunction *function, ValueId write, ValueId instruction) {
  BlockId block = ir_value(function, instruction)->block, other = ir_value(function, write)->block;
  if (other == block && ir_block(function, block)->loop == NONE)
    return write < instruction;
  return ir_block(function, other)->position <= last_position_before(function, block);
}

bool is_as_on_entry(const EntryMemory *memory, ValueId instruction, Element element) {
  const IrFunction *function = memory->places.function;
  if (!memory->is_in_order || element.object == NONE)
    return false;
  bool is_fixed = element.has_offset && ir_value(function, element.object)->block == NONE;
  Place place = {element.object, element.object, element.offset, is_fixed ? type_store_size(element.type) : 0};
  EACH(write, &memory->writes) {
    if (may_come_before(function, *write, instruction) &&
        may_write(&memory->places, ir_value(function, *write), place, element.type))
      return false;
  }
  return true;
}
