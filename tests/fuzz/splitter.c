#include "read/text/items.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  Arena arena = {0};
  Source source = {0};
  Str text = str_copy(&arena, (Str){data, (uint32_t)size});
  source_split(&source, &arena, text, (IndexVec){0});
  const char *previous_end = text.data;
  EACH(item, &source.items) {
    if (item->text.data < previous_end || str_end(item->text) > str_end(text))
      abort();
    previous_end = str_end(item->text);
  }
  arena_free(&arena);
  return 0;
}
