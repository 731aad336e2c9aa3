#include "document/state.h"

#include "read/llvm/peer/peer.h"
#include "support/library.h"
#include "support/limits.h"

const char *irlens_version(void) { return IRLENS_VERSION; }
const char *irlens_llvm_version(void) { return llvm_version(); }

// Each setter returns NULL, or else changes nothing and says what is wrong with the value.
typedef const char *Setter(Document *document, Str value);

static const char *set_function(Document *document, Str name) {
  str_consume(&name, "@");
  document->options.function = name;
  return NULL;
}

static const char *set_timings(Document *document, Str) {
  document->options.wants_timings = true;
  return NULL;
}

static const char *set_check(Document *document, Str) {
  document->options.wants_check = true;
  return NULL;
}

static const char *set_verify(Document *document, Str) {
  document->options.wants_verdicts = true;
  return NULL;
}

static const char *set_effort(Document *document, Str number) {
  uint32_t effort;
  if (!str_consume_number(&number, &effort) || number.length || !effort || effort > LIMIT_EFFORT)
    return "the effort is a whole number from 1 to 1000";
  document->program.options.effort = effort;
  return NULL;
}

static const char *set_passes(Document *document, Str names) {
  Pipeline pipeline;
  const char *problem = parse_pipeline(names, &pipeline, &document->option_arena);
  document->options.pipeline = problem ? document->options.pipeline : pipeline;
  return problem;
}

static const char *set_llvm(Document *document, Str) {
  if (!peer_is_available())
    return "this build of irlens leaves out LLVM's own analyses";
  document->program.options.reading.asks_llvm = true;
  return NULL;
}

static const char *set_quick(Document *document, Str) {
  document->program.options.is_quick = true;
  return NULL;
}

static const char *add_assumption(Document *document, Str text) {
  Assumption assumption;
  if (!parse_assumption(text, &assumption))
    return "an assumption looks like f:%x=SET, with a set such as (0,1], >0, 1.5, finite or not nan";
  PUSH(&document->option_arena, &document->options.assumptions, assumption);
  PUSH(&document->option_arena, &document->program.options.assumptions, assumption);
  return NULL;
}

static const char *set_denormals(Document *document, Str mode) {
  uint8_t handling = str_is(mode, "ieee")            ? DENORMAL_KEPT
                     : str_is(mode, "preserve-sign") ? DENORMAL_SIGNED_ZERO
                     : str_is(mode, "positive-zero") ? DENORMAL_POSITIVE_ZERO
                     : str_is(mode, "dynamic")       ? DENORMAL_ANY
                                                     : 0;
  if (!handling)
    return "the mode is one of ieee, preserve-sign, positive-zero and dynamic";
  document->program.options.reading.denormals = handling;
  return NULL;
}

static const char *set_shader(Document *document, Str profile) {
  if (!shader_parse_profile(profile, &(ShaderProfile){0}))
    return "a profile looks like cs_6_6, ps_6_0 or lib_6_8";
  document->program.options.shader_profile = profile;
  document->program.options.reading.is_shader = profile.length;
  return NULL;
}

static const char *set_use_native(Document *document, Str names) {
  if (!libcalls_can_use_native(names))
    return "the value is all, or some of "
           "sin,cos,sincos,tan,exp,exp2,exp10,log,log2,log10,powr,sqrt,rsqrt,divide,recip";
  document->program.options.libcalls.use_native = names;
  return NULL;
}

static const char *set_no_alias(Document *document, Str) {
  document->program.options.assumes_no_alias = document->options.assumes_no_alias = true;
  return NULL;
}

static const char *set_prelink(Document *document, Str) {
  document->program.options.libcalls.is_prelink = true;
  return NULL;
}

static const char *ignore(Document *, Str) { return NULL; }

typedef struct {
  IrlensOption option;
  Setter *set;
} OptionRow;

static const OptionRow rows[] = {
#define OPTION(setter, name, form, value, choices, group, help, ...)                                         \
  {{name, form, value, choices, group, help}, setter},
#include "document/options.def"
#undef OPTION
};

const IrlensOption *irlens_option_at(size_t index) {
  return index < COUNT_OF(rows) ? &rows[index].option : NULL;
}

static const OptionRow *row_of(Setting setting) {
  for (const OptionRow *row = rows; row < rows + COUNT_OF(rows); row++) {
    Str rest = setting.name, form = str_from(row->option.form);
    if (str_consume(&rest, row->option.name) &&
        (str_is(form, "map") ? str_starts(rest, "-") : !rest.length) &&
        setting.has_value != str_is(form, "flag"))
      return row;
  }
  return NULL;
}

Settings document_settings(const Document *document, const char *omitted_groups, Arena *arena) {
  Settings settings = {0};
  EACH(setting, &document->options.settings) {
    if (!str_among(str_from(row_of(*setting)->option.group), omitted_groups))
      PUSH(arena, &settings, *setting);
  }
  return settings;
}

static void forget_what_options_decided(Document *document) {
  document_note_edit(document);
  ReadOptions reading = document->program.options.reading;
  if (reading.denormals != document->last_reading.denormals ||
      reading.asks_llvm != document->last_reading.asks_llvm ||
      reading.is_shader != document->last_reading.is_shader)
    document_forget_reading(document);
  document->last_reading = reading;
}

const char *document_set_option(Document *document, Setting setting) {
  GivenOptions *options = &document->options;
  uint64_t length = (uint64_t)setting.name.length + setting.value.length + STR("=\n").length;
  if (options->settings_length + length > LIMIT_OPTION_BYTES)
    return "the options are longer than 1 MiB in all";
  if (str_find(setting.name, "\n") || str_find(setting.name, "=") || str_find(setting.value, "\n"))
    return "an option cannot have a line break";
  const OptionRow *row = row_of(setting);
  if (!row)
    return setting.has_value ? "there is no such option that takes a value"
                             : "there is no such option that takes no value";
  options->settings_length += (uint32_t)length;
  setting.name = str_copy(&document->option_arena, setting.name);
  setting.value = str_copy(&document->option_arena, setting.value);
  const char *problem = row->set(document, setting.value);
  if (!problem)
    PUSH(&document->option_arena, &options->settings, setting);
  forget_what_options_decided(document);
  EACH(input, &document->history.inputs) {
    if (*input && !problem)
      document_set_option(*input, setting);
  }
  return problem;
}

const char *irlens_set_option(Document *document, const char *name, const char *value) {
  return document_set_option(document,
                             (Setting){str_from(name), str_from(value ? value : ""), value != NULL});
}

Document *irlens_document_with_options_of(const Document *other) {
  Document *document = irlens_document_new();
  EACH(setting, &other->options.settings)
    document_set_option(document, *setting);
  return document;
}

void irlens_set_quick(Document *document, bool is_quick) { document->program.options.is_quick = is_quick; }

void irlens_set_hasty(Document *document, bool is_hasty) { document->program.options.is_hasty = is_hasty; }

bool document_is_hasty(const Document *document) { return document->program.options.is_hasty; }

void irlens_reset_options(Document *document) {
  document->options = (GivenOptions){0};
  document->program.options = (AnalysisOptions){0};
  arena_reset(&document->option_arena);
  document_apply_directives(document);
  EACH(input, &document->history.inputs) {
    if (*input)
      irlens_reset_options(*input);
  }
  forget_what_options_decided(document);
}

bool document_wants(const Document *document, uint32_t function) {
  Str wanted = document->options.function;
  return !wanted.length || str_equal(wanted, document_item(document, function)->name);
}

bool document_wants_all(const Document *document) { return !document->options.function.length; }

bool document_wants_check(const Document *document) { return document->options.wants_check; }

bool document_wants_verdicts(const Document *document) { return document->options.wants_verdicts; }

const Timings *document_timings(const Document *document) {
  return document->options.wants_timings ? &document->program.timings : NULL;
}
