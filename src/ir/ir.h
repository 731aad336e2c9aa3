// The engine's dense IR of one function. It outlives the LLVM module that it was imported from.
#pragma once

#include "ir/env.h"
#include "ir/operations.h"

typedef uint32_t ValueId;
typedef uint32_t BlockId;
__extension__ typedef __int128 Wide;

enum {
  // The fast-math flags, numbered as in LLVM-C.
  FLAG_REASSOC = 1 << 0,
  FLAG_NNAN = 1 << 1,
  FLAG_NINF = 1 << 2,
  FLAG_NSZ = 1 << 3,
  FLAG_ARCP = 1 << 4,
  FLAG_CONTRACT = 1 << 5,
  FLAG_AFN = 1 << 6,
  FLAGS_FAST = (1 << 7) - 1,
  FLAGS_REWRITING = FLAG_REASSOC | FLAG_ARCP | FLAG_CONTRACT, // these let LLVM compute another formula

  FLAG_NSW = 1 << 7,
  FLAG_NUW = 1 << 8,
  FLAG_EXACT = 1 << 9,
  FLAG_DISJOINT = 1 << 10,
  FLAG_NNEG = 1 << 11,
  FLAG_SAMESIGN = 1 << 12,
  FLAG_IN_REGROUPING = 1 << 13,   // some instruction of its function has `reassoc`
  FLAGS_OF_RULES = (1 << 14) - 1, // all that can change what an operation computes

  FLAG_LIMITS_OPERANDS = 1 << 14, // a call that makes some values of its arguments poison
  FLAG_NOUNDEF = 1 << 15,
  FLAG_VOLATILE = 1 << 16, // or atomic
  FLAG_CALL = 1 << 17,     // written as a call, whatever its operation
  FLAG_NOBUILTIN = 1 << 18,
  FLAG_NOINLINE = 1 << 19,
  FLAG_STRICTFP = 1 << 20,
  FLAG_MISMATCHED = 1 << 21, // a call whose operands do not fit its callee's types
  FLAG_DEFINED = 1 << 22,    // a call to a function that the paste defines
  FLAG_DX_OP = 1 << 23,      // a dx.op call; its opcode is in `index` and not among the operands
  FLAG_EFFECTS = 1 << 24,    // touches memory, or has another side effect
  FLAG_WILL_RETURN = 1 << 25,
  FLAG_STAYS_IN_RANGE = 1 << 26,   // a GEP that is inbounds or nusw, so its address cannot wrap around
  FLAG_PROMOTED = 1 << 27,         // an access to a stack slot that now lives in SSA values
  FLAG_SYNTHETIC = 1 << 28,        // made by promotion or by LLVM's upgrades, so not in the pasted text
  FLAG_MAY_BE_UNWRITTEN = 1 << 29, // a load that may read its function's stack, which starts as undef
  FLAG_MAY_BE_FORWARDED = 1 << 30, // a load that LLVM may replace by a value that was computed and stored
};

// A compare is true for a set of outcomes, so its predicate is that set. FP predicates are LLVM's own
// numbers.
enum {
  CMP_EQUAL = 1,
  CMP_GREATER = 2,
  CMP_LESS = 4,
  CMP_UNORDERED = 8,
  CMP_SIGNED = 16,
  CMP_ORDERED = CMP_EQUAL | CMP_GREATER | CMP_LESS,
};

// Whether it treats less and greater alike.
static inline bool predicate_is_equality(unsigned predicate) {
  return !(predicate & CMP_LESS) == !(predicate & CMP_GREATER);
}

static inline unsigned predicate_swapped(unsigned predicate) {
  return (predicate & ~(unsigned)(CMP_GREATER | CMP_LESS)) | (predicate & CMP_GREATER) << 1 |
         (predicate & CMP_LESS) >> 1;
}

// Beside the class in `index`: the constant is of a wide format, and `bits` holds it rounded towards zero to
// a double.
enum { CONSTANT_IS_ROUNDED = 1 << 10 };

// A value outside these is poison.
typedef struct {
  uint64_t range_first, range_last; // inclusive; may wrap around
  uint32_t has_range;
  uint32_t excluded_classes; // nofpclass
} Limits;

static inline bool has_limits(const Limits *limits) { return limits->has_range || limits->excluded_classes; }

typedef struct {
  Limits limits;
  uint32_t byval_size;
  bool is_noundef, is_byval;
} OperandPromise;

// What attributes and metadata say of a value. A ret has the promise of the function's result.
typedef struct {
  Limits limits;
  float ulps; // !fpmath
  uint32_t operand_count;
  const OperandPromise *operands; // of a call's arguments as written; NULL if they promise nothing
} Promise;

// A GEP adds `offset`, and each index times its stride; constant indices have stride 0.
typedef struct {
  int64_t offset;
  int64_t strides[];
} Address;

typedef struct {
  const IrType *type;
  const char *name; // with its sigil; NULL if it has none
  ValueId *operands;
  union {
    uint64_t bits;          // OP_CONSTANT, up to 64 bits
    const char *symbol;     // OP_GLOBAL and calls; NULL for an indirect call
    const Address *address; // OP_GEP; NULL if the layout is not known
    BlockId *incoming;      // OP_PHI: the predecessor for each operand
    const int32_t *mask;    // OP_SHUFFLE: negative for poison; NULL past MAX_PARTS lanes
    uint64_t field;         // OP_EXTRACT_VALUE: its first index
  };
  uint32_t operand_count;
  BlockId block;         // NONE unless an instruction
  uint32_t line, offset; // from the start of the function's text
  uint32_t flags;
  // Of an FP constant: its class. Of extractvalue and insertvalue: the first member, or NONE. Of a dx.op
  // call: the opcode. Of a call to a defined function: its place in `callees`. Of an argument: 1 if it is
  // noalias. Of an alloca: its size, or 0. Of a global in an expanded function: 1 if nothing writes it. Of a
  // load or a store: its alignment. Of an integer constant of which `bits` is not all: 2 if the rest
  // are ones that extend its sign, and otherwise 1.
  uint32_t index;
  uint32_t promise; // into the function's promises, where 0 promises nothing
  uint8_t op, dialect, predicate, rounding;
} IrValue;

typedef struct {
  const char *name;
  uint32_t line;
  bool has_label;
  uint32_t listed_predecessors; // in a part of a function: how many its label's comment names, or 0
  IndexVec instructions;        // phis first, the terminator last
  IndexVec successors;          // in the terminator's order, the true edge first
  IndexVec predecessors;        // the reachable ones, once for each edge

  uint32_t position; // in the function's order; NONE if unreachable
  BlockId dominator; // the immediate one
  uint32_t dominator_depth, tree_enter, tree_leave;
  uint32_t loop; // the innermost one, or NONE
} IrBlock;

// A loop's blocks are consecutive in the function's order, with the header first.
typedef struct {
  BlockId header;
  uint32_t parent, depth;
  uint32_t first_position, last_position;
} IrLoop;

typedef struct IrFunction IrFunction;

// A call that an expanded function holds the body of. The callee's values follow one another from `first`.
typedef struct {
  const IrFunction *callee;
  ValueId call, first;
} InlinedCall;

struct IrFunction {
  Str name;
  const IrType *return_type;
  VEC(IrValue) values; // the arguments, the instructions in written order, then all others
  uint32_t argument_count, instruction_end;
  VEC(IrBlock) blocks;
  VEC(Promise) promises;
  StrVec callees;                   // the names of the defined functions that it calls
  const ValueId **written_operands; // of each instruction, before promotion; NULL if nothing was promoted

  IndexVec order; // the reachable blocks, each after its predecessors but for backward edges
  VEC(IrLoop) loops;
  BlockId irreducible_entry; // a block where a cycle without a header is entered, or NONE

  VEC(InlinedCall) inlined;

  Env env;
  bool is_internal, is_vararg;
  bool has_assumptions;    // calls to llvm.assume
  bool may_be_resumed;     // after a call that returns twice, by an edge that no block shows
  uint8_t rewriting_flags; // those of FLAGS_REWRITING that any instruction has

  // Attributes as they are written, for telling what LLVM does. Facts rest on `env` alone.
  Str shader_stage; // hlsl.shader
  bool is_strictfp, is_optnone, is_minsize, is_nobuiltin;
  bool assumes_no_nans, assumes_no_signed_zeros;
};

static inline bool ir_is_partial(const IrFunction *function) { return function->env.extent != EXTENT_WHOLE; }
static inline bool ir_has_gaps(const IrFunction *function) { return function->env.extent == EXTENT_PIECES; }
// Whether a call may be taken to do what this body does.
static inline bool ir_stands_for_calls(const IrFunction *function) {
  return function->env.is_final && !ir_is_partial(function);
}

// About what a function takes, apart from its array of values.
static inline size_t ir_usual_size(uint32_t instructions, uint32_t blocks) {
  return sizeof(IrFunction) + 256 + (size_t)instructions * 28 + blocks * (sizeof(IrBlock) + 32);
}

static inline const IrValue *ir_value(const IrFunction *function, ValueId id) {
  return &function->values.data[id];
}
static inline const IrBlock *ir_block(const IrFunction *function, BlockId id) {
  return &function->blocks.data[id];
}

static inline const IrValue *ir_operand(const IrFunction *function, const IrValue *value, uint32_t index) {
  return ir_value(function, value->operands[index]);
}

static inline const Promise *ir_promise(const IrFunction *function, const IrValue *value) {
  return &function->promises.data[value->promise];
}

// NULL if the operand promises nothing.
static inline const OperandPromise *ir_operand_promise(const IrFunction *function, const IrValue *call,
                                                       uint32_t index) {
  const Promise *promise = ir_promise(function, call);
  index += (call->flags & FLAG_DX_OP) != 0;
  return promise->operands && index < promise->operand_count ? &promise->operands[index] : NULL;
}

static inline const IrValue *ir_terminator(const IrFunction *function, BlockId block) {
  return ir_value(function, LAST(&ir_block(function, block)->instructions));
}

static inline const ValueId *ir_written_operands(const IrFunction *function, ValueId id) {
  return function->written_operands ? function->written_operands[id] : ir_value(function, id)->operands;
}

// The type of the value that an instruction stands for: a ret what it returns, a branch or switch what it
// tests.
static inline const IrType *fact_type(const IrFunction *function, const IrValue *value) {
  bool shows_operand = op_family(value->op) == FAMILY_TERMINATOR && value->operand_count;
  return shows_operand ? ir_operand(function, value, 0)->type : value->type;
}

// Whether each lane of the result follows from the same lane of one to three operands.
static inline bool ir_is_lanewise(const IrFunction *function, const IrValue *value) {
  enum {
    LANEWISE_FAMILIES = 1 << FAMILY_MOVE | 1 << FAMILY_COMPARE | 1 << FAMILY_CLASS_TEST |
                        1 << FAMILY_INTEGER | 1 << FAMILY_ARITHMETIC | 1 << FAMILY_DERIVED |
                        1 << FAMILY_TO_INTEGER
  };
  if (!type_is_number(value->type))
    return false;
  if (value->op == OP_BITCAST)
    return ir_operand(function, value, 0)->type->lanes == value->type->lanes &&
           type_is_number(ir_operand(function, value, 0)->type);
  return LANEWISE_FAMILIES >> op_family(value->op) & 1;
}

// What is left of a promoted load or store only shows the slot's value on its line.
static inline bool ir_uses_operands(const IrValue *instruction) {
  return !(instruction->flags & FLAG_PROMOTED) || instruction->op == OP_BITCAST;
}

// The call that brought a value into an expanded function; NULL if it is the function's own.
static inline const InlinedCall *ir_inlined_call(const IrFunction *function, ValueId id) {
  EACH(call, &function->inlined) {
    if (id - call->first < call->callee->values.count)
      return call;
  }
  return NULL;
}

// What an exchange does to the threads' values: OP_OTHER if it only moves one, and OP_CALL if that is not
// known.
static inline Op ir_step_of_exchange(const IrFunction *function, const IrValue *call) {
  static const Op named[] = {OP_FADD, OP_FMUL, OP_MINNUM, OP_MAXNUM};
  uint32_t index = op_has(call->op, EXCHANGES_SECOND);
  if (index >= call->operand_count || ir_operand(function, call, index)->type != call->type)
    return OP_CALL;
  const IrValue *name =
      call->op == OP_WAVE_COMBINATION && call->operand_count > 1 ? ir_operand(function, call, 1) : NULL;
  Op step = name && name->op == OP_CONSTANT && name->bits < COUNT_OF(named)
                ? named[name->bits]
                : (Op)operations[call->op].parts[0];
  return step == OP_OTHER || type_is_fp(call->type) ? step : OP_CALL;
}

// A cut unit puts a mark before the names of some intrinsics. Empty if the call is to none.
static inline Str ir_intrinsic_name(const IrValue *call) {
  Str name = str_from(call->symbol ? call->symbol : "");
  str_consume(&name, "_");
  return str_starts(name, "llvm.") ? name : STR("");
}

static inline bool ir_is_reachable(const IrFunction *function, const IrValue *instruction) {
  return ir_block(function, instruction->block)->position != NONE;
}

static inline bool ir_call_fits(const IrFunction *caller, const IrValue *call, const IrFunction *callee) {
  bool fits = !(call->flags & FLAG_MISMATCHED) && callee->return_type == call->type &&
              callee->argument_count == call->operand_count;
  for (uint32_t i = 0; fits && i < call->operand_count; i++)
    fits = ir_operand(caller, call, i)->type == ir_value(callee, i)->type;
  return fits;
}

static inline bool ir_is_int_constant(const IrValue *value) {
  return value->op == OP_CONSTANT && type_is_int(value->type) && value->type->bits <= 64;
}

static inline bool ir_adds_constant(const IrValue *gep) {
  bool is_constant = gep->op == OP_GEP && gep->address && !gep->type->lanes;
  for (uint32_t i = 1; is_constant && i < gep->operand_count; i++)
    is_constant = !gep->address->strides[i];
  return is_constant;
}

static inline uint64_t bit_mask(uint32_t bits) { return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1; }

static inline uint64_t sign_bit(uint32_t bits) { return UINT64_C(1) << (MIN(bits, 64) - 1); }

static inline int64_t sign_extend(uint64_t value, uint32_t bits) {
  return bits >= 64 ? (int64_t)value : (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline int64_t common_divisor(int64_t a, int64_t b) {
  while (b) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

static inline bool ir_dominates(const IrFunction *function, BlockId above, BlockId below) {
  const IrBlock *a = ir_block(function, above), *b = ir_block(function, below);
  return a->tree_enter <= b->tree_enter && b->tree_leave <= a->tree_leave;
}

static inline bool ir_loop_contains(const IrFunction *function, const IrLoop *loop, BlockId block) {
  uint32_t position = block == NONE ? NONE : ir_block(function, block)->position;
  return position >= loop->first_position && position <= loop->last_position;
}

// Whether every iteration that is followed by another passes the block.
static inline bool ir_runs_in_each_iteration(const IrFunction *function, const IrLoop *loop, BlockId block) {
  EACH(latch, &ir_block(function, loop->header)->predecessors) {
    if (ir_loop_contains(function, loop, *latch) && !ir_dominates(function, block, *latch))
      return false;
  }
  return true;
}

// NULL unless the block is a loop's header.
static inline const IrLoop *ir_loop_headed_by(const IrFunction *function, BlockId block) {
  uint32_t loop = ir_block(function, block)->loop;
  return loop != NONE && function->loops.data[loop].header == block ? &function->loops.data[loop] : NULL;
}

// The outermost loop around a block that lies within the loop `region`, which may be NONE. NULL if there is
// none.
static inline const IrLoop *ir_loop_within(const IrFunction *function, BlockId block, uint32_t region) {
  const IrLoop *outermost = NULL;
  for (uint32_t loop = ir_block(function, block)->loop; loop != region && loop != NONE;
       loop = outermost->parent)
    outermost = &function->loops.data[loop];
  return outermost;
}

// The positions at which that loop starts and ends, or else the block's own.
static inline uint32_t ir_start_within(const IrFunction *function, BlockId block, uint32_t region) {
  const IrLoop *loop = ir_loop_within(function, block, region);
  return loop ? loop->first_position : ir_block(function, block)->position;
}
static inline uint32_t ir_end_within(const IrFunction *function, BlockId block, uint32_t region) {
  const IrLoop *loop = ir_loop_within(function, block, region);
  return loop ? loop->last_position : ir_block(function, block)->position;
}

// Of two instructions in one block.
static inline bool ir_comes_first(const IrFunction *function, ValueId first, ValueId second) {
  if (MAX(first, second) < function->instruction_end)
    return first < second;
  const ValueId *id = ir_block(function, ir_value(function, first)->block)->instructions.data;
  while (*id != first && *id != second)
    id++;
  return *id != second;
}

// For a part of a function: adds the edges that its phis imply, and ones to blocks that nothing else reaches.
void ir_connect_fragment(IrFunction *function, Arena *arena, Arena *scratch);
// Then, with the control flow: makes each operand unknown that the order of blocks would reach too late.
void ir_settle_fragment(IrFunction *function, Arena *arena);
// Whether all of the loop's paths are in the paste.
bool ir_loop_is_whole(const IrFunction *function, const IrLoop *loop);
// Fills in predecessors, dominators, loops and the order of blocks.
void ir_analyse_control_flow(IrFunction *function, Arena *arena, Arena *scratch);
// Turns stack slots whose address never escapes into SSA values. Needs the control flow.
void ir_promote_slots(IrFunction *function, Arena *arena, Arena *scratch);
// Marks the loads that stay with what they may read. Comes after promotion.
void ir_mark_loads(IrFunction *function, Arena *scratch);
// Tells each instruction whether its function has `reassoc`. Comes after promotion.
void ir_spread_rewriting_flags(IrFunction *function);

// The first written instruction before which new code can use the value; NULL after a terminator.
const IrValue *ir_place_after(const IrFunction *function, ValueId id);

// The reachable instructions that use each value, once for each use.
typedef struct {
  uint32_t *start;
  ValueId *users;
} Uses;

Uses ir_find_uses(const IrFunction *function, Arena *arena);

static inline IndexVec users_of(const Uses *uses, ValueId value) {
  return (IndexVec){uses->users + uses->start[value], uses->start[value + 1] - uses->start[value], 0};
}
