// Finds a phi's chain: all that depends on it within one iteration and leads back to it. A value depends on
// its operands, and a phi also on the branches that pick its edge, so no influence is missed.
#include "analysis/recurrences/cycle.h"

#include "ir/counter.h"
#include "ir/print.h"

#include <stdlib.h>

enum { MAX_COMPARED_DEPTH = 5, MAX_SOURCES = 128 };
// Each phi's search is linear in its loop, so a budget keeps thousands of them from taking quadratic time.
enum { BASE_STEPS = 2000000, STEPS_PER_VALUE = 40 };

bool cycle_is_out_of_steps(const Cycle *cycle) {
  return cycle->steps > BASE_STEPS + (uint64_t)STEPS_PER_VALUE * cycle->function->values.count;
}

static bool is_pure(const IrValue *value) {
  return !(value->flags & FLAG_EFFECTS) && value->op != OP_PHI && value->op != OP_ALLOCA &&
         value->op != OP_FREEZE && value->op != OP_CALL && value->op != OP_OTHER;
}

void cycle_enter_loop(Cycle *cycle, const IrLoop *loop) {
  const IrFunction *function = cycle->function;
  cycle->loop = loop;
  cycle->loop_writes_memory = cycle->loop_may_interact = false;
  uint32_t state_count = 0;
  for (uint32_t position = loop->first_position; position <= loop->last_position; position++) {
    const IrBlock *block = ir_block(function, function->order.data[position]);
    bool continues =
        position > loop->first_position && block->predecessors.count == 1 && !ir_is_partial(function);
    uint32_t state = continues
                         ? cycle->memory_state[LAST(&ir_block(function, block->dominator)->instructions)]
                         : ++state_count;
    EACH(id, &block->instructions) {
      const IrValue *value = cycle_value(cycle, *id);
      bool is_fixed = is_pure(value);
      for (uint32_t i = 0; is_fixed && i < value->operand_count; i++)
        is_fixed = is_invariant(cycle, value->operands[i]);
      cycle->invariant_in[*id] = is_fixed ? loop->header : NONE;
      cycle->memory_state[*id] = state = has_side_effect(value) ? ++state_count : state;
      cycle->loop_writes_memory |= has_side_effect(value);
      cycle->loop_may_interact |=
          has_side_effect(value) && (value->op != OP_STORE || (value->flags & FLAG_VOLATILE));
      cycle->steps++;
    }
  }
}

typedef struct {
  Cycle *cycle;
  uint32_t *marks;
  IndexVec work, fed;
} Spread;

static void spread_to(Spread *spread, ValueId id, ValueId steered_by) {
  Cycle *cycle = spread->cycle;
  bool is_new = spread->marks[id] != cycle->mark;
  if (spread->marks == cycle->depends && (is_new || cycle->steered_by[id] == NONE))
    cycle->steered_by[id] = steered_by;
  if (is_new && is_header_phi(cycle, id)) {
    PUSH(cycle->scratch, &spread->fed, id);
  } else if (is_new) {
    spread->marks[id] = cycle->mark;
    PUSH(cycle->scratch, &spread->work, id);
  }
}

// Marks what depends on the phi within one iteration, and returns the other header phis that it feeds.
static IndexVec mark_dependants(Cycle *cycle, IndexVec work, uint32_t *marks, bool follows_branches) {
  Spread spread = {cycle, marks, work, {0}};
  while (spread.work.count && !cycle_is_out_of_steps(cycle)) {
    ValueId id = POP(&spread.work);
    const IrValue *value = cycle_value(cycle, id);
    IndexVec users = users_of(&cycle->uses, id);
    cycle->steps += users.count;
    EACH(user, &users) {
      if (in_loop(cycle, *user))
        spread_to(&spread, *user, NONE);
    }
    if (follows_branches && (value->op == OP_BRANCH || value->op == OP_SWITCH)) {
      IndexVec picked = cycle_steering(cycle, id).phis;
      EACH(phi, &picked)
        spread_to(&spread, *phi, value->operands[0]);
    }
  }
  return spread.fed;
}

// Follows the phi through the other header phis, iteration by iteration, to see if it comes back.
static ValueId find_coupling(Cycle *cycle, IndexVec fed, bool follows_branches) {
  ValueId first = NONE;
  while (fed.count) {
    IndexVec work = {0};
    EACH(id, &fed) {
      if (*id == cycle->phi && first != NONE)
        return first;
      if (*id != cycle->phi && cycle->seen[*id] != cycle->mark) {
        cycle->seen[*id] = cycle->mark;
        PUSH(cycle->scratch, &work, *id);
      }
    }
    first = first == NONE && work.count ? work.data[0] : first;
    fed = mark_dependants(cycle, work, cycle->seen, follows_branches);
  }
  return NONE;
}

// What a phi's next value may be computed from, in any number of iterations.
typedef struct {
  bool has_other_phi, has_join;
} Sources;

// Branches matter only through the joins that they pick, and most phis rest on none.
static Sources sources_of(Cycle *cycle, ValueId phi) {
  ValueId found[MAX_SOURCES] = {phi};
  uint32_t count = 1, mark = cycle->walked[phi] = ++cycle->walk;
  Sources sources = {0}, anything = {true, true};
  for (uint32_t next = 0; next < count; next++) {
    const IrValue *value = cycle_value(cycle, found[next]);
    if (value->op == OP_PHI &&
        (!is_header_phi(cycle, found[next]) || phi_next(cycle->function, cycle->loop, value) == NONE))
      return anything;
    sources.has_other_phi |= next && value->op == OP_PHI;
    for (uint32_t i = 0; i < value->operand_count; i++) {
      ValueId operand = value->operands[i];
      if (is_invariant(cycle, operand) || cycle->walked[operand] == mark)
        continue;
      if (count == MAX_SOURCES)
        return anything;
      cycle->walked[found[count++] = operand] = mark;
    }
  }
  return sources;
}

static void add_to_chain(Cycle *cycle, ValueId id) {
  if (!depends_on_phi(cycle, id) || in_chain(cycle, id))
    return;
  cycle->in_chain[id] = cycle->mark;
  PUSH(cycle->scratch, &cycle->chain, id);
}

static int compare_keys(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

static void sort_chain(Cycle *cycle) {
  uint64_t *keys = NEW_RAW(cycle->scratch, uint64_t, cycle->chain.count);
  for (uint32_t i = 0; i < cycle->chain.count; i++)
    keys[i] = (uint64_t)cycle->rank[cycle->chain.data[i]] << 32 | cycle->chain.data[i];
  qsort(keys, cycle->chain.count, sizeof *keys, compare_keys);
  for (uint32_t i = 0; i < cycle->chain.count; i++)
    cycle->place[cycle->chain.data[i] = (ValueId)keys[i]] = i;
}

void cycle_trace(Cycle *cycle, ValueId id) {
  const IrValue *phi = cycle_value(cycle, id);
  cycle->phi = id;
  cycle->next = phi_next(cycle->function, cycle->loop, phi);
  cycle->depends[id] = ++cycle->mark;
  cycle->steered_by[id] = NONE;
  IndexVec work = {0};
  PUSH(cycle->scratch, &work, id);
  Sources sources = sources_of(cycle, id);
  IndexVec fed = mark_dependants(cycle, work, cycle->depends, sources.has_join);
  cycle->coupled_by = sources.has_other_phi ? find_coupling(cycle, fed, sources.has_join) : NONE;

  cycle->chain = (IndexVec){0};
  for (uint32_t i = 0; i < phi->operand_count; i++)
    if (comes_from_latch(cycle, phi, i))
      add_to_chain(cycle, phi->operands[i]);
  if (cycle->steered_by[id] != NONE)
    add_to_chain(cycle, id);
  for (uint32_t next = 0; next < cycle->chain.count; next++) {
    ValueId member = cycle->chain.data[next];
    const IrValue *value = cycle_value(cycle, member);
    for (uint32_t i = 0; member != id && i < value->operand_count; i++)
      add_to_chain(cycle, value->operands[i]);
    if (cycle->steered_by[member] != NONE)
      add_to_chain(cycle, cycle->steered_by[member]);
  }
  sort_chain(cycle);
}

static bool same_to_depth(const Cycle *cycle, ValueId a, ValueId b, int depth) {
  const IrValue *left = cycle_value(cycle, a), *right = cycle_value(cycle, b);
  if (a == b)
    return true;
  bool is_stable =
      is_pure(left) ||
      (left->op == OP_LOAD && !((left->flags | right->flags) & FLAG_VOLATILE) && in_loop(cycle, a) &&
       in_loop(cycle, b) && (!cycle->loop_writes_memory || cycle->memory_state[a] == cycle->memory_state[b]));
  if (!depth || !is_stable || left->op != right->op || left->type != right->type || left->block == NONE ||
      right->block == NONE || left->operand_count != right->operand_count || left->operand_count > 4 ||
      left->predicate != right->predicate || left->op == OP_SHUFFLE || left->index != right->index)
    return false;
  size_t address_size = sizeof(Address) + left->operand_count * sizeof(int64_t);
  if (left->op == OP_GEP &&
      (!left->address || !right->address || memcmp(left->address, right->address, address_size) != 0))
    return false;
  for (uint32_t i = 0; i < left->operand_count; i++)
    if (!same_to_depth(cycle, left->operands[i], right->operands[i], depth - 1))
      return false;
  return true;
}

bool cycle_same_value(const Cycle *cycle, ValueId a, ValueId b) {
  return same_to_depth(cycle, a, b, MAX_COMPARED_DEPTH);
}

ValueId cycle_unwidened(const Cycle *cycle, ValueId id) {
  const IrValue *value = cycle_value(cycle, id);
  return value->op == OP_ZEXT || value->op == OP_SEXT || value->op == OP_FPEXT ? value->operands[0] : id;
}

void raise_obstacle(const Cycle *cycle, Obstacle *obstacle, Remedy remedy, const char *format, ...) {
  if (obstacle->remedy >= remedy)
    return;
  va_list arguments;
  va_start(arguments, format);
  *obstacle = (Obstacle){remedy, str_vformat(cycle->arena, format, arguments)};
  va_end(arguments);
}

const char *cycle_name(const Cycle *cycle, ValueId id) {
  const IrValue *value = cycle_value(cycle, id);
  if (value->block == NONE || value->name)
    return str_copy(cycle->scratch, ir_describe_value(cycle->scratch, value)).data;
  return value->op == OP_STORE      ? "a store"
         : value->flags & FLAG_CALL ? "a call"
         : value->op == OP_RET      ? "the return"
                                    : "a branch";
}

// Whether all paths to this predecessor of `join` take the edge from `fork` to `arm`.
static bool comes_through(const IrFunction *function, BlockId fork, BlockId arm, BlockId predecessor,
                          BlockId join) {
  if (arm == join)
    return predecessor == fork;
  return ir_block(function, arm)->predecessors.count == 1 && ir_dominates(function, arm, predecessor);
}

bool cycle_choice(const Cycle *cycle, ValueId id, Choice *choice) {
  const IrFunction *function = cycle->function;
  const IrValue *value = cycle_value(cycle, id);
  if (value->op == OP_SELECT) {
    *choice = (Choice){value->operands[0], value->operands[1], value->operands[2]};
    return true;
  }
  if (value->op != OP_PHI || value->operand_count != 2 || is_header_phi(cycle, id))
    return false;
  BlockId fork = ir_block(function, value->block)->dominator;
  const IrValue *branch = ir_terminator(function, fork);
  const BlockId *arms = ir_block(function, fork)->successors.data;
  for (uint32_t i = 0; i < 2 && branch->op == OP_BRANCH && branch->operand_count; i++)
    if (comes_through(function, fork, arms[0], value->incoming[i], value->block) &&
        comes_through(function, fork, arms[1], value->incoming[!i], value->block)) {
      *choice = (Choice){branch->operands[0], value->operands[i], value->operands[!i]};
      return true;
    }
  return false;
}
