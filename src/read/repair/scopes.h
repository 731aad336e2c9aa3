// Two blocks of a thread, two dumps or two files of a diff may share a name by chance.
#pragma once

#include "read/text/items.h"

// Marks as contested each item that is named across a break which its name does not cross.
void contest_names_across_breaks(Source *source, const uint8_t *breaks);
