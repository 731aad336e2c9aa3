// Calls, and the operations that their callees stand for.
#include "read/llvm/import_walk.h"

// A cut unit renames x86's intrinsics, so their types are checked only against their rows.
static Str without_hiding(Str name) { return str_starts(name, "_llvm.x86.") ? str_skip(name, 1) : name; }

static struct Callee describe_callee(const Importer *importer, LLVMValueRef handle) {
  Str name = llvm_name(handle);
  bool is_intrinsic = str_starts(name, "llvm.");
  const Item *item = source_find(importer->source, &importer->source->globals, name);
  // An alias or an ifunc may lead anywhere, whatever its name.
  bool is_defined = item && (item->kind != ITEM_DECLARE || item->has_other_meaning);
  return (struct Callee){is_defined && !is_intrinsic ? (Spelling){OP_CALL, DIALECT_LIBM}
                                                     : operation_named(without_hiding(name)),
                         name,
                         is_defined,
                         .is_dx_op = !is_defined && str_starts(name, "dx.op."),
                         .is_checked = !is_intrinsic || shim_fits_intrinsic(handle),
                         .type = LLVMIsAFunction(handle) ? LLVMGlobalGetValueType(handle) : NULL};
}

static bool is_library_function(const struct Callee *callee) {
  return callee->spelling.dialect == DIALECT_LIBM || callee->spelling.dialect == DIALECT_OPENCL;
}

static void meet_caller(Walk *walk, struct Callee *callee) {
  callee->caller = walk->function;
  callee->symbol = str_copy(walk->arena, callee->name).data;
  callee->place = walk->function->callees.count;
  if (callee->is_defined)
    PUSH(walk->arena, &walk->function->callees, (Str){callee->symbol, callee->name.length});
  const Env *env = &walk->function->env;
  callee->may_be_builtin =
      !is_library_function(callee) ||
      (callee->spelling.op != OP_CALL &&
       (callee->spelling.dialect == DIALECT_LIBM ? env->has_libm : env->has_opencl) &&
       !has_string_attribute(walk->handle, str_format(walk->scratch, "no-builtin-%s", callee->symbol)));
}

// NULL for an indirect call.
static struct Callee *find_callee(Walk *walk, LLVMValueRef target) {
  Importer *importer = walk->importer;
  uint32_t index = map_get(&importer->callee_indices, (uintptr_t)target);
  if (index == NONE) {
    if (!LLVMIsAGlobalValue(target))
      return NULL;
    map_put(importer->scratch, &importer->callee_indices, (uintptr_t)target, index = importer->callees.count);
    PUSH(importer->scratch, &importer->callees, describe_callee(importer, target));
  }
  struct Callee *callee = &importer->callees.data[index];
  if (callee->caller != walk->function)
    meet_caller(walk, callee);
  return callee;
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
  const char *signature = operations[op].signature, *letters = signature + 2;
  const IrType *shared = NULL;
  if (!fits_letter(*signature, call->type, &shared) ||
      (*letters != '*' && strlen(letters) != call->operand_count))
    return false;
  for (uint32_t i = 0; i < call->operand_count; i++) {
    const IrType *type = ir_operand(function, call, i)->type;
    bool is_term = op_family(op) == FAMILY_REDUCTION && (call->dialect != DIALECT_PROCESSOR || i < 2);
    if (is_term                  ? type->scalar != call->type->scalar
        : op == OP_FPTRUNC && !i ? !type_is_fp(type)
                                 : *letters != '*' && !fits_letter(letters[i], type, &shared))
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
  static const char *const roundings[] = {
      [ROUND_DYNAMIC] = "round.dynamic",    [ROUND_NEAREST] = "round.tonearest",
      [ROUND_DOWN] = "round.downward",      [ROUND_UP] = "round.upward",
      [ROUND_TO_ZERO] = "round.towardzero", [ROUND_TIES_AWAY] = "round.tonearestaway"};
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

// Their attributes may be among what the paste lacks.
static bool may_return_twice(Str name) {
  return str_among(name, "setjmp _setjmp _setjmp3 _setjmpex sigsetjmp __sigsetjmp savectx vfork getcontext "
                         "llvm.eh.sjlj.setjmp");
}

// A pointer in an operand bundle escapes. Such pointers follow the arguments, where they fit no callee.
static void add_bundled_pointers(Walk *walk, LLVMValueRef instruction, IrValue *call) {
  IndexVec operands = {call->operands, call->operand_count, call->operand_count};
  for (unsigned i = LLVMGetNumArgOperands(instruction); i + 1 < (unsigned)LLVMGetNumOperands(instruction);
       i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    if (import_type(walk->importer, LLVMTypeOf(operand))->kind == TYPE_POINTER) {
      ValueId id = operand_id(walk, operand, 0);
      PUSH(walk->arena, &operands, id);
    }
  }
  call->flags |= operands.count > call->operand_count ? FLAG_MISMATCHED : 0;
  call->operands = operands.data;
  call->operand_count = operands.count;
}

// Calls to one function mostly have the same attributes.
static void read_attributes(Walk *walk, LLVMValueRef instruction, struct Callee *callee, IrValue *call) {
  const void *attributes = shim_attribute_identity(instruction);
  if (!attributes || attributes != callee->attributes ||
      (callee->promise.operands && callee->promised_in != walk->function) ||
      callee->promise.operand_count != LLVMGetNumArgOperands(instruction)) {
    ShimCallTraits traits = shim_call_traits(instruction);
    callee->attributes = attributes;
    callee->flags =
        FLAG_CALL | (traits.is_nobuiltin ? FLAG_NOBUILTIN : 0) | (traits.is_noinline ? FLAG_NOINLINE : 0) |
        (traits.is_strictfp ? FLAG_STRICTFP : 0) | (traits.will_return ? FLAG_WILL_RETURN : 0) |
        (shim_has_effects(instruction) ? FLAG_EFFECTS : 0) |
        (callee->type && callee->type != LLVMGetCalledFunctionType(instruction) ? FLAG_MISMATCHED : 0);
    callee->promise = promise_of(instruction, 0, &callee->flags);
    callee->returns_twice = traits.returns_twice || may_return_twice(callee->name);
    callee->promised_in = walk->function;
    read_operand_promises(walk, instruction, &callee->promise, &callee->flags);
  }
  walk->function->may_be_resumed |= callee->returns_twice;
  call->flags |= callee->flags;
  call->promise = add_promise(walk, &callee->promise);
}

void import_call(Walk *walk, LLVMValueRef instruction, IrValue *call) {
  unsigned first = 0, end = LLVMGetNumArgOperands(instruction);
  struct Callee *callee = find_callee(walk, LLVMGetCalledValue(instruction));
  if (!callee) {
    read_attributes(walk, instruction, &(struct Callee){0}, call);
    import_operands(walk, call, instruction, first, end, 0);
    add_bundled_pointers(walk, instruction, call);
    return;
  }
  read_attributes(walk, instruction, callee, call);
  Op op = callee->spelling.op;
  call->symbol = callee->symbol;
  call->dialect = (uint8_t)callee->spelling.dialect;
  if (callee->is_defined) {
    call->flags |= FLAG_DEFINED;
    call->index = callee->place;
  } else if (end && callee->is_dx_op && LLVMIsAConstantInt(LLVMGetOperand(instruction, 0))) {
    call->flags |= FLAG_DX_OP;
    call->index = (uint32_t)shim_constant_bits(LLVMGetOperand(instruction, first++), &(uint32_t){0});
    op = operation_of_dx_opcode(call->index);
  }
  if (op != OP_CALL && call->dialect == DIALECT_PREDICATED && callee->is_checked &&
      !(call->flags & FLAG_MISMATCHED)) {
    end -= 2; // the mask and the length, which only make lanes poison
    call->flags |= FLAG_LIMITS_OPERANDS;
  }
  bool fits = callee->is_known_to_fit && !(call->flags & FLAG_MISMATCHED);
  while (op != OP_CALL && !fits && end > first &&
         LLVMGetValueKind(LLVMGetOperand(instruction, end - 1)) == LLVMMetadataAsValueValueKind)
    read_metadata_argument(call, LLVMGetOperand(instruction, --end));
  import_operands(walk, call, instruction, first, end, 0);
  // The bundles of an assumption only describe their pointers.
  if (op != OP_ASSUME && LLVMGetNumOperandBundles(instruction))
    add_bundled_pointers(walk, instruction, call);
  uint32_t obstacles = FLAG_MISMATCHED | (is_library_function(callee) ? FLAG_NOBUILTIN : 0);
  if (op != OP_CALL && callee->is_checked && callee->may_be_builtin && !(call->flags & obstacles) &&
      !LLVMIsATerminatorInst(instruction) && (fits || fits_signature(walk->function, call, op))) {
    call->op = (uint8_t)op;
    walk->function->has_assumptions |= op == OP_ASSUME;
    callee->is_known_to_fit = fits || (callee->type && !LLVMIsFunctionVarArg(callee->type) &&
                                       end - first == LLVMCountParamTypes(callee->type));
  }
}
