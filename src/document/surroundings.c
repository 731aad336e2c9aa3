// What reading a function depends on, as hashes that tell when to read it again.
#include "document/document.h"

static uint64_t hash_item(const Item *item) {
  uint64_t standing = (uint64_t)item->kind << 3 | (uint64_t)item->is_contested << 2 |
                      (uint64_t)item->is_refused << 1 | item->is_wrapped;
  return item->header_hash + standing;
}

static uint64_t mixed(uint64_t hash, uint64_t more) {
  return (hash ^ more) * UINT64_C(0x9e3779b97f4a7c15) + (hash >> 29);
}

uint64_t hash_function(const Item *definition) { return str_hash(definition->text) + definition->is_wrapped; }

uint64_t hash_shared_items(const Document *document) {
  uint64_t hash = document->source.has_dangling_attributes * 2U + document->module.is_read;
  EACH(item, &document->source.items) {
    if (item->kind == ITEM_TARGET || item->kind == ITEM_TYPE || item->kind == ITEM_ATTRIBUTES ||
        item->kind == ITEM_METADATA)
      hash = mixed(hash, hash_item(item));
  }
  return hash;
}

static uint64_t add_global(const Source *source, uint64_t hash, Str name) {
  const Item *item = source_find(source, &source->globals, name);
  return mixed(hash, item ? hash_item(item) : 1);
}

void surroundings_add(Surroundings *surroundings, Arena *arena, const Source *source, Str name) {
  PUSH(arena, &surroundings->globals, str_copy(arena, name));
  surroundings->hash = add_global(source, surroundings->hash, name);
}

bool surroundings_have_changed(const Surroundings *surroundings, const Source *source) {
  uint64_t hash = 0;
  EACH(name, &surroundings->globals)
    hash = add_global(source, hash, *name);
  return hash != surroundings->hash || surroundings->is_open;
}
