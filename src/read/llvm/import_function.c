// Blocks and instructions.
#include "read/llvm/import_walk.h"

static const uint8_t op_of_opcode[] = {
    [LLVMRet] = OP_RET,
    [LLVMBr] = OP_BRANCH,
    [LLVMSwitch] = OP_SWITCH,
    [LLVMUnreachable] = OP_UNREACHABLE,
    [LLVMInvoke] = OP_CALL,
    [LLVMCallBr] = OP_CALL,
    [LLVMCall] = OP_CALL,
    [LLVMFNeg] = OP_FNEG,
    [LLVMFAdd] = OP_FADD,
    [LLVMFSub] = OP_FSUB,
    [LLVMFMul] = OP_FMUL,
    [LLVMFDiv] = OP_FDIV,
    [LLVMFRem] = OP_FREM,
    [LLVMAdd] = OP_ADD,
    [LLVMSub] = OP_SUB,
    [LLVMMul] = OP_MUL,
    [LLVMUDiv] = OP_UDIV,
    [LLVMSDiv] = OP_SDIV,
    [LLVMURem] = OP_UREM,
    [LLVMSRem] = OP_SREM,
    [LLVMShl] = OP_SHL,
    [LLVMLShr] = OP_LSHR,
    [LLVMAShr] = OP_ASHR,
    [LLVMAnd] = OP_AND,
    [LLVMOr] = OP_OR,
    [LLVMXor] = OP_XOR,
    [LLVMAlloca] = OP_ALLOCA,
    [LLVMLoad] = OP_LOAD,
    [LLVMStore] = OP_STORE,
    [LLVMGetElementPtr] = OP_GEP,
    [LLVMTrunc] = OP_TRUNC,
    [LLVMZExt] = OP_ZEXT,
    [LLVMSExt] = OP_SEXT,
    [LLVMFPToUI] = OP_FPTOUI,
    [LLVMFPToSI] = OP_FPTOSI,
    [LLVMUIToFP] = OP_UITOFP,
    [LLVMSIToFP] = OP_SITOFP,
    [LLVMFPTrunc] = OP_FPTRUNC,
    [LLVMFPExt] = OP_FPEXT,
    [LLVMBitCast] = OP_BITCAST,
    [LLVMICmp] = OP_ICMP,
    [LLVMFCmp] = OP_FCMP,
    [LLVMPHI] = OP_PHI,
    [LLVMSelect] = OP_SELECT,
    [LLVMFreeze] = OP_FREEZE,
    [LLVMExtractElement] = OP_EXTRACT_ELEMENT,
    [LLVMInsertElement] = OP_INSERT_ELEMENT,
    [LLVMShuffleVector] = OP_SHUFFLE,
    [LLVMExtractValue] = OP_EXTRACT_VALUE,
    [LLVMInsertValue] = OP_INSERT_VALUE,
    [LLVMAtomicCmpXchg] = OP_ATOMIC,
    [LLVMAtomicRMW] = OP_ATOMIC,
};

static void import_terminator(Walk *walk, LLVMValueRef instruction, IrValue *value) {
  IndexVec *successors = &walk->function->blocks.data[value->block].successors;
  unsigned count = LLVMGetNumSuccessors(instruction);
  *successors = (IndexVec){NEW_RAW(walk->arena, BlockId, count), count, count};
  for (unsigned i = 0; i < count; i++)
    successors->data[i] = map_get(&walk->block_ids, (uintptr_t)LLVMGetSuccessor(instruction, i));
  if (value->op != OP_SWITCH)
    return;
  value->operands = NEW_RAW(walk->arena, ValueId, value->operand_count = count);
  for (unsigned i = 0; i < count; i++)
    value->operands[i] =
        operand_id(walk, i ? LLVMGetSwitchCaseValue(instruction, i) : LLVMGetOperand(instruction, 0), 0);
}

static uint8_t integer_predicate(LLVMIntPredicate predicate) {
  static const uint8_t outcomes[] = {CMP_EQUAL, CMP_LESS | CMP_GREATER, CMP_GREATER, CMP_GREATER | CMP_EQUAL,
                                     CMP_LESS,  CMP_LESS | CMP_EQUAL};
  return predicate >= LLVMIntSGT ? outcomes[predicate - LLVMIntSGT + 2] | CMP_SIGNED
                                 : outcomes[predicate - LLVMIntEQ];
}

static void import_shuffle_mask(Walk *walk, LLVMValueRef instruction, IrValue *value) {
  if (value->type->lanes > MAX_PARTS || value->type->is_scalable)
    return;
  int32_t *mask = NEW_RAW(walk->arena, int32_t, value->type->lanes);
  for (unsigned i = 0; i < value->type->lanes; i++)
    mask[i] = LLVMGetMaskValue(instruction, i);
  value->mask = mask;
}

static uint32_t alloca_size(Walk *walk, LLVMValueRef alloca, const IrValue *value) {
  const IrValue *count = ir_operand(walk->function, value, 0);
  uint64_t size = shim_type_size(walk->importer->module, LLVMGetAllocatedType(alloca));
  return walk->function->env.has_layout && ir_is_int_constant(count) && count->bits == 1 && size <= INT32_MAX
             ? (uint32_t)size
             : 0;
}

static void import_details(Walk *walk, LLVMValueRef instruction, IrValue *value) {
  switch (value->op) {
  case OP_OTHER: value->flags |= shim_has_effects(instruction) ? FLAG_EFFECTS : 0; break;
  case OP_ATOMIC: value->flags |= FLAG_EFFECTS; break;
  case OP_RET:
    value->promise = walk->return_promise;
    value->flags |= walk->return_flags;
    break;
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
  case OP_SHL:
  case OP_TRUNC:
    value->flags |= (LLVMGetNSW(instruction) ? FLAG_NSW : 0) | (LLVMGetNUW(instruction) ? FLAG_NUW : 0);
    break;
  case OP_UDIV:
  case OP_SDIV:
  case OP_LSHR:
  case OP_ASHR: value->flags |= LLVMGetExact(instruction) ? FLAG_EXACT : 0; break;
  case OP_OR: value->flags |= LLVMGetIsDisjoint(instruction) ? FLAG_DISJOINT : 0; break;
  case OP_ZEXT:
  case OP_UITOFP: value->flags |= LLVMGetNNeg(instruction) ? FLAG_NNEG : 0; break;
  case OP_ICMP:
    value->predicate = integer_predicate(LLVMGetICmpPredicate(instruction));
    value->flags |= LLVMGetICmpSameSign(instruction) ? FLAG_SAMESIGN : 0;
    break;
  case OP_FCMP: value->predicate = (uint8_t)LLVMGetFCmpPredicate(instruction); break;
  case OP_LOAD:
  case OP_STORE:
    value->flags |=
        FLAG_EFFECTS | (LLVMGetVolatile(instruction) || LLVMIsAtomic(instruction) ? FLAG_VOLATILE : 0);
    value->index = LLVMGetAlignment(instruction);
    break;
  case OP_ALLOCA: value->index = alloca_size(walk, instruction, value); break;
  case OP_GEP:
    value->address = import_address(walk, instruction, value);
    value->flags |= LLVMGEPGetNoWrapFlags(instruction) & LLVMGEPFlagNUSW ? FLAG_STAYS_IN_RANGE : 0;
    break;
  case OP_SHUFFLE: import_shuffle_mask(walk, instruction, value); break;
  case OP_EXTRACT_VALUE:
  case OP_INSERT_VALUE:
    value->field = *LLVMGetIndices(instruction);
    value->index = import_member_index(walk->importer, LLVMTypeOf(LLVMGetOperand(instruction, 0)),
                                       LLVMGetIndices(instruction), LLVMGetNumIndices(instruction));
    break;
  case OP_PHI:
    value->incoming = NEW_RAW(walk->arena, BlockId, value->operand_count);
    for (unsigned i = 0; i < value->operand_count; i++)
      value->incoming[i] = map_get(&walk->block_ids, (uintptr_t)LLVMGetIncomingBlock(instruction, i));
    break;
  default: break;
  }
}

static IrValue written_value(Walk *walk, LLVMValueRef handle, const Written *written, BlockId block) {
  return (IrValue){.type = import_type(walk->importer, LLVMTypeOf(handle)),
                   .name = written->name,
                   .block = block,
                   .line = written->line,
                   .offset = written->offset,
                   .flags = written->is_made_up ? FLAG_SYNTHETIC : 0};
}

static void import_instruction(Walk *walk, LLVMValueRef instruction, IrValue *value) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  value->op = opcode < COUNT_OF(op_of_opcode) ? op_of_opcode[opcode] : OP_OTHER;
  value->rounding = walk->function->env.rounding;
  if (LLVMCanValueUseFastMathFlags(instruction))
    value->flags |= LLVMGetFastMathFlags(instruction);
  if (value->op == OP_CALL) {
    import_call(walk, instruction, value);
  } else if (value->op == OP_BRANCH) {
    import_operands(walk, value, instruction, 0, (unsigned)LLVMIsConditional(instruction), 0);
  } else if (value->op != OP_SWITCH) {
    import_operands(walk, value, instruction, 0, (unsigned)LLVMGetNumOperands(instruction), 0);
    import_details(walk, instruction, value);
  }
  if (LLVMHasMetadata(instruction))
    read_metadata(walk, instruction, value);
}

static void import_arguments(Walk *walk, const Locations *locations) {
  for (ValueId id = 0; id < locations->argument_count; id++) {
    LLVMValueRef handle = LLVMGetParam(walk->handle, id);
    IrValue *argument = &walk->function->values.data[id];
    map_put(walk->scratch, &walk->ids, (uintptr_t)handle, id);
    *argument = written_value(walk, handle, &locations->values[id], NONE);
    argument->op = OP_ARGUMENT;
    argument->index =
        argument->type->kind == TYPE_POINTER && shim_attributes(walk->handle, id + 1).is_noalias;
    Promise promise = promise_of(walk->handle, id + 1, &argument->flags);
    argument->promise = add_promise(walk, &promise);
  }
}

// Instructions may name later ones, so all get their numbers and types first. Returns each value's handle.
static LLVMValueRef *number_instructions(Walk *walk, const Locations *locations) {
  IrFunction *function = walk->function;
  LLVMValueRef *handles = NEW_RAW(walk->scratch, LLVMValueRef, locations->value_count);
  ValueId next = locations->argument_count;
  ValueId *ids = NEW_RAW(walk->arena, ValueId, locations->value_count - next);
  LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(walk->handle);
  for (BlockId id = 0; block; block = LLVMGetNextBasicBlock(block), id++) {
    uint32_t count = 0;
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
      map_put(walk->scratch, &walk->ids, (uintptr_t)at, next);
      handles[next] = at;
      function->values.data[next] = written_value(walk, at, &locations->values[next], id);
      ids[count++] = next++;
    }
    const Written *written = &locations->blocks[id];
    map_put(walk->scratch, &walk->block_ids, (uintptr_t)block, id);
    function->blocks.data[id] = (IrBlock){written->name, written->line, !written->is_made_up,
                                          written->listed_predecessors, .instructions = {ids, count, count}};
    ids += count;
  }
  return handles;
}

static void import_block(Walk *walk, BlockId block, const LLVMValueRef *handles) {
  const IndexVec *instructions = &ir_block(walk->function, block)->instructions;
  for (ValueId id = instructions->data[0], last = LAST(instructions); id <= last; id++) {
    IrValue value = *ir_value(walk->function, id); // its constants may move the array
    import_instruction(walk, handles[id], &value);
    if (id == last)
      import_terminator(walk, handles[id], &value);
    walk->function->values.data[id] = value;
  }
}

static void import_header(Walk *walk, const Definition *definition) {
  const Attributes *attributes = definition->attributes;
  LLVMLinkage linkage = LLVMGetLinkage(walk->handle);
  LLVMTypeRef type = LLVMGlobalGetValueType(walk->handle);
  *walk->function = (IrFunction){
      .name = str_copy(walk->arena, walk->item->name),
      .return_type = import_type(walk->importer, LLVMGetReturnType(type)),
      .promises = {NEW(walk->arena, Promise, 1), 1, 1},
      .env = definition->env,
      .is_internal = linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage,
      .is_vararg = LLVMIsFunctionVarArg(type),
      .shader_stage =
          attributes->shader_stage.data ? str_copy(walk->arena, attributes->shader_stage) : (Str){0},
      .is_strictfp = attributes->is_strictfp,
      .is_optnone = attributes->is_optnone,
      .is_minsize = attributes->is_minsize,
      .is_nobuiltin = attributes->is_nobuiltin,
      .assumes_no_nans = attributes->assumes_no_nans,
      .assumes_no_signed_zeros = attributes->assumes_no_signed_zeros};
  Promise promise = promise_of(walk->handle, 0, &walk->return_flags);
  walk->return_promise = add_promise(walk, &promise);
}

IrFunction *import_function(Importer *importer, Arena *arena, Arena *scratch, const Definition *definition) {
  const Locations *locations = definition->locations;
  IrFunction *function = NEW_RAW(arena, IrFunction, 1);
  Walk walk = {importer, arena, scratch, definition->item, function, .handle = definition->handle};
  import_header(&walk, definition);
  function->argument_count = locations->argument_count;
  uint32_t count = locations->value_count, block_count = locations->block_count;
  function->blocks =
      (typeof(function->blocks)){NEW_RAW(arena, IrBlock, block_count), block_count, block_count};
  VEC_RESERVE(scratch, &function->values, 2 * count);
  function->values.count = function->instruction_end = count;
  map_reserve(scratch, &walk.ids, 2 * count);
  map_reserve(scratch, &walk.block_ids, block_count);

  import_arguments(&walk, locations);
  const LLVMValueRef *handles = number_instructions(&walk, locations);
  for (BlockId block = 0; block < block_count; block++)
    import_block(&walk, block, handles);
  function->values.data = arena_copy(arena, function->values.data, function->values.count * sizeof(IrValue));
  function->values.capacity = function->values.count;
  return function;
}
