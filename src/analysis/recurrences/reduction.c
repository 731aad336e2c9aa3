// Whether only the final value of a phi's chain is used, and what LLVM 22 makes of the same code.
// If one associative operation makes every step and nothing sees a partial value, the steps may be regrouped.
#include "analysis/recurrences/reduction.h"

static const struct {
  const char *name, *label, *identity;
} kinds[] = {
#define DESCRIBE(kind, name, ...) [KIND_##kind] = {#name, __VA_ARGS__},
    REDUCTION_KINDS(DESCRIBE)
#undef DESCRIBE
};

bool reject(Reduction *reduction, ValueId blamed, const char *format, ...) {
  if (reduction->result->cause.length)
    return false;
  va_list arguments;
  va_start(arguments, format);
  reduction->result->cause = str_vformat(reduction->cycle->arena, format, arguments);
  va_end(arguments);
  reduction->result->blamed = blamed;
  return false;
}

static bool feeds_phi(const Cycle *cycle, ValueId id) {
  IndexVec users = users_of(&cycle->uses, id);
  EACH(user, &users) {
    if (*user == cycle->phi)
      return true;
  }
  return false;
}

// Whether the chain has gone on from this value by the time that `block` runs.
static bool is_superseded(const Cycle *cycle, ValueId id, BlockId block) {
  IndexVec users = users_of(&cycle->uses, id);
  EACH(user, &users) {
    const IrValue *value = cycle_value(cycle, *user);
    if (in_chain(cycle, *user) && value->op != OP_PHI && value->op != OP_ICMP && value->op != OP_FCMP &&
        ir_dominates(cycle->function, value->block, block))
      return true;
  }
  return false;
}

static bool check_escape(Reduction *reduction, ValueId id, ValueId user_id) {
  const Cycle *cycle = reduction->cycle;
  const IrValue *user = cycle_value(cycle, user_id);
  for (uint32_t i = 0; i < user->operand_count; i++)
    if (user->operands[i] == id &&
        is_superseded(cycle, id, user->op == OP_PHI ? user->incoming[i] : user->block))
      return reject(reduction, user_id,
                    "`%s` is used after the loop, but it is a partial value and not the last one",
                    name_of(reduction, id));
  const LoopExits *exits = &cycle->summary->exits;
  if (id == cycle->phi && is_unrotated(exits))
    raise_obstacle(cycle, &reduction->result->naming, REMEDY_PASSES,
                   "the phi itself is used after the loop; `loop-rotate` would mend that");
  else if (id != cycle->next && exits->block_count > 1)
    LLVM_MISSES(reduction, "the loop has an early exit, and `%s` leaves through it", name_of(reduction, id));
  else if (id != cycle->next)
    LLVM_MISSES(reduction, "`%s` is used after the loop, but is not the one value that goes round again",
                name_of(reduction, id));
  if (reduction->result->exit == NONE || id == cycle->next)
    reduction->result->exit = id;
  return true;
}

static bool check_store(Reduction *reduction, ValueId id, ValueId store_id) {
  const Cycle *cycle = reduction->cycle;
  const IrValue *store = cycle_value(cycle, store_id);
  ValueId earlier = reduction->result->store;
  if (store->operands[1] == id || !is_invariant(cycle, store->operands[1]))
    return reject(reduction, store_id, "the partial value `%s` is stored to an address that moves",
                  name_of(reduction, id));
  if (earlier != NONE &&
      !cycle_same_value(cycle, cycle_value(cycle, earlier)->operands[1], store->operands[1]))
    return reject(reduction, store_id, "partial values are stored to more than one address");
  if (earlier == NONE || cycle->rank[earlier] < cycle->rank[store_id])
    reduction->result->store = store_id;
  return true;
}

// A branch on the running value may pick the chain's own next value, and nothing else.
static bool check_branch(Reduction *reduction, ValueId id, ValueId branch) {
  Cycle *cycle = reduction->cycle;
  Steering steering = cycle_steering(cycle, branch);
  EACH(phi, &steering.phis) {
    if (!in_chain(cycle, *phi))
      return reject(reduction, *phi, "a branch on `%s` also picks `%s`", name_of(reduction, id),
                    name_of(reduction, *phi));
  }
  if (steering.effect == NONE)
    return true;
  return op_family(cycle_value(cycle, steering.effect)->op) == FAMILY_TERMINATOR
             ? reject(reduction, branch, "`%s` decides whether the loop ends", name_of(reduction, id))
             : reject(reduction, steering.effect, "`%s` decides whether %s runs", name_of(reduction, id),
                      cycle_value(cycle, steering.effect)->op == OP_STORE ? "a store" : "a call");
}

static bool check_use(Reduction *reduction, ValueId id, ValueId user_id) {
  const Cycle *cycle = reduction->cycle;
  const IrValue *user = cycle_value(cycle, user_id), *value = cycle_value(cycle, id);
  bool is_condition = value->op == OP_ICMP || value->op == OP_FCMP;
  if (in_chain(cycle, user_id))
    return true;
  if (user->op == OP_BRANCH && in_loop(cycle, user_id))
    return check_branch(reduction, id, user_id);
  if (is_condition && id != cycle->next)
    return reject(reduction, user_id, "the compare `%s` has another user, `%s`", name_of(reduction, id),
                  name_of(reduction, user_id));
  if (!in_loop(cycle, user_id))
    return check_escape(reduction, id, user_id);
  if (user->op == OP_STORE)
    return check_store(reduction, id, user_id);
  if (is_header_phi(cycle, user_id))
    return reject(reduction, user_id, "`%s` carries the partial value `%s` into the next iteration",
                  name_of(reduction, user_id), name_of(reduction, id));
  return reject(reduction, user_id, "the partial value `%s` is read inside the loop, by `%s`",
                name_of(reduction, id), name_of(reduction, user_id));
}

// How many low bits of a value its users outside the chain look at. Single-input phis are seen through.
static uint32_t bits_read_outside(const Cycle *cycle, ValueId id, int depth) {
  uint32_t all = cycle_value(cycle, id)->type->bits, most = 0;
  IndexVec users = users_of(&cycle->uses, id);
  EACH(user_id, &users) {
    const IrValue *user = cycle_value(cycle, *user_id);
    const IrValue *mask = user->op == OP_AND ? ir_operand(cycle->function, user, 1) : NULL;
    uint32_t read = in_chain(cycle, *user_id)          ? 0
                    : user->op == OP_TRUNC             ? user->type->bits
                    : mask && ir_is_int_constant(mask) ? (uint32_t)__builtin_popcountll(smear(mask->bits))
                    : user->op == OP_PHI && depth      ? bits_read_outside(cycle, *user_id, depth - 1)
                                                       : all;
    most = MAX(most, read);
  }
  return most;
}

static bool check_narrowing(Reduction *reduction) {
  const Cycle *cycle = reduction->cycle;
  uint64_t mask = ir_operand(cycle->function, cycle_value(cycle, reduction->mask), 1)->bits;
  uint32_t bits = (uint32_t)__builtin_popcountll(mask);
  ValueId exit = reduction->result->exit;
  const IntSet *values = &fact_of(cycle->facts, exit)->integer;
  uint32_t width = cycle_value(cycle, exit)->type->bits;
  bool fits = !(~values->zeros & ~mask) || (int_least(values, width, true) >= -(Wide)sign_bit(bits) &&
                                            int_greatest(values, width, true) < sign_bit(bits));
  if (!fits && bits_read_outside(cycle, exit, 2) > bits)
    return reject(reduction, reduction->mask, "`%s` drops high bits that the result still needs",
                  name_of(reduction, reduction->mask));
  if (reduction->kind != KIND_AND &&
      (cycle_value(cycle, reduction->mask)->operands[0] != cycle->phi || (bits & (bits - 1))))
    LLVM_MISSES(reduction,
                "the vectorizer narrows only by a mask on the phi itself, to a power of two of bits");
  reduction->result->narrowed_bits = bits;
  return true;
}

// LLVM lets an integer min or max have other users, for the sake of finding its index, if nothing else reads
// its next value.
static bool is_argmin_form(const Reduction *reduction) {
  const Cycle *cycle = reduction->cycle;
  return reduction->kind >= KIND_SMIN && reduction->kind <= KIND_UMAX && reduction->operations == 1 &&
         reduction->first_operation == cycle->next && cycle_value(cycle, cycle->next)->op != OP_PHI &&
         !(cycle_value(cycle, cycle->phi)->flags & FLAG_SYNTHETIC) &&
         users_of(&cycle->uses, cycle->next).count == 1 && users_of(&cycle->uses, cycle->phi).count > 1;
}

static ChainUse check_uses(Reduction *reduction) {
  const Cycle *cycle = reduction->cycle;
  Recurrence *result = reduction->result;
  EACH(id, &cycle->chain) {
    IndexVec users = users_of(&cycle->uses, *id);
    EACH(user, &users) {
      if (!check_use(reduction, *id, *user))
        return CHAIN_WITH_OTHER_USES;
    }
  }
  ValueId stored = result->store == NONE ? NONE : cycle_value(cycle, result->store)->operands[0];
  if (stored != NONE && !feeds_phi(cycle, stored)) {
    reject(reduction, result->store, "the last store is of `%s`, a partial value",
           name_of(reduction, stored));
    return CHAIN_WITH_OTHER_USES;
  }
  result->exit = result->exit == NONE ? stored : result->exit;
  // In a fragment, the code that uses the result may just be missing.
  result->exit = result->exit == NONE && ir_is_partial(cycle->function) ? cycle->next : result->exit;
  if (result->exit == NONE) {
    reject(reduction, cycle->phi, "nothing uses the result");
    return CHAIN_UNUSED;
  }
  return reduction->mask == NONE || check_narrowing(reduction) ? CHAIN_REDUCES : NOT_A_CHAIN;
}

static void explain_order(Reduction *reduction) {
  Recurrence *result = reduction->result;
  reject(reduction, result->ordered_by,
         "`%s` lacks `reassoc`, and FP rounding depends on the order, so the steps must stay in sequence",
         name_of(reduction, result->ordered_by));
}

static Str identity_of(const Cycle *cycle, Kind kind) {
  Str identity = str_from(kinds[kind].identity);
  uint32_t bits = cycle_value(cycle, cycle->phi)->type->bits;
  if (!str_starts(identity, "INT_") || bits > 64)
    return identity;
  return str_format(cycle->arena, "%lld",
                    (long long)sign_extend(sign_bit(bits) - str_is(identity, "INT_MAX"), bits));
}

// LLVM names it a reduction whatever those users are, but then vectorises it only beside its index.
static ChainUse describe_shared_extreme(Reduction *reduction, ChainUse use) {
  const Cycle *cycle = reduction->cycle;
  Recurrence *result = reduction->result;
  result->naming = obstacle_of_phi(cycle_value(cycle, cycle->phi));
  if (use == CHAIN_UNUSED)
    result->cause = (Str){0};
  if (use != CHAIN_WITH_OTHER_USES && is_unrotated(&cycle->summary->exits)) {
    raise_obstacle(cycle, &result->refusal, REMEDY_PASSES, "the loop is not rotated");
  } else if (use != CHAIN_WITH_OTHER_USES) {
    raise_obstacle(cycle, &result->refusal, result->exit == cycle->phi ? REMEDY_NONE : REMEDY_UNSURE,
                   "the phi has more than one user");
  } else {
    result->shares_partial = true;
    result->label = kind_is_maximum(reduction->kind) ? "running maximum" : "running minimum";
    raise_obstacle(cycle, &result->refusal, REMEDY_NONE, "%.*s", STR_ARG(result->cause));
  }
  return CHAIN_REDUCES;
}

ChainUse check_reduction(Cycle *cycle, Recurrence *result) {
  const IrValue *phi = cycle_value(cycle, cycle->phi);
  Reduction reduction = {cycle, result, .mask = NONE, .cast = NONE, .truth_test = NONE, .unordered = NONE};
  result->common_flags = type_is_fp(phi->type) ? FLAGS_FAST : 0;
  result->naming = obstacle_of_phi(phi);
  if (!type_is_number(phi->type))
    reject(&reduction, cycle->phi, "only integers and FP values reduce");
  if (!type_is_number(phi->type) || !check_operations(&reduction))
    return NOT_A_CHAIN;
  result->operation = reduction.kind;
  result->kind = kinds[reduction.kind].name;
  result->label = !reduction.is_logical        ? kinds[reduction.kind].label
                  : reduction.kind == KIND_AND ? "logical and"
                                               : "logical or";
  result->identity = identity_of(cycle, reduction.kind);
  ChainUse use = check_uses(&reduction);
  if (is_argmin_form(&reduction))
    return describe_shared_extreme(&reduction, use);
  if (reduction.unordered != NONE) {
    Choice choice;
    cycle_choice(cycle, reduction.unordered, &choice);
    reject(&reduction, reduction.unordered,
           "without `nnan nsz` on both `%s` and `%s`, NaNs and the signs of zeros make the result depend on "
           "the order",
           name_of(&reduction, choice.condition), name_of(&reduction, reduction.unordered));
    return use == CHAIN_REDUCES ? CHAIN_LACKS_FLAGS : NOT_A_CHAIN;
  }
  if (use == CHAIN_REDUCES && result->ordered_by != NONE)
    explain_order(&reduction);
  return use;
}
