// Finds the value that a load gives, by walking back from it until something writes or reads its place. A
// join is passed if nothing on any path from its dominator may write there, the whole of a loop included;
// otherwise it gets a phi of what each edge brings. Another thread's write would be a race, and so undefined.
#include "ir/expand/expander.h"

// The instructions that the walks for one load may look at. The function as a whole gets a few for each of
// its own.
enum { STEPS_FOR_ONE_LOAD = 1500, BASE_BUDGET = 30000, BUDGET_PER_INSTRUCTION = 16 };
enum { MERGES_SHARED = 256, MAX_DEPTH = 24, MAX_ELEMENTS = 64, MAX_LANES_JOINED = 4 };

typedef struct {
  Place place;
  const IrType *type;
} Sought;

// Just before the instruction at `index`.
typedef struct {
  BlockId block;
  uint32_t index;
} Point;

typedef struct {
  BlockId block;
  Sought sought;
  ValueId phi;
} Merge;

typedef struct {
  ValueId load, by;
} Replaced;

typedef struct {
  Expander *expander;
  const IrFunction *function;
  Places places;
  Map accessed;     // the bases that are written anywhere, or have been read so far
  uint32_t *visits; // of each block: the last join whose paths it was seen on
  uint32_t join_count;
  IndexVec pending;
  VEC(Replaced) replaced;
  int64_t budget;
  VEC(Merge) merges;

  // Of the load in hand.
  const char *name;
  uint32_t earlier_merges;
  int steps, depth;
  uint32_t finds; // of values that say more than a load of ours does
} Tracer;

static ValueId find_value(Tracer *tracer, Sought sought, Point from);

static ValueId instruction_at(const Tracer *tracer, Point point) {
  return ir_block(tracer->function, point.block)->instructions.data[point.index];
}

static Point end_of(const Tracer *tracer, BlockId block) {
  return (Point){block, ir_block(tracer->function, block)->instructions.count - 1};
}

static ValueId insert(Tracer *tracer, Point point, Op op, const IrType *type, ValueId *operands,
                      uint32_t count) {
  IrValue value = {
      .op = (uint8_t)op, .type = type, .name = tracer->name, .operands = operands, .operand_count = count};
  return insert_value(tracer->expander, value, instruction_at(tracer, point));
}

static ValueId insert_load(Tracer *tracer, Sought sought, Point point) {
  Expander *expander = tracer->expander;
  ValueId pointer = sought.place.base;
  if (sought.place.offset) {
    Address *address = arena_alloc(expander->arena, sizeof *address + sizeof *address->strides);
    address->offset = sought.place.offset;
    pointer = insert(tracer, point, OP_GEP, value_at(expander, pointer)->type, &pointer, 1);
    value_at(expander, pointer)->address = address;
  }
  ValueId load = insert(tracer, point, OP_LOAD, sought.type, &pointer, 1);
  value_at(expander, load)->flags |= FLAG_EFFECTS;
  return load;
}

static ValueId find_or_load(Tracer *tracer, Sought sought, Point point) {
  ValueId found = find_value(tracer, sought, point);
  return found == NONE ? insert_load(tracer, sought, point) : found;
}

static bool is_plain_number(const IrType *type) {
  return type_is_number(type) && type->bits % 8 == 0 && type->bits <= 64 && !type->is_scalable;
}

// From a value that was stored or loaded at `place`, which covers what is sought. NONE if it does not fit.
static ValueId take_from(Tracer *tracer, ValueId id, Place place, Sought sought, Point point) {
  const IrType *type = value_at(tracer->expander, id)->type;
  int64_t offset = sought.place.offset - place.offset;
  if (type == sought.type)
    return id;
  if (!is_plain_number(type) || !is_plain_number(sought.type) || sought.type->lanes ||
      type->bits != sought.type->bits || offset % (type->bits / 8))
    return NONE;
  if (type->lanes)
    id = insert(tracer, point, OP_EXTRACT_ELEMENT, type->scalar,
                (ValueId[]){id, add_integer(tracer->expander, (uint32_t)offset / (type->bits / 8))}, 2);
  return type->scalar == sought.type ? id : insert(tracer, point, OP_BITCAST, sought.type, &id, 1);
}

static ValueId take_from_bulk(Tracer *tracer, Sought sought, Point point) {
  const IrValue *call = ir_value(tracer->function, instruction_at(tracer, point));
  Place target = place_of_bulk(&tracer->places, call, 0);
  if (!place_covers(target, sought.place))
    return NONE;
  if (bulk_kind(tracer->function, call) == BULK_COPY) {
    Place source = place_of_bulk(&tracer->places, call, 1);
    source.offset += sought.place.offset - target.offset;
    source.size = sought.place.size;
    return find_or_load(tracer, (Sought){source, sought.type}, point);
  }
  const IrValue *byte = ir_operand(tracer->function, call, 1);
  if (!ir_is_int_constant(byte) || !is_plain_number(sought.type) || (byte->bits && type_is_fp(sought.type)))
    return NONE;
  return add_value(tracer->expander,
                   (IrValue){.op = OP_CONSTANT,
                             .type = sought.type,
                             .bits = byte->bits * UINT64_C(0x0101010101010101) & bit_mask(sought.type->bits),
                             .block = NONE,
                             .index = type_is_fp(sought.type) ? FC_PZERO : 0});
}

// frexp, modf and sincos store their other result.
static ValueId take_second_result(Tracer *tracer, Sought sought, Point point) {
  IrValue second = *ir_value(tracer->function, instruction_at(tracer, point));
  if (!op_computes_fp(second.op) || !operations[second.op].parts[0])
    return NONE;
  Place place = place_at(&tracer->places, second.operands[1], sought.place.size);
  second.op = operations[second.op].parts[0];
  bool fits = second.op == OP_EXPONENT ? type_is_int(sought.type) && sought.type->bits == 32 &&
                                             sought.type->lanes == second.type->lanes
                                       : sought.type == second.type;
  if (!fits || !place_covers(place, sought.place))
    return NONE;
  second.type = sought.type;
  second.operand_count = 1;
  second.promise = 0;
  second.flags = (second.flags & FLAGS_OF_RULES) | FLAG_CALL | FLAG_WILL_RETURN | FLAG_LIMITS_OPERANDS;
  return insert_value(tracer->expander, second, instruction_at(tracer, point));
}

// Returns whether the walk ends at the instruction, with `found` as the value or NONE.
static bool ends_at(Tracer *tracer, Sought sought, Point point, Point from, ValueId *found) {
  const IrFunction *function = tracer->function;
  ValueId id = instruction_at(tracer, point);
  const IrValue *value = ir_value(function, id);
  // A load with a `!range` may be poison where another of the same bits is not.
  bool is_faithful = !has_limits(&ir_promise(function, value)->limits) || (value->flags & FLAG_NOUNDEF);
  ValueId moved = value->op == OP_STORE ? value->operands[0] : id;
  if ((value->op == OP_LOAD || value->op == OP_STORE) && !(value->flags & (FLAG_PROMOTED | FLAG_VOLATILE)) &&
      is_faithful) {
    Place place = place_of_access(&tracer->places, value);
    if (place_covers(place, sought.place) &&
        (*found = take_from(tracer, replacement_of(tracer->expander, moved), place, sought, from)) != NONE)
      return true;
  }
  if (!may_write(&tracer->places, value, sought.place, sought.type))
    return false;
  *found = bulk_kind(function, value) != NOT_BULK ? take_from_bulk(tracer, sought, point)
                                                  : take_second_result(tracer, sought, point);
  return true;
}

// Whether nothing on the paths from a block's dominator to its start may write the place.
static bool is_kept_at_join(Tracer *tracer, Sought sought, BlockId join) {
  const IrFunction *function = tracer->function;
  uint32_t visit = ++tracer->join_count;
  BlockId dominator = ir_block(function, join)->dominator;
  tracer->visits[dominator] = visit;
  tracer->pending.count = 0;
  for (PUSH(tracer->expander->arena, &tracer->pending, join); tracer->pending.count;) {
    const IrBlock *block = ir_block(function, POP(&tracer->pending));
    EACH(from, &block->predecessors) {
      if (--tracer->steps < 0)
        return false;
      if (tracer->visits[*from] == visit)
        continue;
      tracer->visits[*from] = visit;
      PUSH(tracer->expander->arena, &tracer->pending, *from);
      EACH(id, &ir_block(function, *from)->instructions) {
        if (--tracer->steps < 0 ||
            may_write(&tracer->places, ir_value(function, *id), sought.place, sought.type))
          return false;
      }
    }
  }
  return !may_write(&tracer->places, ir_terminator(function, dominator), sought.place, sought.type);
}

// The same place, behind one of the pointers that its base chooses from.
static Sought behind(const Tracer *tracer, Sought sought, ValueId pointer) {
  Place place = place_at(&tracer->places, replacement_of(tracer->expander, pointer), sought.place.size);
  place.offset += sought.place.offset;
  return (Sought){place, sought.type};
}

static Sought sought_on_edge(const Tracer *tracer, Sought sought, BlockId from, BlockId to) {
  const IrValue *base = ir_value(tracer->function, sought.place.base);
  for (uint32_t i = 0; base->block == to && i < base->operand_count; i++)
    if (base->incoming[i] == from)
      return behind(tracer, sought, base->operands[i]);
  return sought;
}

// A pointer that steps through a loop would lead to a new place each time round.
static bool can_merge(const Tracer *tracer, Sought sought, BlockId join) {
  const IrBlock *block = ir_block(tracer->function, join);
  const IrValue *base = ir_value(tracer->function, sought.place.base);
  bool can = base->block != join || base->op == OP_PHI;
  EACH(from, &block->predecessors)
    can &= op_family(ir_terminator(tracer->function, *from)->op) == FAMILY_TERMINATOR &&
           (base->block != join || ir_block(tracer->function, *from)->position < block->position);
  return can;
}

static ValueId merge(Tracer *tracer, Sought sought, BlockId join) {
  Expander *expander = tracer->expander;
  for (uint32_t i = tracer->merges.count; i > tracer->merges.count - MIN(tracer->merges.count, MERGES_SHARED);
       i--) {
    const Merge *known = &tracer->merges.data[i - 1];
    if (known->block != join || known->sought.type != sought.type ||
        !place_covers(known->sought.place, sought.place))
      continue;
    tracer->finds += i <= tracer->earlier_merges;
    return known->phi;
  }
  if (tracer->steps < 0 || !can_merge(tracer, sought, join))
    return NONE;
  IndexVec sources = ir_block(tracer->function, join)->predecessors;
  ValueId phi = insert(tracer, (Point){join, 0}, OP_PHI, sought.type,
                       NEW(expander->arena, ValueId, sources.count), sources.count);
  value_at(expander, phi)->incoming = sources.data;
  PUSH(expander->arena, &tracer->merges, (Merge){join, sought, phi});
  tracer->finds += value_at(expander, sought.place.base)->block == join;
  for (uint32_t i = 0; i < sources.count; i++) {
    ValueId brought = find_or_load(tracer, sought_on_edge(tracer, sought, sources.data[i], join),
                                   end_of(tracer, sources.data[i]));
    value_at(expander, phi)->operands[i] = brought;
  }
  return phi;
}

static ValueId choose(Tracer *tracer, Sought sought, Point from) {
  const ValueId *pointers = value_at(tracer->expander, sought.place.base)->operands;
  ValueId operands[3] = {pointers[0]};
  for (int i = 1; i < 3; i++)
    operands[i] = find_or_load(tracer, behind(tracer, sought, pointers[i]), from);
  tracer->finds++;
  return insert(tracer, from, OP_SELECT, sought.type, operands, 3);
}

static ValueId walk_back(Tracer *tracer, Sought sought, Point from) {
  const IrFunction *function = tracer->function;
  for (Point point = from; --tracer->steps >= 0;) {
    ValueId found = NONE;
    if (point.index) {
      point.index--;
      if (instruction_at(tracer, point) == sought.place.base &&
          ir_value(function, sought.place.base)->op != OP_PHI)
        return ir_value(function, sought.place.base)->op == OP_SELECT ? choose(tracer, sought, from) : NONE;
      if (!ends_at(tracer, sought, point, from, &found))
        continue;
      tracer->finds += found != NONE;
      return found;
    }
    if (!point.block)
      break;
    if (ir_value(function, sought.place.base)->block == point.block ||
        !is_kept_at_join(tracer, sought, point.block))
      return merge(tracer, sought, point.block);
    point = end_of(tracer, ir_block(function, point.block)->dominator);
  }
  return NONE;
}

// NONE if the walk loses the place.
static ValueId find_value(Tracer *tracer, Sought sought, Point from) {
  if (tracer->depth == MAX_DEPTH || !sought.place.size)
    return NONE;
  tracer->depth++;
  ValueId found = walk_back(tracer, sought, from);
  tracer->depth--;
  return found;
}

static ValueId find_whole(Tracer *tracer, Sought sought, Point from) {
  Op base = ir_value(tracer->function, sought.place.base)->op;
  return map_get(&tracer->accessed, sought.place.base) == 1 || base == OP_PHI || base == OP_SELECT
             ? find_value(tracer, sought, from)
             : NONE;
}

// As where a structure of two floats is passed as a vector.
static ValueId find_each_lane(Tracer *tracer, Sought sought, Point from) {
  if (!sought.type->lanes || sought.type->lanes > MAX_LANES_JOINED || !is_plain_number(sought.type))
    return NONE;
  ValueId vector =
      add_value(tracer->expander, (IrValue){.op = OP_POISON, .type = sought.type, .block = NONE});
  Sought lane = {sought.place, sought.type->scalar};
  lane.place.size = type_store_size(lane.type);
  for (uint32_t i = 0; i < sought.type->lanes; i++, lane.place.offset += (int64_t)lane.place.size) {
    ValueId found = find_whole(tracer, lane, from);
    if (found == NONE)
      return NONE;
    vector = insert(tracer, from, OP_INSERT_ELEMENT, sought.type,
                    (ValueId[]){vector, found, add_integer(tracer->expander, i)}, 3);
  }
  return vector;
}

// Whether the place is a whole element of a small array on the stack, by a variable index.
static bool is_in_small_array(const IrFunction *function, Place place) {
  const IrValue *object = place.object == NONE ? NULL : ir_value(function, place.object);
  return object && object->op == OP_ALLOCA && place.base != place.object && place.size && object->index &&
         object->index % place.size == 0 && object->index / place.size <= MAX_ELEMENTS &&
         (uint64_t)place.offset % place.size == 0 &&
         steps_by_multiples(function, place.base, place.object, place.size);
}

static ValueId find_each_element(Tracer *tracer, Sought sought, Point from) {
  if (sought.type->lanes || !is_in_small_array(tracer->function, sought.place))
    return NONE;
  ValueId elements[MAX_ELEMENTS], array = sought.place.object;
  uint32_t count = (uint32_t)(value_at(tracer->expander, array)->index / sought.place.size);
  tracer->steps += (int)count * STEPS_FOR_ONE_LOAD / 8;
  tracer->budget -= count * STEPS_FOR_ONE_LOAD / 8;
  for (uint32_t i = 0; i < count; i++) {
    Place element = {array, array, (int64_t)(i * sought.place.size), sought.place.size};
    if ((elements[i] = find_value(tracer, (Sought){element, sought.type}, from)) == NONE)
      return NONE;
  }
  return insert(tracer, from, OP_ANY_ELEMENT, sought.type, elements, count);
}

// What an attempt adds is taken back unless it has found something.
static void replace_load(Tracer *tracer, Point point) {
  static ValueId (*const attempts[])(Tracer *, Sought, Point) = {find_whole, find_each_lane,
                                                                 find_each_element};
  Expander *expander = tracer->expander;
  ValueId id = instruction_at(tracer, point);
  Sought sought = {place_of_access(&tracer->places, value_at(expander, id)), value_at(expander, id)->type};
  uint32_t values = expander->function->values.count, insertions = expander->insertions.count;
  tracer->name = value_at(expander, id)->name;
  for (size_t i = 0; i < COUNT_OF(attempts) && tracer->budget > 0; i++) {
    tracer->steps = STEPS_FOR_ONE_LOAD;
    tracer->finds = 0;
    tracer->earlier_merges = tracer->merges.count;
    ValueId found = attempts[i](tracer, sought, point);
    tracer->budget -= STEPS_FOR_ONE_LOAD - tracer->steps;
    if (found != NONE && tracer->finds) {
      PUSH(expander->arena, &tracer->replaced, (Replaced){id, found});
      replace_uses(expander, id, found);
      return;
    }
    expander->function->values.count = values;
    expander->insertions.count = insertions;
    tracer->merges.count = tracer->earlier_merges;
  }
}

static void note_accesses(Tracer *tracer, const IrValue *value) {
  for (uint32_t i = 0; (value->flags & FLAG_EFFECTS) && i < value->operand_count; i++) {
    if (ir_operand(tracer->function, value, i)->type->kind != TYPE_POINTER)
      continue;
    ValueId base = place_at(&tracer->places, value->operands[i], 0).base;
    map_put(tracer->expander->arena, &tracer->accessed, base, 1);
  }
}

// A load stays one until all are done, so that a later walk can end at it.
void replace_loads(Expander *expander) {
  const IrFunction *function = expander->function;
  Tracer tracer = {.expander = expander,
                   .function = function,
                   .places = places_of(function, expander->options->assumes_no_alias, expander->arena),
                   .visits = NEW(expander->arena, uint32_t, function->blocks.count),
                   .budget = BASE_BUDGET + (int64_t)BUDGET_PER_INSTRUCTION * function->values.count};
  EACH(value, &function->values) {
    if (value->op != OP_LOAD)
      note_accesses(&tracer, value);
  }
  Repeats repeats = {.expander = expander};
  EACH(block, &function->order)
    for (Point point = {*block, 0}; point.index < ir_block(function, *block)->instructions.count;
         point.index++) {
      ValueId id = instruction_at(&tracer, point);
      replace_operands(expander, id);
      replace_if_repeated(&repeats, id);
      if (value_at(expander, id)->op == OP_LOAD && !(value_at(expander, id)->flags & FLAG_VOLATILE))
        replace_load(&tracer, point);
      note_accesses(&tracer, value_at(expander, id));
    }
  EACH(replaced, &tracer.replaced) {
    turn_into_copy(expander, replaced->load, replaced->by);
    value_at(expander, replaced->load)->flags |= FLAG_MAY_BE_FORWARDED;
  }
  settle_changes(expander);
}
