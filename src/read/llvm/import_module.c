#include "read/llvm/import.h"

// A few words of text can stand for a great many bytes, so a table may be only so much larger than its text.
enum { MAX_TABLE_BYTES = 1 << 18, STORED_BYTES_PER_TEXT_BYTE = 64 };

typedef struct {
  LLVMValueRef constant;
  uint64_t offset;
} Placed;

// Lays an initialiser out as little-endian bytes, up to the last that is not zero. False if any of them is
// not known, or if it takes more than `most` bytes or elements.
static bool fill_table(Importer *importer, LLVMValueRef initializer, uint64_t most, Text *bytes) {
  VEC(Placed) work = {0};
  PUSH(importer->scratch, &work, (Placed){initializer, 0});
  while (work.count) {
    Placed at = POP(&work);
    LLVMTypeRef type = LLVMTypeOf(at.constant);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    uint64_t size = shim_type_size(importer->module, type), filled = 0;
    if (kind == LLVMArrayTypeKind && size && LLVMIsNull(at.constant)) { // all elements are like the first
      PUSH(importer->scratch, &work, (Placed){LLVMGetAggregateElement(at.constant, 0), at.offset});
      filled = size;
    } else if (!most--) {
      return false;
    } else if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
      LLVMValueRef element;
      // Padding is not known, so the elements must fill the whole.
      for (unsigned i = 0; filled < size && (element = LLVMGetAggregateElement(at.constant, i)); i++) {
        uint64_t element_size = shim_type_size(importer->module, LLVMTypeOf(element));
        if (!element_size ||
            (kind == LLVMStructTypeKind && shim_field_offset(importer->module, type, i) != filled))
          return false;
        PUSH(importer->scratch, &work, (Placed){element, at.offset + filled});
        filled += element_size;
      }
    } else if ((LLVMIsAConstantInt(at.constant) || LLVMIsAConstantFP(at.constant)) && size <= 8 &&
               import_type(importer, type)->bits == 8 * size) {
      uint64_t bits = shim_constant_bits(at.constant, &(uint32_t){0});
      if (bits && at.offset + size > bytes->count + most)
        return false;
      text_repeat(bytes, 0, bits ? (uint32_t)(MAX(at.offset + size, bytes->count) - bytes->count) : 0);
      for (uint64_t i = 0; bits && i < size; i++)
        bytes->data[at.offset + i] = (char)(bits >> 8 * i);
      filled = size;
    }
    if (filled != size)
      return false;
  }
  return true;
}

static bool has_final_initializer(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  const char *section = LLVMGetSection(global);
  bool is_hidden =
      (linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage) && !(section && *section);
  return (LLVMIsGlobalConstant(global) || is_hidden) && LLVMGetInitializer(global) &&
         !LLVMIsExternallyInitialized(global) && linkage != LLVMWeakAnyLinkage &&
         linkage != LLVMLinkOnceAnyLinkage && linkage != LLVMAppendingLinkage;
}

// A GPU's shared memory holds only what other threads have put there.
static void note_input(Importer *importer, Arena *arena, IrModule *module, LLVMValueRef global) {
  enum { SHARED_MEMORY = 3 };
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  if ((LLVMIsGlobalConstant(global) && LLVMGetInitializer(global)) ||
      LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SHARED_MEMORY)
    return;
  uint64_t size = LLVMTypeIsSized(type) ? shim_type_size(importer->module, type) : 0;
  names_put(arena, &module->input_sizes, str_copy(arena, llvm_name(global)),
            size < NONE ? (uint32_t)size : 0);
}

static void import_tables(Importer *importer, Arena *arena, IrModule *module) {
  LLVMModuleRef handle = shim_module(importer->module);
  if (shim_is_big_endian(importer->module))
    return;
  bool may_be_interposed = module_allows_interposition(module);
  Text bytes = {.arena = importer->scratch};
  for (LLVMValueRef global = LLVMGetFirstGlobal(handle); global; global = LLVMGetNextGlobal(global)) {
    const Item *item = source_find(importer->source, &importer->source->globals, llvm_name(global));
    if (item && !item->is_contested)
      note_input(importer, arena, module, global);
    if (!item || item->is_contested || !has_final_initializer(global) ||
        (may_be_interposed && !shim_is_dso_local(global)))
      continue;
    uint64_t size = shim_type_size(importer->module, LLVMGlobalGetValueType(global));
    bytes.count = 0;
    if (size > MAX_TABLE_BYTES ||
        !fill_table(importer, LLVMGetInitializer(global),
                    (uint64_t)STORED_BYTES_PER_TEXT_BYTE * item->text.length, &bytes))
      continue;
    names_put(arena, &module->table_names, str_copy(arena, llvm_name(global)), module->tables.count);
    PUSH(arena, &module->tables,
         (ConstantTable){arena_copy(arena, bytes.data, bytes.count), bytes.count, (uint32_t)size,
                         !LLVMIsGlobalConstant(global)});
  }
}

typedef struct {
  LLVMValueRef handle;
  Metadata *ours;
} Pending;

typedef struct {
  Importer *importer;
  Arena *arena;
  Map indices, items;
  VEC(Pending) nodes;
} MetadataWalk;

static const Metadata *metadata_for(MetadataWalk *walk, LLVMValueRef handle) {
  if (!handle)
    return NULL;
  uint32_t index = map_get(&walk->indices, (uintptr_t)handle);
  if (index != NONE)
    return walk->nodes.data[index].ours;
  map_put(walk->importer->scratch, &walk->indices, (uintptr_t)handle, walk->nodes.count);
  PUSH(walk->importer->scratch, &walk->nodes, (Pending){handle, NEW(walk->arena, Metadata, 1)});
  return LAST(&walk->nodes).ours;
}

static void fill_operands(MetadataWalk *walk, Metadata *node, const LLVMValueRef *operands, unsigned count) {
  node->operand_count = count;
  node->operands = NEW(walk->arena, const Metadata *, count);
  for (unsigned i = 0; i < count; i++)
    node->operands[i] = metadata_for(walk, operands[i]);
}

static void fill_metadata(MetadataWalk *walk, Pending pending) {
  Metadata *ours = pending.ours;
  Str text = {0};
  *ours = (Metadata){.kind = METADATA_OTHER, .item = map_get(&walk->items, (uintptr_t)pending.handle)};
  if (LLVMIsAConstantInt(pending.handle)) {
    ours->kind = METADATA_INTEGER;
    ours->integer = shim_constant_bits(pending.handle, &(uint32_t){0});
  } else if (LLVMIsAGlobalValue(pending.handle)) {
    ours->kind = METADATA_GLOBAL;
    ours->text = str_copy(walk->arena, llvm_name(pending.handle));
  } else if (LLVMIsAMDString(pending.handle)) {
    ours->kind = METADATA_STRING;
    text.data = LLVMGetMDString(pending.handle, &text.length);
    ours->text = str_copy(walk->arena, text);
  } else if (LLVMIsAMDNode(pending.handle)) {
    unsigned count = LLVMGetMDNodeNumOperands(pending.handle);
    LLVMValueRef *operands = NEW(walk->importer->scratch, LLVMValueRef, count);
    LLVMGetMDNodeOperands(pending.handle, operands);
    ours->kind = METADATA_NODE;
    fill_operands(walk, ours, operands, count);
  }
}

static void import_named_metadata(Importer *importer, Arena *arena, IrModule *module) {
  LLVMModuleRef handle = shim_module(importer->module);
  MetadataWalk walk = {.importer = importer, .arena = arena};
  EACH(entry, &importer->source->metadata.entries) {
    Str digits = entry->key;
    uint32_t number;
    LLVMValueRef node =
        str_consume_number(&digits, &number) ? shim_numbered_metadata(importer->module, number) : NULL;
    if (node)
      map_put(importer->scratch, &walk.items, (uintptr_t)node, entry->value);
  }
  for (LLVMNamedMDNodeRef named = LLVMGetFirstNamedMetadata(handle); named;
       named = LLVMGetNextNamedMetadata(named)) {
    size_t length;
    const char *borrowed = LLVMGetNamedMetadataName(named, &length);
    Str name = str_copy(arena, (Str){borrowed, (uint32_t)length});
    unsigned count = LLVMGetNamedMetadataNumOperands(handle, name.data);
    LLVMValueRef *operands = NEW(importer->scratch, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(handle, name.data, operands);
    Metadata *list = NEW(arena, Metadata, 1);
    list->item = names_get(&importer->source->metadata, name);
    fill_operands(&walk, list, operands, count);
    names_put(arena, &module->metadata_names, name, module->named_metadata.count);
    PUSH(arena, &module->named_metadata, list);
  }
  for (uint32_t i = 0; i < walk.nodes.count; i++)
    fill_metadata(&walk, walk.nodes.data[i]);
}

Importer importer_for(ShimModule *module, const Source *source, TypeTable *types, Arena *scratch) {
  LLVMContextRef context = LLVMGetModuleContext(shim_module(module));
  return (Importer){scratch,
                    types,
                    source,
                    module,
                    .fpmath_kind = LLVMGetMDKindIDInContext(context, "fpmath", 6),
                    .range_kind = LLVMGetMDKindIDInContext(context, "range", 5),
                    .noundef_kind = LLVMGetMDKindIDInContext(context, "noundef", 7)};
}

void import_module(Importer *importer, Arena *arena, IrModule *module) {
  module->is_read = true;
  module->triple = str_copy(arena, str_from(LLVMGetTarget(shim_module(importer->module))));
  import_named_metadata(importer, arena, module);
  import_tables(importer, arena, module);
}
