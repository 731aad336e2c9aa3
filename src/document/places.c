// From places in the text that was read back to the text as it was pasted.
#include "document/state.h"

#include "read/text/lexer.h"
#include "support/library.h"

// What the lines of a listing, a quote or a diff start with. A new line needs it too.
static bool is_margin(Str text, const Paste *paste) {
  enum { LONGEST_MARGIN = 200 };
  for (uint32_t i = 0; i < MIN(text.length, LONGEST_MARGIN); i++)
    if (!is_blank(text.data[i]) &&
        !(paste->map && (strchr(">+0123456789|:.)", text.data[i]) || (unsigned char)text.data[i] >= 0x80)))
      return false;
  return text.length <= LONGEST_MARGIN;
}

// Where something else comes before `anchor` on its line, the edit stays on that line, as IR allows.
static Str with_margins(const Document *document, const Findings *findings, Str text, uint32_t anchor) {
  Str line = document_line(document, document_line_at(document, anchor));
  Str margin = str_between(line.data, document->pasted.data + anchor);
  bool has_returns = str_end(line) < str_end(text_str(&document->pasted)) && *str_end(line) == '\r';
  Str separator = is_margin(margin, &document->program.paste)
                      ? str_format(findings->arena, "%s\n%.*s", has_returns ? "\r" : "", STR_ARG(margin))
                      : STR(" ");
  Text result = {.arena = findings->arena};
  for (const char *end = str_end(text); text.length;) {
    Str part = str_split(&text, '\n');
    text_add(&result, part);
    if (str_end(part) < end)
      text_add(&result, separator);
  }
  return text_str(&result);
}

static Edit pasted_edit(const Document *document, const Findings *findings, Edit edit) {
  edit = map_edit(findings->item.map, edit, findings->arena);
  edit.offset += findings->item.start;
  return map_edit(document->program.paste.map, edit, findings->arena);
}

void place_edits(const Document *document, const Findings *findings, const Edits *edits, Edits *placed) {
  EACH(edit, edits) {
    Edit result = pasted_edit(document, findings, *edit);
    result.text = with_margins(document, findings, result.text, result.offset);
    PUSH(findings->arena, placed, result);
  }
}

void place_declaration(const Document *document, const Findings *findings, Str declaration, Edits *placed) {
  // A fragment has no end of its own, and needs no declarations to be read.
  if (findings->item.is_partial)
    return;
  uint32_t brace = pasted_edit(document, findings, (Edit){.offset = findings->item.text.length - 1}).offset;
  Str text = str_format(findings->arena, "\n\n%.*s", STR_ARG(declaration));
  PUSH(findings->arena, placed, (Edit){brace + 1, 0, with_margins(document, findings, text, brace)});
}

static ColumnMark advanced(const Document *document, ColumnMark mark, uint32_t offset) {
  Str text = text_str(&document->pasted);
  while (mark.offset < MIN(offset, text.length)) {
    Str rest = str_skip(text, mark.offset);
    uint32_t length =
        (unsigned char)*rest.data < 0x80 ? 1 : (uint32_t)utf8_sequence_length(rest.data, rest.length);
    mark.column += length == 4 ? 2 : 1;
    mark.offset += MAX(length, 1);
  }
  return mark;
}

Place place_of(Document *document, uint32_t offset) {
  enum { MARK_SPACING = 256 };
  uint32_t line = document_line_at(document, offset);
  ColumnMark start = {document->line_starts.data[line], 0};
  uint32_t marks = (offset - start.offset) / MARK_SPACING;
  if (marks > 1) {
    if (document->marked_line != line)
      document->column_marks.count = 0;
    document->marked_line = line;
    for (uint32_t i = document->column_marks.count; i < marks; i++) {
      ColumnMark mark =
          i ? advanced(document, LAST(&document->column_marks), start.offset + i * MARK_SPACING) : start;
      PUSH(&document->program.analysis_arena, &document->column_marks, mark);
    }
    start = document->column_marks.data[marks - 1];
  }
  return (Place){line, advanced(document, start, offset).column};
}

uint32_t end_of_word(const Document *document, uint32_t offset) {
  const char *at = document->pasted.data + offset,
             *end = str_end(document_line(document, document_line_at(document, offset)));
  Token token = lex_peek((Lexer){MIN(at, end), end});
  return token.kind == TOKEN_END ? offset : (uint32_t)(str_end(token.text) - document->pasted.data);
}

uint32_t offset_of_place(const Document *document, Place place) {
  ColumnMark mark = {document->line_starts.data[place.line], 0};
  uint32_t end = mark.offset + document_line(document, place.line).length;
  while (mark.column < place.column && mark.offset < end)
    mark = advanced(document, mark, mark.offset + 1);
  return mark.offset;
}

Word document_word(const Document *document, Place place, Arena *arena) {
  return word_at(&document->program.paste, offset_of_place(document, place), arena);
}
