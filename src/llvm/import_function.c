// Blocks and instructions, each with its name and place in the pasted text.
#include "llvm/import_walk.h"

#include "source/lexer.h"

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
    successors->data[i] = map_get(&walk->ids, (uintptr_t)LLVMGetSuccessor(instruction, i));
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
  return ir_is_int_constant(count) && count->bits == 1 && size <= INT32_MAX ? (uint32_t)size : 0;
}

static void import_details(Walk *walk, LLVMValueRef instruction, IrValue *value) {
  switch (value->op) {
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
    value->flags |= LLVMGetVolatile(instruction) || LLVMIsAtomic(instruction) ? FLAG_VOLATILE : 0;
    break;
  case OP_ALLOCA: value->index = alloca_size(walk, instruction, value); break;
  case OP_GEP: value->address = import_address(walk, instruction, value); break;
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
      value->incoming[i] = map_get(&walk->ids, (uintptr_t)LLVMGetIncomingBlock(instruction, i));
    break;
  default: break;
  }
}

// Moves to an offset of the unit, and returns the pasted text from there on.
static Str move_to(Walk *walk, uint32_t unit_offset) {
  Str text = walk->item->text;
  uint32_t offset = MIN(unit_locate(walk->importer->unit, unit_offset).offset, text.length);
  if (offset > walk->offset) {
    walk->line += str_count((Str){text.data + walk->offset, offset - walk->offset}, '\n');
    walk->offset = offset;
  }
  return str_skip(text, walk->offset);
}

// LLVM renumbers values and its upgrades drop names, so names come from the text.
static const char *name_from(Walk *walk, Str written) {
  if (!written.length)
    return str_format(walk->arena, "%%%u", walk->next_number++).data;
  // Repairs put quotes around numbers.
  if (walk->item->is_partial && str_starts(written, "%\"") && written.length > 3 && is_digit(written.data[2]))
    return str_format(walk->arena, "%%%.*s", (int)written.length - 3, written.data + 2).data;
  Str digits = str_skip(written, 1);
  if (str_consume_number(&digits, &walk->next_number))
    walk->next_number++;
  return str_copy(walk->arena, written).data;
}

static void locate_instruction(Walk *walk, LLVMValueRef instruction, ValueId id, IrValue *value) {
  Lexer lexer = lexer_over(move_to(walk, shim_instruction_offset(walk->importer->module, instruction)));
  value->offset = walk->offset;
  value->line = walk->line;
  // An upgrade can turn one call into several instructions, of which the last is the written value.
  IrValue *previous = id > walk->function->argument_count ? &walk->function->values.data[id - 1] : NULL;
  if (previous && previous->offset == value->offset) {
    value->name = value->type->kind == TYPE_VOID ? NULL : previous->name;
    previous->name = NULL;
    previous->flags |= FLAG_SYNTHETIC;
    if (value->name)
      return;
  }
  Token first = lex(&lexer);
  if (value->type->kind != TYPE_VOID)
    value->name = name_from(walk, first.kind == TOKEN_LOCAL ? first.text : (Str){0});
  value->flags |= str_starts(first.text, "%irlens.") ? FLAG_SYNTHETIC : 0;
}

static void import_instruction(Walk *walk, LLVMValueRef instruction, ValueId id, BlockId block) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  IrValue value = {.type = import_type(walk->importer, LLVMTypeOf(instruction)),
                   .block = block,
                   .op = opcode < COUNT_OF(op_of_opcode) ? op_of_opcode[opcode] : OP_OTHER};
  locate_instruction(walk, instruction, id, &value);
  if (LLVMCanValueUseFastMathFlags(instruction))
    value.flags |= LLVMGetFastMathFlags(instruction);
  value.flags |= shim_has_effects(instruction) ? FLAG_EFFECTS : 0;
  Promise promise = {0};
  if (value.op == OP_CALL) {
    import_call(walk, instruction, &value);
    promise = promise_of(instruction, 0, &value.flags);
  } else if (value.op == OP_BRANCH) {
    unsigned end = (unsigned)LLVMIsConditional(instruction);
    import_operands(walk, &value, instruction, 0, end, 0);
  } else if (value.op != OP_SWITCH) {
    value.rounding = walk->function->is_strictfp ? ROUND_DYNAMIC : ROUND_NEAREST;
    import_operands(walk, &value, instruction, 0, (unsigned)LLVMGetNumOperands(instruction), 0);
    import_details(walk, instruction, &value);
  }
  if (!LLVMGetNextInstruction(instruction))
    import_terminator(walk, instruction, &value);
  if (LLVMHasMetadata(instruction))
    read_metadata(walk, instruction, &value, &promise);
  value.promise = add_promise(walk, promise);
  walk->function->values.data[id] = value;
}

static void import_arguments(Walk *walk) {
  Lexer lexer = lexer_over(walk->item->text);
  Token token, previous = {0};
  while ((token = lex(&lexer)).kind != TOKEN_GLOBAL && token.kind != TOKEN_END)
    ;
  lex(&lexer);
  for (unsigned i = 0; i < walk->function->argument_count; i++) {
    uint32_t tokens = 0;
    for (int depth = 0; (token = lex(&lexer)).kind != TOKEN_END; previous = token, tokens++)
      if ((depth += bracket_step(token)) < 0 || (!depth && is_mark(token, ',')))
        break;
    bool is_named = tokens > 1 && previous.kind == TOKEN_LOCAL;
    uint32_t offset = tokens ? (uint32_t)(previous.text.data - walk->item->text.data) : walk->offset;
    walk->line += str_count((Str){walk->item->text.data + walk->offset, offset - walk->offset}, '\n');
    walk->offset = offset;
    IrValue *argument = &walk->function->values.data[i];
    *argument = (IrValue){.type = import_type(walk->importer, LLVMTypeOf(LLVMGetParam(walk->handle, i))),
                          .name = name_from(walk, is_named ? previous.text : (Str){0}),
                          .block = NONE,
                          .line = walk->line,
                          .offset = offset,
                          .op = OP_ARGUMENT};
    argument->promise = add_promise(walk, promise_of(walk->handle, i + 1, &argument->flags));
  }
}

static void number_values(Walk *walk) {
  IrFunction *function = walk->function;
  uint32_t block_count = LLVMCountBasicBlocks(walk->handle), next = 0;
  VEC_RESERVE(walk->arena, &function->blocks, block_count);
  map_reserve(walk->scratch, &walk->ids, walk->item->text.length / 32);
  for (LLVMValueRef argument = LLVMGetFirstParam(walk->handle); argument;
       argument = LLVMGetNextParam(argument))
    map_put(walk->scratch, &walk->ids, (uintptr_t)argument, next++);
  function->argument_count = next;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(walk->handle); block;
       block = LLVMGetNextBasicBlock(block)) {
    uint32_t first = next;
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
      map_put(walk->scratch, &walk->ids, (uintptr_t)at, next++);
    IndexVec instructions = {NEW_RAW(walk->arena, ValueId, next - first), next - first, next - first};
    for (uint32_t i = 0; i < instructions.count; i++)
      instructions.data[i] = first + i;
    map_put(walk->scratch, &walk->ids, (uintptr_t)block, function->blocks.count);
    PUSH(walk->arena, &function->blocks, (IrBlock){.instructions = instructions});
  }
  VEC_RESERVE(walk->scratch, &function->values, next + next / 2);
  function->values.count = function->instruction_end = next;
}

static void import_block(Walk *walk, LLVMBasicBlockRef handle, BlockId id) {
  IrBlock *block = &walk->function->blocks.data[id];
  Token label = lex_peek(lexer_over(move_to(walk, shim_block_offset(walk->importer->module, handle))));
  block->line = walk->line;
  block->has_label = label.kind == TOKEN_LABEL;
  Text name = {.arena = walk->scratch};
  if (block->has_label) {
    text_add_char(&name, '%');
    text_add(&name, (Str){label.text.data, label.text.length - 1});
  }
  block->name = name_from(walk, text_str(&name));
  ValueId next = block->instructions.data[0];
  for (LLVMValueRef at = LLVMGetFirstInstruction(handle); at; at = LLVMGetNextInstruction(at))
    import_instruction(walk, at, next++, id);
}

IrFunction *import_function(Importer *importer, Arena *arena, Arena *scratch, LLVMValueRef handle,
                            const Item *item) {
  IrFunction *function = NEW(arena, IrFunction, 1);
  LLVMContextRef context = LLVMGetModuleContext(shim_module(importer->module));
  Walk walk = {importer,
               arena,
               scratch,
               item,
               function,
               .fpmath_kind = LLVMGetMDKindIDInContext(context, "fpmath", 6),
               .range_kind = LLVMGetMDKindIDInContext(context, "range", 5),
               .noundef_kind = LLVMGetMDKindIDInContext(context, "noundef", 7),
               .handle = handle};
  function->name = str_copy(arena, item->name);
  function->is_partial = item->is_partial;
  function->has_gaps = item->has_gaps;
  PUSH(arena, &function->promises, (Promise){0});
  import_attributes(&walk);
  number_values(&walk);
  import_arguments(&walk);
  BlockId id = 0;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(handle); block; block = LLVMGetNextBasicBlock(block))
    import_block(&walk, block, id++);
  function->values.data = arena_copy(arena, function->values.data, function->values.count * sizeof(IrValue));
  function->values.capacity = function->values.count;
  return function;
}
