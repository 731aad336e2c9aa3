#include "read/llvm/import.h"

// Types nested deeper than this are opaque, which also bounds the recursion here.
enum { MAX_TYPE_DEPTH = 4 };

static const IrType *import_at_depth(Importer *importer, LLVMTypeRef type, int depth);

static bool is_aggregate(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static uint64_t field_count(LLVMTypeRef aggregate) {
  return LLVMGetTypeKind(aggregate) == LLVMArrayTypeKind ? LLVMGetArrayLength2(aggregate)
                                                         : LLVMCountStructElementTypes(aggregate);
}

static LLVMTypeRef field_type(LLVMTypeRef aggregate, unsigned index) {
  return LLVMGetTypeKind(aggregate) == LLVMArrayTypeKind ? LLVMGetElementType(aggregate)
                                                         : LLVMStructGetTypeAtIndex(aggregate, index);
}

// Appends the members, and returns false if there are too many to tell apart.
static bool flatten(Importer *importer, LLVMTypeRef type, int depth, IrType *into) {
  if (!is_aggregate(type)) {
    if (into->member_count == MAX_PARTS)
      return false;
    into->members[into->member_count++] = import_at_depth(importer, type, MAX_TYPE_DEPTH);
    return true;
  }
  uint64_t count = field_count(type);
  if (depth == MAX_TYPE_DEPTH || !count || count > MAX_PARTS)
    return false;
  for (unsigned i = 0; i < count; i++)
    if (!flatten(importer, field_type(type, i), depth + 1, into))
      return false;
  return true;
}

static void import_target_type(Importer *importer, LLVMTypeRef type, int depth, IrType *into) {
  into->target_name = str_from(LLVMGetTargetExtTypeName(type));
  into->member_count = depth < MAX_TYPE_DEPTH ? MIN(LLVMGetTargetExtTypeNumTypeParams(type), MAX_PARTS) : 0;
  for (unsigned i = 0; i < into->member_count; i++)
    into->members[i] =
        import_at_depth(importer, LLVMGetTargetExtTypeTypeParam(type, i), MAX_TYPE_DEPTH - 1 + !!depth);
  into->integer_count = LLVMGetTargetExtTypeNumIntParams(type);
  uint32_t *integers = NEW(importer->scratch, uint32_t, into->integer_count);
  for (unsigned i = 0; i < into->integer_count; i++)
    integers[i] = LLVMGetTargetExtTypeIntParam(type, i);
  into->integers = integers;
}

static void describe_kind(Importer *importer, LLVMTypeRef type, int depth, IrType *into) {
  static const struct {
    LLVMTypeKind llvm;
    uint32_t bits;
  } floats[] = {[TYPE_HALF] = {LLVMHalfTypeKind, 16},           [TYPE_BFLOAT] = {LLVMBFloatTypeKind, 16},
                [TYPE_FLOAT] = {LLVMFloatTypeKind, 32},         [TYPE_DOUBLE] = {LLVMDoubleTypeKind, 64},
                [TYPE_FP128] = {LLVMFP128TypeKind, 128},        [TYPE_X86_FP80] = {LLVMX86_FP80TypeKind, 80},
                [TYPE_PPC_FP128] = {LLVMPPC_FP128TypeKind, 128}};
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  for (TypeKind ours = 0; ours < COUNT_OF(floats); ours++)
    if (floats[ours].llvm == kind) {
      into->kind = ours;
      into->bits = floats[ours].bits;
    }
  if (kind == LLVMIntegerTypeKind) {
    into->kind = TYPE_INT;
    into->bits = LLVMGetIntTypeWidth(type);
  } else if (kind == LLVMPointerTypeKind) {
    into->kind = TYPE_POINTER;
    into->address_space = LLVMGetPointerAddressSpace(type);
    into->bits = shim_pointer(importer->module, into->address_space).bits;
  } else if (kind == LLVMVoidTypeKind) {
    into->kind = TYPE_VOID;
  } else if (kind == LLVMVectorTypeKind || kind == LLVMScalableVectorTypeKind) {
    const IrType *lane = import_at_depth(importer, LLVMGetElementType(type), MAX_TYPE_DEPTH);
    *into = (IrType){
        lane->kind,          lane->bits,    LLVMGetVectorSize(type), kind == LLVMScalableVectorTypeKind,
        lane->address_space, .scalar = lane};
  } else if (is_aggregate(type)) {
    into->kind = TYPE_AGGREGATE;
    if (depth == MAX_TYPE_DEPTH || !flatten(importer, type, 0, into))
      into->member_count = 0;
  } else if (kind == LLVMTargetExtTypeKind) {
    into->kind = TYPE_TARGET;
    import_target_type(importer, type, depth, into);
  }
}

static const IrType *import_at_depth(Importer *importer, LLVMTypeRef type, int depth) {
  const IrType *members[MAX_PARTS];
  IrType prototype = {.kind = TYPE_OTHER, .members = members};
  describe_kind(importer, type, depth, &prototype);
  const char *struct_name = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
  if (struct_name) {
    prototype.text = str_format(importer->scratch, "%%%s", struct_name);
    return type_intern(importer->types, importer->scratch, prototype);
  }
  char *printed = LLVMPrintTypeToString(type);
  prototype.text = str_from(printed);
  const IrType *result = type_intern(importer->types, importer->scratch, prototype);
  LLVMDisposeMessage(printed);
  return result;
}

const IrType *import_new_type(Importer *importer, LLVMTypeRef type) {
  const IrType *imported = import_at_depth(importer, type, 0);
  map_put(importer->scratch, &importer->type_indices, (uintptr_t)type, importer->imported_types.count);
  PUSH(importer->scratch, &importer->imported_types, imported);
  return imported;
}

uint32_t import_member_index(Importer *importer, LLVMTypeRef aggregate, const unsigned *indices,
                             unsigned count) {
  if (!import_type(importer, aggregate)->member_count)
    return NONE;
  const IrType *members[MAX_PARTS];
  IrType before = {.members = members};
  for (unsigned level = 0; level < count; aggregate = field_type(aggregate, indices[level++]))
    for (unsigned i = 0; i < indices[level]; i++)
      flatten(importer, field_type(aggregate, i), 0, &before);
  return before.member_count;
}
