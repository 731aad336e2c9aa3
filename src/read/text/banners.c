#include "read/text/banners.h"

bool is_dump_banner(Str line) {
  str_consume(&line, "; ");
  return str_starts(line, "*** IR ");
}

// Removes and returns the text before the words, which are dropped too; without them, all of it.
static Str take_until(Str *text, const char *words) {
  const char *found = str_find(*text, words);
  Str before = found ? str_between(text->data, found) : *text;
  *text = str_skip(*text, before.length + (found ? (uint32_t)strlen(words) : 0));
  return before;
}

Banner read_banner(Str line, uint32_t number) {
  take_until(&line, "*** IR ");
  Str words = take_until(&line, " ***");
  Banner banner = {number, .is_before = str_consume(&words, "Dump Before "),
                   .is_unchanged = str_ends(words, " omitted because no change")};
  if (!banner.is_before && !str_consume(&words, "Dump After ") && !str_consume(&words, "Deleted After ") &&
      !(str_ends(words, " invalidated") && str_consume(&words, "Pass ")))
    return banner;
  words = take_until(&words, " invalidated");
  banner.pass = take_until(&words, " on ");
  // The old pass manager names no subject, so that may be the whole module.
  banner.scope = str_starts(words, "loop ")                   ? SCOPE_LOOP
                 : !words.length || strchr("[(", *words.data) ? SCOPE_FUNCTIONS
                                                              : SCOPE_FUNCTION;
  if (banner.scope == SCOPE_LOOP)
    take_until(&words, " in function ");
  banner.pass = str_ends(words, " filtered out") ? STR("") : banner.pass;
  words = take_until(&words, " omitted because");
  banner.function = take_until(&words, " (invalidated)");
  return banner;
}
