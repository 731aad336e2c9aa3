// The repairs. paste.c and repair.c give their order.
#pragma once

#include "read/repair/rewriter.h"

// typography.c
Step plain_characters, read_slash_comments, drop_remarks;
// markdown.c
Step strip_quoting, keep_fenced_code, strip_inline_code;
// listing.c
Step strip_line_numbers;
// diff.c
Step read_new_side_of_diff;
// demangled.c
Step quote_demangled_names;
// loose_text.c
Step separate_dumps, wrap_loose_text;
// alive.c
Step translate_alive2_names, translate_alive2_operations, translate_alive2_constants, drop_operand_attributes;
// old_syntax.c
Step add_explicit_types, drop_metadata_keywords, replace_removed_expressions, drop_untyped_attributes,
    drop_binding_flag, mend_data_layout;
// new_syntax.c
Step translate_float_literals, translate_denormal_attribute, translate_conversion_flags, translate_byte_types,
    drop_new_attributes;

// How the function around an instruction from a log is named.
#define LOG_WRAPPER_NAME "<log"

// listing.c: as in "  12  ", "12:", "12 | " or "file.ll:12:". Empty if the line has none.
Str line_number_prefix(Str line, uint32_t *number);
// loose_text.c: the instruction that ends a line such as "IC: Visiting:   %a = fneg float %x", or nothing.
Str instruction_in_log(Str line);
// alive.c
bool looks_like_alive2(Str text);
// languages.c: the language that text with no IR in it seems to be in, and how to make IR from it; or NULL.
const char *guess_language(Str text, const char **command);
