// What reading a function depends on, as hashes that tell when to read it again.
#include "document/state.h"

static uint64_t hash_item(const Item *item) {
  uint64_t standing = (uint64_t)item->kind << 4 | (uint64_t)item->has_other_meaning << 3 |
                      (uint64_t)item->is_contested << 2 | (uint64_t)item->is_refused << 1 | item->is_wrapped;
  return item->header_hash + standing;
}

static uint64_t mixed(uint64_t hash, uint64_t more) {
  return (hash ^ more) * UINT64_C(0x9e3779b97f4a7c15) + (hash >> 29);
}

uint64_t hash_function(const Item *definition) { return str_hash(definition->text) + definition->is_wrapped; }

uint64_t hash_shared_items(const Document *document) {
  uint64_t hash = paste_is_dxil(&document->program.paste) * 8U + document->program.paste.is_alive2 * 4U +
                  document->program.paste.source.has_dangling_attributes * 2U +
                  document->program.outside.module.is_read;
  EACH(item, &document->program.paste.source.items) {
    if (item->kind == ITEM_TARGET || item->kind == ITEM_TYPE || item->kind == ITEM_ATTRIBUTES ||
        item->kind == ITEM_METADATA)
      hash = mixed(hash, hash_item(item));
  }
  return hash;
}

uint64_t hash_surroundings(const Dependencies *dependencies, const Source *source) {
  uint64_t hash = 0;
  EACH(name, &dependencies->globals) {
    const Item *item = source_find(source, &source->globals, *name);
    hash = mixed(hash, item ? hash_item(item) : 1);
  }
  return hash;
}

bool surroundings_have_changed(const Dependencies *dependencies, uint64_t hash, const Source *source) {
  return dependencies->is_open || dependencies->rests_on_bodies ||
         hash != hash_surroundings(dependencies, source);
}
