// Finds the IR in a paste, whatever a viewer or a thread has put around it.
#pragma once

#include "ir/env.h"
#include "read/text/banners.h"
#include "read/text/items.h"

typedef struct {
  Str text;             // the paste itself if it is clean, or else its repair, which has the same lines
  const SourceMap *map; // from `text` to the paste
  Source source;
  Banners banners;
  Diagnostics diagnostics; // of all but the functions, with offsets into the paste
  bool is_clean;           // it has no sign of anything but IR
  bool is_excerpt;         // parts of its module may be missing, though nothing names them
  bool is_alive2;
  Env env; // what its functions share, once the module is read
} Paste;

void split_paste(Paste *paste, Arena *arena, Str pasted);

static inline bool paste_is_dxil(const Paste *paste) { return paste->env.fp.arithmetic == ARITHMETIC_DXIL; }

// `offset` is in the item's text as it was split.
static inline uint32_t pasted_offset(const Paste *paste, const Item *item, uint32_t offset) {
  return map_offset(paste->map, item->start + offset);
}
