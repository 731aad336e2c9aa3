#include "read/text/source_map.h"

// The last replacement that starts before `limit`.
static Replacement last_before(const SourceMap *map, uint32_t limit) {
  uint32_t low = 0, high = map->replacements.count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (map->replacements.data[middle].start < limit)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? map->replacements.data[low - 1] : (Replacement){0};
}

static uint32_t end_of(Replacement replacement) { return replacement.start + replacement.length; }

// For an offset that is not before the replacement's end.
static uint32_t moved_past(Replacement replacement, uint32_t offset) {
  return replacement.old_start + replacement.old_length + offset - end_of(replacement);
}

static uint32_t earlier_offset(const SourceMap *map, uint32_t offset) {
  Replacement last = last_before(map, offset + 1);
  return offset < end_of(last) ? last.old_start : moved_past(last, offset);
}

uint32_t map_offset(const SourceMap *map, uint32_t offset) {
  for (; map; map = map->earlier)
    offset = earlier_offset(map, offset);
  return offset;
}

bool map_is_inserted(const SourceMap *map, uint32_t offset) {
  for (; map; offset = earlier_offset(map, offset), map = map->earlier) {
    Replacement last = last_before(map, offset + 1);
    if (offset < end_of(last))
      return !last.old_length;
  }
  return false;
}

static Edit earlier_edit(const SourceMap *map, Edit edit, Arena *arena) {
  uint32_t end = edit.offset + edit.length;
  Replacement first = last_before(map, edit.offset + 1), last = last_before(map, end);
  Str before = {0}, after = {0};
  if (edit.offset < end_of(first) && first.old_length)
    before = (Str){map->text.data + first.start, edit.offset - first.start};
  if (end < end_of(last) && last.old_length)
    after = (Str){map->text.data + end, end_of(last) - end};
  uint32_t old_start = earlier_offset(map, edit.offset), old_end = moved_past(last, MAX(end, end_of(last)));
  if (before.length || after.length)
    edit.text = str_format(arena, "%.*s%.*s%.*s", STR_ARG(before), STR_ARG(edit.text), STR_ARG(after));
  return (Edit){old_start, MAX(old_end, old_start) - old_start, edit.text};
}

Edit map_edit(const SourceMap *map, Edit edit, Arena *arena) {
  for (; map; map = map->earlier)
    edit = earlier_edit(map, edit, arena);
  return edit;
}
