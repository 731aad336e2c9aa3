// Units leave debug info out, since LLVM takes longer over it than over the code. The few nodes that a
// question needs are found here by their numbers.
#include "read/debug_info.h"

enum { MAX_QUALIFIERS = 32 };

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

static uint32_t bytes_in(const Item *node, const char *field) {
  Str digits = field_of(node, field);
  uint32_t bits = 0;
  str_consume_number(&digits, &bits);
  return bits / 8;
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

// As in "#dbg_value(float %0, !12, !DIExpression(), !9)", or the call that older LLVMs wrote in its place. A
// parameter's first record says where it arrives; one with an expression stands for only a part of it.
ValueId find_parameter(const Source *source, const Item *definition, const IrFunction *function, Str name,
                       SourceType *type) {
  const char *attachment = str_find((Str){definition->text.data, definition->header_length}, "!dbg ");
  const Item *subprogram =
      attachment ? node_at(source, str_between(attachment + strlen("!dbg "), str_end(definition->text)))
                 : NULL;
  for (Str rest = definition->text; subprogram && rest.length;) {
    Str record = str_split(&rest, '\n');
    if (!str_find(record, "#dbg_") && !str_find(record, "@llvm.dbg."))
      continue;
    Str location = str_split(&record, ','), reference = str_trim(str_split(&record, ','));
    str_consume(&reference, "metadata");
    const Item *variable = node_at(source, reference);
    if (!str_equal(field_of(variable, "name"), name) || !field_of(variable, "arg").length ||
        node_at(source, field_of(variable, "scope")) != subprogram)
      continue;
    const char *value = memrchr(location.data, '%', location.length);
    *type = node_at(source, field_of(variable, "type"));
    return value && str_find(record, "!DIExpression()")
               ? argument_behind(function, str_between(value, str_end(location)))
               : NONE;
  }
  return NONE;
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

SourceType member_of(const Source *source, SourceType structure, Str name, int64_t *offset) {
  const Item *list = node_at(source, field_of(unqualified(source, structure), "elements"));
  Str rest = list ? list->text : (Str){0};
  for (str_split(&rest, '{'); rest.length;) {
    const Item *member = node_at(source, str_split(&rest, ','));
    Str flags = field_of(member, "flags");
    if (str_is(field_of(member, "tag"), "DW_TAG_member") && str_equal(field_of(member, "name"), name) &&
        !str_find(flags, "BitField") && !str_find(flags, "Static")) {
      *offset += bytes_in(member, "offset");
      return node_at(source, field_of(member, "baseType"));
    }
  }
  return NULL;
}

uint32_t size_of_type(const Source *source, SourceType type) {
  return bytes_in(unqualified(source, type), "size");
}

bool is_unsigned_type(const Source *source, SourceType type) {
  return str_starts(field_of(unqualified(source, type), "encoding"), "DW_ATE_unsigned");
}
