// Promotes stack slots to SSA values. A slot is a number, vector or pointer at a constant offset of an
// alloca. Loads stay on their lines as copies, but their users take the stored value directly.
#include "ir/ir.h"

// Phis can take the slots times the edges. Past a budget that grows with the function, slots that need any
// stay in memory.
enum {
  MAX_SLOTS_IN_ALLOCA = 64,
  LIVENESS_STEPS = 20000000,
  BASE_PHI_BUDGET = 100000,
  PHI_BUDGET_PER_INSTRUCTION = 4
};

typedef struct {
  ValueId alloca;
  int64_t offset;
  const IrType *type;
  uint32_t next_in_alloca;
  ValueId undefined;
  IndexVec stored_in, read_first_in; // blocks
  BlockId last_store_block;
  ValueId current; // while renaming
  bool stays_in_memory;
} Slot;

typedef struct {
  ValueId alloca; // NONE unless the value points into one
  int64_t offset;
  uint32_t first_slot; // of an alloca
  bool escapes;
} Pointer;

typedef struct {
  uint32_t slot;
  ValueId previous;
} Undo;

typedef struct {
  IrFunction *function;
  Arena *arena, *scratch;
  Pointer *pointers;
  uint32_t *slot_of; // for each load and store
  VEC(Slot) slots;
  IndexVec *new_phis; // for each block
  ValueId *replacement;
  uint32_t old_count; // of the values
  VEC(Undo) undo;
} Promoter;

static IrValue *value_at(const Promoter *promoter, ValueId id) {
  return &promoter->function->values.data[id];
}

static int64_t size_of(const IrType *type) { return (int64_t)type_store_size(type); }

static bool can_reinterpret(const IrType *a, const IrType *b) {
  return a == b || (type_is_number(a) && type_is_number(b) && a->bits % 8 == 0 && b->bits % 8 == 0 &&
                    size_of(a) == size_of(b));
}

// The slot that an access names, or NONE if it straddles another.
static uint32_t find_slot(Promoter *promoter, Pointer at, const IrType *type) {
  Pointer *base = &promoter->pointers[at.alloca];
  int64_t size = size_of(type);
  if (type->kind > TYPE_POINTER || type->is_scalable || at.offset < 0 ||
      at.offset > (int64_t)value_at(promoter, at.alloca)->index - size)
    return NONE;
  uint32_t count = 0;
  for (uint32_t index = base->first_slot; index != NONE; index = promoter->slots.data[index].next_in_alloca) {
    const Slot *slot = &promoter->slots.data[index];
    if (at.offset < slot->offset + size_of(slot->type) && slot->offset < at.offset + size)
      return at.offset == slot->offset && can_reinterpret(type, slot->type) ? index : NONE;
    if (++count == MAX_SLOTS_IN_ALLOCA)
      return NONE;
  }
  PUSH(promoter->scratch, &promoter->slots,
       (Slot){at.alloca, at.offset, type, base->first_slot, .last_store_block = NONE});
  return base->first_slot = promoter->slots.count - 1;
}

// Returns whether this use of a pointer into an alloca keeps it private.
static bool classify_use(Promoter *promoter, ValueId id, uint32_t operand) {
  const IrValue *user = value_at(promoter, id);
  Pointer at = promoter->pointers[user->operands[operand]];
  if (user->op == OP_LIFETIME)
    return true;
  if (user->op == OP_GEP || user->op == OP_BITCAST)
    return promoter->pointers[id].alloca != NONE;
  bool is_store = user->op == OP_STORE && operand == 1;
  if ((user->op != OP_LOAD && !is_store) || (user->flags & FLAG_VOLATILE))
    return false;
  const IrType *type = is_store ? value_at(promoter, user->operands[0])->type : user->type;
  return (promoter->slot_of[id] = find_slot(promoter, at, type)) != NONE;
}

static void find_slots(Promoter *promoter) {
  const IrFunction *function = promoter->function;
  Pointer *pointers = promoter->pointers;
  for (ValueId id = 0; id < function->values.count; id++)
    pointers[id] = (Pointer){.alloca = NONE, .first_slot = NONE};
  EACH(block, &function->order)
    EACH(id, &ir_block(function, *block)->instructions) {
      const IrValue *value = ir_value(function, *id);
      bool is_offset = ir_adds_constant(value) && value->address->offset == (int32_t)value->address->offset;
      // An alloca in a loop is fresh memory each time, which one slot cannot stand for.
      if (value->op == OP_ALLOCA && *block == 0) {
        pointers[*id].alloca = *id;
      } else if (is_offset || (value->op == OP_BITCAST && !value->type->lanes)) {
        pointers[*id].alloca = pointers[value->operands[0]].alloca;
        pointers[*id].offset = pointers[value->operands[0]].offset + (is_offset ? value->address->offset : 0);
      }
    }
  EACH(block, &function->order)
    EACH(id, &ir_block(function, *block)->instructions) {
      const IrValue *user = ir_value(function, *id);
      for (uint32_t i = 0; ir_uses_operands(user) && i < user->operand_count; i++) {
        ValueId alloca = pointers[user->operands[i]].alloca;
        if (alloca != NONE && !classify_use(promoter, *id, i))
          pointers[alloca].escapes = true;
      }
    }
}

// Steps through the slots that an instruction reads or writes; a lifetime marker resets all of its alloca's.
static uint32_t next_slot(const Promoter *promoter, ValueId id, uint32_t previous) {
  const IrValue *value = value_at(promoter, id);
  const Slot *slots = promoter->slots.data;
  uint32_t slot = previous == NONE ? promoter->slot_of[id] : NONE;
  bool is_marker = value->op == OP_LIFETIME && value->operand_count;
  ValueId alloca = is_marker ? promoter->pointers[value->operands[value->operand_count - 1]].alloca : NONE;
  if (alloca != NONE)
    slot = previous == NONE ? promoter->pointers[alloca].first_slot : slots[previous].next_in_alloca;
  while (slot != NONE && slots[slot].stays_in_memory)
    slot = is_marker ? slots[slot].next_in_alloca : NONE;
  return slot != NONE && promoter->pointers[slots[slot].alloca].escapes ? NONE : slot;
}

static bool find_accesses(Promoter *promoter) {
  const IrFunction *function = promoter->function;
  bool found = false;
  EACH(block, &function->order)
    EACH(id, &ir_block(function, *block)->instructions) {
      for (uint32_t index = NONE; (index = next_slot(promoter, *id, index)) != NONE;) {
        Slot *slot = &promoter->slots.data[index];
        found = true;
        if (slot->last_store_block == *block)
          continue;
        bool is_load = ir_value(function, *id)->op == OP_LOAD;
        PUSH(promoter->scratch, is_load ? &slot->read_first_in : &slot->stored_in, *block);
        if (!is_load)
          slot->last_store_block = *block;
      }
    }
  return found;
}

static IndexVec *dominance_frontiers(const Promoter *promoter) {
  const IrFunction *function = promoter->function;
  IndexVec *frontier = NEW(promoter->scratch, IndexVec, function->blocks.count);
  EACH(join, &function->order)
    EACH(predecessor, &ir_block(function, *join)->predecessors) {
      for (BlockId at = *predecessor; at != ir_block(function, *join)->dominator;
           at = ir_block(function, at)->dominator) {
        if (frontier[at].count && LAST(&frontier[at]) == *join)
          break;
        PUSH(promoter->scratch, &frontier[at], *join);
      }
    }
  return frontier;
}

static ValueId add_synthetic(Promoter *promoter, Op op, const Slot *slot, BlockId block) {
  const IrValue *alloca = value_at(promoter, slot->alloca);
  const char *name = slot->offset && alloca->name
                         ? str_format(promoter->arena, "%s+%lld", alloca->name, (long long)slot->offset).data
                         : alloca->name;
  IrValue value = {.type = slot->type,
                   .name = op == OP_PHI ? name : NULL,
                   .block = block,
                   .line = alloca->line,
                   .offset = alloca->offset,
                   .flags = FLAG_SYNTHETIC,
                   .op = (uint8_t)op};
  PUSH(promoter->arena, &promoter->function->values, value);
  return promoter->function->values.count - 1;
}

static void add_phi(Promoter *promoter, uint32_t slot, BlockId block) {
  ValueId id = add_synthetic(promoter, OP_PHI, &promoter->slots.data[slot], block);
  IrValue *phi = value_at(promoter, id);
  uint32_t count = ir_block(promoter->function, block)->predecessors.count;
  phi->operands = NEW(promoter->arena, ValueId, count);
  phi->incoming = NEW(promoter->arena, BlockId, count);
  phi->index = slot;
  PUSH(promoter->scratch, &promoter->new_phis[block], id);
}

// A phi goes where stores meet, but only where the slot will be read again. Finding that out takes the slots
// times the blocks, so a huge function gets some needless phis instead.
static void place_phis(Promoter *promoter) {
  const IrFunction *function = promoter->function;
  Arena *scratch = promoter->scratch;
  const IndexVec *frontier = dominance_frontiers(promoter);
  uint32_t *stores = arena_indices(scratch, function->blocks.count);
  uint32_t *live = arena_indices(scratch, function->blocks.count);
  uint32_t *met = arena_indices(scratch, function->blocks.count);
  uint64_t steps = 0;
  int64_t budget = BASE_PHI_BUDGET + (int64_t)PHI_BUDGET_PER_INSTRUCTION * function->instruction_end;
  for (uint32_t index = 0; index < promoter->slots.count; index++) {
    Slot *slot = &promoter->slots.data[index];
    slot->current = slot->undefined = add_synthetic(promoter, OP_UNDEF, slot, NONE);
    if (!slot->stored_in.count || (slot->stored_in.count == 1 && !frontier[slot->stored_in.data[0]].count))
      continue;
    if ((slot->stays_in_memory = budget < 0))
      continue;
    EACH(block, &slot->stored_in)
      stores[*block] = index;
    EACH(block, &slot->read_first_in)
      live[*block] = index;
    bool prunes = steps < LIVENESS_STEPS;
    for (IndexVec *work = &slot->read_first_in; prunes && work->count; steps++) {
      const IrBlock *block = ir_block(function, POP(work));
      EACH(predecessor, &block->predecessors) {
        if (live[*predecessor] != index && stores[*predecessor] != index) {
          live[*predecessor] = index;
          PUSH(scratch, work, *predecessor);
        }
      }
    }
    for (IndexVec *work = &slot->stored_in; work->count;) {
      const IndexVec *joins = &frontier[POP(work)];
      budget -= joins->count;
      EACH(join, joins) {
        if (met[*join] == index || (prunes && live[*join] != index))
          continue;
        met[*join] = index;
        budget -= ir_block(function, *join)->predecessors.count;
        add_phi(promoter, index, *join);
        PUSH(scratch, work, *join);
      }
    }
  }
}

static void set_current(Promoter *promoter, uint32_t slot, ValueId value) {
  PUSH(promoter->scratch, &promoter->undo, (Undo){slot, promoter->slots.data[slot].current});
  promoter->slots.data[slot].current = value;
}

static ValueId resolved(const Promoter *promoter, ValueId id) {
  return id < promoter->old_count && promoter->replacement[id] != NONE ? promoter->replacement[id] : id;
}

static void rewrite_access(Promoter *promoter, ValueId id, uint32_t index, IndexVec *instructions) {
  const Slot *slot = &promoter->slots.data[index];
  IrValue *access = value_at(promoter, id);
  access->flags = (access->flags | FLAG_PROMOTED) & ~(uint32_t)FLAG_EFFECTS;
  if (access->op == OP_LIFETIME) {
    set_current(promoter, index, slot->undefined);
  } else if (access->op == OP_LOAD) {
    access->operands[0] = slot->current;
    access->op = access->type == slot->type ? OP_COPY : OP_BITCAST;
    if (access->op == OP_COPY)
      promoter->replacement[id] = slot->current;
  } else {
    ValueId stored = resolved(promoter, access->operands[0]);
    if (value_at(promoter, stored)->type != slot->type) {
      ValueId cast = add_synthetic(promoter, OP_BITCAST, slot, access->block);
      value_at(promoter, cast)->operands = arena_copy(promoter->arena, &stored, sizeof stored);
      value_at(promoter, cast)->operand_count = 1;
      value_at(promoter, cast)->line = value_at(promoter, id)->line;
      PUSH(promoter->arena, instructions, stored = cast);
    }
    set_current(promoter, index, stored);
  }
}

static void rename_in_block(Promoter *promoter, BlockId id) {
  IrBlock *block = &promoter->function->blocks.data[id];
  IndexVec instructions = {0};
  VEC_RESERVE(promoter->arena, &instructions, promoter->new_phis[id].count + block->instructions.count);
  EACH(phi, &promoter->new_phis[id]) {
    set_current(promoter, value_at(promoter, *phi)->index, *phi);
    PUSH(promoter->arena, &instructions, *phi);
  }
  EACH(instruction, &block->instructions) {
    for (uint32_t slot = NONE; (slot = next_slot(promoter, *instruction, slot)) != NONE;)
      rewrite_access(promoter, *instruction, slot, &instructions);
    PUSH(promoter->arena, &instructions, *instruction);
  }
  block->instructions = instructions;
  EACH(successor, &block->successors)
    EACH(phi_id, &promoter->new_phis[*successor]) {
      IrValue *phi = value_at(promoter, *phi_id);
      phi->incoming[phi->operand_count] = id;
      phi->operands[phi->operand_count++] = promoter->slots.data[phi->index].current;
    }
}

static void rename_along_dominator_tree(Promoter *promoter) {
  const IrFunction *function = promoter->function;
  BlockId *in_tree_order = NEW(promoter->scratch, BlockId, function->order.count);
  uint32_t *undo_mark = NEW(promoter->scratch, uint32_t, function->order.count + 1); // by depth
  EACH(block, &function->order)
    in_tree_order[ir_block(function, *block)->tree_enter] = *block;
  for (uint32_t i = 0; i < function->order.count; i++) {
    uint32_t depth = ir_block(function, in_tree_order[i])->dominator_depth;
    while (promoter->undo.count > undo_mark[depth]) {
      Undo undo = POP(&promoter->undo);
      promoter->slots.data[undo.slot].current = undo.previous;
    }
    rename_in_block(promoter, in_tree_order[i]);
    undo_mark[depth + 1] = promoter->undo.count;
  }
}

void ir_promote_slots(IrFunction *function, Arena *arena, Arena *scratch) {
  bool has_alloca = false;
  EACH(id, &ir_block(function, 0)->instructions)
    has_alloca |= ir_value(function, *id)->op == OP_ALLOCA;
  if (!has_alloca || ir_is_partial(function) || function->may_be_resumed)
    return;
  uint32_t count = function->values.count;
  Promoter promoter = {.function = function,
                       .arena = arena,
                       .scratch = scratch,
                       .pointers = NEW_RAW(scratch, Pointer, count),
                       .slot_of = arena_indices(scratch, count),
                       .new_phis = NEW(scratch, IndexVec, function->blocks.count),
                       .replacement = arena_indices(scratch, count),
                       .old_count = count};
  find_slots(&promoter);
  if (!find_accesses(&promoter))
    return;

  function->written_operands = NEW(arena, const ValueId *, function->instruction_end);
  for (ValueId id = function->argument_count; id < function->instruction_end; id++) {
    const IrValue *value = ir_value(function, id);
    function->written_operands[id] =
        arena_copy(arena, value->operands, value->operand_count * sizeof(ValueId));
  }
  place_phis(&promoter);
  rename_along_dominator_tree(&promoter);
  for (ValueId id = function->argument_count; id < function->values.count; id++) {
    IrValue *value = value_at(&promoter, id);
    for (uint32_t i = 0; i < value->operand_count; i++)
      value->operands[i] = resolved(&promoter, value->operands[i]);
  }
}
