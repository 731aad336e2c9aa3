#include "document/document.h"

#include "llvm/support.h"

const char *irlens_version(void) { return IRLENS_VERSION; }
const char *irlens_llvm_version(void) { return llvm_version(); }

static const char *set_denormals(Document *document, Str mode) {
  uint8_t handling = str_is(mode, "ieee")            ? DENORMAL_KEPT
                     : str_is(mode, "preserve-sign") ? DENORMAL_SIGNED_ZERO
                     : str_is(mode, "positive-zero") ? DENORMAL_POSITIVE_ZERO
                     : str_is(mode, "dynamic")       ? DENORMAL_ANY
                                                     : 0;
  if (!handling)
    return "the mode is one of ieee, preserve-sign, positive-zero and dynamic";
  document->options.denormals = handling;
  document_forget_reading(document);
  return NULL;
}

static const char *set_valued_option(Document *document, Str name, Str value) {
  Options *options = &document->options;
  if (str_is(name, "denormals"))
    return set_denormals(document, value);
  if (str_is(name, "use-native")) {
    if (!libcalls_can_use_native(value))
      return "the value is all, or some of "
             "sin,cos,sincos,tan,exp,exp2,exp10,log,log2,log10,powr,sqrt,rsqrt,divide,recip";
    options->libcalls.use_native = str_copy(&document->option_arena, value);
  } else if (str_is(name, "function")) {
    str_consume(&value, "@");
    options->function = str_copy(&document->option_arena, value);
  } else if (str_is(name, "shader")) {
    if (!shader_parse_profile(value, &(ShaderProfile){0}))
      return "a profile looks like cs_6_6, ps_6_0 or lib_6_8";
    options->shader_profile = str_copy(&document->option_arena, value);
    document_forget_analyses(document);
  } else {
    return "there is no such option that takes a value";
  }
  return NULL;
}

const char *irlens_set_option(Document *document, const char *name, const char *value) {
  Options *options = &document->options;
  if (value)
    return set_valued_option(document, str_from(name), str_from(value));
  bool *flag = !strcmp(name, "quick")     ? &options->is_quick
               : !strcmp(name, "timings") ? &options->wants_timings
               : !strcmp(name, "prelink") ? &options->libcalls.is_prelink
                                          : NULL;
  if (!strcmp(name, "deep"))
    options->is_quick = false;
  else if (flag)
    *flag = true;
  else
    return "there is no such option that takes no value";
  return NULL;
}

void irlens_reset_options(Document *document) {
  bool affects_reading = document->options.denormals;
  document->options = (Options){0};
  arena_reset(&document->option_arena);
  document_forget_analyses(document);
  if (affects_reading)
    document_forget_reading(document);
}

bool document_wants(const Document *document, uint32_t function) {
  Str wanted = document->options.function;
  return !wanted.length ||
         str_equal(wanted, document->source.items.data[document->functions.data[function]->item].name);
}
