// Reads versions, resource records and entry points. What cannot be read gets a warning.
#include "analysis/shaders/analysis.h"

#include "read/text/lexer.h"

enum { NEWEST_VALIDATOR = 110, TAG_FLAGS = 0, TAG_HULL_STATE = 3, TAG_STAGE = 8 };

static bool integer_at(const Metadata *node, uint32_t index, uint32_t *value) {
  const Metadata *operand = metadata_at(node, index);
  if (!operand || operand->kind != METADATA_INTEGER)
    return false;
  *value = (uint32_t)operand->integer;
  return true;
}

const Metadata *metadata_tagged(const Metadata *list, uint32_t tag) {
  uint32_t own;
  for (uint32_t i = 0; integer_at(list, i, &own); i += 2)
    if (own == tag)
      return metadata_at(list, i + 1);
  return NULL;
}

static bool version_at(const Metadata *node, uint32_t index, uint32_t *version) {
  uint32_t major, minor;
  if (!integer_at(node, index, &major) || !integer_at(node, index + 1, &minor) || major > 99 || minor > 99)
    return false;
  *version = 100 * major + minor;
  return true;
}

static void warn_unreadable(ShaderAnalysis *analysis, const Metadata *node, const char *what,
                            const char *consequence) {
  shader_says(analysis, SEVERITY_WARNING, line_of_node(analysis, node), "%s is %s, so %s", what,
              node ? "malformed" : "missing", consequence);
}

// As in "dxilv1.3-pc-shadermodel6.3-library".
static void read_triple(ShaderAnalysis *analysis) {
  ShaderProfile *profile = &analysis->shader->profile;
  for (Str rest = analysis->input->module->triple; rest.length;) {
    Str part = str_split(&rest, '-');
    if (str_consume(&part, "dxilv"))
      consume_version(&part, ".", &analysis->dxil_version);
    else if (str_consume(&part, "shadermodel") && consume_version(&part, ".", &profile->model))
      profile->stage = stage_named(rest);
  }
}

void read_versions(ShaderAnalysis *analysis) {
  Shader *shader = analysis->shader;
  const IrModule *module = analysis->input->module;
  const Metadata *model = module_metadata(module, "dx.shaderModel"),
                 *validator = module_metadata(module, "dx.valver");
  const Metadata *version = module_metadata(module, "dx.version"),
                 *stage = metadata_at(metadata_at(model, 0), 0);
  shader->profile.stage = STAGE_UNKNOWN;
  read_triple(analysis);
  if (stage && version_at(metadata_at(model, 0), 1, &shader->profile.model))
    shader->profile.stage = stage_named(stage->text);
  if (analysis->input->profile.length) {
    shader_parse_profile(analysis->input->profile, &shader->profile);
    analysis->dxil_version = 0;
  }
  if (shader->profile.stage == STAGE_UNKNOWN)
    warn_unreadable(analysis, model,
                    shader->is_lowered ? "`!dx.shaderModel`" : "the shader profile in the target triple",
                    "flags that depend on the stage or the shader model may be missing; the shader option "
                    "supplies a profile");

  if (!version_at(metadata_at(version, 0), 0, &analysis->dxil_version)) {
    if (!analysis->dxil_version)
      analysis->dxil_version = 100 + shader->profile.model % 100;
    if (version)
      warn_unreadable(analysis, version, "`!dx.version`", "it is taken from the shader model");
  }
  if (!version_at(metadata_at(validator, 0), 0, &shader->validator)) {
    shader->validator = 100;
    warn_unreadable(analysis, validator, "`!dx.valver`", "the rules of validator 1.0 apply");
  } else if (shader->validator > NEWEST_VALIDATOR) {
    shader_says(
        analysis, SEVERITY_WARNING, line_of_node(analysis, metadata_at(validator, 0)),
        "validator %u.%u is newer than 1.%d, the last whose rules irlens knows, and may set more flags",
        shader->validator / 100, shader->validator % 100, NEWEST_VALIDATOR % 100);
  } else if (!shader->validator) {
    shader->validator = NEWEST_VALIDATOR; // 0.0 turns validation off, and the newest rules apply
  }
}

bool module_flag_is_set(const ShaderAnalysis *analysis, const char *name, uint32_t *line) {
  const Metadata *flags = module_metadata(analysis->input->module, "llvm.module.flags");
  for (uint32_t i = 0; flags && i < flags->operand_count; i++) {
    const Metadata *flag = metadata_at(flags, i), *key = metadata_at(flag, 1);
    uint32_t value;
    if (key && str_is(key->text, name) && integer_at(flag, 2, &value) && value) {
      *line = line_of_node(analysis, flag);
      return true;
    }
  }
  return false;
}

static Token first_token_of_kind(Lexer *lexer, TokenKind kind, int commas) {
  Token token;
  while ((token = lex(lexer)).kind != TOKEN_END && token.kind != kind && (commas -= is_mark(token, ',')) >= 0)
    ;
  return token;
}

// LLVM drops the type that a record's symbol points to, so this reads its name from the text.
static Str read_type_name(const ShaderAnalysis *analysis, const Metadata *record, Str symbol) {
  const Source *source = analysis->input->source;
  if (record->item == NONE)
    return (Str){0};
  Lexer lexer = lexer_over(source->items.data[record->item].text);
  Token name = first_token_of_kind(&lexer, TOKEN_LOCAL, 1);
  const Item *global = source_find(source, &source->globals, symbol);
  if (name.kind != TOKEN_LOCAL && global) {
    lexer = lexer_over(global->text);
    name = first_token_of_kind(&lexer, TOKEN_LOCAL, 0);
  }
  Str text = name.kind == TOKEN_LOCAL ? token_name(analysis->arena, name) : (Str){0};
  return str_is(text, "dx.types.Handle") ? (Str){0} : text;
}

// The number of components is only in the first field of that type.
static uint32_t read_components(const ShaderAnalysis *analysis, Str type_name) {
  const Source *source = analysis->input->source;
  const Item *type = type_name.length ? source_find(source, &source->types, type_name) : NULL;
  if (!type)
    return 0;
  Lexer lexer = lexer_over(type->text);
  Token token;
  while ((token = lex(&lexer)).kind != TOKEN_END && !is_mark(token, '{'))
    ;
  while (is_mark(token = lex(&lexer), '[')) {
    lex(&lexer);
    lex(&lexer);
  }
  uint32_t components = 1;
  Str lanes = lex(&lexer).text;
  if (is_mark(token, '<'))
    str_consume_number(&lanes, &components);
  return token.kind == TOKEN_END ? 0 : components;
}

static bool read_record(const ShaderAnalysis *analysis, const Metadata *record, Resource *resource) {
  enum { TAG_COMPONENT_TYPE = 0, SRV_TAGS = 8, UAV_TAGS = 10, COMPARING_SAMPLER = 1 };
  const Metadata *symbol = metadata_at(record, 1), *name = metadata_at(record, 2);
  uint32_t is_ordered = 0;
  if (!integer_at(record, 0, &resource->id) || !integer_at(record, 3, &resource->space) ||
      !integer_at(record, 4, &resource->lower_bound) || !integer_at(record, 5, &resource->size) ||
      !integer_at(record, 6, &resource->kind) || (is_uav(resource) && !integer_at(record, 9, &is_ordered)))
    return false;
  resource->is_ordered = is_ordered;
  resource->is_unplaced = resource->lower_bound == UINT32_MAX;
  resource->compares = resource->class == CLASS_SAMPLER && resource->kind == COMPARING_SAMPLER;
  // These have their size or their mode where the others have their kind.
  if (resource->class == CLASS_CONSTANTS || resource->class == CLASS_SAMPLER)
    resource->kind = resource->class == CLASS_SAMPLER ? KIND_SAMPLER : KIND_CONSTANT_BUFFER;
  resource->symbol = symbol && symbol->kind == METADATA_GLOBAL ? symbol->text : (Str){0};
  resource->name = name && name->kind == METADATA_STRING ? name->text : (Str){0};
  resource->type_name = read_type_name(analysis, record, resource->symbol);
  resource->components = read_components(analysis, resource->type_name);
  const Metadata *component =
      metadata_tagged(metadata_at(record, is_uav(resource) ? UAV_TAGS : SRV_TAGS), TAG_COMPONENT_TYPE);
  if (is_typed(resource) && component)
    resource->element = hlsl_element(analysis->arena, (uint32_t)component->integer, resource->components);
  else if (resource->kind == KIND_STRUCTURED_BUFFER)
    resource->element = hlsl_element_of_class(analysis->arena, resource->type_name);
  return true;
}

static void read_resources(ShaderAnalysis *analysis) {
  const Metadata *all = module_metadata(analysis->input->module, "dx.resources");
  if (all && (!metadata_at(all, 0) || metadata_at(all, 0)->operand_count != 4))
    warn_unreadable(analysis, all, "`!dx.resources`", "flags that come from resources may be missing");
  for (ResourceClass class = 0; class < CLASS_COUNT; class++) {
    const Metadata *list = metadata_at(metadata_at(all, 0), class);
    bool sets_flags = class == CLASS_SRV || class == CLASS_UAV;
    if (sets_flags && list && list->kind != METADATA_NODE)
      warn_unreadable(analysis, metadata_at(all, 0), "a list of resources",
                      "flags that come from them may be missing");
    for (uint32_t i = 0; list && i < list->operand_count; i++) {
      const Metadata *record = metadata_at(list, i);
      Resource resource = {.class = class, .line = line_of_node(analysis, record), .call = NONE};
      if (read_record(analysis, record, &resource))
        PUSH(analysis->arena, &analysis->resources, resource);
      else if (sets_flags)
        warn_unreadable(analysis, record && record->item != NONE ? record : list, "a resource record",
                        "flags that come from it may be missing");
    }
  }
  index_records(analysis);
  read_reflection(analysis);
  EACH(resource, &analysis->resources)
    list_resource(analysis, resource);
}

static ShaderFunction *function_at(const ShaderAnalysis *analysis, const Metadata *node, uint32_t index) {
  const Metadata *symbol = metadata_at(node, index);
  return symbol && symbol->kind == METADATA_GLOBAL ? shader_function_named(analysis, symbol->text) : NULL;
}

static void read_properties(ShaderAnalysis *analysis, const Metadata *properties, bool holds_mask,
                            Entry *entry) {
  Shader *shader = analysis->shader;
  for (uint32_t i = 0; properties && i < MAX(properties->operand_count, properties->kind != METADATA_NODE);
       i += 2) {
    const Metadata *value = metadata_at(properties, i + 1);
    uint32_t tag, number;
    if (!integer_at(properties, i, &tag) ||
        ((tag == TAG_FLAGS || tag == TAG_STAGE) && !integer_at(properties, i + 1, &number))) {
      warn_unreadable(analysis, properties, "the list of an entry's properties",
                      "its stage or the declared mask may be missing");
      shader->has_declared &= !holds_mask;
      return;
    }
    if (tag == TAG_FLAGS && holds_mask) {
      shader->declared = value->integer;
      shader->declared_line = line_of_node(analysis, properties);
    } else if (tag == TAG_STAGE) {
      entry->stage = (Stage)MIN(number, STAGE_UNKNOWN);
    } else if (tag == TAG_HULL_STATE) {
      entry->patch_function = function_at(analysis, value, 0);
    }
  }
}

void read_lowered_metadata(ShaderAnalysis *analysis) {
  read_resources(analysis);
  const Metadata *entries = module_metadata(analysis->input->module, "dx.entryPoints");
  if (!entries || !entries->operand_count)
    warn_unreadable(analysis, entries, "`!dx.entryPoints`",
                    "there is no declared mask, and flags that come from signatures may be missing");
  for (uint32_t i = 0; entries && i < entries->operand_count; i++) {
    const Metadata *node = metadata_at(entries, i);
    if (!node || node->operand_count != 5) {
      warn_unreadable(analysis, node && node->item != NONE ? node : entries, "an entry point",
                      "flags that come from it may be missing");
      continue;
    }
    Entry entry = {function_at(analysis, node, 0), NULL, analysis->shader->profile.stage,
                   metadata_at(node, 2)};
    if (i == 0) {
      analysis->shader->has_declared = true;
      analysis->shader->declared_line = line_of_node(analysis, node);
    }
    read_properties(analysis, metadata_at(node, 4), i == 0, &entry);
    PUSH(analysis->arena, &analysis->entries, entry);
  }
}
