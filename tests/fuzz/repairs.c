#include "read/repair/repair.h"

#include <stdlib.h>

static uint32_t line_breaks(Str text) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < text.length; i++)
    count += text.data[i] == '\n';
  return count;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  Arena arena = {0};
  Source source = {0};
  Diagnostics notes = {0};
  Str pasted = str_copy(&arena, (Str){data, (uint32_t)size});
  // Results land on the pasted lines only if no repair moves one.
  if (line_breaks(repair_and_split(&arena, pasted, &source, &notes)) != line_breaks(pasted))
    abort();
  repair_module_items(&arena, &source, &notes);
  EACH(item, &source.items) {
    if (item->kind == ITEM_DEFINE)
      repair_function(&arena, &source, item, &(Str){0}, &notes);
  }
  arena_free(&arena);
  return 0;
}
