// What the analyses need from outside any function: constant tables and shader metadata.
#pragma once

#include "support/map.h"

// The bytes of a global whose initialiser is final and wholly known.
typedef struct {
  const uint8_t *bytes;
  uint32_t stored, size; // all bytes after those stored are zero
  bool is_variable;      // an internal one, which holds these bytes only if nothing writes it
} ConstantTable;

// Up to eight bytes, as a little-endian number.
static inline uint64_t table_read(const ConstantTable *table, uint64_t offset, uint32_t size) {
  uint64_t bits = 0;
  for (uint32_t i = 0; i < size && offset + i < table->stored; i++)
    bits |= (uint64_t)table->bytes[offset + i] << 8 * i;
  return bits;
}

typedef enum {
  METADATA_NODE,
  METADATA_INTEGER,
  METADATA_STRING,
  METADATA_GLOBAL,
  METADATA_OTHER
} MetadataKind;

typedef struct Metadata Metadata;
struct Metadata {
  MetadataKind kind;
  uint64_t integer;
  Str text;                  // a string, or the name of a global
  const Metadata **operands; // any may be NULL
  uint32_t operand_count;
  uint32_t item; // where a node is written, or NONE
};

typedef struct {
  bool is_read; // false if LLVM refused too much of it
  Str triple;
  NameMap table_names;
  VEC(ConstantTable) tables;
  NameMap input_sizes; // of the globals that the outside gives their content; 0 if not known
  NameMap metadata_names;
  VEC(const Metadata *) named_metadata; // !dx.* and the module flags
} IrModule;

static inline const ConstantTable *module_initialiser(const IrModule *module, Str name) {
  uint32_t index = names_get(&module->table_names, name);
  return index == NONE ? NULL : &module->tables.data[index];
}

// NULL unless the global is a constant.
static inline const ConstantTable *module_table(const IrModule *module, Str name) {
  const ConstantTable *table = module_initialiser(module, name);
  return table && !table->is_variable ? table : NULL;
}

static inline const Metadata *module_metadata(const IrModule *module, const char *name) {
  uint32_t index = names_get(&module->metadata_names, str_from(name));
  return index == NONE ? NULL : module->named_metadata.data[index];
}

// NULL if there is no such operand.
static inline const Metadata *metadata_at(const Metadata *node, uint32_t index) {
  return node && index < node->operand_count ? node->operands[index] : NULL;
}

// Whether the loader may replace a definition that is not dso_local.
static inline bool module_allows_interposition(const IrModule *module) {
  const Metadata *flags = module_metadata(module, "llvm.module.flags");
  for (uint32_t i = 0; flags && i < flags->operand_count; i++) {
    const Metadata *name = metadata_at(flags->operands[i], 1), *value = metadata_at(flags->operands[i], 2);
    if (name && value && str_is(name->text, "SemanticInterposition"))
      return value->integer != 0;
  }
  return false;
}
