// The order of the repairs to one item.
#include "read/repair/repair.h"

#include "read/repair/gaps.h"
#include "read/repair/steps.h"

static Step *const body_steps[] = {read_slash_comments,
                                   plain_characters,
                                   drop_remarks,
                                   quote_demangled_names,
                                   translate_alive2_names,
                                   drop_operand_attributes,
                                   translate_alive2_operations,
                                   translate_alive2_constants,
                                   drop_binding_flag,
                                   translate_conversion_flags,
                                   NULL};

static Step *const syntax_steps[] = {add_explicit_types,
                                     drop_metadata_keywords,
                                     replace_removed_expressions,
                                     drop_untyped_attributes,
                                     mend_data_layout,
                                     translate_float_literals,
                                     translate_denormal_attribute,
                                     translate_byte_types,
                                     drop_new_attributes,
                                     NULL};

bool repair_module_item(Arena *arena, Paste *paste, Item *item) {
  uint32_t first_note = paste->diagnostics.count;
  Draft draft = {.arena = arena, .text = item->text, .notes = &paste->diagnostics};
  if (!apply_steps(&draft, syntax_steps))
    return false;
  for (Diagnostic *note = paste->diagnostics.data + first_note; note <= &LAST(&paste->diagnostics); note++)
    note->offset = pasted_offset(paste, item, note->offset);
  item->text = draft.text;
  item->map = draft.map;
  item->header_length = draft.text.length;
  item->header_hash = str_hash(draft.text);
  return true;
}

static Str unused_stem(Arena *arena, Str text) {
  return str_find(text, "irlens.") ? str_format(arena, "irlens.%llx.", (unsigned long long)str_hash(text))
                                   : STR("irlens.");
}

bool repair_function(Arena *arena, const Paste *paste, Item *item, Str *prelude, Diagnostics *notes) {
  Draft draft = {.arena = arena,
                 .text = item->text,
                 .notes = notes,
                 .is_alive2 = paste->is_alive2 || looks_like_alive2(item->text),
                 .made_up_stem = unused_stem(arena, item->text)};
  apply_steps(&draft, body_steps);
  apply_steps(&draft, syntax_steps);
  fill_gaps(&draft, item);
  *prelude = stand_in_types(&draft, &paste->source);
  item->lacks_types = prelude->length > 0;
  if (draft.map) {
    item->text = draft.text;
    item->map = draft.map;
    item->made_up_stem = draft.made_up_stem;
    item->header_length = definition_header_length(draft.text);
  }
  return draft.map || item->lacks_types;
}
