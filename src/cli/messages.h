// Messages that quote the command line, whose words may hold anything.
#pragma once

#include "support/str.h"

// With control characters as \XX.
const char *printable_name(Arena *arena, const char *name);
// Writes "irlens: subject: problem" to standard error.
void complain(const char *subject, const char *problem);
