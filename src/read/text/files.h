// The files that hold IR in some other form than UTF-8 text.
#pragma once

#include "support/str.h"

// The IR as text, which is `bytes` itself for a text file. On failure, sets `error` and returns no text.
Str decode_file(Arena *arena, Str bytes, Str *error);
// The bitcode in a DXBC container's DXIL part; empty if there is none.
Str find_dxil_bitcode(Str container);
