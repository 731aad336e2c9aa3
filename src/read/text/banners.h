// The lines with which opt and clang announce each pass in a dump.
#pragma once

#include "support/str.h"

typedef enum { SCOPE_FUNCTION, SCOPE_LOOP, SCOPE_FUNCTIONS } BannerScope;

typedef struct {
  uint32_t line;
  Str pass;     // empty for the start, and for what only runs other passes
  Str function; // that it ran on, unless it ran on several
  BannerScope scope;
  bool is_before, is_unchanged;
} Banner;

typedef VEC(Banner) Banners;

// As in "; *** IR Dump After SROAPass on f ***".
bool is_dump_banner(Str line);
Banner read_banner(Str line, uint32_t number);
