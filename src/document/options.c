#include "document/state.h"

#include "read/llvm/peer/peer.h"
#include "support/library.h"
#include "support/limits.h"

const char *irlens_version(void) { return IRLENS_VERSION; }
const char *irlens_llvm_version(void) { return llvm_version(); }

static const char *set_denormals(Document *document, Str mode) {
  uint8_t handling = str_is(mode, "ieee")            ? DENORMAL_KEPT
                     : str_is(mode, "preserve-sign") ? DENORMAL_SIGNED_ZERO
                     : str_is(mode, "positive-zero") ? DENORMAL_POSITIVE_ZERO
                     : str_is(mode, "dynamic")       ? DENORMAL_ANY
                                                     : 0;
  document->program.options.reading.denormals =
      handling ? handling : document->program.options.reading.denormals;
  return handling ? NULL : "the mode is one of ieee, preserve-sign, positive-zero and dynamic";
}

static const char *set_valued_option(Document *document, Str name, Str value) {
  AnalysisOptions *options = &document->program.options;
  Assumption assumption;
  if (str_is(name, "denormals"))
    return set_denormals(document, value);
  if (str_is(name, "use-native")) {
    if (!libcalls_can_use_native(value))
      return "the value is all, or some of "
             "sin,cos,sincos,tan,exp,exp2,exp10,log,log2,log10,powr,sqrt,rsqrt,divide,recip";
    options->libcalls.use_native = value;
  } else if (str_is(name, "function")) {
    str_consume(&value, "@");
    document->options.function = value;
  } else if (str_is(name, "shader")) {
    if (!shader_parse_profile(value, &(ShaderProfile){0}))
      return "a profile looks like cs_6_6, ps_6_0 or lib_6_8";
    options->shader_profile = value;
  } else if (str_is(name, "assume")) {
    if (!parse_assumption(value, &assumption))
      return "an assumption looks like f:%x=[0,1], f:%x=finite or f:%x=pzero,pnorm";
    PUSH(&document->option_arena, &options->assumptions, assumption);
  } else if (!str_starts(name, "view-")) {
    return "there is no such option that takes a value";
  }
  return NULL;
}

static const char *set_plain_option(Document *document, Str name) {
  AnalysisOptions *options = &document->program.options;
  bool *flag = str_is(name, "quick")     ? &options->is_quick
               : str_is(name, "timings") ? &document->options.wants_timings
               : str_is(name, "prelink") ? &options->libcalls.is_prelink
               : str_is(name, "llvm")    ? &options->reading.asks_llvm
                                         : NULL;
  if (!flag)
    return "there is no such option that takes no value";
  if (flag == &options->reading.asks_llvm && !peer_is_available())
    return "this build of irlens leaves out LLVM's own analyses";
  *flag = true;
  return NULL;
}

static void forget_what_options_decided(Document *document) {
  document_note_edit(document);
  ReadOptions reading = document->program.options.reading;
  if (reading.denormals != document->last_reading.denormals ||
      reading.asks_llvm != document->last_reading.asks_llvm)
    document_forget_reading(document);
  document->last_reading = reading;
}

const char *document_set_option(Document *document, Setting setting) {
  OutputOptions *options = &document->options;
  uint64_t length = (uint64_t)setting.name.length + setting.value.length + STR("=\n").length;
  if (options->settings_length + length > LIMIT_OPTION_BYTES)
    return "the options are longer than 1 MiB in all";
  if (str_find(setting.name, "\n") || str_find(setting.name, "=") || str_find(setting.value, "\n"))
    return "an option cannot have a line break";
  options->settings_length += (uint32_t)length;
  setting.name = str_copy(&document->option_arena, setting.name);
  setting.value = str_copy(&document->option_arena, setting.value);
  const char *problem = setting.has_value ? set_valued_option(document, setting.name, setting.value)
                                          : set_plain_option(document, setting.name);
  if (!problem)
    PUSH(&document->option_arena, &options->settings, setting);
  forget_what_options_decided(document);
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

void irlens_reset_options(Document *document) {
  document->options = (OutputOptions){0};
  document->program.options = (AnalysisOptions){0};
  arena_reset(&document->option_arena);
  forget_what_options_decided(document);
}

bool document_wants(const Document *document, uint32_t function) {
  Str wanted = document->options.function;
  return !wanted.length || str_equal(wanted, document_item(document, function)->name);
}

bool document_wants_all(const Document *document) { return !document->options.function.length; }

const Timings *document_timings(const Document *document) {
  return document->options.wants_timings ? &document->program.timings : NULL;
}
