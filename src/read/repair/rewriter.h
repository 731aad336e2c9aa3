// One repair's pass over some text.
#pragma once

#include "support/diagnostics.h"
#include "read/text/lexer.h"

typedef struct {
  Arena *arena;
  Str text;
  Text result;
  const char *copied;
  bool has_changed;

  Diagnostics *notes;
  uint32_t note_count;
  const char *counted; // `line` is the line of this byte
  uint32_t line;
} Rewriter;

typedef void Step(Rewriter *rewriter);

Rewriter rewriter_start(Arena *arena, Str text, uint32_t first_line, Diagnostics *notes);
Str rewriter_finish(Rewriter *rewriter);
// The list ends with NULL. Returns `text` itself if no step changes it.
Str apply_steps(Arena *arena, Str text, uint32_t first_line, Step *const *steps, Diagnostics *notes);

// Spans must come in order and not overlap. Line breaks inside one are kept.
void rewrite(Rewriter *rewriter, Str span, Str replacement);
// With spaces, so that the rest of the line keeps its columns.
void rewrite_as_blank(Rewriter *rewriter, Str span);
static inline void rewrite_insert(Rewriter *rewriter, const char *at, Str text) {
  rewrite(rewriter, (Str){at, 0}, text);
}
void note_at(Rewriter *rewriter, const char *at, const char *format, ...) PRINTF_LIKE(3);
// For a repair of many lines: only its first gets the note.
void note_once(Rewriter *rewriter, const char *at, const char *message);

// Steps through lines, without their breaks; `line` starts as {0}.
bool next_line(Str text, Str *line);

// wrappers.c
Step plain_characters, strip_quoting, strip_line_numbers, keep_fenced_code, strip_inline_code,
    read_slash_comments, read_new_side_of_diff, quote_demangled_names;
// alive.c
Step translate_alive2_names, translate_alive2_operations;
// old_syntax.c
Step add_explicit_types, drop_metadata_keywords, replace_removed_expressions, drop_untyped_attributes,
    drop_binding_flag, mend_data_layout;
// new_syntax.c
Step translate_float_literals, translate_denormal_attribute, translate_conversion_flags, translate_byte_types,
    drop_new_attributes;
// loose_text.c
Step wrap_loose_text;
extern const char wrapper_name[];

// A line of instructions or a label; a line that stands for left-out ones.
bool is_code_line(Str line);
bool is_elision(Str line);
// The language that text with no IR in it seems to be in, and the command that makes IR from it; or NULL.
const char *guess_language(Str text, const char **command);
