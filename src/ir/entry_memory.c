// A write can come before an instruction only if it is earlier in the function's order, or if one loop holds
// both. Writes are compared with an element by their objects, and by their offsets only where those are from
// an argument or a global, which no iteration changes.
#include "ir/entry_memory.h"

#include "ir/counter.h"

enum { MAX_COMPARISONS = 2000000, MAX_STRIDE = 1 << 20 };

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
  EntryMemory memory = {.places = places_of(function, arena),
                        .callees = callees,
                        .writes_anywhere = !ir_stands_for_calls(function)};
  memory.places.assumes_no_alias = assumes_no_alias;
  EACH(block, &function->order)
    EACH(id, &ir_block(function, *block)->instructions)
      places_number(&memory.places, *id);
  uint64_t accesses = 0;
  for (ValueId id = function->argument_count; id < function->instruction_end; id++) {
    const IrValue *value = ir_value(function, id);
    if (!(value->flags & FLAG_EFFECTS) || !ir_is_reachable(function, value))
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
  return (Element){place.object, within.has_offset && place.base == place.object,
                   place.offset + within.offset, within.type};
}

static uint32_t last_position_before(const IrFunction *function, BlockId block) {
  uint32_t position = ir_block(function, block)->position;
  for (uint32_t loop = ir_block(function, block)->loop; loop != NONE;
       loop = function->loops.data[loop].parent)
    position = function->loops.data[loop].last_position;
  return position;
}

static bool may_come_before(const IrFunction *function, ValueId write, ValueId instruction) {
  BlockId block = ir_value(function, instruction)->block, other = ir_value(function, write)->block;
  if (other == block && ir_block(function, block)->loop == NONE)
    return write < instruction;
  return ir_block(function, other)->position <= last_position_before(function, block);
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

// A counter that cannot wrap never repeats, and one that steps by a power of two keeps its remainder however
// it is extended. So any two iterations' indices differ by a multiple of the step. 0 if it is no such
// counter.
static int64_t step_of_index(const IrFunction *function, const IrLoop *loop, ValueId index) {
  const IrValue *value = ir_value(function, index);
  ValueId phi = value->op == OP_SEXT || value->op == OP_ZEXT ? value->operands[0] : index;
  int64_t step;
  if (!phi_constant_step(function, loop, phi, &step) || step < -MAX_STRIDE || step > MAX_STRIDE ||
      !(ir_value(function, phi_next(function, loop, ir_value(function, phi)))->flags & (FLAG_NSW | FLAG_NUW)))
    return 0;
  step = MAX(step, -step);
  return step & (step - 1) ? 0 : step;
}

// The least distance in bytes between an address in any two iterations. 0 if it is not known.
static int64_t stride_of(const Places *places, const IrLoop *loop, ValueId address) {
  const IrFunction *function = places->function;
  const IrValue *gep = ir_value(function, address);
  if (gep->op != OP_GEP || !gep->address || gep->type->lanes || !(gep->flags & FLAG_STAYS_IN_RANGE) ||
      ir_value(function, place_at(places, gep->operands[0], 0).base)->block != NONE)
    return 0;
  int64_t stride = 0;
  for (uint32_t i = 1, variables = 0; i < gep->operand_count; i++) {
    int64_t size = gep->address->strides[i];
    if (size && (variables++ || size < 0 || size > MAX_STRIDE))
      return 0;
    stride = size ? size * step_of_index(function, loop, gep->operands[i]) : stride;
  }
  return stride;
}

// Whether a loop that runs once updates an array in place: each iteration loads its own elements before it
// stores them.
static bool loads_ahead_of(const Places *places, ValueId load_id, ValueId store_id) {
  const IrFunction *function = places->function;
  const IrValue *load = ir_value(function, load_id), *store = ir_value(function, store_id);
  const IrBlock *block = ir_block(function, load->block), *other = ir_block(function, store->block);
  if (load->op != OP_LOAD || store->op != OP_STORE || (store->flags & FLAG_VOLATILE) || block->loop == NONE ||
      other->loop != block->loop || function->loops.data[block->loop].parent != NONE)
    return false;
  Place loaded = place_of_access(places, load), stored = place_of_access(places, store);
  bool is_first = block == other ? load_id < store_id : block->position < other->position;
  int64_t span = MAX(loaded.offset + (int64_t)loaded.size, stored.offset + (int64_t)stored.size) -
                 MIN(loaded.offset, stored.offset);
  return loaded.base == stored.base && loaded.size && stored.size &&
         (is_first || !places_may_overlap(places, loaded, stored)) &&
         span <= stride_of(places, &function->loops.data[block->loop], loaded.base);
}

bool is_as_on_entry(const EntryMemory *memory, ValueId instruction, Element element) {
  const IrFunction *function = memory->places.function;
  if (!memory->is_in_order || element.object == NONE)
    return false;
  bool is_fixed = element.has_offset && ir_value(function, element.object)->block == NONE;
  Place place = {element.object, element.object, element.offset,
                 is_fixed ? type_store_size(element.type) : 0};
  EACH(write, &memory->writes) {
    if (may_come_before(function, *write, instruction) &&
        may_change(memory, ir_value(function, *write), place, element.type) &&
        !loads_ahead_of(&memory->places, instruction, *write))
      return false;
  }
  return true;
}
