// Operands, and the constants and addresses among them.
#include "read/llvm/import_walk.h"

// Constants nested deeper than this are unknown values, which also bounds the recursion here.
enum { MAX_CONSTANT_DEPTH = 4, MAX_COMPOSITE_ELEMENTS = 1024 };

const Address *import_address(Walk *walk, LLVMValueRef gep, const IrValue *value) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  // The analyses add offsets in 32 bits or more, which a narrower index would wrap before.
  if (!walk->function->env.has_layout ||
      shim_pointer(walk->importer->module, value->type->address_space).index_bits < 32 ||
      (walk->item->lacks_types && import_type(walk->importer, type)->kind == TYPE_AGGREGATE))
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
    bool is_lane = i > 1 && LLVMGetTypeKind(type) != LLVMArrayTypeKind;
    if (i > 1)
      type = LLVMGetElementType(type);
    uint64_t stride = shim_type_size(walk->importer->module, type);
    // A vector packs lanes that would be padded on their own.
    if (stride == UINT64_MAX || (is_lane && 8 * stride != import_type(walk->importer, type)->bits))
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

static ValueId add_constant(Walk *walk, LLVMValueRef handle, const IrValue *value) {
  map_put(walk->scratch, &walk->ids, (uintptr_t)handle, walk->function->values.count);
  PUSH(walk->scratch, &walk->function->values, *value);
  return walk->function->values.count - 1;
}

ValueId import_constant(Walk *walk, LLVMValueRef operand, int depth) {
  Importer *importer = walk->importer;
  uint32_t number = map_get(&importer->number_indices, (uintptr_t)operand);
  if (number != NONE)
    return add_constant(walk, operand, &importer->numbers.data[number]);
  IrValue value = {.type = import_type(importer, LLVMTypeOf(operand)), .block = NONE};
  LLVMValueKind kind = LLVMGetValueKind(operand);
  if (kind == LLVMConstantIntValueKind || kind == LLVMConstantFPValueKind) {
    value.op = OP_CONSTANT;
    value.bits = shim_constant_bits(operand, &value.index);
  } else if (kind == LLVMUndefValueValueKind || kind == LLVMPoisonValueValueKind) {
    value.op = kind == LLVMUndefValueValueKind ? OP_UNDEF : OP_POISON;
  } else if (kind == LLVMConstantPointerNullValueKind) {
    value.op = OP_NULL_POINTER;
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
  if (value.op == OP_CONSTANT) {
    map_put(importer->scratch, &importer->number_indices, (uintptr_t)operand, importer->numbers.count);
    PUSH(importer->scratch, &importer->numbers, value);
  }
  return add_constant(walk, operand, &value);
}
