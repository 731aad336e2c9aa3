// Every field of an Env starts as unknown, and is set here only on evidence in the paste, on the user's word,
// or by one of the defaults that docs/fp-classes.md states for what a paste lacks.
#include "read/env.h"

#include "read/text/lexer.h"

typedef struct {
  bool has_dxil, has_amdgpu, has_cpu, has_other_layouts;
  const Item *x87; // a triple whose code may keep values in wider registers
} Targets;

// A paste may hold several modules, and any function may belong to any of them.
static Targets targets_of(const Source *source) {
  Targets targets = {0};
  EACH(item, &source->items) {
    if (item->kind != ITEM_TARGET)
      continue;
    targets.has_other_layouts |= item->is_contested;
    Str triple = item->text;
    str_split(&triple, '"');
    triple = str_split(&triple, '"');
    Str architecture = str_split(&triple, '-');
    if (!str_is(item->name, "triple") || !architecture.length || str_is(architecture, "unknown"))
      continue;
    bool is_dxil = str_starts(architecture, "dxil"), is_amdgpu = str_among(architecture, "amdgcn r600");
    targets.has_dxil |= is_dxil;
    targets.has_amdgpu |= is_amdgpu;
    targets.has_cpu |=
        !is_dxil && !is_amdgpu && !str_starts(architecture, "nvptx") && !str_starts(architecture, "spir");
    targets.x87 = str_among(architecture, "i386 i486 i586 i686") ? item : targets.x87;
  }
  return targets;
}

static bool asks_for_sse2(const Source *source) {
  EACH(entry, &source->attributes.entries) {
    if (str_find(source->items.data[entry->value].text, "+sse2"))
      return true;
  }
  return false;
}

void settle_module_env(Paste *paste, const IrModule *module, ReadOptions options, Arena *arena) {
  const Source *source = &paste->source;
  Targets targets = targets_of(source);
  bool is_dxil = targets.has_dxil || options.is_shader || source->mentions_dxil ||
                 source_find(source, &source->metadata, STR("dx.shaderModel")) ||
                 source_find(source, &source->metadata, STR("dx.entryPoints"));
  paste->env = (Env){.fp.arithmetic = is_dxil              ? ARITHMETIC_DXIL
                                      : targets.has_amdgpu ? ARITHMETIC_AMDGPU
                                                           : ARITHMETIC_IEEE,
                     .has_layout = !targets.has_other_layouts,
                     .has_libm = true,
                     // Elsewhere a C++ program may give those names to functions of its own.
                     .has_opencl = !targets.has_cpu,
                     .is_final = !module_allows_interposition(module)};
  if (targets.x87 && !asks_for_sse2(source))
    diagnose(arena, &paste->diagnostics, SEVERITY_NOTE, pasted_offset(paste, targets.x87, 0),
             "without SSE2 this target computes in x87 registers, whose extra range and precision the facts "
             "do not cover");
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
  Env env = reader->paste->env;
  env.rounding = attributes->is_strictfp ? ROUND_DYNAMIC : ROUND_NEAREST;
  env.extent = definition->has_gaps ? EXTENT_PIECES : definition->is_partial ? EXTENT_STRETCH : EXTENT_WHOLE;
  env.has_all_attributes = has_resolved_attributes(&reader->paste->source, definition, reader->scratch);
  env.keeps_signed_zeros = !attributes->assumes_no_signed_zeros;
  env.is_little_endian = env.has_layout && !shim_is_big_endian(importer->module);
  env.has_libm &= !attributes->has_no_builtins;
  env.has_opencl &= !attributes->has_no_builtins;
  env.is_final = (env.is_final || attributes->is_dso_local) && !attributes->is_naked && !attributes->is_weak;
  uint8_t assumed = reader->options.denormals;
  if (assumed) {
    env.fp.denormals = env.fp.float_denormals = (DenormalMode){assumed, assumed};
  } else if (env.has_all_attributes) {
    env.fp.denormals = denormal_mode(attributes->denormals);
    env.fp.float_denormals = float_denormal_mode(attributes, paste_is_dxil(reader->paste));
  }
  return env;
}
