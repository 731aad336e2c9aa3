// Finds where each load's bits come from, by walking back from it along its dominators until something writes
// or reads its place. All that may run in between must leave the place alone: at a join, that is every block
// on any path from the dominator, the whole of a loop included. Another thread's write would be a race, and
// so undefined.
#include "ir/places.h"

// The instructions that one walk may look at. The function as a whole gets a few for each of its own.
enum { STEPS_OF_ONE_WALK = 400, BASE_BUDGET = 20000, BUDGET_PER_INSTRUCTION = 16, MAX_ELEMENTS = 64 };

typedef struct {
  IrFunction *function;
  Arena *arena;
  Places places;
  Map accessed;     // the bases that have been read or written so far
  uint32_t *visits; // of each block: the last join whose paths it was seen on
  uint32_t join_count;
  int64_t budget;
} Tracer;

typedef struct {
  Tracer *tracer;
  Place place;
  const IrType *type;
  int steps;
  bool is_indexed;  // the place is all of an array, of which the load takes some element
  uint64_t written; // a bit for each of that array's elements
  const Origin *origin;
} Walk;

typedef enum { GOES_ON, FOUND, LOST } Progress;

static Progress found(Walk *walk, Origin origin) {
  origin.next = walk->origin;
  walk->origin = arena_copy(walk->tracer->arena, &origin, sizeof origin);
  return FOUND;
}

static bool can_stand_for(const IrType *stored, const IrType *loaded) {
  return stored == loaded || (type_is_number(stored) && type_is_number(loaded) && !stored->lanes &&
                              !loaded->lanes && stored->bits == loaded->bits && stored->bits <= 64);
}

static Progress meet_bulk(Walk *walk, const IrValue *call, Bulk kind) {
  const Tracer *tracer = walk->tracer;
  Place target = place_of_bulk(&tracer->places, call, 0);
  if (!place_covers(target, walk->place))
    return LOST;
  if (kind == BULK_SET)
    return ir_is_int_constant(ir_operand(tracer->function, call, 1))
               ? found(walk, (Origin){ORIGIN_BYTES, .value = call->operands[1]})
               : LOST;
  Place source = place_of_bulk(&tracer->places, call, 1);
  source.offset += walk->place.offset - target.offset;
  source.size = walk->place.size;
  if (ir_value(tracer->function, source.base)->op == OP_GLOBAL)
    return found(walk, (Origin){ORIGIN_GLOBAL, source.base, .offset = source.offset});
  walk->place = source;
  return walk->is_indexed ? LOST : GOES_ON;
}

static Progress meet_call(Walk *walk, ValueId id) {
  const IrValue *call = ir_value(walk->tracer->function, id);
  // What follows an invoke may follow its exception.
  bool may_tell = ((call->flags & FLAG_DEFINED) || op_computes_fp(call->op)) &&
                  call != ir_terminator(walk->tracer->function, call->block);
  for (uint32_t i = 0; may_tell && !walk->is_indexed && i < call->operand_count; i++) {
    Place passed = place_at(&walk->tracer->places, call->operands[i], 0);
    const OperandPromise *promise = ir_operand_promise(walk->tracer->function, call, i);
    if (passed.base == walk->place.base && !(promise && promise->is_byval))
      return found(walk, (Origin){ORIGIN_CALL, id, i, .offset = walk->place.offset - passed.offset});
  }
  return LOST;
}

// The elements of an array are stored one by one, and each must be before any can be read.
static Progress meet_element(Walk *walk, Place stored, ValueId value) {
  uint64_t size = type_store_size(walk->type);
  if (!place_covers(walk->place, stored) || (uint64_t)stored.offset % size)
    return LOST;
  uint64_t element = UINT64_C(1) << (uint64_t)stored.offset / size;
  if (!(walk->written & element))
    found(walk, (Origin){ORIGIN_VALUE, .value = value});
  walk->written |= element;
  return walk->written == bit_mask((uint32_t)(walk->place.size / size)) ? FOUND : GOES_ON;
}

static Progress meet(Walk *walk, ValueId id) {
  const IrFunction *function = walk->tracer->function;
  const IrValue *value = ir_value(function, id);
  bool is_access =
      (value->op == OP_LOAD || value->op == OP_STORE) && !(value->flags & (FLAG_PROMOTED | FLAG_VOLATILE));
  ValueId moved = value->op == OP_STORE ? value->operands[0] : id;
  // A load with a `!range` may be poison where another of the same bits is not.
  bool is_faithful = !has_limits(&ir_promise(function, value)->limits) || (value->flags & FLAG_NOUNDEF);
  if (is_access && is_faithful && can_stand_for(ir_value(function, moved)->type, walk->type)) {
    Place place = place_of_access(&walk->tracer->places, value);
    if (!walk->is_indexed && place_covers(place, walk->place))
      return found(walk, (Origin){ORIGIN_VALUE, .value = ir_original(function, moved)});
    if (walk->is_indexed && value->op == OP_STORE &&
        places_may_overlap(&walk->tracer->places, walk->place, place))
      return meet_element(walk, place, moved);
  }
  if (!may_write(&walk->tracer->places, value, walk->place, walk->type))
    return GOES_ON;
  Bulk kind = bulk_kind(function, value);
  return kind != NOT_BULK           ? meet_bulk(walk, value, kind)
         : value->flags & FLAG_CALL ? meet_call(walk, id)
                                    : LOST;
}

// Whether nothing on the paths from a block's dominator to its start may write the place.
static bool is_kept_at_join(Walk *walk, BlockId join) {
  Tracer *tracer = walk->tracer;
  const IrFunction *function = tracer->function;
  BlockId pending[STEPS_OF_ONE_WALK + 1] = {join};
  uint32_t count = 1, visit = ++tracer->join_count;
  tracer->visits[ir_block(function, join)->dominator] = visit;
  while (count) {
    const IrBlock *block = ir_block(function, pending[--count]);
    EACH(from, &block->predecessors) {
      if (--walk->steps < 0)
        return false;
      if (tracer->visits[*from] == visit)
        continue;
      tracer->visits[*from] = visit;
      pending[count++] = *from;
      EACH(id, &ir_block(function, *from)->instructions) {
        if (--walk->steps < 0 || may_write(&tracer->places, ir_value(function, *id), walk->place, walk->type))
          return false;
      }
    }
  }
  return true;
}

// From just before the instruction at `index` of a block. NULL if the walk loses the place.
static const Origin *trace(Walk walk, BlockId block, uint32_t index) {
  Tracer *tracer = walk.tracer;
  Progress progress = tracer->budget > 0 && walk.place.size ? GOES_ON : LOST;
  walk.steps = STEPS_OF_ONE_WALK;
  while (progress == GOES_ON) {
    const IrBlock *at = ir_block(tracer->function, block);
    if (index) {
      progress = --walk.steps < 0 ? LOST : meet(&walk, at->instructions.data[--index]);
    } else if (block && is_kept_at_join(&walk, block)) {
      block = at->dominator;
      index = ir_block(tracer->function, block)->instructions.count;
    } else {
      progress = LOST;
    }
  }
  tracer->budget -= STEPS_OF_ONE_WALK - walk.steps;
  return progress == FOUND ? walk.origin : NULL;
}

// Whether the load takes a whole element of a small array on the stack, by a variable index.
static bool is_indexed_load(const Tracer *tracer, const IrValue *load, Place place) {
  const IrFunction *function = tracer->function;
  const IrValue *object = place.object == NONE ? NULL : ir_value(function, place.object);
  if (!object || object->op != OP_ALLOCA || place.base == place.object || !place.size || load->type->lanes ||
      (place.size & (place.size - 1)) || !object->index || object->index % place.size ||
      object->index / place.size > MAX_ELEMENTS)
    return false;
  for (const IrValue *gep = ir_operand(function, load, 0); gep != object;
       gep = ir_operand(function, gep, 0)) {
    if (gep->op != OP_GEP || !gep->address || (uint64_t)gep->address->offset % place.size)
      return false;
    for (uint32_t i = 1; i < gep->operand_count; i++)
      if ((uint64_t)gep->address->strides[i] % place.size)
        return false;
  }
  return true;
}

static const Origin *trace_load(Tracer *tracer, const IrValue *load, uint32_t index) {
  Walk walk = {.tracer = tracer, .place = place_of_access(&tracer->places, load), .type = load->type};
  const Origin *origin =
      map_get(&tracer->accessed, walk.place.base + 1) == NONE ? NULL : trace(walk, load->block, index);
  if (origin || !is_indexed_load(tracer, load, walk.place))
    return origin;
  walk.place =
      (Place){walk.place.object, walk.place.object, 0, ir_value(tracer->function, walk.place.object)->index};
  walk.is_indexed = true;
  origin = trace(walk, load->block, index);
  return origin ? arena_copy(tracer->arena, &(Origin){ORIGIN_ANY_ELEMENT, .next = origin}, sizeof *origin)
                : NULL;
}

static void note_accesses(Tracer *tracer, const IrValue *value) {
  for (uint32_t i = 0; (value->flags & FLAG_EFFECTS) && i < value->operand_count; i++)
    if (ir_operand(tracer->function, value, i)->type->kind == TYPE_POINTER)
      map_put(tracer->places.scratch, &tracer->accessed,
              place_at(&tracer->places, value->operands[i], 0).base + 1, 0);
}

// NONE unless exactly one block returns.
static BlockId only_exit(const IrFunction *function) {
  BlockId exit = NONE;
  EACH(block, &function->order) {
    if (ir_terminator(function, *block)->op == OP_RET && exit != NONE)
      return NONE;
    exit = ir_terminator(function, *block)->op == OP_RET ? *block : exit;
  }
  return exit;
}

static void find_outputs(Tracer *tracer) {
  IrFunction *function = tracer->function;
  BlockId exit = only_exit(function);
  for (ValueId id = function->argument_count;
       exit != NONE && id < function->instruction_end && function->outputs.count < MAX_PARTS; id++) {
    const IrValue *store = ir_value(function, id);
    if (store->op != OP_STORE || (store->flags & FLAG_PROMOTED) ||
        !type_is_number(ir_operand(function, store, 0)->type))
      continue;
    Walk walk = {.tracer = tracer,
                 .place = place_of_access(&tracer->places, store),
                 .type = ir_operand(function, store, 0)->type};
    if (walk.place.base >= function->argument_count)
      continue;
    const Origin *origin = trace(walk, exit, ir_block(function, exit)->instructions.count);
    if (origin && origin->kind == ORIGIN_VALUE && origin->value == ir_original(function, store->operands[0]))
      PUSH(tracer->arena, &function->outputs,
           (StoredOutput){walk.place.base, origin->value, walk.place.offset});
  }
}

void ir_trace_memory(IrFunction *function, Arena *arena, Arena *scratch) {
  uint32_t accesses = 0;
  for (ValueId id = function->argument_count; id < function->instruction_end; id++) {
    const IrValue *value = ir_value(function, id);
    accesses += (value->op == OP_LOAD || value->op == OP_STORE) && !(value->flags & FLAG_PROMOTED);
  }
  if (!accesses || ir_is_partial(function) || function->may_be_resumed ||
      function->irreducible_entry != NONE || !function->env.has_layout)
    return;
  Tracer tracer = {.function = function,
                   .arena = arena,
                   .places = places_of(function, scratch),
                   .visits = NEW(scratch, uint32_t, function->blocks.count),
                   .budget = BASE_BUDGET + (int64_t)BUDGET_PER_INSTRUCTION * function->instruction_end};
  EACH(block, &function->order) {
    const IndexVec *instructions = &ir_block(function, *block)->instructions;
    for (uint32_t index = 0; index < instructions->count; index++) {
      IrValue *value = &function->values.data[instructions->data[index]];
      if (value->op == OP_LOAD && !(value->flags & FLAG_VOLATILE))
        value->origin = trace_load(&tracer, value, index);
      places_number(&tracer.places, instructions->data[index]);
      note_accesses(&tracer, value);
    }
  }
  find_outputs(&tracer);
}
