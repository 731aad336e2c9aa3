// Calls, and the operations that their callees stand for.
#include "llvm/import_walk.h"

static struct Callee *find_callee(Importer *importer, LLVMValueRef callee) {
  uint32_t index = map_get(&importer->callee_indices, (uintptr_t)callee);
  if (index != NONE)
    return &importer->callees.data[index];
  Str name = llvm_name(callee);
  const Item *item = source_find(importer->source, &importer->source->globals, name);
  // An alias or an ifunc may lead anywhere, whatever its name.
  bool is_defined = item && (item->kind != ITEM_DECLARE || item->is_contested);
  map_put(importer->scratch, &importer->callee_indices, (uintptr_t)callee, importer->callees.count);
  PUSH(importer->scratch, &importer->callees, (struct Callee){operation_named(name), name, is_defined, NULL, 0});
  return &LAST(&importer->callees);
}

static uint32_t place_among_callees(Walk *walk, struct Callee *callee, const char *name) {
  if (callee->last_caller != walk->function) {
    callee->last_caller = walk->function;
    callee->place = walk->function->callees.count;
    PUSH(walk->arena, &walk->function->callees, (Str){name, callee->name.length});
  }
  return callee->place;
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

void import_call(Walk *walk, LLVMValueRef instruction, IrValue *call) {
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
  struct Callee *callee = find_callee(walk->importer, target);
  Op op = callee->spelling.op;
  call->symbol = str_copy(walk->arena, callee->name).data;
  call->dialect = (uint8_t)callee->spelling.dialect;
  if (callee->is_defined) {
    call->flags |= FLAG_DEFINED;
    call->index = place_among_callees(walk, callee, call->symbol);
  }
  if (LLVMIsAFunction(target) && LLVMGlobalGetValueType(target) != LLVMGetCalledFunctionType(instruction))
    call->flags |= FLAG_MISMATCHED;
  if (end && !callee->is_defined && str_starts(callee->name, "dx.op.") && LLVMIsAConstantInt(LLVMGetOperand(instruction, 0))) {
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
