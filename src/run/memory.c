// Each pointer that comes from outside points into a region of its own, which holds inputs until it is
// written.
#include "run/machine.h"

enum {
  OPEN_BYTE = 256,
  LOOSE_BYTE = 512,
  POISON_BYTE = 1024,
  GLOBAL_REGIONS = 1 << 20,
  STACK_REGIONS = 1 << 21
};

static uint64_t region_address(uint64_t region) { return region << REGION_SHIFT | REGION_START; }

uint64_t new_region(Machine *machine) { return region_address(STACK_REGIONS + ++machine->regions); }

uint64_t address_of_global(Machine *machine, const char *symbol) {
  uint32_t index = 0;
  while (index < machine->globals.count && !str_is(machine->globals.data[index], symbol))
    index++;
  if (index == machine->globals.count)
    PUSH(machine->arena, &machine->globals, str_from(symbol));
  return region_address(GLOBAL_REGIONS + index);
}

Lane next_input(Machine *machine, const IrType *type, uint64_t address) {
  if (machine->slot_count == MAX_INPUTS)
    return (Lane){.is_open = true};
  uint32_t slot = machine->slot_count++;
  machine->slots[slot] = (InputSlot){type->scalar, machine->current, address};
  return (Lane){.bits = type->kind == TYPE_POINTER ? region_address(slot + 1)
                                                   : machine->inputs->bits[slot] & bit_mask(type->bits)};
}

static bool is_global(uint64_t address) {
  return address >> REGION_SHIFT >= GLOBAL_REGIONS && address >> REGION_SHIFT < STACK_REGIONS;
}

static bool is_in_region(const Machine *machine, uint64_t address) {
  uint64_t region = address >> REGION_SHIFT;
  return region && (is_global(address) ? region - GLOBAL_REGIONS < machine->globals.count
                                       : (address & bit_mask(REGION_SHIFT)) < 2 * REGION_START);
}

// Only a constant table's content is known; any other global's is for the rest of the program to say.
static bool load_from_global(const Machine *machine, uint64_t address, uint32_t size, Lane *lane) {
  const ConstantTable *table =
      module_table(machine->module, machine->globals.data[(address >> REGION_SHIFT) - GLOBAL_REGIONS]);
  uint64_t offset = (address & bit_mask(REGION_SHIFT)) - REGION_START;
  *lane = (Lane){.is_open = !table};
  if (table && (offset > table->size || offset + size > table->size))
    return false;
  lane->bits = table ? table_read(table, offset, size) : 0;
  return true;
}

bool store_lane(Machine *machine, uint64_t address, const IrType *type, Lane lane) {
  uint32_t marks = (lane.is_open || type->bits % 8 ? OPEN_BYTE : 0) | (lane.is_loose_nan ? LOOSE_BYTE : 0) |
                   (lane.is_poison ? POISON_BYTE : 0);
  for (uint32_t i = 0; i < (type->bits + 7) / 8; i++)
    map_put(machine->arena, &machine->memory, address + i, (uint32_t)(lane.bits >> 8 * i & 0xff) | marks);
  return is_in_region(machine, address);
}

bool load_lane(Machine *machine, uint64_t address, const IrType *type, Lane *lane) {
  uint32_t size = (type->bits + 7) / 8, written = 0, marks = 0;
  if (!is_in_region(machine, address))
    return false;
  if (is_global(address))
    return load_from_global(machine, address, size, lane);
  *lane = (Lane){0};
  for (uint32_t i = 0; i < size; i++) {
    uint32_t byte = map_get(&machine->memory, address + i);
    written += byte != NONE;
    marks |= byte == NONE ? 0 : byte;
    lane->bits |= (uint64_t)(byte & 0xff) << 8 * i;
  }
  if (!written && address >> REGION_SHIFT < GLOBAL_REGIONS && !machine->is_memory_open &&
      type->bits % 8 == 0) {
    *lane = next_input(machine, type, address);
    return store_lane(machine, address, type, *lane);
  }
  lane->is_loose_nan = (marks & LOOSE_BYTE) && type_is_fp(type) && (class_of_bits(type, lane->bits) & FC_NAN);
  lane->is_poison = (marks & POISON_BYTE) && !machine->is_memory_open;
  lane->is_open = written < size || machine->is_memory_open || (marks & OPEN_BYTE) ||
                  ((marks & LOOSE_BYTE) && !lane->is_loose_nan);
  return true;
}
