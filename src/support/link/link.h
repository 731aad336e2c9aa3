// Share links. docs/links.md describes the format, which is frozen: the dictionary is part of it.
#pragma once

#include "support/str.h"

typedef struct {
  Str name, value;
  bool has_value;
} Setting;

typedef VEC(Setting) Settings;

typedef struct {
  Str version; // of the irlens that made it
  Settings settings;
  Str text;
} Link;

// The fragment, from its "#" on.
Str link_encode(Arena *arena, const Link *link);
// Takes a whole address or only its fragment. Returns NULL, or a message that says what is wrong.
const char *link_decode(Arena *arena, Str address, Link *link);
