#include "read/llvm/complaint.h"

static Footing footing_of(Str headline) {
  static const struct {
    const char *start;
    Footing footing;
  } known[] = {
      {"Only PHI nodes may reference their own value", RESTS_ON_NOTHING},
      {"PHI nodes not grouped at top", RESTS_ON_NOTHING},
      {"Entry block to function must not have predecessors", RESTS_ON_NOTHING},
      {"Intrinsic has incorrect", RESTS_ON_NOTHING},
      {"Intrinsic called with incompatible signature", RESTS_ON_NOTHING},
      {"invalid intrinsic signature", RESTS_ON_NOTHING},
      {"unknown intrinsic", RESTS_ON_NOTHING},
      {"Instruction does not dominate", RESTS_ON_FLOW},
      {"PHINode should have one entry", RESTS_ON_FLOW},
      {"PHI node ", RESTS_ON_FLOW},
  };
  for (size_t i = 0; i < COUNT_OF(known); i++)
    if (str_starts(headline, known[i].start))
      return known[i].footing;
  return RESTS_ON_ANYTHING;
}

Complaint parser_complaint(Arena *arena, const char *message, uint32_t offset) {
  return (Complaint){str_copy(arena, str_from(message)), {offset, NONE}, footing_of(str_from(message))};
}

static Str written_line(const Item *item, uint32_t offset) {
  enum { LONGEST_QUOTE = 200 };
  Str rest = str_skip(item->text, MIN(offset, item->text.length));
  rest.length = MIN(rest.length, LONGEST_QUOTE);
  return str_trim(str_split(&rest, '\n'));
}

static bool starts_error(Str rest) {
  Str line = str_split(&rest, '\n');
  return line.length && ((*line.data >= 'A' && *line.data <= 'Z') ||
                         (!strchr(" !<", *line.data) && !str_find(line, " %") && !str_find(line, " @")));
}

// The values that an error names follow it. LLVM
// prints instructions and metadata with its own numbers or with addresses, so the user's lines replace those.
static Complaint read_error(Arena *arena, Str headline, Str rest, const Unit *unit, const Item *item) {
  Complaint complaint = {.offsets = {NONE, NONE}, .footing = footing_of(headline)};
  Text message = {.arena = arena};
  text_add(&message, headline);
  // Which blocks this error names depends on their addresses.
  bool names_blocks = !str_starts(headline, "PHI node entries do not");
  for (uint32_t found = 0; rest.length && !starts_error(rest);) {
    Str line = str_split(&rest, '\n');
    const char *mark = str_find(line, SHIM_OFFSET_MARK);
    uint32_t offset;
    Str digits = mark ? str_between(mark + strlen(SHIM_OFFSET_MARK), str_end(line)) : (Str){0};
    if (str_consume_number(&digits, &offset)) {
      ItemPosition at = unit_locate(unit, offset);
      if (!item || at.item != item->index)
        continue;
      if (found < COUNT_OF(complaint.offsets))
        complaint.offsets[found++] = at.offset;
      text_join(&message, "\n", written_line(item, at.offset));
    } else if (!str_starts(line, "  ") && !str_find(line, "!") && !str_find(line, "<0x") &&
               (names_blocks || !str_starts(line, "label "))) {
      text_join(&message, "\n", str_trim(line));
    }
  }
  complaint.message = text_str(&message);
  return complaint;
}

Complaint verifier_complaint(Arena *arena, const char *report, Footing most, const Unit *unit,
                             const Item *item) {
  for (Str rest = str_from(report); rest.length;) {
    Str line = str_split(&rest, '\n');
    if (footing_of(line) <= most)
      return read_error(arena, line, rest, unit, item);
  }
  return (Complaint){0};
}
