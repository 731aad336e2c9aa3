#include "llvm/import.h"

#include "source/lexer.h"

// Constants nested deeper than this are unknown values, which also bounds the recursion here.
enum { MAX_CONSTANT_DEPTH = 4, MAX_COMPOSITE_ELEMENTS = 1024 };

typedef struct {
  Importer *importer;
  Arena *arena, *scratch;
  const Item *item;
  IrFunction *function;
  Map ids;               // of values and blocks
  uint32_t offset, line; // the last position whose line was counted
  uint32_t next_number;  // for a value that the text leaves unnamed
  bool has_no_builtins;
  unsigned fpmath_kind, range_kind, noundef_kind;
  LLVMValueRef handle;
} Walk;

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

static ValueId operand_id(Walk *walk, LLVMValueRef operand, int depth);

static void import_operands(Walk *walk, IrValue *value, LLVMValueRef user, unsigned first, unsigned end,
                            int depth) {
  value->operand_count = end - first;
  value->operands = NEW_RAW(walk->arena, ValueId, end - first);
  for (unsigned i = first; i < end; i++)
    value->operands[i - first] = operand_id(walk, LLVMGetOperand(user, i), depth);
}

static const Address *import_address(Walk *walk, LLVMValueRef gep, const IrValue *value) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  if (walk->item->lacks_types && import_type(walk->importer, type)->kind == TYPE_AGGREGATE)
    return NULL;
  Address *address = arena_alloc(walk->arena, sizeof(Address) + value->operand_count * sizeof(int64_t));
  uint64_t offset = 0;
  for (uint32_t i = 1; i < value->operand_count; i++) {
    const IrValue *index = ir_operand(walk->function, value, i);
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      offset += shim_field_offset(walk->importer->module, type, (unsigned)index->bits);
      type = LLVMStructGetTypeAtIndex(type, (unsigned)index->bits);
      continue;
    }
    if (i > 1)
      type = LLVMGetElementType(type);
    uint64_t stride = shim_type_size(walk->importer->module, type);
    if (stride == UINT64_MAX)
      return NULL;
    if (ir_is_int_constant(index))
      offset += stride * (uint64_t)sign_extend(index->bits, index->type->bits);
    else
      address->strides[i] = (int64_t)stride;
  }
  address->offset = (int64_t)offset;
  return address;
}

static void import_composite(Walk *walk, IrValue *value, LLVMValueRef constant, int depth) {
  LLVMValueRef splat = value->type->lanes ? shim_splat_value(constant) : NULL;
  if (splat && (LLVMIsAConstantInt(splat) || LLVMIsAConstantFP(splat))) {
    value->op = OP_CONSTANT;
    value->bits = shim_constant_bits(splat, &value->index);
    return;
  }
  uint32_t count = 0, most = value->type->lanes ? MAX_COMPOSITE_ELEMENTS : value->type->member_count;
  if (value->type->is_scalable || value->type->lanes > most || !most)
    return;
  value->operands = NEW_RAW(walk->arena, ValueId, value->type->lanes ? value->type->lanes : most);
  for (LLVMValueRef element; count < most && (element = LLVMGetAggregateElement(constant, count));)
    value->operands[count++] = operand_id(walk, element, depth + 1);
  value->operand_count = count;
  value->op = count ? OP_COMPOSITE : OP_OTHER;
}

static ValueId operand_id(Walk *walk, LLVMValueRef operand, int depth) {
  ValueId id = map_get(&walk->ids, (uintptr_t)operand);
  if (id != NONE)
    return id;
  IrValue value = {.type = import_type(walk->importer, LLVMTypeOf(operand)), .block = NONE};
  LLVMValueKind kind = LLVMGetValueKind(operand);
  if (kind == LLVMConstantIntValueKind || kind == LLVMConstantFPValueKind) {
    value.op = OP_CONSTANT;
    value.bits = shim_constant_bits(operand, &value.index);
  } else if (kind == LLVMUndefValueValueKind || kind == LLVMPoisonValueValueKind) {
    value.op = kind == LLVMUndefValueValueKind ? OP_UNDEF : OP_POISON;
  } else if (kind == LLVMFunctionValueKind || kind == LLVMGlobalVariableValueKind) {
    value.op = OP_GLOBAL;
    value.symbol = str_copy(walk->arena, llvm_name(operand)).data;
  } else if (depth < MAX_CONSTANT_DEPTH && kind == LLVMConstantExprValueKind && !value.type->lanes &&
             LLVMGetConstOpcode(operand) == LLVMGetElementPtr) {
    value.op = OP_GEP;
    import_operands(walk, &value, operand, 0, (unsigned)LLVMGetNumOperands(operand), depth + 1);
    value.address = import_address(walk, operand, &value);
  } else if (depth < MAX_CONSTANT_DEPTH && LLVMIsAConstant(operand)) {
    import_composite(walk, &value, operand, depth);
  }
  map_put(walk->scratch, &walk->ids, (uintptr_t)operand, walk->function->values.count);
  PUSH(walk->scratch, &walk->function->values, value);
  return walk->function->values.count - 1;
}

static uint32_t add_promise(Walk *walk, Promise promise) {
  if (!promise.excluded_classes && !promise.has_range && !(promise.ulps > 0))
    return 0;
  PUSH(walk->arena, &walk->function->promises, promise);
  return walk->function->promises.count - 1;
}

static Promise promise_of(LLVMValueRef holder, unsigned position, uint32_t *flags) {
  ShimAttributes attributes = shim_attributes(holder, position);
  *flags |= attributes.is_noundef ? FLAG_NOUNDEF : 0;
  return (Promise){attributes.excluded_classes, attributes.has_range, 0, attributes.range_first,
                   attributes.range_last};
}

static void read_metadata(Walk *walk, LLVMValueRef instruction, IrValue *value, Promise *promise) {
  LLVMValueRef node, operands[2];
  if ((node = LLVMGetMetadata(instruction, walk->fpmath_kind)) && LLVMGetMDNodeNumOperands(node) == 1) {
    LLVMGetMDNodeOperands(node, operands);
    promise->ulps = (float)LLVMConstRealGetDouble(operands[0], &(LLVMBool){0});
  }
  if ((node = LLVMGetMetadata(instruction, walk->range_kind)) && LLVMGetMDNodeNumOperands(node) == 2 &&
      value->type->bits <= 64) {
    LLVMGetMDNodeOperands(node, operands);
    promise->has_range = true;
    promise->range_first = LLVMConstIntGetZExtValue(operands[0]);
    promise->range_last = (LLVMConstIntGetZExtValue(operands[1]) - 1) & bit_mask(value->type->bits);
  }
  value->flags |= LLVMGetMetadata(instruction, walk->noundef_kind) ? FLAG_NOUNDEF : 0;
}

static Str string_attribute(LLVMValueRef function, const char *key) {
  LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(
      function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, key, (unsigned)strlen(key));
  Str value = {0};
  if (attribute)
    value.data = LLVMGetStringAttributeValue(attribute, &value.length);
  return value;
}

static bool has_attribute(LLVMValueRef function, const char *name) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  return LLVMGetEnumAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, kind) != NULL;
}

static bool has_string_attribute(LLVMValueRef function, Str key) {
  return LLVMGetStringAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, key.data,
                                       key.length);
}

static const struct Callee *find_callee(Importer *importer, LLVMValueRef callee) {
  uint32_t index = map_get(&importer->callee_indices, (uintptr_t)callee);
  if (index != NONE)
    return &importer->callees.data[index];
  Str name = llvm_name(callee);
  const Item *item = source_find(importer->source, &importer->source->globals, name);
  // An alias or an ifunc may lead anywhere, whatever its name.
  bool is_defined = item && (item->kind != ITEM_DECLARE || item->is_contested);
  map_put(importer->scratch, &importer->callee_indices, (uintptr_t)callee, importer->callees.count);
  PUSH(importer->scratch, &importer->callees, (struct Callee){operation_named(name), name, is_defined});
  return &LAST(&importer->callees);
}

static bool fits_letter(char letter, const IrType *type, const IrType **shared) {
  if (letter == 'f' && !*shared)
    *shared = type;
  // OpenCL lets a scalar stand for a vector of it.
  return letter == 'f'   ? type_is_fp(type) && (type == *shared || type == (*shared)->scalar)
         : letter == 'i' ? type_is_int(type)
                         : letter != 'p' || type->kind == TYPE_POINTER;
}

static bool fits_signature(const IrFunction *function, const IrValue *call, Op op) {
  const char *signature = operation_signature(op), *letters = signature + 2;
  const IrType *shared = NULL;
  if (!fits_letter(*signature, call->type, &shared) ||
      (*letters != '*' && strlen(letters) != call->operand_count))
    return false;
  for (uint32_t i = 0; i < call->operand_count; i++) {
    const IrType *type = ir_operand(function, call, i)->type;
    bool needs_fp = op == OP_DOT || (op == OP_FPTRUNC && !i);
    if (needs_fp ? !type_is_fp(type) : *letters != '*' && !fits_letter(letters[i], type, &shared))
      return false;
    if (*letters != '*' && type->lanes && type->lanes != call->type->lanes)
      return false;
    if (*signature == 'i' && *letters == 'i' && type != call->type)
      return false;
  }
  if (op == OP_BITCAST)
    return call->operand_count == 1 && !call->type->lanes && type_is_number(call->type) &&
           type_is_number(ir_operand(function, call, 0)->type) &&
           !ir_operand(function, call, 0)->type->lanes &&
           ir_operand(function, call, 0)->type->bits == call->type->bits;
  return call->operand_count > 0;
}

// Constrained intrinsics name their rounding mode and predicate in metadata strings.
static void read_metadata_argument(IrValue *call, LLVMValueRef argument) {
  static const char *const roundings[] = {"round.tonearest",  "round.downward",      "round.upward",
                                          "round.towardzero", "round.tonearestaway", "round.dynamic"};
  static const char *const predicates[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                           "uno",   "ueq", "ugt", "uge", "ult", "ule", "une"};
  Str text = {0};
  text.data = LLVMGetMDString(argument, &text.length);
  for (size_t i = 0; i < COUNT_OF(roundings); i++)
    if (str_is(text, roundings[i]))
      call->rounding = (uint8_t)i;
  for (size_t i = 0; i < COUNT_OF(predicates); i++)
    if (str_is(text, predicates[i]))
      call->predicate = (uint8_t)i;
}

static bool is_builtin_allowed(Walk *walk, const IrValue *call, const struct Callee *callee) {
  if (call->dialect != DIALECT_LIBM && call->dialect != DIALECT_OPENCL)
    return true;
  return !callee->is_defined && !(call->flags & FLAG_NOBUILTIN) && !walk->has_no_builtins &&
         !has_string_attribute(walk->handle, str_format(walk->scratch, "no-builtin-%s", call->symbol));
}

static void import_call(Walk *walk, LLVMValueRef instruction, IrValue *call) {
  ShimCallTraits traits = shim_call_traits(instruction);
  call->flags |= FLAG_CALL | (traits.is_nobuiltin ? FLAG_NOBUILTIN : 0) |
                 (traits.is_noinline ? FLAG_NOINLINE : 0) | (traits.is_strictfp ? FLAG_STRICTFP : 0) |
                 (traits.will_return ? FLAG_WILL_RETURN : 0);
  call->rounding = walk->function->is_strictfp ? ROUND_DYNAMIC : ROUND_NEAREST;
  unsigned first = 0, end = LLVMGetNumArgOperands(instruction);
  LLVMValueRef target = LLVMGetCalledValue(instruction);
  if (!LLVMIsAGlobalValue(target)) {
    import_operands(walk, call, instruction, first, end, 0);
    return;
  }
  const struct Callee *callee = find_callee(walk->importer, target);
  Op op = callee->spelling.op;
  call->symbol = str_copy(walk->arena, callee->name).data;
  call->dialect = (uint8_t)callee->spelling.dialect;
  call->flags |= callee->is_defined ? FLAG_DEFINED : 0;
  if (LLVMIsAFunction(target) && LLVMGlobalGetValueType(target) != LLVMGetCalledFunctionType(instruction))
    call->flags |= FLAG_MISMATCHED;
  if (end && str_starts(callee->name, "dx.op.") && LLVMIsAConstantInt(LLVMGetOperand(instruction, 0))) {
    call->flags |= FLAG_DX_OP;
    call->index = (uint32_t)shim_constant_bits(LLVMGetOperand(instruction, first++), &(uint32_t){0});
    op = operation_of_dx_opcode(call->index);
  }
  while (op != OP_CALL && end > first &&
         LLVMGetValueKind(LLVMGetOperand(instruction, end - 1)) == LLVMMetadataAsValueValueKind)
    read_metadata_argument(call, LLVMGetOperand(instruction, --end));
  import_operands(walk, call, instruction, first, end, 0);
  // A name under "llvm." that LLVM does not know has had no check of its types.
  bool is_checked = !str_starts(callee->name, "llvm.") || LLVMGetIntrinsicID(target);
  if (op != OP_CALL && is_checked && !(call->flags & FLAG_MISMATCHED) &&
      !LLVMIsATerminatorInst(instruction) && is_builtin_allowed(walk, call, callee) &&
      fits_signature(walk->function, call, op))
    call->op = (uint8_t)op;
}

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

static uint8_t denormal_handling(Str word) {
  return !word.length || str_among(word, "ieee preserve") ? DENORMAL_KEPT
         : str_among(word, "preserve-sign ftz")           ? DENORMAL_SIGNED_ZERO
         : str_is(word, "positive-zero")                  ? DENORMAL_POSITIVE_ZERO
                                                          : DENORMAL_ANY;
}

static DenormalMode denormal_mode(Str attribute) {
  Str output = str_split(&attribute, ',');
  return (DenormalMode){denormal_handling(output), denormal_handling(attribute.length ? attribute : output)};
}

static void import_attributes(Walk *walk) {
  IrFunction *function = walk->function;
  LLVMValueRef handle = walk->handle;
  LLVMLinkage linkage = LLVMGetLinkage(handle);
  function->is_internal = linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
  function->is_replaceable =
      linkage == LLVMWeakAnyLinkage || linkage == LLVMLinkOnceAnyLinkage || has_attribute(handle, "naked");
  function->is_vararg = LLVMIsFunctionVarArg(LLVMGlobalGetValueType(handle));
  function->is_strictfp = has_attribute(handle, "strictfp");
  function->is_optnone = has_attribute(handle, "optnone");
  function->is_minsize = has_attribute(handle, "minsize");
  function->is_nobuiltin = has_attribute(handle, "nobuiltin");
  function->assumes_no_nans = str_is(string_attribute(handle, "no-nans-fp-math"), "true");
  function->assumes_no_signed_zeros = str_is(string_attribute(handle, "no-signed-zeros-fp-math"), "true");
  function->shader_stage = str_copy(walk->arena, string_attribute(handle, "hlsl.shader"));
  function->is_big_endian = shim_is_big_endian(walk->importer->module);
  walk->has_no_builtins = has_string_attribute(handle, STR("no-builtins"));

  function->denormals = function->float_denormals =
      denormal_mode(string_attribute(handle, "denormal-fp-math"));
  Str for_float = string_attribute(handle, "denormal-fp-math-f32");
  Str for_dxil = string_attribute(handle, "fp32-denorm-mode");
  if (for_float.length || for_dxil.length)
    function->float_denormals = denormal_mode(for_float.length ? for_float : for_dxil);
  function->is_dxil = str_starts(str_from(LLVMGetTarget(shim_module(walk->importer->module))), "dxil");
  // DXIL's default, "any", lets a driver flush float denormals or keep them.
  if (function->is_dxil && !for_float.length && !str_among(for_dxil, "preserve ftz"))
    function->float_denormals.input = function->float_denormals.output = DENORMAL_KEPT | DENORMAL_SIGNED_ZERO;

  uint32_t flags = 0;
  function->return_type = import_type(walk->importer, LLVMGetReturnType(LLVMGlobalGetValueType(handle)));
  function->return_promise = add_promise(walk, promise_of(handle, 0, &flags));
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
