// The few words that stand for a set, the same in the terminal and on the page.
#pragma once

#include "domain/fp/set.h"

// As in "finite, >= 0".
Str describe_classes(Arena *arena, const FpSet *set, const IrType *type);
// As in "[0, 1]", rounded outwards; empty if the classes say as much.
Str describe_range(Arena *arena, const FpSet *set, const IrType *type);
// The hull of the values that are not NaN; false if there are none.
bool fp_hull(const FpSet *set, const IrType *type, double bounds[2]);
