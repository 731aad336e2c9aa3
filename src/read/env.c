// Every field of an Env starts as unknown, and is set here only on evidence in the paste, on the user's word,
// or by one of the defaults that docs/fp-classes.md states for what a paste lacks.
#include "read/env.h"

#include "read/text/lexer.h"

static bool has_triple_for(const Source *source, const char *architecture) {
  const Item *triple = source_find(source, &source->targets, STR("triple"));
  Str text = triple ? triple->text : (Str){0};
  str_split(&text, '"');
  return str_starts(text, architecture);
}

bool paste_is_dxil(const Paste *paste, ReadOptions options) {
  (void)options;
  return has_triple_for(&paste->source, "dxil");
}

static bool has_resolved_attributes(const Source *source, const Item *item, Arena *scratch) {
  Lexer lexer = lexer_over((Str){item->text.data, item->header_length});
  bool has_any = false;
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    const Item *group = token.kind == TOKEN_ATTRIBUTE
                            ? source_find(source, &source->attributes, token_name(scratch, token))
                            : NULL;
    if (token.kind == TOKEN_ATTRIBUTE && (!group || group->is_contested || group->is_refused))
      return false;
    has_any |= group || str_starts(token.text, "\"denormal-fp-math\"");
  }
  return has_any || !(source->has_dangling_attributes || item->is_wrapped);
}

static uint8_t denormal_handling(Str word) {
  return !word.length || str_among(word, "ieee preserve") ? DENORMAL_KEPT
         : str_among(word, "preserve-sign ftz")           ? DENORMAL_SIGNED_ZERO
         : str_is(word, "positive-zero")                  ? DENORMAL_POSITIVE_ZERO
                                                          : DENORMAL_ANY;
}

static DenormalMode denormal_mode(Str attribute) {
  Str output = str_split(&attribute, ',');
  return (DenormalMode){denormal_handling(output), denormal_handling(attribute.length ? attribute : output)};
}

static DenormalMode float_denormal_mode(const Attributes *attributes, bool is_dxil) {
  enum { EITHER_WAY = DENORMAL_KEPT | DENORMAL_SIGNED_ZERO };
  if (attributes->float_denormals.length)
    return denormal_mode(attributes->float_denormals);
  // DXIL's default, "any", lets a driver flush float denormals or keep them.
  if (is_dxil && !str_among(attributes->dxil_denormals, "preserve ftz"))
    return (DenormalMode){EITHER_WAY, EITHER_WAY};
  return denormal_mode(attributes->dxil_denormals.length ? attributes->dxil_denormals
                                                         : attributes->denormals);
}

Env make_env(const Reader *reader, const Importer *importer, const Item *definition,
             const Attributes *attributes) {
  bool is_dxil = paste_is_dxil(reader->paste, reader->options);
  Env env = {.fp.arithmetic = is_dxil ? ARITHMETIC_DXIL : ARITHMETIC_IEEE,
             .rounding = attributes->is_strictfp ? ROUND_DYNAMIC : ROUND_NEAREST,
             .extent = definition->has_gaps     ? EXTENT_PIECES
                       : definition->is_partial ? EXTENT_STRETCH
                                                : EXTENT_WHOLE,
             .has_all_attributes =
                 has_resolved_attributes(&reader->paste->source, definition, reader->scratch),
             .keeps_signed_zeros = !attributes->assumes_no_signed_zeros,
             .is_little_endian = !shim_is_big_endian(importer->module),
             .has_libm = !attributes->has_no_builtins,
             .has_opencl = !attributes->has_no_builtins,
             .is_final = !attributes->is_naked && !attributes->is_weak};
  uint8_t assumed = reader->options.denormals;
  if (assumed) {
    env.fp.denormals = env.fp.float_denormals = (DenormalMode){assumed, assumed};
  } else if (env.has_all_attributes) {
    env.fp.denormals = denormal_mode(attributes->denormals);
    env.fp.float_denormals = float_denormal_mode(attributes, is_dxil);
  }
  return env;
}
