// Units leave debug info out, since LLVM takes longer over it than over the code. The few nodes that a
// question needs are found here by their numbers.
#include "read/debug_info.h"

#include <stdlib.h>

enum { MAX_QUALIFIERS = 32, MAX_SCOPES = 256 };

// The text after "name: ", up to the next comma or bracket, or between the quotes. Empty if there is none.
static Str field_of(const Item *node, const char *name) {
  Str rest = node ? node->text : (Str){0};
  for (str_split(&rest, '('); rest.length;) {
    Str key = str_trim(str_split(&rest, ':')), value;
    rest = str_trim(rest);
    if (str_consume(&rest, "\"")) {
      value = str_split(&rest, '"');
      str_split(&rest, ',');
    } else {
      value = str_split(&rest, ',');
      value = str_split(&value, ')');
    }
    if (str_is(key, name))
      return value;
  }
  return (Str){0};
}

// The node that the text starts with, as in "!12".
static const Item *node_at(const Source *source, Str text) {
  text = str_trim(text);
  if (!str_consume(&text, "!"))
    return NULL;
  Str rest = text;
  return str_consume_number(&rest, &(uint32_t){0})
             ? source_find(source, &source->metadata, str_between(text.data, rest.data))
             : NULL;
}

static SourceType unqualified(const Source *source, SourceType type) {
  for (int i = 0; i < MAX_QUALIFIERS &&
                  str_among(field_of(type, "tag"),
                            "DW_TAG_typedef DW_TAG_const_type DW_TAG_volatile_type DW_TAG_restrict_type");
       i++)
    type = node_at(source, field_of(type, "baseType"));
  return type;
}

// Without optimisation a parameter lives in an alloca, to which its argument is stored first.
static ValueId argument_behind(const IrFunction *function, Str name) {
  for (ValueId id = 0; id < function->argument_count; id++)
    if (str_is(name, ir_value(function, id)->name))
      return id;
  EACH(id, &ir_block(function, 0)->instructions) {
    if (*id >= function->instruction_end || ir_value(function, *id)->op != OP_STORE)
      continue;
    const ValueId *operands = ir_written_operands(function, *id);
    const char *target = ir_value(function, operands[1])->name;
    if (target && str_is(name, target))
      return operands[0] < function->argument_count ? operands[0] : NONE;
  }
  return NONE;
}

// What a line such as "#dbg_value(float %0, !12, !DIExpression(), !9)" says, or the call that older LLVMs
// wrote in its place.
typedef struct {
  const Item *variable; // NULL if the line is no record
  Str value;            // empty unless it is named, and is all of the variable
  bool is_address;
} Record;

static Record read_record(const Source *source, Str line) {
  if (!str_find(line, "#dbg_") && !str_find(line, "@llvm.dbg."))
    return (Record){0};
  Str location = str_split(&line, ','), reference = str_trim(str_split(&line, ','));
  str_consume(&reference, "metadata");
  const char *value = memrchr(location.data, '%', location.length);
  return (Record){node_at(source, reference),
                  value && str_find(str_split(&line, ','), "!DIExpression()")
                      ? str_between(value, str_end(location))
                      : (Str){0},
                  str_find(location, "declare(")};
}

static const Item *attached_node(const Source *source, Str text) {
  const char *attachment = str_find(text, "!dbg ");
  return attachment ? node_at(source, str_between(attachment + strlen("!dbg "), str_end(text))) : NULL;
}

// A parameter's first record says where it arrives. Takes the text up to the next parameter's record.
static bool next_parameter(const Source *source, const Item *definition, Str *rest, Record *record) {
  const Item *subprogram = attached_node(source, (Str){definition->text.data, definition->header_length});
  while (subprogram && rest->length) {
    *record = read_record(source, str_split(rest, '\n'));
    if (field_of(record->variable, "arg").length &&
        node_at(source, field_of(record->variable, "scope")) == subprogram)
      return true;
  }
  return false;
}

ValueId find_parameter(const Source *source, const Item *definition, const IrFunction *function, Str name,
                       SourceType *type) {
  Record record;
  for (Str rest = definition->text; next_parameter(source, definition, &rest, &record);) {
    if (!str_equal(field_of(record.variable, "name"), name))
      continue;
    *type = node_at(source, field_of(record.variable, "type"));
    return record.value.length ? argument_behind(function, record.value) : NONE;
  }
  return NONE;
}

Str parameter_in(const Source *source, const Item *definition, const IrFunction *function, ValueId argument,
                 SourceType *type) {
  Record record;
  for (Str rest = definition->text; next_parameter(source, definition, &rest, &record);) {
    Str name = field_of(record.variable, "name");
    if (record.value.length && argument_behind(function, record.value) == argument)
      return find_parameter(source, definition, function, name, type) == argument ? name : (Str){0};
  }
  return (Str){0};
}

Str variable_of(const Source *source, const Item *definition, const IrFunction *function, ValueId id) {
  const IrValue *value = ir_value(function, id);
  bool is_load = value->op == OP_LOAD || (value->flags & FLAG_PROMOTED);
  const char *address = is_load ? ir_value(function, ir_written_operands(function, id)[0])->name : NULL;
  for (Str rest = definition->text; value->name && rest.length;) {
    Record record = read_record(source, str_split(&rest, '\n'));
    if (!record.value.length ||
        !field_of(unqualified(source, node_at(source, field_of(record.variable, "type"))), "encoding").length)
      continue;
    if (!record.is_address         ? str_is(record.value, value->name)
        : value->op == OP_ARGUMENT ? argument_behind(function, record.value) == id
                                   : address && str_is(record.value, address))
      return field_of(record.variable, "name");
  }
  return (Str){0};
}

static uint32_t number_in(const Item *node, const char *field) {
  Str digits = field_of(node, field);
  uint32_t number = 0;
  str_consume_number(&digits, &number);
  return number;
}

// IR writes a line break in a string as \0A.
static Str embedded_line(const Item *file, uint32_t number, Arena *arena) {
  Str rest = number ? field_of(file, "source") : (Str){0};
  Text line = {.arena = arena};
  for (uint32_t at = 1; rest.length && at <= number;) {
    char c = *rest.data;
    bool is_escaped = c == '\\' && rest.length > 2 && rest.data[1] != '\\';
    if (is_escaped)
      c = (char)strtol((char[]){rest.data[1], rest.data[2], 0}, NULL, 16);
    rest = str_skip(rest, is_escaped ? 3 : c == '\\' ? MIN(rest.length, 2) : 1);
    at += c == '\n';
    if (at == number && c != '\n')
      text_add_char(&line, c);
  }
  return str_trim(text_str(&line));
}

SourceLines attached_lines(const Source *source, Str instruction, Arena *arena) {
  SourceLines lines = {0};
  for (const Item *location = attached_node(source, instruction); location && lines.count < MAX_SOURCE_LINES;
       location = node_at(source, field_of(location, "inlinedAt"))) {
    const Item *scope = node_at(source, field_of(location, "scope")),
               *file = node_at(source, field_of(scope, "file"));
    for (int i = 0; scope && !str_find(scope->text, "!DISubprogram") && i < MAX_SCOPES; i++)
      scope = node_at(source, field_of(scope, "scope"));
    if (!file)
      break;
    PUSH(arena, &lines,
         (SourceLine){field_of(file, "filename"), field_of(scope, "name"), number_in(location, "line"),
                      number_in(location, "column"),
                      embedded_line(file, number_in(location, "line"), arena)});
  }
  return lines;
}

bool is_array(const Source *source, SourceType type) {
  return str_is(field_of(unqualified(source, type), "tag"), "DW_TAG_array_type");
}

SourceType element_of(const Source *source, SourceType type) {
  type = unqualified(source, type);
  return str_among(field_of(type, "tag"), "DW_TAG_pointer_type DW_TAG_reference_type DW_TAG_array_type")
             ? node_at(source, field_of(type, "baseType"))
             : NULL;
}

// Takes the next data member from a list of a structure's elements; NULL after the last.
static const Item *next_member(const Source *source, Str *list) {
  while (list->length) {
    const Item *member = node_at(source, str_split(list, ','));
    Str flags = field_of(member, "flags");
    if (str_is(field_of(member, "tag"), "DW_TAG_member") && !str_find(flags, "BitField") &&
        !str_find(flags, "Static"))
      return member;
  }
  return NULL;
}

static Str elements_of(const Source *source, SourceType type) {
  const Item *list = node_at(source, field_of(unqualified(source, type), "elements"));
  Str rest = list ? list->text : (Str){0};
  str_split(&rest, '{');
  return rest;
}

SourceType member_of(const Source *source, SourceType structure, Str name, int64_t *offset) {
  Str list = elements_of(source, structure);
  for (const Item *member; (member = next_member(source, &list));) {
    if (str_equal(field_of(member, "name"), name)) {
      *offset += number_in(member, "offset") / 8;
      return node_at(source, field_of(member, "baseType"));
    }
  }
  return NULL;
}

static const Item *member_at(const Source *source, SourceType structure, int64_t offset) {
  Str list = elements_of(source, structure);
  const Item *member;
  while ((member = next_member(source, &list)) &&
         (offset < number_in(member, "offset") / 8 ||
          offset >= ((int64_t)number_in(member, "offset") + number_in(member, "size")) / 8))
    ;
  return member;
}

// An array of several dimensions is counted through as one.
bool add_path_to(Text *path, const Source *source, SourceType *type, int64_t offset) {
  for (int depth = 0; depth < MAX_QUALIFIERS && *type && offset >= 0; depth++) {
    uint32_t size = is_array(source, *type) ? size_of_type(source, element_of(source, *type)) : 0;
    const Item *member = size ? NULL : member_at(source, *type, offset);
    if (!size && !member)
      return !offset && !elements_of(source, *type).length;
    if (member && !field_of(member, "name").length)
      return false;
    if (member)
      text_format(path, ".%.*s", STR_ARG(field_of(member, "name")));
    else
      text_format(path, "[%lld]", (long long)offset / size);
    offset = member ? offset - number_in(member, "offset") / 8 : offset % size;
    *type = member ? node_at(source, field_of(member, "baseType")) : element_of(source, *type);
  }
  return false;
}

uint32_t size_of_type(const Source *source, SourceType type) {
  return number_in(unqualified(source, type), "size") / 8;
}

bool is_unsigned_type(const Source *source, SourceType type) {
  return str_starts(field_of(unqualified(source, type), "encoding"), "DW_ATE_unsigned");
}
