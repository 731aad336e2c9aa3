#include "cli/arguments.h"

#include "cli/messages.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ENGINE_OPTION = 'e' };

static const char help[] =
    "Usage: irlens [OPTION]... FILE...\n"
    "Shows what can be known about each line of LLVM IR: floating-point classes, loop\n"
    "recurrences, DXIL shader flags and AMDGPU library-call folds. FILE may be IR text,\n"
    "bitcode, a DXIL container or an irlens link; - is standard input.\n"
    "\n"
    "Output (the default is the IR with the facts as comments):\n"
    "  --json                    print the report as JSON, one line for each file\n"
    "  --explain=FUNCTION:VALUE  give reasons and witnesses; add :LINE for a use\n"
    "  --run=FUNCTION:INPUTS     print every line's value for these inputs, as JSON\n"
    "  --rewrite                 print the IR with the library calls folded\n"
    "  --compare                 print what each repeated function gained and lost, as JSON\n"
    "  --link, --markdown        print a link to the page, or a block for an issue\n"
    "  --base-url=URL            where that page is published\n"
    "  --decode=MASK             name the shader flags in a mask or a validator's message\n"
    "  --function=NAME           report only on this function\n"
    "  --timings                 add timings to the JSON report\n"
    "\n"
    "Analysis:\n"
    "  --quick                   skip the deep pass\n"
    "  --llvm                    add the answers of LLVM's own analyses\n"
    "  --assume=FUNCTION:ARG=SET take an argument to be in a range or some classes\n"
    "  --denormals=MODE          assume ieee, preserve-sign, positive-zero or dynamic\n"
    "  --shader=PROFILE          treat the IR as a shader, such as cs_6_6\n"
    "  --use-native=NAMES        use native math functions: all, or a list such as sin,cos\n"
    "  --prelink                 allow library functions that the module does not define\n"
    "\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 analysed, 1 the input has errors, 2 wrong usage.\n"
    "\n"
    "Examples:\n"
    "  clang -S -emit-llvm -O1 -o - kernel.c | irlens -\n"
    "  irlens --explain=normalise:%r --assume='normalise:%x=[0,1]' kernel.ll\n"
    "  irlens --json --function=main shader.dxil\n"
    "  irlens --rewrite --use-native=all --prelink kernel.ll\n";

static const struct option options[] = {
    {"json", no_argument, NULL, 'j'},
    {"base-url", required_argument, NULL, 'b'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},
    {"explain", required_argument, NULL, MODE_EXPLAIN},
    {"run", required_argument, NULL, MODE_RUN},
    {"rewrite", no_argument, NULL, MODE_REWRITE},
    {"compare", no_argument, NULL, MODE_COMPARE},
    {"link", no_argument, NULL, MODE_LINK},
    {"markdown", no_argument, NULL, MODE_MARKDOWN},
    {"decode", required_argument, NULL, MODE_DECODE},
    {"function", required_argument, NULL, ENGINE_OPTION},
    {"timings", no_argument, NULL, ENGINE_OPTION},
    {"quick", no_argument, NULL, ENGINE_OPTION},
    {"llvm", no_argument, NULL, ENGINE_OPTION},
    {"assume", required_argument, NULL, ENGINE_OPTION},
    {"denormals", required_argument, NULL, ENGINE_OPTION},
    {"shader", required_argument, NULL, ENGINE_OPTION},
    {"use-native", required_argument, NULL, ENGINE_OPTION},
    {"prelink", no_argument, NULL, ENGINE_OPTION},
    {0},
};

// Cuts the text at its last colon, and returns what follows; NULL if it has none.
static char *cut_last_part(char *text) {
  char *colon = strrchr(text, ':');
  if (!colon)
    return NULL;
  *colon = 0;
  return colon + 1;
}

static const char *read_subject(char *text, Arguments *arguments) {
  arguments->subject.function = text;
  if (arguments->mode == MODE_RUN) {
    const char *inputs = cut_last_part(text);
    arguments->text = inputs ? inputs : "";
    return NULL;
  }
  const char *colon = strrchr(text, ':');
  if (colon && colon[1] && strspn(colon + 1, "0123456789") == strlen(colon + 1))
    arguments->subject.line = (uint32_t)strtoul(cut_last_part(text), NULL, 10);
  char *value = strstr(text, ":%");
  if (value)
    *value++ = 0;
  arguments->subject.value = value ? value : cut_last_part(text);
  return arguments->subject.value ? NULL : "it takes a function and a value, as in f:%r";
}

// Returns NULL, or what is wrong.
static const char *take_option(const struct option *option, IrlensDocument *document, Arguments *arguments) {
  if (option->val == ENGINE_OPTION)
    return irlens_set_option(document, option->name, option->has_arg ? optarg : NULL);
  arguments->as_json |= option->val == 'j';
  arguments->base_url = option->val == 'b' ? optarg : arguments->base_url;
  if (option->val == 'j' || option->val == 'b')
    return NULL;
  if (arguments->mode)
    return "only one kind of output can be chosen";
  arguments->mode = (Mode)option->val;
  arguments->text = optarg;
  return arguments->mode == MODE_EXPLAIN || arguments->mode == MODE_RUN ? read_subject(optarg, arguments)
                                                                        : NULL;
}

// getopt names a short option only by its letter, and may not have moved past its word.
static void complain_of_option(const char *word) {
  char letter[] = {'-', (char)optopt, 0};
  complain(!optopt || !strncmp(word, "--", 2) ? word : letter,
           "there is no such option, or it has a value too many or too few");
}

static bool wrong_usage(const char *problem, int *status) {
  if (problem)
    fprintf(stderr, "irlens: %s\n", problem);
  fputs("Try 'irlens --help'.\n", stderr);
  *status = STATUS_WRONG_USAGE;
  return false;
}

bool parse_arguments(int argc, char **argv, IrlensDocument *document, Arguments *arguments, int *status) {
  *arguments = (Arguments){0};
  *status = STATUS_ANALYSED;
  opterr = 0; // its messages would pass a word's control characters on
  for (int option, index = 0; (option = getopt_long(argc, argv, "h", options, &index)) != -1;) {
    if (option == 'h' || option == 'v') {
      if (option == 'h')
        fputs(help, stdout);
      else
        printf("irlens %s (LLVM %s)\n", irlens_version(), irlens_llvm_version());
      return false;
    }
    const char *problem = option == '?' ? NULL : take_option(&options[index], document, arguments);
    if (problem)
      fprintf(stderr, "irlens: --%s: %s\n", options[index].name, problem);
    if (option == '?')
      complain_of_option(argv[optind - 1]);
    if (problem || option == '?')
      return wrong_usage(NULL, status);
  }
  arguments->options = argv + 1;
  arguments->files = argv + optind;
  arguments->file_count = argc - optind;
  if (arguments->as_json &&
      (arguments->mode == MODE_REWRITE || arguments->mode == MODE_LINK || arguments->mode == MODE_MARKDOWN))
    return wrong_usage("that kind of output has no JSON form", status);
  return arguments->file_count || arguments->mode == MODE_DECODE ||
         wrong_usage("no input file; - reads standard input", status);
}
