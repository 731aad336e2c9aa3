#include "read/text/files.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  Str container = {data, (uint32_t)size}, bitcode = find_dxil_bitcode(container);
  if (bitcode.length && (bitcode.data < data || str_end(bitcode) > str_end(container)))
    abort();
  return 0;
}
