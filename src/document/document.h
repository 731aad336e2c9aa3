// A document: its text, and whatever has been read and analysed of it so far.
#pragma once

#include "irlens.h"
#include "domain/assumption.h"
#include "flow/facts.h"
#include "support/link/link.h"
#include "analysis/libcalls/libcalls.h"
#include "analysis/shaders/shader.h"
#include "read/reader.h"
#include "support/clock.h"

typedef struct {
  Settings settings; // as they were given, for links
  uint32_t settings_length;
  bool is_quick, wants_timings, asks_llvm;
  VEC(Assumption) assumptions;
  LibcallOptions libcalls;
  Str shader_profile;
  Str function;      // the only one to report on, if set
  uint8_t denormals; // replaces every function's mode, unless 0
} Options;

// What holds only until the next edit.
typedef struct {
  uint32_t search_order, lowest_reached, component; // of the search for cycles of calls
  bool is_recursive, assumes_callers;
  IndexVec callees; // for each of the IR's; NONE unless exactly one function has that name
  const Facts *general[2], *reported[2]; // quick and deep; `general` holds for any arguments
} Analysis;

typedef struct {
  const Facts *facts;
  uint32_t value_count;
} Kept;

// The last facts that were found, quick and deep. They may be outdated.
typedef struct {
  Kept general[2], particular[2];
} KeptFacts;

typedef struct {
  uint32_t item;
  bool is_read;
  FunctionReading reading;
  uint64_t text_hash, surroundings_hash; // as it was read
  Analysis analysis;
  KeptFacts kept;
} Function;

typedef struct {
  uint32_t function;
  ValueId call;
} CallSite;

// Who calls each internal function, when the paste can be taken for a whole module.
typedef struct {
  bool is_built;
  VEC(CallSite) *sites;
  bool *are_all_known;
} Callers;

typedef struct {
  uint32_t offset, column;
} ColumnMark;

struct IrlensDocument {
  Options options;
  Arena option_arena;
  uint32_t reading_options; // those that the functions were read with

  Arena text_arena;
  Text pasted;
  Arena next_text_arena;
  char *next_text;
  IndexVec line_starts;
  Str refusal; // why the text is not read at all

  Arena source_arena; // until the text is split again
  Paste paste;
  uint64_t shared_hash;
  ModuleReading outside;
  uint64_t outside_surroundings_hash;
  bool has_readings_of_bodies; // some function's reading rests on another's body
  VEC(Function *) functions;
  uint32_t *function_of_item;
  uint32_t unread_from; // no function before this one is unread
  TypeTable types;

  Arena analysis_arena; // until the next edit
  IndexVec analysed;
  uint32_t searches;
  Callers callers;
  // A view does not wait for a long module to be read just to learn an internal function's callers.
  bool is_hurried, was_hurried;
  const Shader *shader;
  // Columns along one long line, so that each need not be counted from its start.
  uint32_t marked_line;
  VEC(ColumnMark) column_marks;
  Diagnostics analysis_notes; // of the last text that was written

  Arena fact_arena;
  FactPool pool;
  uint32_t live_values,
      stale_values; // how many of the values there are still some function's, and how many not

  Arena scratch, unit_scratch, path_arena;
  double parse_time, analysis_time;
};

typedef IrlensDocument Document;

static inline Function *function_at(const Document *document, uint32_t index) {
  return document->functions.data[index];
}

// text.c
Str document_line(const Document *document, uint32_t line); // as pasted, without its line break
uint32_t document_line_at(const Document *document, uint32_t offset);
uint32_t document_line_count(const Document *document);
// The item as it was read, which a repair may have changed.
Item function_item(const Document *document, const Function *function);
uint32_t function_named(const Document *document, Str name); // NONE unless there is exactly one
// Room for the bytes that irlens_set_text is given next, which it then need not copy.
char *document_reserve_text(Document *document, uint32_t length);
void document_forget_reading(Document *document);

// surroundings.c
uint64_t hash_function(const Item *definition);
// Of the targets, types, attributes and metadata, on which any function may depend.
uint64_t hash_shared_items(const Document *document);
uint64_t hash_surroundings(const Dependencies *dependencies, const Source *source);
bool surroundings_have_changed(const Dependencies *dependencies, uint64_t hash, const Source *source);

// options.c
const char *document_set_option(Document *document, Setting setting);
bool document_wants(const Document *document, uint32_t function);

// reading.c
void document_read_module(Document *document);
// Reads those of these functions that are still unread.
void document_read(Document *document, uint32_t first, uint32_t end);
bool document_has_much_unread(const Document *document);

// Stands still over all that is added to the timings, so that measurements can nest.
static inline double document_clock(const Document *document) {
  return milliseconds_now() - document->parse_time - document->analysis_time;
}

// call_graph.c
// A step of a search through calls.
typedef struct {
  uint32_t function, next_callee;
} CallStep;

typedef VEC(CallStep) CallSteps;

// Reads every function that `root` reaches, and gives it its callees and its component.
void document_find_components(Document *document, uint32_t root);
bool document_knows_callers(Document *document, uint32_t function);

// kept_facts.c
FlowWorld document_world(Document *document);
// `arguments` may be NULL for any. The callees must have their general facts.
const Facts *document_analyse(Document *document, Function *function, const Fact *arguments);
// Every kept fact must now be checked before it is used.
void document_note_edit(Document *document);
void document_drop_facts_of(Document *document, Function *function);
// Frees the facts if too many of them are outdated.
void document_trim_facts(Document *document);
void document_forget_facts(Document *document);

// analyses.c
// NULL unless exactly one function has this name, and it is not broken.
const IrFunction *document_definition(Document *document, Str name);
// NULL if the function is broken.
const Facts *document_facts(Document *document, uint32_t function);
bool document_assumes_callers(Document *document, uint32_t function);
const Shader *document_shader(Document *document); // NULL unless it is a shader
Libcalls document_libcalls(Document *document, const Facts *facts, uint32_t function, Arena *arena);
