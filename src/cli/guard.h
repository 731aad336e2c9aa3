// The last guard: a few inputs make LLVM exit or crash, and that must still end in a diagnostic and status 1.
#pragma once

#include <stdbool.h>

// From now on a crash is blamed on this file. With `prints_json`, it also gets a report on standard output.
void guard_file(const char *name, bool prints_json);
