// What a writer may ask of a document. Lines and functions count from 0.
#pragma once

#include "irlens.h"
#include "analysis/hazards/hazards.h"
#include "analysis/findings/explanation.h"
#include "analysis/rewrites/comparison.h"
#include "analysis/rewrites/needless.h"
#include "analysis/rewrites/rewrite.h"
#include "analysis/words/words.h"
#include "read/pipeline.h"
#include "support/clock.h"
#include "support/link/link.h"

typedef IrlensDocument Document;

// text.c
Str document_text(const Document *document);                // as pasted
Str document_line(const Document *document, uint32_t line); // the same, without its line break
uint32_t document_line_count(const Document *document);
// Room for the bytes that irlens_set_text is given next, which it then need not copy.
char *document_reserve_text(Document *document, uint32_t length);

// options.c
// The options as they were given, but for those of some groups, which are separated by spaces.
Settings document_settings(const Document *document, const char *omitted_groups, Arena *arena);
bool document_wants(const Document *document, uint32_t function);
bool document_wants_all(const Document *document);
bool document_wants_check(const Document *document);
bool document_is_hasty(const Document *document);
bool document_wants_verdicts(const Document *document);
// NULL unless they were asked for.
const Timings *document_timings(const Document *document);

// reading.c
// Reads those of these functions that are still unread.
void document_read(Document *document, uint32_t first, uint32_t end);
// In a hurry, it does not read a long module just to learn an internal function's callers.
void document_begin_hurry(Document *document);
void document_end_hurry(Document *document);

// functions.c
uint32_t document_function_count(const Document *document);
const Item *document_item(const Document *document, uint32_t function);
// The first that starts below this line, or else their count.
uint32_t document_function_after(const Document *document, uint32_t line);
Findings document_findings(Document *document, uint32_t function, Arena *arena);
// Returns NULL, or says why there is none.
const char *document_find_function(const Document *document, const IrlensSubject *subject,
                                   uint32_t *function);
// Returns NULL, or else takes nothing from the arena and says why there are no findings.
const char *document_subject(Document *document, const IrlensSubject *subject, Arena *arena,
                             Findings *findings);
// False only if the function, which must have been read, has neither a call to fold nor an analysis note.
bool document_may_fold(const Document *document, uint32_t function);
// Whether its facts, which must have been found, take its callers here to be all that it has.
bool document_assumes_callers(const Document *document, uint32_t function);
const Shader *document_shader(Document *document); // NULL unless it is a shader

// versions.c
typedef struct {
  Str pass;        // empty for a banner that announces none
  uint32_t line;   // of its banner, or NONE
  bool is_put_off; // the dump does not show all that it did, so it is checked together with a later step
  bool is_start;   // it shows a function for the first time, so what it did to that is not known
  Remarks remarks;
} PassStep;

typedef VEC(PassStep) PassSteps;

typedef struct {
  PassSteps steps; // of a dump, or of the pipeline that made the document
  VersionPairs pairs;
} Timeline;

// It has the pairs of which the options ask for either function.
Timeline document_timeline(Document *document, Arena *arena);
// The same pairs, but for those that a pass has left alone.
VersionPairs document_versions(Document *document, Arena *arena);
// The one that has a version's text.
Document *document_of_version(Version version);
Rewrite document_rewrite(Document *document, VersionPair pair, Arena *arena);
// A mend's edits, as edits to the text of its side.
Edits place_mend(const Rewrite *rewrite, const Mend *mend);

// passes.c
bool document_is_made_by_passes(const Document *document);

// missed.c
typedef struct {
  NeedlessKind kind;
  Str function;
  uint32_t line;
  Str message;
  Str pair; // a module with @src and @tgt
  RefinementVerdict verdict;
  Str verdict_message;
  uint32_t count; // of the places that give this pair
  bool is_reduced, is_in_loop;
} Missed;

typedef VEC(Missed) MissedList;

// The most worth filing first. Returns NULL, or says why the passes did not run.
const char *document_missed(Document *document, MissedList *list, Arena *arena);

// checks.c
typedef VEC(Check) Checks;
// Of the wanted functions that these lines touch, or of those that call them.
Checks document_checks(Document *document, uint32_t first_line, uint32_t last_line, Arena *arena);
Str document_reproducer(Document *document, const Check *check, const Hazard *hazard, Arena *arena);

// places.c
// In the pasted text. Columns count UTF-16 code units, as editors do.
typedef struct {
  uint32_t line, column;
} Place;

Place place_of(Document *document, uint32_t offset);
// Where the token at or after this offset ends, but not past its line.
uint32_t end_of_word(const Document *document, uint32_t offset);
// The line must be in the text. A column past its end counts as the end.
Word document_word(const Document *document, Place place, Arena *arena);
// Adds a function's edits as edits to the pasted text.
void place_edits(const Document *document, const Findings *findings, const Edits *edits, Edits *placed);
// An edit that declares a function after this one.
void place_declaration(const Document *document, const Findings *findings, Str declaration, Edits *placed);

// diagnostics.c
// Those found so far, in the order of their lines, with `extra`. Each has its line, and its offset in the
// paste.
Diagnostics collect_diagnostics(Document *document, const Diagnostics *extra, Arena *arena);
bool has_errors(const Diagnostics *diagnostics);
// A text has no place for the analysis notes, so they are kept for the diagnostics that are written next.
void document_clear_notes(Document *document);
void document_keep_notes(Document *document, const Findings *findings);
void document_keep_warnings(Document *document, const Findings *findings);
const Diagnostics *document_kept_notes(const Document *document);

// A copy that lasts until the next.
const char *document_keep_message(Document *document, Str message);

// excerpts.c
typedef struct {
  uint32_t line; // of the original
  Str before, after;
} LineChange;

typedef VEC(LineChange) LineChanges;

typedef struct {
  Document *document; // for the caller to delete; NULL if the functions are past a limit on input
  uint32_t function;  // what became of the first subject, or NONE
  Place place;        // and of the place in it
  LineChanges changes;
} Excerpt;

// The subjects with what their facts rest on, under the options that bear on them.
Excerpt document_excerpt(Document *document, IndexVec subjects, Place place, Arena *arena);
// Adds them to the kept notes.
void document_warn_of_changes(Document *document, const LineChanges *changes);
