// Memory is a map of bytes, in regions: one for each pointer that comes from outside, each global and each
// alloca. An outside pointer's region holds inputs until it is written. An address is the number of its
// region and an offset, and means nothing to the program: its bytes are open unless they are loaded as a
// pointer again.
#include "run/frame.h"

enum {
  OPEN_BYTE = 1 << 8,
  LOOSE_BYTE = 1 << 9,
  POISON_BYTE = 1 << 10,
  COPIED_BYTE = 1 << 11, // of an input that had not been read yet
  ADDRESS_SHIFT = 12, // from here up, the place among the machine's addresses of that input or of a pointer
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

static const ConstantTable *table_at(const Machine *machine, uint64_t address) {
  return is_outside(address) || is_on_stack(address)
             ? NULL
             : machine->globals.data[region_of(address) - GLOBAL_REGIONS].table;
}

Lane new_stack_region(Machine *machine, uint32_t size) {
  if (!size)
    return OPEN_LANE;
  PUSH(machine->arena, &machine->stack, (StackRegion){.size = size});
  return (Lane){.bits = region_address(STACK_REGIONS + machine->stack.count - 1)};
}

static Lane add_slot(Machine *machine, InputSlot slot) {
  if (machine->slot_count >= (slot.is_rest ? MAX_INPUTS : MAX_SINGLE_INPUTS))
    return OPEN_LANE;
  slot.source = machine->current;
  machine->slots[machine->slot_count++] = slot;
  return (Lane){.bits = region_address(machine->slot_count)};
}

Lane next_input(Machine *machine, InputSlot slot) {
  const Lanes *script = machine->script;
  if (script && (machine->log.count >= script->count || script->data[machine->log.count].is_open))
    return OPEN_LANE;
  Lane pointer = add_slot(machine, slot);
  if (machine->give && !pointer.is_open)
    return machine->give(machine->context, machine->slot_count - 1, pointer);
  if (pointer.is_open || slot.type->kind == TYPE_POINTER)
    return pointer;
  uint64_t *bits = &machine->inputs.bits[machine->slot_count - 1];
  if (script)
    *bits = script->data[machine->log.count].bits;
  else if (machine->choose)
    *bits = machine->choose(machine->context, &machine->slots[machine->slot_count - 1]);
  return (Lane){.bits = *bits & bit_mask(slot.type->bits)};
}

// One that is neither a table nor an input has bytes that are open.
Lane address_of_global(Machine *machine, const IrValue *value) {
  const RunWorld *world = &machine->world;
  Str name = str_from(value->symbol);
  EACH(known, &machine->globals) {
    if (str_is(name, known->symbol))
      return (Lane){.bits = known->address};
  }
  NamedGlobal global = {value->symbol, region_address(GLOBAL_REGIONS + machine->globals.count),
                        module_initialiser(world->module, name),
                        names_get(&world->module->input_sizes, name)};
  if (global.table && global.table->is_variable && !world->is_never_written(world->context, name))
    global.table = NULL;
  Lane slot = global.table || global.size == NONE
                  ? OPEN_LANE
                  : add_slot(machine,
                             (InputSlot){INPUT_GLOBAL, value->type, str_hash(name), .symbol = value->symbol});
  if (machine->give && !slot.is_open)
    slot = machine->give(machine->context, machine->slot_count - 1, slot);
  global.address = slot.is_open ? global.address : slot.bits;
  PUSH(machine->arena, &machine->globals, global);
  return (Lane){.bits = global.address};
}

// A caller can put its own objects in any order, but not the function's.
Lane compare_addresses(Machine *machine, unsigned predicate, Lane a, Lane b) {
  bool is_equality = predicate_is_equality(predicate);
  bool are_outside = is_outside(a.bits) && is_outside(b.bits),
       is_one_region = region_of(a.bits) == region_of(b.bits);
  if (a.is_open || b.is_open || !(is_equality || are_outside || is_one_region))
    return a.is_poison || b.is_poison ? POISON_LANE : OPEN_LANE;
  machine->orders_strangers |= are_strangers(a, b);
  unsigned outcome = a.bits == b.bits ? CMP_EQUAL : a.bits < b.bits ? CMP_LESS : CMP_GREATER;
  return (Lane){.bits = (predicate & outcome) != 0};
}

bool are_strangers(Lane a, Lane b) {
  return !a.is_open && !b.is_open && is_outside(a.bits) && is_outside(b.bits) && region_of(a.bits) &&
         region_of(b.bits) && region_of(a.bits) != region_of(b.bits);
}

bool can_be_aligned(uint64_t address, uint32_t alignment) {
  return is_outside(address) || !alignment || offset_of(address) % alignment == 0;
}

static RunEnd check_bounds(const Machine *machine, uint64_t address, uint64_t size) {
  int64_t offset = offset_of(address), end = INT64_MAX;
  const ConstantTable *table = table_at(machine, address);
  if (!region_of(address))
    return RUN_STOPPED; // null, which some address spaces may read
  if (is_outside(address) && machine->slots[region_of(address) - 1].kind != INPUT_GLOBAL)
    return offset < REGION_START ? RUN_RETURNED : RUN_STOPPED;
  EACH(global, &machine->globals)
    end = is_outside(address) && region_of(global->address) == region_of(address) && global->size
              ? global->size
              : end;
  end = is_on_stack(address) ? stack_region(machine, address)->size : table ? table->size : end;
  return offset >= 0 && offset + (int64_t)size <= end ? RUN_RETURNED : RUN_UNDEFINED;
}

static void put_byte(Machine *machine, uint64_t address, uint32_t byte) {
  map_put(machine->arena, &machine->memory, address, byte);
  if (is_on_stack(address))
    stack_region(machine, address)->is_written = true;
}

static uint32_t refer_to(Machine *machine, uint64_t address) {
  PUSH(machine->arena, &machine->addresses, address);
  return machine->addresses.count << ADDRESS_SHIFT;
}

// Where the input is that this byte shows; 0 if it shows none.
static uint64_t input_behind(const Machine *machine, uint64_t address, uint32_t written) {
  return written == NONE         ? (is_outside(address) ? address : 0)
         : written & COPIED_BYTE ? machine->addresses.data[(written >> ADDRESS_SHIFT) - 1]
                                 : 0;
}

// NONE if it has been neither written nor given as an input.
static uint32_t get_byte(const Machine *machine, uint64_t address) {
  if (!is_outside(address) && !is_on_stack(address)) {
    const ConstantTable *table = table_at(machine, address);
    return table ? (uint32_t)table_read(table, (uint64_t)offset_of(address), 1) : OPEN_BYTE;
  }
  uint32_t written = map_get(&machine->memory, address);
  uint64_t input = input_behind(machine, address, written);
  return input ? map_get(&machine->initial, input) : written;
}

static bool is_open_at(const Machine *machine, uint64_t address) {
  return !table_at(machine, address) &&
         (machine->is_memory_open || map_get(&machine->open_regions, region_of(address)) != NONE);
}

static void write_lane(Machine *machine, Map *bytes, uint64_t address, const IrType *type, Lane lane) {
  uint32_t marks = (lane.is_open || type->bits % 8 ? OPEN_BYTE : 0) | (lane.is_loose_nan ? LOOSE_BYTE : 0) |
                   (lane.is_poison ? POISON_BYTE : 0);
  if (type->kind == TYPE_POINTER) {
    marks |= refer_to(machine, lane.bits);
    lane.bits = UINT64_C(0x0706050403020100); // each byte says which it is
  }
  for (uint32_t i = 0; i < type_store_size(type->scalar); i++)
    map_put(machine->arena, bytes, address + i, (uint32_t)(lane.bits >> 8 * i & 0xff) | marks);
}

static RunEnd check_write(const Machine *machine, uint64_t address, uint64_t size) {
  return table_at(machine, address) ? RUN_UNDEFINED : check_bounds(machine, address, size);
}

RunEnd store_lane(Machine *machine, uint64_t address, const IrType *type, Lane lane) {
  RunEnd end = check_write(machine, address, type_store_size(type->scalar));
  if (end == RUN_RETURNED)
    write_lane(machine, &machine->memory, address, type, lane);
  if (end == RUN_RETURNED && is_on_stack(address))
    stack_region(machine, address)->is_written = true;
  return end;
}

static Lane read_bytes(const Machine *machine, uint64_t address, const IrType *type, uint32_t *written) {
  uint32_t size = (uint32_t)type_store_size(type->scalar), marks = 0, pointer = 0;
  bool is_whole_pointer = true, is_whole_nan = true;
  Lane lane = {0};
  for (uint32_t i = 0; i < size; i++) {
    uint32_t byte = get_byte(machine, address + i);
    *written += byte != NONE;
    byte = byte == NONE ? OPEN_BYTE : byte;
    pointer = i ? pointer : byte >> ADDRESS_SHIFT;
    marks |= byte;
    is_whole_pointer &= pointer && byte == (pointer << ADDRESS_SHIFT | i);
    is_whole_nan &= (byte & LOOSE_BYTE) != 0;
    lane.bits |= (uint64_t)(byte & 0xff) << 8 * i;
  }
  if (marks & POISON_BYTE)
    return POISON_LANE;
  if (type->kind == TYPE_POINTER)
    return is_whole_pointer ? (Lane){.bits = machine->addresses.data[pointer - 1]} : OPEN_LANE;
  lane.is_loose_nan = is_whole_nan && type_is_fp(type) && (class_of_bits(type, lane.bits) & FC_NAN);
  lane.is_open = (marks & OPEN_BYTE) || marks >> ADDRESS_SHIFT ||
                 ((marks & LOOSE_BYTE) && !lane.is_loose_nan) || lane.bits > bit_mask(type->bits);
  return lane;
}

// 0 unless all the bytes show inputs that follow one another.
static uint64_t whole_input_behind(const Machine *machine, uint64_t address, uint64_t size) {
  uint64_t first = input_behind(machine, address, map_get(&machine->memory, address));
  for (uint64_t i = 1; first && machine->memory.count && i < size; i++)
    first =
        input_behind(machine, address + i, map_get(&machine->memory, address + i)) == first + i ? first : 0;
  return first;
}

static Lane read_input(Machine *machine, uint64_t address, const IrType *type) {
  InputSlot slot = {INPUT_MEMORY, type->scalar, .pointer = (uint32_t)region_of(address) - 1,
                    .offset = offset_of(address),
                    .is_rest = machine->slot_count >= MAX_SINGLE_INPUTS && type->kind != TYPE_POINTER};
  slot.key = mixed_bits(machine->slots[slot.pointer].key + type->kind) +
             (slot.is_rest ? UINT32_MAX : (uint64_t)slot.offset);
  for (uint32_t i = MAX_SINGLE_INPUTS; slot.is_rest && i < machine->slot_count; i++)
    if (machine->slots[i].pointer == slot.pointer)
      return machine->slots[i].type == slot.type
                 ? (Lane){.bits = machine->inputs.bits[i] & bit_mask(type->bits)}
                 : OPEN_LANE;
  return next_input(machine, slot);
}

RunEnd load_lane(Machine *machine, uint64_t address, const IrType *type, Lane *lane) {
  uint32_t written = 0;
  uint64_t size = type_store_size(type->scalar);
  RunEnd end = check_bounds(machine, address, size);
  if (end != RUN_RETURNED)
    return end;
  bool is_open = is_open_at(machine, address);
  *lane = is_open ? OPEN_LANE : read_bytes(machine, address, type, &written);
  uint64_t input = is_open || written ? 0 : whole_input_behind(machine, address, size);
  lane->is_undef = !is_open && !written && is_on_stack(address) && map_get(&machine->memory, address) == NONE;
  if (input && type->bits % 8 == 0) {
    *lane = read_input(machine, input, type);
    write_lane(machine, &machine->initial, input, type, *lane);
  }
  if (machine->watched)
    PUSH(machine->arena, &machine->log, *lane);
  return RUN_RETURNED;
}

Lane machine_peek(Machine *machine, uint64_t address, const IrType *type) {
  Lane lane = OPEN_LANE;
  load_lane(machine, address, type, &lane);
  return lane;
}

// Memory is open after a write that the run cannot follow.
static bool can_follow(Machine *machine, Lane target, Lane size) {
  machine->is_memory_open |= target.is_open;
  if (!target.is_open && (size.is_open || size.bits > MAX_BYTES_AT_ONCE))
    open_region(machine, target);
  machine->steps += MIN(size.bits, MAX_BYTES_AT_ONCE) / 4;
  return !target.is_open && !size.is_open && size.bits && size.bits <= MAX_BYTES_AT_ONCE;
}

RunEnd copy_bytes(Machine *machine, Lane target, Lane source, Lane size) {
  if (!can_follow(machine, target, size))
    return RUN_RETURNED;
  RunEnd end = check_write(machine, target.bits, size.bits);
  end = end == RUN_RETURNED && !source.is_open ? check_bounds(machine, source.bits, size.bits) : end;
  uint32_t *bytes = NEW_RAW(machine->arena, uint32_t, size.bits);
  for (uint64_t i = 0; end == RUN_RETURNED && i < size.bits; i++) {
    uint64_t from = source.bits + i;
    bytes[i] = source.is_open || is_open_at(machine, from) ? OPEN_BYTE : get_byte(machine, from);
    uint64_t input = bytes[i] == NONE ? input_behind(machine, from, map_get(&machine->memory, from)) : 0;
    bytes[i] = input ? COPIED_BYTE | refer_to(machine, input) : bytes[i] == NONE ? OPEN_BYTE : bytes[i];
  }
  for (uint64_t i = 0; end == RUN_RETURNED && i < size.bits; i++)
    put_byte(machine, target.bits + i, bytes[i]);
  return end;
}

RunEnd fill_bytes(Machine *machine, Lane target, Lane byte, Lane size) {
  if (!can_follow(machine, target, size))
    return RUN_RETURNED;
  RunEnd end = check_write(machine, target.bits, size.bits);
  for (uint64_t i = 0; end == RUN_RETURNED && i < size.bits; i++)
    put_byte(machine, target.bits + i, byte.is_open ? OPEN_BYTE : (uint32_t)byte.bits & 0xff);
  return end;
}

void open_region(Machine *machine, Lane address) {
  if (!address.is_open)
    map_put(machine->arena, &machine->open_regions, region_of(address.bits), 0);
}

void forget_region(Machine *machine, Lane address) {
  if (address.is_open || !is_on_stack(address.bits) || !stack_region(machine, address.bits)->is_written)
    return;
  StackRegion *region = stack_region(machine, address.bits);
  fill_bytes(machine, (Lane){.bits = region_address(region_of(address.bits))}, OPEN_LANE,
             (Lane){.bits = region->size});
  region->is_written = false;
}
