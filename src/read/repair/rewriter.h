// One repair's pass over some text.
#pragma once

#include "read/text/banners.h"
#include "read/text/source_map.h"
#include "read/text/syntax.h"
#include "support/diagnostics.h"

// What starts on a line of a paste. Each is a stronger break than the one before.
typedef enum {
  BREAK_NONE,
  BREAK_PIECE, // no function reaches across it
  BREAK_BLOCK, // nor does a number, such as an attribute group's
  BREAK_FILE,  // nor does a name
} Break;

// A text between repairs, and what they have found out about it.
typedef struct {
  Arena *arena;
  Str text;
  const SourceMap *map;
  Diagnostics *notes; // with offsets into the first text

  bool is_alive2;
  Str made_up_stem; // no name in the text starts with it
  // Of a whole paste.
  uint8_t *breaks; // for each line
  Banners banners;
  bool is_excerpt; // parts of its module may be missing, though nothing names them
} Draft;

typedef struct {
  Draft *draft;
  Arena *arena;
  Str text;
  Text result;
  SourceMap map;
  const char *copied;
  bool has_changed;

  uint32_t first_note;
  const char *last_noted;
} Rewriter;

typedef void Step(Rewriter *rewriter);

Rewriter rewriter_start(Draft *draft);
// Each returns whether the text has changed.
bool rewriter_finish(Rewriter *rewriter);
bool apply_steps(Draft *draft, Step *const *steps); // the list ends with NULL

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

typedef struct {
  Str text;
  uint32_t first_line, end_line;
} PastePiece;

// Steps through the lines between a paste's breaks; `piece` starts as {0}.
bool next_piece(const Rewriter *rewriter, PastePiece *piece);
void add_break(Rewriter *rewriter, uint32_t line, Break strength);
// The lines on which a piece starts.
IndexVec lines_with_breaks(const Draft *draft, Arena *arena);
