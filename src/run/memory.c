// Memory is a map of bytes, in regions: one for each pointer that comes from outside, each global and each
// alloca. An outside pointer's region holds inputs until it is written. An address is the number of its
// region and an offset, and means nothing to the program: its bytes are open unless they are loaded as a
// pointer again.
#include "run/machine.h"

enum {
  OPEN_BYTE = 1 << 8,
  LOOSE_BYTE = 1 << 9,
  POISON_BYTE = 1 << 10,
  POINTER_SHIFT = 11, // from here up, a pointer's place among those stored, counted from 1
  GLOBAL_REGIONS = 1 << 20,
  STACK_REGIONS = 1 << 21,
  MAX_BYTES_AT_ONCE = 4096,
};

static uint64_t region_address(uint64_t region) { return region << REGION_SHIFT | REGION_START; }
static uint64_t region_of(uint64_t address) { return address >> REGION_SHIFT; }
static int64_t offset_of(uint64_t address) {
  return (int64_t)(address & bit_mask(REGION_SHIFT)) - REGION_START;
}
static bool is_outside(uint64_t address) { return region_of(address) < GLOBAL_REGIONS; }
static bool is_on_stack(uint64_t address) { return region_of(address) >= STACK_REGIONS; }

static StackRegion *stack_region(const Machine *machine, uint64_t address) {
  return &machine->stack.data[region_of(address) - STACK_REGIONS];
}

// Only a constant table's content is known; any other global's is for the rest of the program to say.
static const ConstantTable *table_at(const Machine *machine, uint64_t address) {
  return is_outside(address) || is_on_stack(address)
             ? NULL
             : module_table(machine->module, machine->globals.data[region_of(address) - GLOBAL_REGIONS]);
}

Lane new_stack_region(Machine *machine, uint32_t size) {
  if (!size)
    return OPEN_LANE;
  PUSH(machine->arena, &machine->stack, (StackRegion){.size = size});
  return (Lane){.bits = region_address(STACK_REGIONS + machine->stack.count - 1)};
}

uint64_t address_of_global(Machine *machine, const char *symbol) {
  uint32_t index = 0;
  while (index < machine->globals.count && !str_is(machine->globals.data[index], symbol))
    index++;
  if (index == machine->globals.count)
    PUSH(machine->arena, &machine->globals, str_from(symbol));
  return region_address(GLOBAL_REGIONS + index);
}

// A caller can put its own objects in any order, but not the function's.
Lane compare_addresses(unsigned predicate, Lane a, Lane b) {
  bool is_equality = !(predicate & CMP_LESS) == !(predicate & CMP_GREATER);
  bool has_order = region_of(a.bits) == region_of(b.bits) || (is_outside(a.bits) && is_outside(b.bits));
  if (a.is_open || b.is_open || !(is_equality || has_order))
    return a.is_poison || b.is_poison ? POISON_LANE : OPEN_LANE;
  unsigned outcome = a.bits == b.bits ? CMP_EQUAL : a.bits < b.bits ? CMP_LESS : CMP_GREATER;
  return (Lane){.bits = (predicate & outcome) != 0};
}

bool can_be_aligned(uint64_t address, uint32_t alignment) {
  return is_outside(address) || !alignment || offset_of(address) % alignment == 0;
}

Lane next_input(Machine *machine, const IrType *type, uint64_t address) {
  const Lanes *script = machine->script;
  if (machine->slot_count == MAX_INPUTS ||
      (script && (machine->log.count >= script->count || script->data[machine->log.count].is_open)))
    return OPEN_LANE;
  uint32_t slot = machine->slot_count++;
  machine->slots[slot] = (InputSlot){type->scalar, machine->current, address};
  if (script)
    machine->inputs.bits[slot] = script->data[machine->log.count].bits;
  return (Lane){.bits = type->kind == TYPE_POINTER ? region_address(slot + 1)
                                                   : machine->inputs.bits[slot] & bit_mask(type->bits)};
}

static RunEnd check_bounds(const Machine *machine, uint64_t address, uint32_t size) {
  int64_t offset = offset_of(address);
  if (is_outside(address))
    return offset < REGION_START ? RUN_RETURNED : RUN_STOPPED;
  const ConstantTable *table = table_at(machine, address);
  int64_t end = is_on_stack(address) ? stack_region(machine, address)->size : table ? table->size : INT64_MAX;
  return offset >= 0 && offset + size <= end ? RUN_RETURNED : RUN_UNDEFINED;
}

static void put_byte(Machine *machine, uint64_t address, uint32_t byte) {
  map_put(machine->arena, &machine->memory, address, byte);
  if (is_on_stack(address))
    stack_region(machine, address)->is_written = true;
}

// NONE if it has not been written.
static uint32_t get_byte(const Machine *machine, uint64_t address) {
  if (is_outside(address) || is_on_stack(address))
    return map_get(&machine->memory, address);
  const ConstantTable *table = table_at(machine, address);
  return table ? (uint32_t)table_read(table, (uint64_t)offset_of(address), 1) : OPEN_BYTE;
}

RunEnd store_lane(Machine *machine, uint64_t address, const IrType *type, Lane lane) {
  uint32_t size = (uint32_t)type_store_size(type->scalar);
  RunEnd end = table_at(machine, address) ? RUN_UNDEFINED : check_bounds(machine, address, size);
  uint32_t marks = (lane.is_open || type->bits % 8 ? OPEN_BYTE : 0) | (lane.is_loose_nan ? LOOSE_BYTE : 0) |
                   (lane.is_poison ? POISON_BYTE : 0);
  if (type->kind == TYPE_POINTER) {
    PUSH(machine->arena, &machine->stored_pointers, lane.bits);
    marks |= machine->stored_pointers.count << POINTER_SHIFT;
    lane.bits = UINT64_C(0x0706050403020100); // each byte says which it is
  }
  for (uint32_t i = 0; end == RUN_RETURNED && i < size; i++)
    put_byte(machine, address + i, (uint32_t)(lane.bits >> 8 * i & 0xff) | marks);
  return end;
}

static Lane read_bytes(const Machine *machine, uint64_t address, const IrType *type, uint32_t *written) {
  uint32_t size = (uint32_t)type_store_size(type->scalar), marks = 0,
           pointer = get_byte(machine, address) >> POINTER_SHIFT;
  bool is_whole_pointer = pointer, is_whole_nan = true;
  Lane lane = {0};
  for (uint32_t i = 0; i < size; i++) {
    uint32_t byte = get_byte(machine, address + i);
    *written += byte != NONE;
    byte = byte == NONE ? OPEN_BYTE : byte;
    marks |= byte;
    is_whole_pointer &= byte == (pointer << POINTER_SHIFT | i);
    is_whole_nan &= (byte & LOOSE_BYTE) != 0;
    lane.bits |= (uint64_t)(byte & 0xff) << 8 * i;
  }
  if (machine->is_memory_open && !table_at(machine, address))
    return OPEN_LANE;
  if (marks & POISON_BYTE)
    return POISON_LANE;
  if (type->kind == TYPE_POINTER)
    return is_whole_pointer ? (Lane){.bits = machine->stored_pointers.data[pointer - 1]} : OPEN_LANE;
  lane.is_loose_nan = is_whole_nan && type_is_fp(type) && (class_of_bits(type, lane.bits) & FC_NAN);
  lane.is_open = (marks & OPEN_BYTE) || marks >> POINTER_SHIFT ||
                 ((marks & LOOSE_BYTE) && !lane.is_loose_nan) || lane.bits > bit_mask(type->bits);
  lane.is_undef = !*written;
  return lane;
}

RunEnd load_lane(Machine *machine, uint64_t address, const IrType *type, Lane *lane) {
  uint32_t written = 0;
  RunEnd end = check_bounds(machine, address, (uint32_t)type_store_size(type->scalar));
  if (end != RUN_RETURNED)
    return end;
  *lane = read_bytes(machine, address, type, &written);
  lane->is_undef &= is_on_stack(address);
  if (!written && is_outside(address) && !machine->is_memory_open && type->bits % 8 == 0) {
    *lane = next_input(machine, type, address);
    end = store_lane(machine, address, type, *lane);
  }
  if (machine->watched)
    PUSH(machine->arena, &machine->log, *lane);
  return end;
}

// Inputs that are yet to be read stay open in the copy.
Lane copy_to_stack(Machine *machine, Lane address, uint32_t size) {
  if (address.is_open || size > MAX_BYTES_AT_ONCE ||
      check_bounds(machine, address.bits, size) != RUN_RETURNED)
    return OPEN_LANE;
  Lane copy = new_stack_region(machine, size);
  for (uint32_t i = 0; i < size; i++) {
    uint32_t byte = get_byte(machine, address.bits + i);
    put_byte(machine, copy.bits + i, byte == NONE ? OPEN_BYTE : byte);
  }
  machine->steps += size / 8;
  return copy;
}

void forget_region(Machine *machine, Lane address) {
  if (address.is_open || !is_on_stack(address.bits) || !stack_region(machine, address.bits)->is_written)
    return;
  StackRegion *region = stack_region(machine, address.bits);
  machine->is_memory_open |= region->size > MAX_BYTES_AT_ONCE;
  for (uint32_t i = 0; i < MIN(region->size, MAX_BYTES_AT_ONCE); i++)
    put_byte(machine, region_address(region_of(address.bits)) + i, OPEN_BYTE);
  machine->steps += MIN(region->size, MAX_BYTES_AT_ONCE) / 8;
  region->is_written = false;
}
