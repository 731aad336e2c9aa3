// The few words that stand for a fact, the same in the terminal and on the page.
#pragma once

#include "report/findings.h"

// As in "finite, >= 0".
Str describe_classes(Arena *arena, const Row *row);
// As in "[0, 1]", rounded outwards; empty if the classes say as much.
Str describe_range(Arena *arena, const Row *row);
// The hull of the values that are not NaN; false if there are none.
bool hull_of(const Row *row, double bounds[2]);
// As in "sum, FAdd, ordered", with this separator.
Str describe_recurrence(Arena *arena, const Recurrence *recurrence, const char *separator);
Str describe_libcall(Arena *arena, const Libcall *libcall);
