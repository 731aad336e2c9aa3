#include "analysis/rewrites/pairs.h"

#include "analysis/calls/program.h"

// The "src" of a "tgt": the last above it, or else the first below.
static uint32_t counterpart(const NameMap *above, const NameMap *all, Str name, Arena *arena) {
  static const char *const pairs[][2] = {{"tgt", "src"}, {"after", "before"}, {"new", "old"}};
  uint32_t found = NONE;
  for (size_t i = 0; found == NONE && i < COUNT_OF(pairs); i++) {
    const char *word = str_find(name, pairs[i][0]);
    if (!word)
      continue;
    Str other = str_format(arena, "%.*s%s%.*s", (int)(word - name.data), name.data, pairs[i][1],
                           STR_ARG(str_between(word + strlen(pairs[i][0]), str_end(name))));
    found = names_get(above, other) == NONE ? names_get(all, other) : names_get(above, other);
  }
  return found;
}

static NameMap first_of_each_name(const Program *program, Arena *arena) {
  NameMap names = {0};
  for (uint32_t index = program->functions.count; index-- > 0;)
    names_put(arena, &names, program_item(program, index)->name, index);
  return names;
}

static VersionPairs pair_within(Program *program, Arena *arena) {
  VersionPairs pairs = {0};
  NameMap above = {0}, all = first_of_each_name(program, arena);
  for (uint32_t index = 0; index < program->functions.count; index++) {
    Str name = program_item(program, index)->name;
    uint32_t earlier = counterpart(&above, &all, name, arena), namesake = names_get(&above, name);
    // Several transcripts each have a "src" and a "tgt", which are no versions of those before.
    if (namesake != NONE && (earlier == NONE || earlier < namesake) && !str_starts(name, "src"))
      earlier = namesake;
    if (earlier == NONE && program->functions.count == 2 && str_is(name, "tgt"))
      earlier = 1 - index;
    names_put(arena, &above, name, index);
    if (earlier != NONE && name.length)
      PUSH(arena, &pairs,
           (VersionPair){.before = {program, earlier, nullptr}, .after = {program, index, nullptr}});
  }
  return pairs;
}

static VersionPairs pair_across(Program *earlier, Program *program, Arena *arena) {
  VersionPairs pairs = {0};
  NameMap names = first_of_each_name(earlier, arena);
  for (uint32_t index = 0; index < program->functions.count; index++) {
    Str name = program_item(program, index)->name;
    uint32_t found = names_get(&names, name);
    found = found == NONE ? counterpart(&names, &names, name, arena) : found;
    found = earlier->functions.count == 1 && program->functions.count == 1 ? 0 : found;
    if (found != NONE)
      PUSH(arena, &pairs,
           (VersionPair){.before = {earlier, found, nullptr}, .after = {program, index, nullptr}});
  }
  return pairs;
}

VersionPairs pair_versions(Program *earlier, Program *program, Arena *arena) {
  return earlier ? pair_across(earlier, program, arena) : pair_within(program, arena);
}
