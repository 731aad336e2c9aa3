// The irlens command.
#include "support/limits.h"
#include "support/str.h"
#include "cli/arguments.h"
#include "cli/guard.h"
#include "cli/messages.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SARIF_START "{\"version\":\"2.1.0\",\"runs\":["
#define SARIF_FAILURE                                                                                        \
  "{\"tool\":{\"driver\":{\"name\":\"irlens\"}},\"invocations\":[{\"executionSuccessful\":false}]}"

static void write_to_stream(void *stream, const char *data, size_t length) {
  if (fwrite(data, 1, length, stream) == length)
    return;
  // A reader that has seen enough is no error.
  if (errno != EPIPE)
    perror("irlens: cannot write");
  _exit(errno == EPIPE ? STATUS_ANALYSED : STATUS_WRONG_USAGE);
}

static IrlensSink sink_for(FILE *stream) { return (IrlensSink){write_to_stream, stream}; }

static bool wants_colour(FILE *stream) {
  const char *no_colour = getenv("NO_COLOR");
  return isatty(fileno(stream)) && !(no_colour && *no_colour);
}

static bool is_link(Str text) {
  Str first_word = str_trim(text);
  first_word = str_split(&first_word, ' ');
  return (str_starts(first_word, "#") || str_starts(first_word, "http") || str_starts(first_word, "file:")) &&
         (str_find(first_word, "#v") || str_find(first_word, "#src="));
}

static int open_link(IrlensDocument *document, Str link) {
  const char *problem = irlens_open_link(document, link.data, link.length);
  if (problem)
    fprintf(stderr, "irlens: %s\n", problem);
  return problem ? STATUS_INPUT_ERRORS : STATUS_ANALYSED;
}

// Reads one byte past the limit, so that the engine refuses a longer file. A file may also hold a link.
static int load(IrlensDocument *document, const char *path) {
  if (is_link(str_from(path)))
    return open_link(document, str_from(path));
  bool is_file = strcmp(path, "-") != 0;
  FILE *stream = is_file ? fopen(path, "rb") : stdin;
  char *bytes = checked_realloc(NULL, LIMIT_INPUT_BYTES + 1);
  Str content = {bytes, stream ? (uint32_t)fread(bytes, 1, LIMIT_INPUT_BYTES + 1, stream) : 0};
  int status = stream && !ferror(stream) ? STATUS_ANALYSED : STATUS_WRONG_USAGE;
  if (status != STATUS_ANALYSED)
    complain(path, strerror(errno));
  else if (is_link(content) && !str_find(content, " "))
    status = open_link(document, content);
  else
    irlens_set_text(document, content.data, content.length);
  free(bytes);
  if (stream && is_file)
    fclose(stream);
  return status;
}

static void read_with_progress(IrlensDocument *document) {
  bool has_shown = false;
  for (int step = 0; isatty(STDERR_FILENO); step++) {
    double share = irlens_read_more(document);
    if (share >= 1)
      break;
    if (step % 32 == 31)
      has_shown = fprintf(stderr, "\rreading: %d%%", (int)(100 * share)) > 0;
  }
  if (has_shown)
    fputs("\r             \r", stderr);
}

static void warn_if_private(const char *base_url) {
  Str url = str_from(base_url ? base_url : irlens_default_base_url());
  if (str_find(url, "//localhost") || str_find(url, "//127.") || str_find(url, "//[::1]"))
    fputs("irlens: this link works only on this computer; publish the page and pass --base-url (see "
          "docs/hosting.md)\n",
          stderr);
}

// Returns NULL, or why there is no output.
static const char *write_output(IrlensDocument *document, const Arguments *arguments, const char *name) {
  IrlensSink out = sink_for(stdout);
  const char *problem = NULL;
  switch (arguments->mode) {
  case MODE_REWRITE: irlens_write_rewritten(document, out, isatty(STDOUT_FILENO)); return NULL;
  case MODE_MARKDOWN:
    (arguments->verifies ? irlens_write_verdicts_markdown : irlens_write_markdown)(document, out,
                                                                                   arguments->base_url);
    return NULL;
  case MODE_VERIFY: irlens_write_verdicts(document, out, name, wants_colour(stdout)); return NULL;
  case MODE_CHECK: irlens_write_findings(document, out, name, wants_colour(stdout)); return NULL;
  case MODE_SARIF: irlens_write_sarif_run(document, out, name); return NULL;
  case MODE_LINK: irlens_write_link(document, out, arguments->base_url); break;
  case MODE_COMPARE: irlens_write_comparison(document, out); break;
  case MODE_MISSED: problem = irlens_write_missed(document, out, name, arguments->as_json); break;
  case MODE_RUN: problem = irlens_write_run(document, out, &arguments->subject, arguments->text); break;
  case MODE_EXPLAIN:
    problem = irlens_write_explanation(document, out, &arguments->subject, arguments->as_json);
    break;
  default: irlens_write_annotated(document, out, wants_colour(stdout)); return NULL;
  }
  if (!problem && ((arguments->mode != MODE_EXPLAIN && arguments->mode != MODE_MISSED) || arguments->as_json))
    out.write(out.user, "\n", 1);
  return problem;
}

static const char *name_of_file(const char *path) {
  return is_link(str_from(path)) ? "<link>" : strcmp(path, "-") != 0 ? path : "<stdin>";
}

static bool wants_report(const Arguments *arguments) {
  return arguments->as_json && arguments->mode == MODE_ANNOTATE;
}

static int status_of_findings(const IrlensDocument *document) {
  return irlens_has_confirmed_finding(document) || irlens_has_wrong_rewrite(document) ? STATUS_CONFIRMED
                                                                                      : STATUS_ANALYSED;
}

static int analyse(IrlensDocument *document, const char *name, const Arguments *arguments) {
  if (arguments->mode == MODE_ANNOTATE || arguments->mode == MODE_REWRITE)
    read_with_progress(document);
  if (wants_report(arguments))
    return irlens_write_json(document, sink_for(stdout)) ? status_of_findings(document) : STATUS_INPUT_ERRORS;
  const char *problem = write_output(document, arguments, name);
  bool is_valid = irlens_write_diagnostics(document, sink_for(stderr), name, wants_colour(stderr));
  if (problem)
    complain(name, problem);
  if (arguments->mode == MODE_LINK || arguments->mode == MODE_MARKDOWN)
    warn_if_private(arguments->base_url);
  return !is_valid ? STATUS_INPUT_ERRORS : problem ? STATUS_WRONG_USAGE : status_of_findings(document);
}

static int fail(int status, const Arguments *arguments) {
  if (arguments->mode == MODE_SARIF)
    fputs(SARIF_FAILURE, stdout);
  return status;
}

// `status` is that of loading it. A link holds the input and the pipeline, so it needs no result.
static int analyse_file(IrlensDocument *document, const char *path, int status, const Arguments *arguments) {
  const char *name = name_of_file(path), *problem;
  if (status != STATUS_ANALYSED)
    return fail(status, arguments);
  if (!arguments->runs_passes || arguments->mode == MODE_LINK)
    return analyse(document, name, arguments);
  IrlensDocument *result = irlens_run_passes(document, &problem);
  if (!result) {
    irlens_write_diagnostics(document, sink_for(stderr), name, wants_colour(stderr));
    complain(name, problem);
    return fail(STATUS_INPUT_ERRORS, arguments);
  }
  status = analyse(result, name, arguments);
  irlens_document_delete(result);
  return status;
}

// A file that could not be checked counts for more than a finding in another.
static int worse_status(int a, int b) {
  return a && b && MAX(a, b) == STATUS_CONFIRMED ? MIN(a, b) : MAX(a, b);
}

// A link brings options of its own, which must not outlast it.
static int run_file(const IrlensDocument *options, const Arguments *arguments, int file) {
  IrlensDocument *document = irlens_document_with_options_of(options);
  int status =
      analyse_file(document, arguments->files[file], load(document, arguments->files[file]), arguments);
  irlens_document_delete(document);
  return status;
}

// The second is checked against the first, unless that has pairs of its own.
static int run_two_files(const IrlensDocument *options, const Arguments *arguments, int file) {
  IrlensDocument *earlier = irlens_document_with_options_of(options),
                 *later = irlens_document_with_options_of(options);
  const char *first = arguments->files[file - 1], *second = arguments->files[file];
  int status = load(earlier, first);
  bool are_versions = status == STATUS_ANALYSED && !irlens_count_rewrites(earlier);
  irlens_set_earlier(later, are_versions ? earlier : NULL);
  status = are_versions ? status : analyse_file(earlier, first, status, arguments);
  status = worse_status(status, analyse_file(later, second, load(later, second), arguments));
  if (are_versions &&
      !irlens_write_diagnostics(earlier, sink_for(stderr), name_of_file(first), wants_colour(stderr)))
    status = worse_status(status, STATUS_INPUT_ERRORS);
  irlens_document_delete(later);
  irlens_document_delete(earlier);
  return status;
}

static int run(IrlensDocument *document, const Arguments *arguments) {
  if (arguments->mode == MODE_DECODE) {
    bool is_mask = irlens_write_decoded_mask(arguments->text, strlen(arguments->text), sink_for(stdout));
    write_to_stream(stdout, "\n", 1);
    return is_mask ? STATUS_ANALYSED : STATUS_WRONG_USAGE;
  }
  int status = STATUS_ANALYSED;
  bool has_two = arguments->verifies && !arguments->runs_passes && arguments->file_count == 2;
  for (int i = has_two; i < arguments->file_count; i++) {
    Arena arena = {0};
    if (arguments->mode == MODE_SARIF)
      fputs(i ? "," : SARIF_START, stdout);
    LastWords words = {str_format(&arena, "%s:1:1: error: " CRASH_MESSAGE "\n",
                                  printable_name(&arena, name_of_file(arguments->files[i])))
                           .data,
                       wants_report(arguments)         ? CRASH_REPORT
                       : arguments->mode == MODE_SARIF ? SARIF_FAILURE
                                                       : ""};
    status =
        worse_status(status, run_guarded(has_two ? run_two_files : run_file, document, arguments, i, words));
    arena_free(&arena);
  }
  if (arguments->mode == MODE_SARIF)
    puts("]}");
  return status;
}

int main(int argc, char **argv) {
#ifdef __GLIBC__
  // LLVM frees each unit as a whole. Given back to the system, that memory would fault in again.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
#endif
  signal(SIGPIPE, SIG_IGN);
  // The engine buffers its own output, and the guard must not find any waiting.
  setvbuf(stdout, NULL, _IONBF, 0);
  IrlensDocument *document = irlens_document_new();
  Arguments arguments;
  int status;
  if (parse_arguments(argc, argv, document, &arguments, &status))
    status = run(document, &arguments);
  irlens_document_delete(document);
  return status;
}
