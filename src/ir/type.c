#include "ir/type.h"

const IrType *type_intern(TypeTable *table, Arena *scratch, IrType prototype) {
  // An edit can give a named struct other fields and a pointer another width, so those are part of the key.
  size_t members_size = prototype.member_count * sizeof(const IrType *);
  Text key = {.arena = scratch};
  text_add(&key, prototype.text);
  text_add(&key, (Str){(const char *)prototype.members, (uint32_t)members_size});
  text_add(&key, (Str){(const char *)&prototype.bits, sizeof prototype.bits});
  uint32_t index = names_get(&table->by_structure, text_str(&key));
  if (index != NONE)
    return table->types.data[index];

  Arena *arena = &table->arena;
  Str kept_key = str_copy(arena, text_str(&key));
  IrType *type = arena_copy(arena, &prototype, sizeof prototype);
  type->text.data = kept_key.data;
  type->target_name = str_copy(arena, prototype.target_name);
  type->members = (const IrType **)arena_copy(arena, (const void *)prototype.members, members_size);
  type->integers = arena_copy(arena, prototype.integers, prototype.integer_count * sizeof(uint32_t));
  if (!type->scalar)
    type->scalar = type;
  names_put(arena, &table->by_structure, kept_key, table->types.count);
  PUSH(arena, &table->types, type);
  return type;
}
