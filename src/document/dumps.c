// The steps of a pasted dump of passes, and which pass lies between two versions of a function.
#include "document/state.h"

#include "read/repair/splice.h"
#include "support/limits.h"

// The last that the dump has shown of a function.
typedef struct {
  Version version;
  Listing code;
  const Banner *banner; // above it, or nullptr
  Str unseen;           // the passes that may have changed it since
} Latest;

typedef struct {
  Document *document;
  Arena *arena;
  Timeline timeline;
  NameMap names;
  VEC(Latest) latest;
  Text spliced; // the paste, and after it each function that a loop was put into
  uint32_t spliced_count;
  bool has_afters;
} Replayer;

static Latest *latest_of(const Replayer *replayer, Str name) {
  uint32_t index = names_get(&replayer->names, name);
  return index == NONE ? nullptr : &replayer->latest.data[index];
}

static Str either(Arena *arena, Str passes, Str pass) {
  return !passes.length || str_ends(passes, str_copy(arena, pass).data) || passes.length > 200
             ? (passes.length ? passes : pass)
             : str_format(arena, "%.*s or %.*s", STR_ARG(passes), STR_ARG(pass));
}

// What is printed before a pass is the work of the one that was announced last.
static const Banner *maker_of(const Replayer *replayer, const Banner *banner, const Latest *earlier) {
  const Banner *maker = !banner || !banner->is_before ? banner
                        : replayer->has_afters        ? nullptr
                        : earlier                     ? earlier->banner
                                                      : nullptr;
  return maker && maker->pass.length ? maker : nullptr;
}

static void add_version(Replayer *replayer, VersionPair pair, Str name, Latest next) {
  Latest *last = latest_of(replayer, name);
  const Banner *maker = maker_of(replayer, next.banner, last);
  // A "src" and its "tgt" under one banner are no step of a pass.
  bool is_step = maker && pair.before.program &&
                 document_item(replayer->document, pair.before.function)->line < next.banner->line;
  if (is_step) {
    // A pass that deletes its loop prints the whole module, with all that others have done to it.
    bool is_bystander = maker->scope != SCOPE_FUNCTIONS && !str_equal(maker->function, name);
    pair.pass = either(replayer->arena, last ? last->unseen : STR(""),
                       is_bystander ? STR("an earlier pass") : maker->pass);
    pair.step = (uint32_t)(maker - replayer->document->program.paste.banners.data);
    pair.may_rest_on_callers = maker->scope == SCOPE_FUNCTIONS || is_bystander;
  }
  if (last && pair.before.program &&
      str_equal(document_item(replayer->document, pair.before.function)->name, name)) {
    pair.before = last->version;
    pair.is_unchanged = is_same_code(last->code, next.code);
  }
  if (pair.before.program)
    PUSH(replayer->arena, &replayer->timeline.pairs, pair);
  if (maker && !pair.before.program)
    replayer->timeline.steps.data[maker - replayer->document->program.paste.banners.data].is_start = true;
  if (last) {
    *last = next;
  } else {
    names_put(replayer->arena, &replayer->names, name, replayer->latest.count);
    PUSH(replayer->arena, &replayer->latest, next);
  }
}

static Version keep_spliced(Replayer *replayer, Listing code, const Banner *banner) {
  Document *document = replayer->document;
  if (!document->spliced) {
    document->spliced = irlens_document_with_options_of(document);
    text_add(&replayer->spliced, document_text(document));
  }
  uint32_t *lines = NEW(replayer->arena, uint32_t, code.count);
  text_add(&replayer->spliced, STR("\n; *** IR Dump ***\n"));
  for (uint32_t i = 0; i < code.count; i++) {
    text_format(&replayer->spliced, "%.*s\n", STR_ARG(code.data[i].code));
    lines[i] = i ? code.data[i].line : banner->line;
  }
  return (Version){&document->spliced->program, document_function_count(document) + replayer->spliced_count++,
                   lines};
}

static void take_loop(Replayer *replayer, const Banner *banner, Str text, PassStep *step) {
  Arena *arena = replayer->arena;
  Latest *last = latest_of(replayer, banner->function);
  if (!last || banner->is_unchanged || (banner->is_before && replayer->has_afters))
    return;
  bool may_splice = !last->unseen.length && !banner->is_before &&
                    !replayer->document->program.paste.source.has_numbered_types &&
                    replayer->spliced.count < LIMIT_INPUT_BYTES / 2;
  Listing code =
      may_splice ? splice_loop(last->code, list_code(text, banner->line + 1, arena), arena) : (Listing){0};
  if (!code.count) {
    last->unseen = either(arena, last->unseen, banner->pass);
    step->is_put_off = true;
  } else if (!is_same_code(code, last->code)) {
    Latest next = {keep_spliced(replayer, code, banner), code, banner, .unseen = {0}};
    PUSH(arena, &replayer->timeline.pairs,
         (VersionPair){last->version, next.version, .pass = banner->pass,
                       .step = (uint32_t)(step - replayer->timeline.steps.data)});
    *last = next;
  }
}

// The paste's lines between two banners.
static Str text_below(const Document *document, const Banner *banner, uint32_t end_line) {
  return end_line <= banner->line + 1 ? STR("")
                                      : str_between(document_line(document, banner->line + 1).data,
                                                    str_end(document_line(document, end_line - 1)));
}

static Timeline replay_dump(Document *document, Arena *arena) {
  Replayer replayer = {document, arena, .spliced.arena = arena};
  Program *program = &document->program;
  const Banners *banners = &program->paste.banners;
  EACH(banner, banners)
    replayer.has_afters |= !banner->is_before && banner->pass.length;
  EACH(banner, banners)
    PUSH(arena, &replayer.timeline.steps,
         (PassStep){.pass = banner->is_before && replayer.has_afters ? STR("") : banner->pass,
                    .line = banner->line});
  VersionPairs pairs = pair_versions(nullptr, program, arena);
  for (uint32_t next = 0, function = 0, paired = 0; next <= banners->count; next++) {
    const Banner *banner = next ? &banners->data[next - 1] : nullptr;
    uint32_t end_line = next < banners->count ? banners->data[next].line : document_line_count(document);
    bool has_whole = false;
    for (; function < program->functions.count && document_item(document, function)->line < end_line;
         function++) {
      const Item *item = document_item(document, function);
      bool has_pair = paired < pairs.count && pairs.data[paired].after.function == function;
      VersionPair pair = has_pair ? pairs.data[paired++] : (VersionPair){0};
      has_whole |= !item->is_wrapped;
      if (!item->is_wrapped)
        add_version(&replayer, pair, item->name,
                    (Latest){{.program = program, .function = function},
                             list_code(item->text, item->line, arena),
                             .banner = banner});
    }
    if (banner && banner->scope == SCOPE_LOOP && !has_whole)
      take_loop(&replayer, banner, text_below(document, banner, end_line),
                &replayer.timeline.steps.data[next - 1]);
  }
  if (document->spliced)
    irlens_set_text(document->spliced, replayer.spliced.data, replayer.spliced.count);
  return replayer.timeline;
}

Timeline document_dump(Document *document) {
  if (!document->dump.steps.count)
    document->dump = replay_dump(document, &document->program.analysis_arena);
  return document->dump;
}

void document_forget_dump(Document *document) {
  irlens_document_delete(document->spliced);
  document->spliced = nullptr;
  document->dump = (Timeline){0};
}
