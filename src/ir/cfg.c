// Dominators by Lengauer and Tarjan, natural loops, and an order of blocks that keeps each loop together.
#include "ir/ir.h"

typedef struct {
  IrFunction *function;
  IrBlock *blocks;
  Arena *arena, *scratch;
  IndexVec preorder, postorder;
  uint32_t *number; // each block's place in preorder, or NONE
  uint32_t *parent; // in the search tree, by preorder number
} Cfg;

static void search_depth_first(Cfg *cfg) {
  uint32_t count = cfg->function->blocks.count;
  uint32_t *next_edge = NEW(cfg->scratch, uint32_t, count);
  cfg->number = arena_indices(cfg->scratch, count);
  cfg->parent = NEW(cfg->scratch, uint32_t, count);
  IndexVec path = {NEW_RAW(cfg->scratch, BlockId, count), 0, count};
  cfg->preorder = (IndexVec){NEW_RAW(cfg->scratch, BlockId, count), 0, count};
  cfg->postorder = (IndexVec){NEW_RAW(cfg->scratch, BlockId, count), 0, count};
  cfg->number[0] = 0;
  PUSH(cfg->scratch, &cfg->preorder, 0);
  PUSH(cfg->scratch, &path, 0);
  while (path.count) {
    BlockId block = LAST(&path);
    const IndexVec *successors = &cfg->blocks[block].successors;
    if (next_edge[block] == successors->count) {
      PUSH(cfg->scratch, &cfg->postorder, POP(&path));
      continue;
    }
    // Last edge first, so that reverse postorder follows the text where it can.
    BlockId successor = successors->data[successors->count - ++next_edge[block]];
    cfg->blocks[successor].predecessors.capacity++;
    if (cfg->number[successor] != NONE)
      continue;
    cfg->number[successor] = cfg->preorder.count;
    cfg->parent[cfg->preorder.count] = cfg->number[block];
    PUSH(cfg->scratch, &cfg->preorder, successor);
    PUSH(cfg->scratch, &path, successor);
  }
  EACH(block, &cfg->preorder) {
    IndexVec *predecessors = &cfg->blocks[*block].predecessors;
    predecessors->data = NEW_RAW(cfg->arena, BlockId, predecessors->capacity);
  }
  EACH(block, &cfg->preorder)
    EACH(successor, &cfg->blocks[*block].successors) {
      PUSH(cfg->arena, &cfg->blocks[*successor].predecessors, *block);
    }
}

typedef struct {
  uint32_t *semi, *ancestor, *best;
  IndexVec path;
} Forest;

// The node with the least semidominator between `node` and its root, shortening the path as it goes.
static uint32_t best_above(Forest *forest, Arena *scratch, uint32_t node) {
  if (forest->ancestor[node] == NONE)
    return node;
  for (uint32_t at = node; forest->ancestor[forest->ancestor[at]] != NONE; at = forest->ancestor[at])
    PUSH(scratch, &forest->path, at);
  while (forest->path.count) {
    uint32_t at = POP(&forest->path), above = forest->ancestor[at];
    if (forest->semi[forest->best[above]] < forest->semi[forest->best[at]])
      forest->best[at] = forest->best[above];
    forest->ancestor[at] = forest->ancestor[above];
  }
  return forest->best[node];
}

static void find_dominators(Cfg *cfg) {
  Arena *scratch = cfg->scratch;
  uint32_t count = cfg->preorder.count;
  Forest forest = {
      NEW(scratch, uint32_t, count), arena_indices(scratch, count), NEW(scratch, uint32_t, count), {0}};
  uint32_t *dominator = NEW(scratch, uint32_t, count);
  uint32_t *bucket = arena_indices(scratch, count), *next_in_bucket = arena_indices(scratch, count);
  for (uint32_t node = 0; node < count; node++)
    forest.semi[node] = forest.best[node] = node;
  for (uint32_t node = count - 1; node > 0; node--) {
    EACH(predecessor, &cfg->blocks[cfg->preorder.data[node]].predecessors) {
      uint32_t best = best_above(&forest, scratch, cfg->number[*predecessor]);
      forest.semi[node] = MIN(forest.semi[node], forest.semi[best]);
    }
    next_in_bucket[node] = bucket[forest.semi[node]];
    bucket[forest.semi[node]] = node;
    uint32_t parent = forest.ancestor[node] = cfg->parent[node];
    for (uint32_t waiting = bucket[parent]; waiting != NONE; waiting = next_in_bucket[waiting]) {
      uint32_t best = best_above(&forest, scratch, waiting);
      dominator[waiting] = forest.semi[best] < forest.semi[waiting] ? best : parent;
    }
    bucket[parent] = NONE;
  }
  for (uint32_t node = 1; node < count; node++) {
    if (dominator[node] != forest.semi[node])
      dominator[node] = dominator[dominator[node]];
    cfg->blocks[cfg->preorder.data[node]].dominator = cfg->preorder.data[dominator[node]];
  }
}

// Gives each block an interval that holds those of the blocks it dominates.
static void number_dominator_tree(Cfg *cfg) {
  uint32_t *size = NEW(cfg->scratch, uint32_t, cfg->function->blocks.count);
  for (uint32_t node = cfg->preorder.count; node-- > 0;) {
    BlockId block = cfg->preorder.data[node];
    size[block]++;
    if (node)
      size[cfg->blocks[block].dominator] += size[block];
  }
  // Until its last child is placed, tree_leave is where a block's next child goes.
  EACH(id, &cfg->preorder) {
    IrBlock *block = &cfg->blocks[*id];
    if (block->dominator != NONE) {
      IrBlock *dominator = &cfg->blocks[block->dominator];
      block->dominator_depth = dominator->dominator_depth + 1;
      block->tree_enter = dominator->tree_leave;
      dominator->tree_leave += size[*id];
    }
    block->tree_leave = block->tree_enter + 1;
  }
}

static uint32_t outermost(uint32_t *outer, uint32_t loop) {
  while (outer[loop] != loop)
    loop = outer[loop] = outer[outer[loop]];
  return loop;
}

// Inner headers come first in postorder, so each walk back from the latches can step over finished loops.
static void find_loops(Cfg *cfg) {
  IrFunction *function = cfg->function;
  uint32_t *outer = NEW(cfg->scratch, uint32_t, cfg->preorder.count);
  IndexVec work = {0};
  EACH(header, &cfg->postorder) {
    EACH(latch, &cfg->blocks[*header].predecessors) {
      if (ir_dominates(function, *header, *latch))
        PUSH(cfg->scratch, &work, *latch);
    }
    if (!work.count)
      continue;
    uint32_t loop = function->loops.count;
    PUSH(cfg->arena, &function->loops, (IrLoop){.header = *header, .parent = NONE});
    cfg->blocks[*header].loop = outer[loop] = loop;
    while (work.count) {
      IrBlock *block = &cfg->blocks[POP(&work)];
      if (block->loop == NONE) {
        block->loop = loop;
      } else {
        uint32_t inner = outermost(outer, block->loop);
        if (inner == loop)
          continue;
        function->loops.data[inner].parent = outer[inner] = loop;
        block = &cfg->blocks[function->loops.data[inner].header];
      }
      EACH(predecessor, &block->predecessors)
        PUSH(cfg->scratch, &work, *predecessor);
    }
  }
}

// Reverse postorder, except that a loop reserves room for all its blocks when its header is placed.
static void order_blocks(Cfg *cfg) {
  IrFunction *function = cfg->function;
  IrLoop *loops = function->loops.data;
  uint32_t count = cfg->postorder.count, next_outside = 0;
  uint32_t *size = NEW(cfg->scratch, uint32_t, function->loops.count);
  uint32_t *next = NEW(cfg->scratch, uint32_t, function->loops.count);
  EACH(block, &cfg->postorder) {
    if (cfg->blocks[*block].loop != NONE)
      size[cfg->blocks[*block].loop]++;
  }
  for (uint32_t loop = 0; loop < function->loops.count; loop++)
    if (loops[loop].parent != NONE)
      size[loops[loop].parent] += size[loop];

  function->order = (IndexVec){NEW_RAW(cfg->arena, BlockId, count), count, count};
  for (uint32_t i = count; i-- > 0;) {
    BlockId id = cfg->postorder.data[i];
    IrBlock *block = &cfg->blocks[id];
    if (block->loop != NONE && loops[block->loop].header == id) {
      IrLoop *loop = &loops[block->loop];
      uint32_t *room = loop->parent == NONE ? &next_outside : &next[loop->parent];
      loop->depth = loop->parent == NONE ? 1 : loops[loop->parent].depth + 1;
      loop->first_position = next[block->loop] = *room;
      *room += size[block->loop];
      loop->last_position = *room - 1;
    }
    block->position = block->loop == NONE ? next_outside++ : next[block->loop]++;
    function->order.data[block->position] = id;
  }
}

static BlockId find_irreducible_entry(const IrFunction *function) {
  EACH(from, &function->order)
    EACH(to, &ir_block(function, *from)->successors) {
      if (ir_block(function, *to)->position <= ir_block(function, *from)->position &&
          !ir_dominates(function, *to, *from))
        return *to;
    }
  return NONE;
}

void ir_analyse_control_flow(IrFunction *function, Arena *arena, Arena *scratch) {
  Cfg cfg = {.function = function, .blocks = function->blocks.data, .arena = arena, .scratch = scratch};
  EACH(block, &function->blocks)
    block->position = block->dominator = block->loop = NONE;
  search_depth_first(&cfg);
  if (cfg.preorder.count > 1)
    find_dominators(&cfg);
  number_dominator_tree(&cfg);
  find_loops(&cfg);
  order_blocks(&cfg);
  function->irreducible_entry = find_irreducible_entry(function);
}
