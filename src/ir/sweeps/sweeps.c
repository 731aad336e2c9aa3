// Follows each path to an instruction, and asks the question at its end. Paths are told apart only where they
// differ in an access or an index; elsewhere a path goes from a block's dominator straight to the block.
#include "ir/sweeps/sweeps.h"

#include "ir/sweeps/path.h"

enum { MAX_PATH_LENGTH = 150, MAX_ACCESSES = 48, MAX_STRETCHES = 12 };

// What one access has been over.
typedef struct {
  uint32_t index; // among those of the question
  BlockId block;
  uint32_t loop;          // NONE if it runs at most once
  Linear address, passed; // in its loop's last iteration
  int64_t size, stride;
  bool is_before_end; // within its block
} Span;

typedef struct {
  Linear first, end;
} Stretch;

typedef struct Explorer Explorer;
struct Explorer {
  Sweeps *sweeps;
  uint32_t region;
  ValueId target;
  IndexVec accesses;
  bool (*holds)(Explorer *); // at the end of a path
  uint64_t marked;           // a bit for each access: that it may hit, or that it is one of the earlier

  const IrFunction *function;
  Arena arena;
  Path path;
  IndexVec *next; // of each block: those that paths go on to
  bool *takes_edges;
  IndexVec blocks; // of the path
  VEC(Span) spans;
};

static const IrType *type_of_access(const IrFunction *function, ValueId id) {
  const IrValue *access = ir_value(function, id);
  return access->op == OP_STORE ? ir_operand(function, access, 0)->type : access->type;
}

static uint32_t loop_of(const IrFunction *function, ValueId id) {
  return ir_block(function, ir_value(function, id)->block)->loop;
}

static bool is_in_region(const IrFunction *function, ValueId access, uint32_t region) {
  uint32_t loop = loop_of(function, access);
  return loop == region || (loop != NONE && function->loops.data[loop].parent == region);
}

bool sweeps_region(const IrFunction *function, ValueId access, ValueId instruction, uint32_t *region) {
  BlockId block = ir_value(function, instruction)->block;
  *region = loop_of(function, access);
  if (*region != NONE && !ir_loop_contains(function, &function->loops.data[*region], block))
    *region = function->loops.data[*region].parent;
  return *region == NONE || ir_loop_contains(function, &function->loops.data[*region], block);
}

static bool is_worth_a_fork(const Explorer *explorer, BlockId id) {
  const IrFunction *function = explorer->function;
  const IrBlock *join = ir_block(function, id);
  if (!is_in_region(function, join->instructions.data[0], explorer->region) ||
      (join->loop != explorer->region && !ir_loop_headed_by(function, id)))
    return false;
  for (const ValueId *phi = join->instructions.data; ir_value(function, *phi)->op == OP_PHI; phi++)
    if (!type_is_fp(ir_value(function, *phi)->type))
      return true;
  EACH(access, &explorer->accesses) {
    uint32_t position = ir_block(function, ir_value(function, *access)->block)->position;
    if (position > ir_block(function, join->dominator)->position && position < join->position)
      return true;
  }
  return false;
}

static void find_ways(Explorer *explorer) {
  const IrFunction *function = explorer->function;
  BlockId end = ir_value(function, explorer->target)->block;
  for (uint32_t position = ir_block(function, end)->position; position > 0; position--) {
    BlockId id = function->order.data[position];
    const IrBlock *block = ir_block(function, id);
    if (id != end && !explorer->next[id].count)
      continue;
    uint32_t entries = 0;
    EACH(from, &block->predecessors)
      entries += ir_block(function, *from)->position < position;
    explorer->takes_edges[id] = entries == 1 || is_worth_a_fork(explorer, id);
    if (!explorer->takes_edges[id])
      PUSH(&explorer->arena, &explorer->next[block->dominator], id);
    EACH(from, &block->predecessors) {
      if (explorer->takes_edges[id] && ir_block(function, *from)->position < position)
        PUSH(&explorer->arena, &explorer->next[*from], id);
    }
  }
  explorer->path.known.steps += ir_block(function, end)->position;
}

static Linear address_of(Explorer *explorer, ValueId id) {
  const IrValue *access = ir_value(explorer->function, id);
  return path_form(&explorer->path, access->operands[access->op == OP_STORE], READ_WRAPPED);
}

// A loop's addresses are found as it is entered, so that they rest on nothing that only its last iteration
// knows.
static void add_spans(Explorer *explorer, BlockId id, uint32_t loop, Linear passed) {
  const IrFunction *function = explorer->function;
  for (uint32_t i = 0; i < explorer->accesses.count; i++) {
    ValueId access = explorer->accesses.data[i];
    BlockId block = ir_value(function, access)->block;
    if (loop == NONE ? block != id : loop_of(function, access) != loop)
      continue;
    Span span = {i,
                 block,
                 loop,
                 address_of(explorer, access),
                 passed,
                 (int64_t)type_store_size(type_of_access(function, access)),
                 .is_before_end = block != ir_value(function, explorer->target)->block ||
                                  ir_comes_first(function, access, explorer->target)};
    if (loop != NONE) {
      span.address.is_lost |= !path_is_steady(&explorer->path, &span.address, loop);
      span.stride = linear_factor(&span.address, explorer->path.iterations[loop]);
    }
    PUSH(&explorer->arena, &explorer->spans, span);
  }
}

static bool explore(Explorer *explorer, BlockId id) {
  Path *path = &explorer->path;
  uint32_t loop = ir_block(explorer->function, id)->loop, spans = explorer->spans.count;
  if (explorer->blocks.count == MAX_PATH_LENGTH || (int64_t)path->known.steps > explorer->sweeps->budget)
    return false;
  PUSH(&explorer->arena, &explorer->blocks, id);
  if (ir_loop_headed_by(explorer->function, id)) {
    Linear passed = path_enter_loop(path, loop);
    if (loop != explorer->region)
      add_spans(explorer, id, loop, passed);
  }
  if (loop == explorer->region)
    add_spans(explorer, id, NONE, (Linear){.is_lost = true});
  bool holds = explorer->next[id].count || explorer->holds(explorer);
  for (uint32_t i = 0; holds && i < explorer->next[id].count; i++) {
    BlockId next = explorer->next[id].data[i];
    PathMark mark = path_mark(path);
    bool is_possible = !explorer->takes_edges[next] || path_take_edge(path, id, next);
    path->came_from[next] = explorer->takes_edges[next] ? id : NONE;
    holds = !is_possible || explore(explorer, next);
    path->came_from[next] = NONE;
    path_take_back(path, mark);
  }
  explorer->spans.count = spans;
  explorer->blocks.count--;
  return holds;
}

static bool holds_on_all_paths(Explorer *explorer) {
  const IrFunction *function = explorer->function = explorer->sweeps->places->function;
  Arena *arena = &explorer->arena;
  if (explorer->accesses.count > MAX_ACCESSES || explorer->sweeps->budget <= 0)
    return false;
  explorer->path = (Path){.function = function,
                          .oracle = explorer->sweeps->oracle,
                          .known = {.arena = arena, .steps = function->blocks.count},
                          .came_from = arena_indices(arena, function->blocks.count),
                          .iterations = NEW(arena, uint32_t, function->loops.count)};
  explorer->next = NEW(arena, IndexVec, function->blocks.count);
  explorer->takes_edges = NEW(arena, bool, function->blocks.count);
  find_ways(explorer);
  bool holds = explore(explorer, 0);
  explorer->sweeps->budget -= (int64_t)explorer->path.known.steps;
  arena_free(arena);
  return holds;
}

// Whether the access must have run, or may have, in its loop's last iteration.
static bool ran_last(const Explorer *explorer, const Span *span, bool must) {
  const IrFunction *function = explorer->function;
  EACH(block, &explorer->blocks) {
    if (*block == span->block)
      return span->is_before_end;
    if (!must && span->loop != NONE &&
        ir_loop_contains(function, &function->loops.data[span->loop], *block) &&
        ir_block(function, *block)->position > ir_block(function, span->block)->position)
      return true;
  }
  return false;
}

// Calls `holds` for the address of any one time that the access has run.
static bool holds_each_time(Explorer *explorer, const Span *span,
                            bool (*holds)(Explorer *, const Span *, Linear)) {
  Path *path = &explorer->path;
  if (ran_last(explorer, span, false) && !holds(explorer, span, span->address))
    return false;
  if (span->loop == NONE)
    return true;
  PathMark mark = path_mark(path);
  uint32_t last = path->iterations[span->loop];
  Linear back =
      linear_minus(path_new_count(path, linear_plus(linear_unknown(last), -1)), linear_unknown(last));
  assume_not_negative(&path->known, linear_add(&span->passed, linear_factor(&span->passed, last), &back));
  bool result = holds(explorer, span, linear_add(&span->address, span->stride, &back));
  path_take_back(path, mark);
  return result;
}

static bool is_apart_from_target(Explorer *explorer, const Span *span, Linear address) {
  Path *path = &explorer->path;
  Linear ahead = linear_minus(address, address_of(explorer, explorer->target));
  int64_t size = (int64_t)type_store_size(type_of_access(explorer->function, explorer->target));
  PathMark mark = path_mark(path);
  assume_not_negative(&path->known, linear_plus(ahead, span->size - 1));
  bool is_apart = proves_not_negative(&path->known, linear_plus(ahead, -size));
  path_take_back(path, mark);
  return is_apart;
}

static bool mark_hits(Explorer *explorer) {
  address_of(explorer, explorer->target);
  EACH(span, &explorer->spans) {
    if (!(explorer->marked >> span->index & 1) && !holds_each_time(explorer, span, is_apart_from_target))
      explorer->marked |= UINT64_C(1) << span->index;
  }
  return explorer->marked != bit_mask(explorer->accesses.count);
}

static bool has_plain_size(const IrFunction *function, ValueId access) {
  const IrType *type = type_of_access(function, access);
  return type->kind <= TYPE_POINTER && type->bits && type->bits % 8 == 0 && !type->is_scalable &&
         !(ir_value(function, access)->flags & FLAG_VOLATILE);
}

static ValueId object_of(const Sweeps *sweeps, ValueId access) {
  return place_of_access(sweeps->places, ir_value(sweeps->places->function, access)).object;
}

static bool can_compare(const Sweeps *sweeps, uint32_t region, ValueId access, ValueId model) {
  const IrFunction *function = sweeps->places->function;
  return is_in_region(function, access, region) && has_plain_size(function, access) &&
         has_plain_size(function, model) && object_of(sweeps, access) == object_of(sweeps, model);
}

void sweeps_keep_hits(Sweeps *sweeps, uint32_t region, ValueId load, IndexVec *stores) {
  EACH(store, stores) {
    if (!can_compare(sweeps, region, *store, load))
      return;
  }
  Explorer explorer = {sweeps, region, load, *stores, mark_hits, .marked = 0};
  if (!stores->count || !holds_on_all_paths(&explorer))
    return;
  stores->count = 0;
  for (uint64_t left = explorer.marked; left; left &= left - 1)
    stores->data[stores->count++] = stores->data[__builtin_ctzll(left)];
}

bool sweeps_find_hits(Sweeps *sweeps, uint32_t region, ValueId load, uint32_t first_position,
                      IndexVec *stores, Arena *arena) {
  const IrFunction *function = sweeps->places->function;
  const IrValue *value = ir_value(function, load);
  ValueId object = object_of(sweeps, load);
  uint32_t last_position = ir_end_within(function, value->block, region);
  for (uint32_t position = first_position; position <= last_position; position++)
    EACH(id, &ir_block(function, function->order.data[position])->instructions) {
      const IrValue *write = ir_value(function, *id);
      if (--sweeps->budget < 0)
        return false;
      if (!may_write(sweeps->places, write, (Place){object, NONE, 0, 0}, value->type))
        continue;
      if (write->op != OP_STORE || !can_compare(sweeps, region, *id, load))
        return false;
      PUSH(arena, stores, *id);
    }
  sweeps_keep_hits(sweeps, region, load, stores);
  return true;
}

static bool is_earlier(const Explorer *explorer, const Span *span) {
  return explorer->marked >> span->index & 1;
}

static bool is_regular(const Explorer *explorer, const Span *span) {
  const IrFunction *function = explorer->function;
  return span->loop != NONE && span->stride && !span->address.is_lost && !is_earlier(explorer, span) &&
         ir_runs_in_each_iteration(function, &function->loops.data[span->loop], span->block);
}

// Whether the span, and those of its loop that follow it in memory, leave no gap before its next iteration.
static bool fills_stride(const Explorer *explorer, const Span *first, bool *all_ran_last) {
  int64_t width = MAX(first->stride, -first->stride), reach = 0;
  *all_ran_last = true;
  for (int64_t before = -1; reach < width && reach > before;) {
    before = reach;
    EACH(span, &explorer->spans) {
      Linear offset = linear_minus(span->address, first->address);
      if (span->loop != first->loop || offset.is_lost || offset.count || offset.constant != reach ||
          reach >= width || !is_regular(explorer, span))
        continue;
      reach += span->size;
      *all_ran_last &= ran_last(explorer, span, true);
    }
  }
  return reach >= width;
}

static uint32_t find_stretches(const Explorer *explorer, Stretch stretches[MAX_STRETCHES]) {
  uint32_t count = 0;
  EACH(span, &explorer->spans) {
    bool all_ran_last;
    if (count == MAX_STRETCHES || span->address.is_lost || is_earlier(explorer, span))
      continue;
    if (!span->stride && ran_last(explorer, span, true))
      stretches[count++] = (Stretch){span->address, linear_plus(span->address, span->size)};
    if (!is_regular(explorer, span) || !fills_stride(explorer, span, &all_ran_last))
      continue;
    Linear last = linear_unknown(explorer->path.iterations[span->loop]);
    Linear start = linear_add(&span->address, -span->stride, &last);
    stretches[count++] = span->stride > 0
                             ? (Stretch){start, linear_plus(span->address, all_ran_last ? span->stride : 0)}
                             : (Stretch){linear_plus(span->address, all_ran_last ? 0 : -span->stride),
                                         linear_plus(start, -span->stride)};
  }
  return count;
}

// Supposes in turn that the element lies before the first stretch and after it.
static bool is_in_some(Path *path, Linear element, int64_t size, const Stretch *stretches, uint32_t count) {
  if (!count)
    return false;
  Linear inside[] = {linear_minus(element, stretches->first),
                     linear_plus(linear_minus(stretches->end, element), -size)};
  if (!linear_is_multiple(&inside[0], size) || !linear_is_multiple(&inside[1], size))
    return is_in_some(path, element, size, stretches + 1, count - 1);
  for (int side = 0; side < 2; side++) {
    if (proves_not_negative(&path->known, inside[side]))
      continue;
    PathMark mark = path_mark(path);
    assume_not_negative(&path->known, linear_plus(linear_times(inside[side], -1), -size));
    bool is_in = is_in_some(path, element, size, stretches + 1, count - 1);
    path_take_back(path, mark);
    if (!is_in)
      return false;
  }
  return true;
}

static bool is_covered(Explorer *explorer, const IrType *type, Linear address) {
  Path *path = &explorer->path;
  Stretch stretches[MAX_STRETCHES];
  uint32_t count = find_stretches(explorer, stretches);
  PathMark mark = path_mark(path);
  Linear lane = type->lanes ? path_new_count(path, linear_constant(type->lanes - 1)) : linear_constant(0);
  bool is_in =
      is_in_some(path, linear_add(&address, type->bits / 8, &lane), type->bits / 8, stretches, count) ||
      proves_not_negative(&path->known, linear_constant(-1));
  path_take_back(path, mark);
  return is_in;
}

static bool covers_target(Explorer *explorer) {
  return is_covered(explorer, type_of_access(explorer->function, explorer->target),
                    address_of(explorer, explorer->target));
}

static bool are_alike(const Sweeps *sweeps, uint32_t region, IndexVec accesses, ValueId model) {
  const IrFunction *function = sweeps->places->function;
  EACH(access, &accesses) {
    if (!can_compare(sweeps, region, *access, model) ||
        type_of_access(function, *access)->scalar != type_of_access(function, model)->scalar)
      return false;
  }
  return accesses.count;
}

bool sweeps_cover(Sweeps *sweeps, uint32_t region, ValueId load, IndexVec accesses) {
  return are_alike(sweeps, region, accesses, load) &&
         holds_on_all_paths(&(Explorer){sweeps, region, load, accesses, covers_target, .marked = 0});
}

static bool is_repeated(Explorer *explorer, const Span *span, Linear address) {
  return is_covered(explorer, type_of_access(explorer->function, explorer->accesses.data[span->index]),
                    address);
}

static bool repeats_earlier(Explorer *explorer) {
  EACH(span, &explorer->spans) {
    if (is_earlier(explorer, span) && !holds_each_time(explorer, span, is_repeated))
      return false;
  }
  Stretch stretches[MAX_STRETCHES];
  for (uint32_t i = find_stretches(explorer, stretches); i-- > 0;)
    assume_not_negative(&explorer->path.known, linear_minus(stretches[i].first, stretches[i].end));
  return proves_not_negative(&explorer->path.known, linear_constant(-1));
}

bool sweeps_repeat(Sweeps *sweeps, uint32_t region, ValueId instruction, IndexVec earlier, IndexVec later) {
  ValueId all[MAX_ACCESSES];
  if (!later.count || earlier.count + later.count > MAX_ACCESSES)
    return false;
  for (uint32_t i = 0; i < earlier.count + later.count; i++)
    all[i] = i < earlier.count ? earlier.data[i] : later.data[i - earlier.count];
  IndexVec accesses = {all, earlier.count + later.count, MAX_ACCESSES};
  return are_alike(sweeps, region, accesses, later.data[0]) &&
         holds_on_all_paths(&(Explorer){sweeps, region, instruction, accesses, repeats_earlier,
                                        .marked = bit_mask(earlier.count)});
}
