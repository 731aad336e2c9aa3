// The irlens command.
#include "irlens.h"

#include "base/limits.h"
#include "base/str.h"
#include "cli/guard.h"

#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { STATUS_ANALYSED, STATUS_INPUT_ERRORS, STATUS_WRONG_USAGE };
enum { ENGINE_OPTION = 'e' };

static const char help[] =
    "Usage: irlens [OPTION]... FILE...\n"
    "Shows what can be known about each line of LLVM IR: floating-point classes, loop\n"
    "recurrences, DXIL shader flags and AMDGPU library-call folds. FILE may be IR text,\n"
    "bitcode or a DXIL container; - is standard input.\n"
    "\n"
    "Output (the default is the IR with the facts as comments):\n"
    "  --json               print the report as JSON, one line for each file\n"
    "  --rewrite            print the IR with the library calls folded\n"
    "  --function=NAME      report only on this function\n"
    "  --timings            add timings to the JSON report\n"
    "  --decode=MASK        name the shader flags in a mask or a validator's message\n"
    "\n"
    "Analysis:\n"
    "  --quick              skip the deep pass\n"
    "  --denormals=MODE     assume ieee, preserve-sign, positive-zero or dynamic everywhere\n"
    "  --shader=PROFILE     treat the IR as a shader, such as cs_6_6\n"
    "  --use-native=NAMES   use native math functions: all, or a list such as sin,cos\n"
    "  --prelink            allow calls to library functions that the module does not define\n"
    "\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 analysed, 1 the input has errors, 2 wrong usage.\n"
    "\n"
    "Examples:\n"
    "  clang -S -emit-llvm -O1 -o - kernel.c | irlens -\n"
    "  irlens --json --function=main shader.dxil\n"
    "  irlens --rewrite --use-native=all --prelink kernel.ll\n";

static const struct option options[] = {
    {"json", no_argument, NULL, 'j'},
    {"rewrite", no_argument, NULL, 'r'},
    {"decode", required_argument, NULL, 'd'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},
    {"function", required_argument, NULL, ENGINE_OPTION},
    {"timings", no_argument, NULL, ENGINE_OPTION},
    {"quick", no_argument, NULL, ENGINE_OPTION},
    {"denormals", required_argument, NULL, ENGINE_OPTION},
    {"shader", required_argument, NULL, ENGINE_OPTION},
    {"use-native", required_argument, NULL, ENGINE_OPTION},
    {"prelink", no_argument, NULL, ENGINE_OPTION},
    {0},
};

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

static int wrong_usage(const char *problem) {
  if (problem)
    fprintf(stderr, "irlens: %s\n", problem);
  fputs("Try 'irlens --help'.\n", stderr);
  return STATUS_WRONG_USAGE;
}

// Reads one byte past the limit, so that the engine refuses a longer file.
static bool load(IrlensDocument *document, const char *path) {
  FILE *stream = strcmp(path, "-") ? fopen(path, "rb") : stdin;
  char *bytes = checked_realloc(NULL, LIMIT_INPUT_BYTES + 1);
  size_t length = stream ? fread(bytes, 1, LIMIT_INPUT_BYTES + 1, stream) : 0;
  bool is_read = stream && !ferror(stream);
  if (is_read)
    irlens_set_text(document, bytes, length);
  else
    fprintf(stderr, "irlens: %s: %s\n", path, strerror(errno));
  free(bytes);
  if (stream && stream != stdin)
    fclose(stream);
  return is_read;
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

static int run_file(IrlensDocument *document, const char *path, int mode) {
  const char *name = strcmp(path, "-") ? path : "<stdin>";
  guard_file(name, mode == 'j');
  if (!load(document, path))
    return STATUS_WRONG_USAGE;
  read_with_progress(document);
  bool is_valid = mode == 'j'   ? irlens_write_json(document, sink_for(stdout))
                  : mode == 'r' ? irlens_write_rewritten(document, sink_for(stdout), isatty(STDOUT_FILENO))
                                : irlens_write_annotated(document, sink_for(stdout), wants_colour(stdout));
  if (mode != 'j')
    irlens_write_diagnostics(document, sink_for(stderr), name, wants_colour(stderr));
  return is_valid ? STATUS_ANALYSED : STATUS_INPUT_ERRORS;
}

static int run(IrlensDocument *document, int argc, char **argv) {
  int mode = 0, status = STATUS_ANALYSED;
  for (int option, index = 0; (option = getopt_long(argc, argv, "h", options, &index)) != -1;) {
    const char *problem = option == ENGINE_OPTION ? irlens_set_option(document, options[index].name,
                                                                      options[index].has_arg ? optarg : NULL)
                                                  : NULL;
    if (problem)
      fprintf(stderr, "irlens: --%s: %s\n", options[index].name, problem);
    if (problem || option == '?')
      return wrong_usage(NULL);
    if (option == 'h')
      return fputs(help, stdout) < 0;
    if (option == 'v')
      return printf("irlens %s (LLVM %s)\n", irlens_version(), irlens_llvm_version()) < 0;
    if (option == 'd') {
      bool is_mask = irlens_write_decoded_mask(optarg, strlen(optarg), sink_for(stdout));
      return putchar('\n') < 0 || !is_mask;
    }
    if (option != ENGINE_OPTION && mode && mode != option)
      return wrong_usage("--json and --rewrite exclude each other");
    mode = option == ENGINE_OPTION ? mode : option;
  }
  if (optind == argc)
    return wrong_usage("no input file; - reads standard input");
  for (int i = optind; i < argc; i++) {
    int file_status = run_file(document, argv[i], mode);
    status = MAX(status, file_status);
  }
  return status;
}

int main(int argc, char **argv) {
  signal(SIGPIPE, SIG_IGN);
  // The engine buffers its own output, and the guard must not find any waiting.
  setvbuf(stdout, NULL, _IONBF, 0);
  IrlensDocument *document = irlens_document_new();
  int status = run(document, argc, argv);
  irlens_document_delete(document);
  return status;
}
