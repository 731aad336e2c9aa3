// What a document holds. Only this folder sees it.
#pragma once

#include "analysis/calls/program.h"
#include "document/document.h"

// Those that the analyses do not read, or only once the text's own directives have joined them.
typedef struct {
  Settings settings; // all options as they were given, for links
  uint32_t settings_length;
  bool wants_timings, wants_check, wants_verdicts;
  Str function; // the only one to report on, if set
  VEC(Assumption) assumptions;
  bool assumes_no_alias;
  Pipeline pipeline;
} GivenOptions;

typedef struct {
  Arena arena;
  bool has_any, assumes_no_alias;
  VEC(Assumption) assumptions;
  Diagnostics diagnostics;
} Directives;

typedef struct {
  uint32_t offset, column;
} ColumnMark;

// How passes have made a document.
typedef struct {
  Arena arena;
  PassSteps steps;
  VEC(Document *) inputs; // of each step; NULL if it changed nothing
} History;

struct IrlensDocument {
  Program program;
  GivenOptions options;
  Directives directives;
  Arena option_arena;
  Document *earlier; // that has the earlier versions of its functions, or NULL
  History history;
  ReadOptions last_reading; // what the functions were read with

  Arena text_arena;
  Text pasted;
  Arena next_text_arena;
  char *next_text;
  IndexVec line_starts;
  Str refusal; // why the text is not read at all

  Arena source_arena; // until the text is split again
  uint64_t shared_hash, outside_surroundings_hash;
  bool has_readings_of_bodies; // some function's reading rests on another's body
  uint32_t unread_from;        // no function before this one is unread
  TypeTable types;
  Arena unit_scratch;
  Arena message_arena;

  // These hold until the next edit, in the program's analysis arena.
  bool is_hurried, was_hurried;
  uint32_t marked_line;
  VEC(ColumnMark) column_marks; // along one long line, so that each need not be counted from its start
  Diagnostics kept_notes;
  Timeline dump;
  Document *spliced; // has the functions that the dump's loops were put into; may be NULL
  bool has_confirmed_finding, has_wrong_rewrite; // among those that were last written
};

// text.c
uint32_t document_line_at(const Document *document, uint32_t offset);
void document_note_edit(Document *document);
void document_forget_reading(Document *document);

// surroundings.c
uint64_t hash_function(const Item *definition);
// Of the targets, types, attributes and metadata, on which any function may depend.
uint64_t hash_shared_items(const Document *document);
uint64_t hash_surroundings(const Dependencies *dependencies, const Source *source);
bool surroundings_have_changed(const Dependencies *dependencies, uint64_t hash, const Source *source);

// places.c
uint32_t offset_of_place(const Document *document, Place place);

// directives.c
void document_read_directives(Document *document);
// After an edit that has left the rest of the text as it was.
void document_update_directives(Document *document, Str new_lines);
// Sets the program's assumptions to the text's, followed by the given ones.
void document_apply_directives(Document *document);

// dumps.c
Timeline document_dump(Document *document);
void document_forget_dump(Document *document);

// passes.c
PipelineRun document_run_pipeline(Document *document, Pipeline pipeline, bool keeps_all, Arena *arena);
// What the vectoriser said, as notes on the functions.
void add_remarks(const Document *document, Arena *arena, Diagnostics *notes);
Timeline document_history(Document *document, Arena *arena);
void document_forget_history(Document *document);

// options.c
const char *document_set_option(Document *document, Setting setting);

// reading.c
Supplier document_supplier(Document *document);
void document_read_module(Document *document);
