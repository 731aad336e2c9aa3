// Replaces a load of an element that an earlier loop has stored, by any of the values that were stored.
#include "ir/expand/expander.h"
#include "ir/sweeps/sweeps.h"

typedef struct {
  Expander *expander;
  Sweeps sweeps;
  IndexVec stores; // those in loops, in order
  Map copies;      // of what each store stores
} Arrays;

typedef struct {
  ValueId load;
  IndexVec stored;
} Filled;

// It has no other user, so no branch below the store narrows it.
static ValueId copy_of_stored(Arrays *arrays, ValueId store) {
  ValueId copy = map_get(&arrays->copies, store), stored = value_at(arrays->expander, store)->operands[0];
  if (copy != NONE)
    return copy;
  const IrValue *value = value_at(arrays->expander, stored);
  copy = insert_value(
      arrays->expander,
      (IrValue){
          .op = OP_COPY, .type = value->type, .name = value->name, .operands = &stored, .operand_count = 1},
      store);
  map_put(arrays->expander->arena, &arrays->copies, store, copy);
  return copy;
}

// The stores that the load may read, if it can read nothing else. They are looked for from the loop of
// `first` on.
static IndexVec stores_that_fill(Arrays *arrays, ValueId load, ValueId first) {
  const IrFunction *function = arrays->expander->function;
  uint32_t region;
  IndexVec stores = {0};
  if (!sweeps_region(function, first, load, &region) ||
      !sweeps_find_hits(&arrays->sweeps, region, load,
                        ir_start_within(function, ir_value(function, first)->block, region), &stores,
                        arrays->expander->arena))
    return (IndexVec){0};
  EACH(store, &stores) {
    if (ir_block(function, ir_value(function, *store)->block)->position >=
        ir_start_within(function, ir_value(function, load)->block, region))
      return (IndexVec){0};
  }
  return sweeps_cover(&arrays->sweeps, region, load, stores) ? stores : (IndexVec){0};
}

// The last loop that writes the array may be only the remainder of another, so the earlier ones are tried
// too.
static IndexVec find_stores(Arrays *arrays, ValueId load) {
  enum { MAX_LOOPS_TRIED = 4 };
  const IrFunction *function = arrays->expander->function;
  const IrValue *value = ir_value(function, load);
  ValueId object = place_of_access(arrays->sweeps.places, value).object;
  uint32_t tried = NONE, tries = 0;
  for (uint32_t i = arrays->stores.count;
       i-- > 0 && tries < MAX_LOOPS_TRIED && --arrays->sweeps.budget > 0;) {
    const IrValue *store = ir_value(function, arrays->stores.data[i]);
    uint32_t loop = ir_block(function, store->block)->loop;
    if (loop == tried ||
        function->loops.data[loop].last_position >= ir_block(function, value->block)->position ||
        place_of_access(arrays->sweeps.places, store).object != object)
      continue;
    tried = loop;
    tries++;
    IndexVec stores = stores_that_fill(arrays, load, arrays->stores.data[i]);
    if (stores.count)
      return stores;
  }
  return (IndexVec){0};
}

void replace_loads_of_filled_arrays(Expander *expander) {
  const IrFunction *function = expander->function;
  if (!function->loops.count)
    return;
  Places places = places_of(function, expander->options->assumes_no_alias, expander->arena);
  Arrays arrays = {.expander = expander, .sweeps = sweeps_of(&places)};
  VEC(Filled) all = {0};
  EACH(block, &function->order)
    EACH(id, &ir_block(function, *block)->instructions) {
      const IrValue *value = ir_value(function, *id);
      if (value->op == OP_STORE && ir_uses_operands(value) && ir_block(function, *block)->loop != NONE)
        PUSH(expander->arena, &arrays.stores, *id);
      IndexVec stores =
          value->op == OP_LOAD && type_is_number(value->type) ? find_stores(&arrays, *id) : (IndexVec){0};
      if (stores.count)
        PUSH(expander->arena, &all, (Filled){*id, stores});
    }
  EACH(filled, &all) {
    EACH(store, &filled->stored)
      *store = copy_of_stored(&arrays, *store);
    IrValue *load = value_at(expander, filled->load);
    load->op = OP_ANY_STORED;
    load->operands = filled->stored.data;
    load->operand_count = filled->stored.count;
    load->flags &= ~(uint32_t)FLAG_EFFECTS;
    expander->has_changed = true;
  }
  settle_changes(expander);
}
