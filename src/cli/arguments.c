#include "cli/arguments.h"

#include "cli/messages.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ENGINE_OPTION = 'e', MAX_OPTIONS = 64, HELP_COLUMN = 26 };

// The command's own options. The engine lists the others.
static const struct {
  const char *name, *value, *help;
  int code;
} own_options[] = {
    {"json", "", "print the report as JSON, one line for each file", 'j'},
    {"explain", "FUNCTION:VALUE", "give reasons and witnesses; add :LINE for a use", MODE_EXPLAIN},
    {"run", "FUNCTION:INPUTS", "print every line's value for these inputs, as JSON", MODE_RUN},
    {"sarif", "", "print what --check finds as SARIF 2.1.0", MODE_SARIF},
    {"assume-file", "FILE", "read assumptions from a file, one on each line", 'a'},
    {"rewrite", "", "print the IR with the library calls folded", MODE_REWRITE},
    {"compare", "", "print what each repeated function gained and lost, as JSON", MODE_COMPARE},
    {"missed", "", "list the optimisations that LLVM's passes miss, each as a rewrite", MODE_MISSED},
    {"link", "", "print a link to the page", MODE_LINK},
    {"markdown", "", "print a block for an issue, with the link", MODE_MARKDOWN},
    {"base-url", "URL", "where the page is published", 'b'},
    {"decode", "MASK", "name the shader flags in a mask or a validator's message", MODE_DECODE},
    {"help", "", "print this text", 'h'},
    {"version", "", "print the versions of irlens and LLVM", 'v'},
};

// Maps are for links alone.
static bool is_on_command_line(const IrlensOption *option) { return strcmp(option->form, "map") != 0; }

static void list_options(struct option options[MAX_OPTIONS]) {
  size_t count = 0;
  for (; count < COUNT_OF(own_options); count++)
    options[count] =
        (struct option){own_options[count].name, *own_options[count].value ? required_argument : no_argument,
                        NULL, own_options[count].code};
  const IrlensOption *option;
  for (size_t i = 0; count + 1 < MAX_OPTIONS && (option = irlens_option_at(i)); i++)
    if (is_on_command_line(option))
      options[count++] = (struct option){option->name, *option->value ? required_argument : no_argument, NULL,
                                         ENGINE_OPTION};
  options[count] = (struct option){0};
}

static void print_option(const char *name, const char *value, const char *help) {
  int width = printf("  --%s%s%s", name, *value ? "=" : "", value);
  printf("%*s %s\n", MAX(HELP_COLUMN + 1 - width, 0), "", help);
}

static void print_help(void) {
  puts("Usage: irlens [OPTION]... FILE...\n"
       "Shows what can be known about each line of LLVM IR: floating-point classes, loop\n"
       "recurrences, DXIL shader flags and AMDGPU library-call folds. FILE may be IR text,\n"
       "bitcode, a DXIL container or an irlens link; - is standard input.\n"
       "\n"
       "Output (the default is the IR with the facts as comments):");
  for (size_t i = 0; i < COUNT_OF(own_options); i++)
    print_option(own_options[i].name, own_options[i].value, own_options[i].help);
  const char *group = "Output";
  const IrlensOption *option;
  for (size_t i = 0; (option = irlens_option_at(i)); i++) {
    if (!is_on_command_line(option))
      continue;
    if (strcmp(group, option->group) != 0)
      printf("\n%s:\n", group = option->group);
    print_option(option->name, option->value, option->help);
    if (*option->choices)
      printf("%*s  (one of: %s)\n", HELP_COLUMN, "", option->choices);
  }
  puts("\n"
       "Exit status: 0 analysed, 1 the input has errors, 2 wrong usage, 3 a finding is confirmed\n"
       "or a rewrite is wrong.\n"
       "\n"
       "Examples:\n"
       "  clang -S -emit-llvm -O1 -o - kernel.c | irlens -\n"
       "  irlens --explain=normalise:%r --assume='normalise:%x=[0,1]' kernel.ll\n"
       "  clang -S -emit-llvm -g -O2 -o - kernel.c | irlens --check -\n"
       "  irlens --verify before.ll after.ll\n"
       "  irlens --passes=sroa,instcombine --verify kernel.ll\n"
       "  irlens --json --function=main shader.dxil\n"
       "  irlens --rewrite --use-native=all --prelink kernel.ll");
}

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

// Blank lines, and those that start with "#" or ";", are left out.
static const char *read_assumptions(const char *path, IrlensDocument *document) {
  FILE *file = fopen(path, "rb");
  if (!file)
    return strerror(errno);
  const char *problem = NULL;
  char *line = NULL;
  size_t size = 0;
  for (uint32_t number = 1; !problem && getline(&line, &size, file) >= 0; number++) {
    Str text = str_from(line);
    str_consume(&text, "\xef\xbb\xbf");
    text = str_trim(str_split(&text, '\n'));
    line[str_end(text) - line] = 0;
    problem =
        !text.length || strchr("#;", *text.data) ? NULL : irlens_set_option(document, "assume", text.data);
    if (problem)
      fprintf(stderr, "irlens: --assume-file: line %u is wrong\n", number);
  }
  problem = !problem && ferror(file) ? strerror(errno) : problem;
  free(line);
  fclose(file);
  return problem;
}

// Returns NULL, or what is wrong.
static const char *take_option(const struct option *option, IrlensDocument *document, Arguments *arguments) {
  arguments->checks |= !strcmp(option->name, "check");
  arguments->verifies |= !strcmp(option->name, "verify");
  arguments->runs_passes |= !strcmp(option->name, "passes");
  if (option->val == 'a')
    return read_assumptions(optarg, document);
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
  struct option options[MAX_OPTIONS];
  list_options(options);
  opterr = 0; // its messages would pass a word's control characters on
  for (int option, index = 0; (option = getopt_long(argc, argv, "h", options, &index)) != -1;) {
    if (option == 'h' || option == 'v') {
      if (option == 'h')
        print_help();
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
  if ((arguments->checks && arguments->mode && arguments->mode != MODE_SARIF) ||
      (arguments->verifies &&
       (arguments->mode ? arguments->mode != MODE_MARKDOWN : arguments->checks && !arguments->as_json)))
    return wrong_usage("only one kind of output can be chosen", status);
  if ((arguments->checks || arguments->verifies) && !arguments->mode && !arguments->as_json)
    arguments->mode = arguments->checks ? MODE_CHECK : MODE_VERIFY;
  if (arguments->as_json && (arguments->mode == MODE_SARIF || arguments->mode == MODE_REWRITE ||
                             arguments->mode == MODE_LINK || arguments->mode == MODE_MARKDOWN))
    return wrong_usage("that kind of output has no JSON form", status);
  return arguments->file_count || arguments->mode == MODE_DECODE ||
         wrong_usage("no input file; - reads standard input", status);
}
