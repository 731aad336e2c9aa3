// irlens: what can be known about each line of LLVM IR, and why.
//
// A document holds text and options, and writes reports. It does only the work that a report needs, and keeps
// what an edit leaves untouched. Documents share nothing, but one document must not be used from two threads
// at once. Lines count from 1.
#ifndef IRLENS_H
#define IRLENS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct IrlensDocument IrlensDocument;

// Receives output in pieces, each valid only during the call.
typedef struct {
  void (*write)(void *user, const char *data, size_t length);
  void *user;
} IrlensSink;

const char *irlens_version(void);
const char *irlens_llvm_version(void);

IrlensDocument *irlens_document_new(void);
// An empty document with the same options.
IrlensDocument *irlens_document_with_options_of(const IrlensDocument *other);
void irlens_document_delete(IrlensDocument *document);

typedef struct {
  const char *name;
  const char *form;    // "flag", "text", "list" if it may be repeated, or "map" if "-KEY" follows its name
  const char *value;   // what the help calls its value
  const char *choices; // separated by spaces; empty if they cannot be listed
  const char *group, *help;
} IrlensOption;

// NULL past the last.
const IrlensOption *irlens_option_at(size_t index);

// Options have the names of the command's, without the dashes. `value` is NULL for one that takes none.
// Returns NULL, or a static message that says what is wrong with the option.
const char *irlens_set_option(IrlensDocument *document, const char *name, const char *value);
void irlens_reset_options(IrlensDocument *document);

// Copies the text, which need not be valid IR or valid UTF-8. It may also be bitcode, a DXIL container or
// UTF-16.
void irlens_set_text(IrlensDocument *document, const char *text, size_t length);
// Replaces `line_count` whole lines with text that has no final line break. With a count of 0, the text goes
// in before `first_line`, which may be one past the last. Returns NULL, or else does nothing and returns a
// static message that says why.
const char *irlens_replace_lines(IrlensDocument *document, uint32_t first_line, uint32_t line_count,
                                 const char *text, size_t length);

// The text, which differs from what was set only if that had to be decoded.
void irlens_write_text(const IrlensDocument *document, IrlensSink sink);

// Each of these returns false if the input has errors; the output is then still all that could be made.
bool irlens_write_json(IrlensDocument *document, IrlensSink sink);
// The text, with the facts as trailing comments.
bool irlens_write_annotated(IrlensDocument *document, IrlensSink sink, bool use_colour);
// The text, with the AMDGPU library calls folded.
bool irlens_write_rewritten(IrlensDocument *document, IrlensSink sink, bool is_for_terminal);
// One `file:line:column: severity: message` line for each diagnostic found so far.
bool irlens_write_diagnostics(IrlensDocument *document, IrlensSink sink, const char *file_name,
                              bool use_colour);

// Findings: where a NaN or an infinity is born. With the check option, the JSON report has them too.
// As a compiler prints warnings.
void irlens_write_findings(IrlensDocument *document, IrlensSink sink, const char *file_name, bool use_colour);
// One of the `runs` of a SARIF 2.1.0 log.
void irlens_write_sarif_run(IrlensDocument *document, IrlensSink sink, const char *file_name);
// For editors: those of the functions that these lines touch, with the promises that they make, as JSON.
void irlens_write_check(IrlensDocument *document, IrlensSink sink, uint32_t first_line, uint32_t last_line);
// Whether any of those that were last written has a witness.
bool irlens_has_confirmed_finding(const IrlensDocument *document);
// One finding for an issue, as JSON: its Markdown with a link, and a module that shows it. It is the one with
// this `number` of the function that starts on a line. Returns NULL, or a static message.
const char *irlens_write_finding(IrlensDocument *document, IrlensSink sink, uint32_t function_line,
                                 uint32_t number, const char *base_url);

// A value, or a function if `value` is not needed.
typedef struct {
  const char *function; // NULL for the one at `line`
  const char *value;    // as in "%r", or "ret"
  uint32_t line;        // 0 for none. On a line that uses the value, it is explained as it is there.
} IrlensSubject;

// Each of these returns NULL, or else writes nothing and returns a static message that says why.
// Reasons, origins, witnesses and, with the llvm option, LLVM's answer.
const char *irlens_write_explanation(IrlensDocument *document, IrlensSink sink, const IrlensSubject *subject,
                                     bool as_json);
// Every line's value for these inputs, such as "1.5, -0.0" or "%y=2, %x=nan", as JSON. A message about them
// is not static: it lasts until the document's next run, or its end.
const char *irlens_write_run(IrlensDocument *document, IrlensSink sink, const IrlensSubject *subject,
                             const char *inputs);
// A function's arguments and control-flow graph, as JSON.
const char *irlens_write_outline(IrlensDocument *document, IrlensSink sink, const IrlensSubject *subject);

// Rewrites: each function that has an earlier version. With the verify option, the JSON report has their
// verdicts. Takes the earlier versions from another document, which must outlive this one; NULL undoes that.
void irlens_set_earlier(IrlensDocument *document, IrlensDocument *earlier);
size_t irlens_count_rewrites(IrlensDocument *document);
// The verdicts, as a compiler prints warnings.
void irlens_write_verdicts(IrlensDocument *document, IrlensSink sink, const char *file_name, bool use_colour);
// The same for an issue: both functions, the input, both results and a link.
void irlens_write_verdicts_markdown(IrlensDocument *document, IrlensSink sink, const char *base_url);
// For editors: one verdict as JSON, counting from 1. Returns NULL, or a static message.
const char *irlens_write_verdict(IrlensDocument *document, IrlensSink sink, uint32_t number,
                                 const char *base_url);
// Whether any that has been written since the last change is wrong.
bool irlens_has_wrong_rewrite(const IrlensDocument *document);
// What changed in each, as JSON: its lines, and the facts that were gained and lost.
void irlens_write_comparison(IrlensDocument *document, IrlensSink sink);
// The same for one rewrite, with the text of both versions. Returns NULL, or a static message.
const char *irlens_write_change(IrlensDocument *document, IrlensSink sink, uint32_t number);

// LLVM's passes. A message from these lasts until the document's next one, or its end.
// Runs those that the passes option names. The result is for the caller to delete. Until its text is changed,
// its rewrites are what each pass did. Returns NULL, and sets `problem`, if they cannot run.
IrlensDocument *irlens_run_passes(IrlensDocument *document, const char **problem);
// The passes that made a document, or those of the dump that it holds, as JSON.
void irlens_write_timeline(IrlensDocument *document, IrlensSink sink);
// The needless instructions that the passes leave, ranked, each as a rewrite. Returns NULL, or a message.
const char *irlens_write_missed(IrlensDocument *document, IrlensSink sink, const char *file_name,
                                bool as_json);

// A function with all that its facts rest on, as JSON: the text, the options, where the subject's line and
// this column have gone, and the facts that change all the same. Returns NULL, or a static message.
const char *irlens_write_excerpt(IrlensDocument *document, IrlensSink sink, const IrlensSubject *subject,
                                 uint32_t column);

// With the function option, a link and a block hold an excerpt, and each fact that changes becomes a warning
// among the diagnostics.
// A link holds the text and the options. `base_url` may be NULL for the default, which is set at build time.
const char *irlens_default_base_url(void);
void irlens_write_link(IrlensDocument *document, IrlensSink sink, const char *base_url);
// The annotated text with what its facts assume, the version and the link, ready for an issue.
void irlens_write_markdown(IrlensDocument *document, IrlensSink sink, const char *base_url);
// Each returns NULL, or else does nothing and returns a static message that says why.
// Sets the document's text, and adds the link's options.
const char *irlens_open_link(IrlensDocument *document, const char *address, size_t length);
// The link's version, options and text, as JSON.
const char *irlens_write_link_content(IrlensSink sink, const char *address, size_t length);

// For editors: the JSON report for some lines only, with wording and edits added. It reads no more than it
// must, so until irlens_read_more is done it may prove less about the arguments of internal functions.
void irlens_write_view(IrlensDocument *document, IrlensSink sink, uint32_t first_line, uint32_t last_line);
// The word that touches a place, as JSON: a name's definition and nearby uses, or a constant's value; `null`
// if there is none. Columns count UTF-16 units from 1. Returns NULL, or a static message that says what is
// wrong.
const char *irlens_write_word(IrlensDocument *document, IrlensSink sink, uint32_t line, uint32_t column);
// A view first asks for the quick facts and then for the deep ones; both are kept.
void irlens_set_quick(IrlensDocument *document, bool is_quick);
// In haste, an explanation does without the solver, and a verdict has little of it, and no mends or Markdown.
void irlens_set_hasty(IrlensDocument *document, bool is_hasty);
// Reads some more of the text, for its diagnostics, and returns the share that has been read, up to 1.
double irlens_read_more(IrlensDocument *document);

// Names the shader flags in a mask, or in a validator's message about two masks, as JSON.
// Returns false if the text is neither.
bool irlens_write_decoded_mask(const char *text, size_t length, IrlensSink sink);

#ifdef __cplusplus
}
#endif

#endif
