// What the branches on a path, and the tests that a loop has passed so far, say of its integers.
#include "ir/sweeps/path.h"

// No loop is taken to run two to this many times, which would take years.
enum { ITERATION_BITS = 56, MAX_COMPARES = 4 };

typedef struct {
  ValueId left, right;
  unsigned predicate;
} Compare;

typedef struct {
  Compare all[MAX_COMPARES];
  uint32_t count;
  int budget;
} Compares;

// Gathers the compares that hold if a condition has this truth.
static void gather(const Path *path, ValueId id, bool truth, Compares *compares) {
  const IrFunction *function = path->function;
  const IrValue *value = ir_value(function, id);
  if (--compares->budget < 0 || compares->count == MAX_COMPARES)
    return;
  if (value->op == OP_ICMP && ir_operand(function, value, 0)->type->bits <= 64)
    compares->all[compares->count++] =
        (Compare){value->operands[0], value->operands[1], value->predicate ^ (truth ? 0U : CMP_ORDERED)};
  for (uint32_t i = 0; (value->op == OP_AND || value->op == OP_OR) && i < 2; i++) {
    bool neutral = value->op == OP_AND;
    if (truth == neutral || path_truth(path, value->operands[!i]) == neutral)
      gather(path, value->operands[i], truth, compares);
  }
}

static Compares compares_of_edge(const Path *path, BlockId from, BlockId to) {
  const IrValue *branch = ir_terminator(path->function, from);
  const BlockId *targets = ir_block(path->function, from)->successors.data;
  Compares compares = {.budget = 2 * MAX_COMPARES};
  if (branch->op == OP_BRANCH && branch->operand_count && targets[0] != targets[1])
    gather(path, branch->operands[0], targets[0] == to, &compares);
  return compares;
}

static Reading reading_of(Compare compare) {
  return compare.predicate & CMP_SIGNED ? READ_SIGNED : READ_UNSIGNED;
}

// Of the two sides as the compare reads them. For equality their bits will do, if they cannot wrap apart.
static Linear difference_of(Path *path, Compare compare) {
  const IrType *type = ir_value(path->function, compare.left)->type;
  if (predicate_is_equality(compare.predicate) || type->kind == TYPE_POINTER) {
    Linear difference = linear_minus(path_form(path, compare.left, READ_WRAPPED),
                                     path_form(path, compare.right, READ_WRAPPED));
    if (type->bits && path_fits(path, difference, type->bits, READ_SIGNED) &&
        predicate_is_equality(compare.predicate))
      return difference;
    if (type->kind == TYPE_POINTER)
      return (Linear){.is_lost = true};
  }
  Linear left = path_form(path, compare.left, reading_of(compare));
  return linear_minus(left, path_form(path, compare.right, reading_of(compare)));
}

// False if the form must be negative.
static bool require(Path *path, Linear form) {
  bool is_possible = !proves_not_negative(&path->known, linear_plus(linear_times(form, -1), -1));
  assume_not_negative(&path->known, form);
  return is_possible;
}

static bool take_compare(Path *path, Compare compare) {
  Linear difference = difference_of(path, compare);
  Linear sides[] = {difference, linear_times(difference, -1)};
  unsigned outcomes = compare.predicate & CMP_ORDERED;
  for (int side = 0; side < 2; side++) {
    bool is_sure = !(outcomes & (side ? CMP_GREATER : CMP_LESS)) ||
                   (outcomes == (CMP_LESS | CMP_GREATER) && proves_not_negative(&path->known, sides[side]));
    if (is_sure && !(outcomes & CMP_EQUAL))
      return require(path, linear_plus(sides[side], -1));
    if (is_sure && !require(path, sides[side]))
      return false;
  }
  return true;
}

bool path_take_edge(Path *path, BlockId from, BlockId to) {
  Compares compares = compares_of_edge(path, from, to);
  for (uint32_t i = 0; i < compares.count; i++)
    if (!take_compare(path, compares.all[i]))
      return false;
  return true;
}

// A difference that starts on one side of zero, and cannot step over it, stays there until the loop ends.
static void keep_to_side(Path *path, Compare compare, uint32_t loop) {
  Linear iteration = linear_unknown(path->iterations[loop]);
  Linear gap =
      linear_minus(path_form(path, compare.left, READ_WRAPPED), path_form(path, compare.right, READ_WRAPPED));
  int64_t step = linear_factor(&gap, path->iterations[loop]);
  gap = linear_times(gap, step > 0 ? -1 : 1);
  step = MAX(step, -step);
  if (step && path_is_steady(path, &gap, loop) && linear_is_multiple(&gap, step) &&
      proves_not_negative(&path->known, linear_add(&gap, step, &iteration)))
    assume_not_negative(&path->known, gap);
}

// The room that a counter on the left has while it passes the test; lost unless it runs towards its bound and
// cannot wrap before it gets there.
static Linear room_of_counter(Path *path, Compare compare, uint32_t loop) {
  const IrType *type = ir_value(path->function, compare.left)->type;
  Reading reading = reading_of(compare);
  Linear counter = path_form(path, compare.left, READ_WRAPPED),
         iteration = linear_unknown(path->iterations[loop]);
  int64_t step = linear_factor(&counter, path->iterations[loop]);
  int sign = compare.predicate & CMP_LESS ? 1 : -1, strictness = !(compare.predicate & CMP_EQUAL);
  if (step * sign <= 0 || type->kind == TYPE_POINTER)
    return (Linear){.is_lost = true};
  Linear bound = path_form(path, compare.right, reading), exact;
  if (path_form_by_flags(path, compare.left, reading, &exact))
    counter = exact;
  else if (!path_fits(path, linear_add(&counter, -step, &iteration), type->bits, reading) ||
           !path_fits(path, linear_plus(bound, step - (Wide)sign * strictness), type->bits, reading))
    return (Linear){.is_lost = true};
  Linear room = linear_plus(linear_times(linear_minus(bound, counter), sign), -strictness);
  return path_is_steady(path, &room, loop) && !linear_factor(&bound, path->iterations[loop])
             ? room
             : (Linear){.is_lost = true};
}

// `room` held for the iteration before this one, if there was any.
static Linear learn_from_test(Path *path, Compare compare, uint32_t loop) {
  if ((compare.predicate & CMP_ORDERED) == (CMP_LESS | CMP_GREATER))
    keep_to_side(path, compare, loop);
  if (predicate_is_equality(compare.predicate))
    return (Linear){.is_lost = true};
  Linear room = room_of_counter(path, compare, loop), iteration = linear_unknown(path->iterations[loop]);
  if (room.is_lost)
    room = room_of_counter(path, (Compare){compare.right, compare.left, predicate_swapped(compare.predicate)},
                           loop);
  int64_t step = linear_factor(&room, path->iterations[loop]);
  Linear before = linear_plus(room, -step);
  if (proves_not_negative(&path->known, linear_add(&before, -step, &iteration)))
    assume_not_negative(&path->known, before);
  return room;
}

Linear path_enter_loop(Path *path, uint32_t index) {
  const IrFunction *function = path->function;
  const IrLoop *loop = &function->loops.data[index];
  Linear passed = {.is_lost = true};
  path->iterations[index] =
      path_new_count(path, linear_constant((Wide)1 << ITERATION_BITS)).summands[0].unknown;
  for (uint32_t position = loop->first_position; position <= loop->last_position; position++) {
    BlockId block = function->order.data[position];
    const IndexVec *targets = &ir_block(function, block)->successors;
    if (targets->count != 2 || ir_block(function, block)->loop != index)
      continue;
    bool stays_if_true = ir_loop_contains(function, loop, targets->data[0]);
    if (stays_if_true == ir_loop_contains(function, loop, targets->data[1]) ||
        !ir_runs_in_each_iteration(function, loop, block))
      continue;
    Compares compares = compares_of_edge(path, block, targets->data[!stays_if_true]);
    for (uint32_t i = 0; i < compares.count; i++) {
      Linear room = learn_from_test(path, compares.all[i], index);
      passed = passed.is_lost ? room : passed;
    }
  }
  path->known.steps += loop->last_position - loop->first_position;
  return passed;
}
