// The fields of constant buffers, from `!dx.typeAnnotations` or from the comments that `dxc -Fc` puts above a
// module, which also name the resources. Structs are flattened, so a place in a buffer has one field.
#include "analysis/shaders/analysis.h"

#include "read/text/lexer.h"

enum { REGISTER_SIZE = 16, MAX_FIELDS = 1024, MAX_NESTING = 8, MAX_LENGTH = 1 << 16 };
enum { TAG_MATRIX = 2, TAG_OFFSET = 3, TAG_NAME = 6, ROW_MAJOR = 1 };

static uint32_t whole_registers(uint32_t size) {
  return (size + REGISTER_SIZE - 1) / REGISTER_SIZE * REGISTER_SIZE;
}

static void set_matrix(Field *field, uint32_t rows, uint32_t columns, bool is_row_major) {
  field->vectors = MIN(is_row_major ? rows : columns, 4);
  field->components = MIN(is_row_major ? columns : rows, 4);
  field->is_row_major = is_row_major;
}

// Makes the fields from `first` on the members of a struct. An array within an array is not followed.
static void nest(Arena *arena, Fields *fields, uint32_t first, Str name, uint32_t length, uint32_t stride) {
  for (Field *field = fields->data + first; first < fields->count && field < fields->data + fields->count;
       field++) {
    if (!length) {
      field->name = str_format(arena, "%.*s.%.*s", STR_ARG(name), STR_ARG(field->name));
      continue;
    }
    field->components = field->length || !stride ? 0 : field->components;
    field->member = str_format(arena, ".%.*s", STR_ARG(field->name));
    field->name = name;
    field->length = length;
    field->stride = stride;
  }
}

// One member of a struct's type, with its arrays multiplied out.
typedef struct {
  uint32_t length, depth, components;
  Str struct_name;
} Member;

static Member read_member(Arena *arena, Lexer *lexer) {
  Member member = {.components = 1};
  Token token;
  for (uint32_t number = 0; is_mark(token = lex(lexer), '[') || is_mark(token, '<'); lex(lexer)) {
    Str digits = lex(lexer).text;
    str_consume_number(&digits, &number);
    if (is_mark(token, '<'))
      member.components = number;
    else if (!member.depth++)
      member.length = MIN(number, MAX_LENGTH);
  }
  member.struct_name = token.kind == TOKEN_LOCAL ? token_name(arena, token) : (Str){0};
  while (token.kind != TOKEN_END && !is_mark(token, ','))
    token = lex(lexer);
  return member;
}

static const Metadata *annotation_of(const ShaderAnalysis *analysis, Str type) {
  uint32_t index = names_get(&analysis->annotation_by_type, type);
  return index == NONE ? NULL : analysis->annotations.data[index];
}

static void add_annotated(ShaderAnalysis *analysis, Fields *fields, Str type_name, uint32_t base, int depth) {
  const Source *source = analysis->input->source;
  const Metadata *annotation = annotation_of(analysis, type_name);
  const Item *type = annotation ? source_find(source, &source->types, type_name) : NULL;
  const char *body = type ? str_find(type->text, "{ ") : NULL;
  Lexer lexer = body ? (Lexer){body + 1, str_end(type->text)} : lexer_over(STR(""));
  for (uint32_t i = 1; body && i < annotation->operand_count &&
                       analysis->field_count++ < MAX_FIELDS * MAX_NESTING && fields->count < MAX_FIELDS;
       i++) {
    const Metadata *tags = metadata_at(annotation, i), *name = metadata_tagged(tags, TAG_NAME),
                   *offset = metadata_tagged(tags, TAG_OFFSET), *matrix = metadata_tagged(tags, TAG_MATRIX);
    Member member = read_member(analysis->arena, &lexer);
    if (!name || !name->text.length || !offset)
      continue;
    Field field = {.name = name->text,
                   .offset = base + (uint32_t)offset->integer,
                   .components = member.depth > 1 ? 0 : member.components,
                   .length = member.length};
    if (matrix && metadata_at(matrix, 0) && metadata_at(matrix, 1) && metadata_at(matrix, 2)) {
      // A matrix is either a struct or an array of vectors.
      uint32_t own_depth = !member.struct_name.length;
      set_matrix(&field, (uint32_t)matrix->operands[0]->integer, (uint32_t)matrix->operands[1]->integer,
                 matrix->operands[2]->integer == ROW_MAJOR);
      field.length = member.depth > own_depth ? member.length : 0;
      field.components = member.depth > own_depth + 1 ? 0 : field.components;
    } else if (member.struct_name.length) {
      const Metadata *size = metadata_at(annotation_of(analysis, member.struct_name), 0);
      uint32_t first = fields->count;
      if (size && depth && member.depth < 2)
        add_annotated(analysis, fields, member.struct_name, field.offset, depth - 1);
      nest(analysis->arena, fields, first, field.name, member.length,
           size ? whole_registers((uint32_t)size->integer) : 0);
      continue;
    }
    PUSH(analysis->arena, fields, field);
  }
}

// A list is `!{i32 0, %Type undef, !annotation, ...}`. LLVM's form of it has no names, so the text gives
// them.
static void index_annotations(ShaderAnalysis *analysis) {
  const Metadata *lists = module_metadata(analysis->input->module, "dx.typeAnnotations");
  for (uint32_t i = 0; lists && i < lists->operand_count; i++) {
    const Metadata *list = metadata_at(lists, i), *tag = metadata_at(list, 0);
    if (!tag || tag->kind != METADATA_INTEGER || tag->integer || list->item == NONE)
      continue;
    Lexer lexer = lexer_over(analysis->input->source->items.data[list->item].text);
    uint32_t place = 0;
    for (Token token; (token = lex(&lexer)).kind != TOKEN_END; place += is_mark(token, ',')) {
      if (token.kind != TOKEN_LOCAL || !metadata_at(list, place + 1))
        continue;
      names_put(analysis->arena, &analysis->annotation_by_type, token_name(analysis->arena, token),
                analysis->annotations.count);
      PUSH(analysis->arena, &analysis->annotations, metadata_at(list, place + 1));
    }
  }
}

static Str take_word(Str *text) {
  *text = str_trim(*text);
  return str_split(text, ' ');
}

// As in "float4x4 world[2]" or "} light": the type comes before the last blank.
static Field read_declaration(Str declaration, uint32_t offset, Str *type) {
  bool is_row_major = str_starts(declaration, "row_major");
  Field field = {.offset = offset, .components = 1};
  Str name = take_word(&declaration);
  while (declaration.length) {
    *type = name;
    name = take_word(&declaration);
  }
  field.name = str_split(&name, '[');
  str_consume_number(&name, &field.length);
  field.length = MIN(field.length, MAX_LENGTH);
  const char *end = str_end(*type);
  bool has_size = type->length > 3 && end[-1] >= '1' && end[-1] <= '4' && !is_digit(end[-2]);
  if (has_size && end[-2] == 'x' && is_digit(end[-3]))
    set_matrix(&field, (uint32_t)(end[-3] - '0'), (uint32_t)(end[-1] - '0'), is_row_major);
  else if (has_size)
    field.components = (uint32_t)(end[-1] - '0');
  field.components = str_find(name, "[") ? 0 : field.components;
  return field;
}

// The comments give no size for a struct, but it ends with the register of its last field if that is a plain
// one.
static uint32_t stride_of_struct(const Fields *fields, uint32_t first, uint32_t offset) {
  const Field *last = first < fields->count ? &LAST(fields) : NULL;
  return last && !last->length && !last->is_wide && last->offset >= offset
             ? (last->offset - offset) / REGISTER_SIZE * REGISTER_SIZE + REGISTER_SIZE * MAX(last->vectors, 1)
             : 0;
}

static Str next_comment(Str *rest) {
  Str line = str_trim(str_split(rest, '\n'));
  str_consume(&line, ";");
  return str_trim(line);
}

// From after "cbuffer Name" to its closing brace. The outermost struct is the buffer itself.
static Fields read_commented_buffer(Arena *arena, Str *rest) {
  Fields fields = {0};
  uint32_t firsts[MAX_NESTING + 2], depth = 0;
  while (rest->length && *rest->data == ';' && fields.count < MAX_FIELDS) {
    Str line = next_comment(rest), type = STR("");
    const char *place = str_find(line, "; Offset:");
    if (str_is(line, "{")) {
      if (depth == COUNT_OF(firsts))
        return (Fields){0};
      firsts[depth++] = fields.count;
    }
    if (str_is(line, "}"))
      break;
    Str digits = place ? str_trim(str_between(place + strlen("; Offset:"), str_end(line))) : STR("");
    uint32_t offset;
    if (!depth || !str_consume_number(&digits, &offset))
      continue;
    Field field = read_declaration(str_split(&line, ';'), offset, &type);
    field.is_wide = str_starts(type, "double") || str_find(type, "int64");
    if (!str_is(type, "}"))
      PUSH(arena, &fields, field);
    else if (--depth > 1)
      nest(arena, &fields, firsts[depth], field.name, field.length,
           field.components ? stride_of_struct(&fields, firsts[depth], offset) : 0);
  }
  return fields;
}

// A row is "Output  UAV  f32  2d  U0  u0  1"; the ID is a class and a record's number.
static void read_commented_binding(ShaderAnalysis *analysis, Str row) {
  static const char *const prefixes[] = {"T", "U", "CB", "S"};
  Str name = take_word(&row), id = {0};
  for (int column = 0; column < 4; column++)
    id = take_word(&row);
  uint32_t number;
  for (ResourceClass class = 0; class < COUNT_OF(prefixes); class++) {
    Str digits = id;
    Resource *resource =
        str_consume(&digits, prefixes[class]) && str_consume_number(&digits, &number) && !digits.length
            ? resource_with_key(analysis, key_of_id(class, number))
            : NULL;
    if (resource && !resource->name.length)
      resource->name = name;
  }
}

// With two modules in a paste, there is no telling whose comments these are.
static Str only_section(Str text, const char *title) {
  const char *start = str_find(text, title);
  Str rest = start ? str_between(start + strlen(title), str_end(text)) : STR("");
  if (str_find(rest, title))
    return STR("");
  str_split(&rest, '\n');
  return rest;
}

void read_reflection(ShaderAnalysis *analysis) {
  for (Str rest = only_section(analysis->input->text, "; Resource Bindings:"); str_starts(rest, ";");)
    read_commented_binding(analysis, next_comment(&rest));
  index_annotations(analysis);
  NameMap buffer_by_name = {0};
  EACH(resource, &analysis->resources) {
    if (resource->class != CLASS_CONSTANTS)
      continue;
    add_annotated(analysis, &resource->fields, resource->type_name, 0, MAX_NESTING);
    if (!resource->fields.count && resource->name.length)
      names_put(analysis->arena, &buffer_by_name, resource->name,
                (uint32_t)(resource - analysis->resources.data));
  }
  for (Str rest = only_section(analysis->input->text, "; Buffer Definitions:"); str_starts(rest, ";");) {
    Str line = next_comment(&rest);
    uint32_t index = str_consume(&line, "cbuffer ") ? names_get(&buffer_by_name, line) : NONE;
    if (index != NONE)
      analysis->resources.data[index].fields = read_commented_buffer(analysis->arena, &rest);
  }
}

// Where an offset lies within a field.
typedef struct {
  uint32_t element, vector, within;
} Place;

static bool find_place(const Field *field, uint32_t offset, uint32_t size, Place *place) {
  if (offset < field->offset || !field->components)
    return false;
  uint32_t rest = offset - field->offset, vector_size = whole_registers(field->components * size);
  uint32_t stride = field->stride ? field->stride : vector_size * MAX(field->vectors, 1);
  place->element = field->length ? rest / stride : 0;
  rest -= place->element * stride;
  place->vector = field->vectors ? rest / vector_size : 0;
  place->within = rest - place->vector * vector_size;
  return place->element < MAX(field->length, 1) && place->vector < MAX(field->vectors, 1) &&
         place->within < field->components * size;
}

Str name_of_field(Arena *arena, const Fields *fields, uint32_t offset, uint32_t size) {
  const Field *best = NULL;
  Place place = {0}, other;
  // A field of narrower numbers than the load's seems longer than it is, so the nearest one wins.
  EACH(field, fields) {
    if (field->components <= 4 && find_place(field, offset, size, &other) &&
        (!best || other.within < place.within)) {
      best = field;
      place = other;
    }
  }
  if (!best)
    return (Str){0};
  Text text = {.arena = arena};
  uint32_t component = place.within / size;
  text_add(&text, best->name);
  if (best->length)
    text_format(&text, "[%u]", place.element);
  text_add(&text, best->member);
  if (best->vectors)
    text_format(&text, "[%u][%u]", best->is_row_major ? place.vector : component,
                best->is_row_major ? component : place.vector);
  else if (best->components > 1)
    text_format(&text, ".%c", "xyzw"[component]);
  return text_str(&text);
}
