#include "read/repair/repair.h"

#include <stdlib.h>

// Results land on the pasted lines only if no repair moves one, and the map must agree.
static void check_map(Str before, Str after, const SourceMap *map) {
  if (str_count(before, '\n') != str_count(after, '\n'))
    abort();
  for (uint32_t offset = 0, previous = 0; offset <= after.length; offset++) {
    uint32_t origin = map_offset(map, offset);
    if (origin < previous || origin > before.length)
      abort();
    previous = origin;
  }
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  Arena arena = {0};
  Paste paste;
  Diagnostics notes = {0};
  Str pasted = str_copy(&arena, (Str){data, (uint32_t)size});
  split_paste(&paste, &arena, pasted);
  check_map(pasted, paste.text, paste.map);
  refuse_users_of_missing_types(&arena, &paste);
  EACH(item, &paste.source.items) {
    Str before = item->text;
    if (item->kind == ITEM_DEFINE)
      repair_function(&arena, &paste, item, &(Str){0}, &notes);
    else
      repair_module_item(&arena, &paste, item);
    check_map(before, item->text, item->map);
  }
  arena_free(&arena);
  return 0;
}
