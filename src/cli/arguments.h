// The command line.
#pragma once

#include "irlens.h"

enum { STATUS_ANALYSED, STATUS_INPUT_ERRORS, STATUS_WRONG_USAGE, STATUS_CONFIRMED };

typedef enum {
  MODE_ANNOTATE,
  MODE_REWRITE = 'r',
  MODE_EXPLAIN = 'x',
  MODE_RUN = 'n',
  MODE_LINK = 'l',
  MODE_MARKDOWN = 'm',
  MODE_COMPARE = 'c',
  MODE_DECODE = 'd',
  MODE_CHECK = 'k',
  MODE_SARIF = 's',
  MODE_VERIFY = 'y',
  MODE_MISSED = 'o',
} Mode;

typedef struct {
  Mode mode;
  bool as_json, checks, verifies, runs_passes;
  IrlensSubject subject;
  const char *text; // the inputs to run, or the mask to decode
  const char *base_url;
  char **options, **files; // the command's words, in which the files follow the options
  int file_count;
} Arguments;

// Gives the engine's options to the document. False if there is nothing more to do but exit with `status`.
bool parse_arguments(int argc, char **argv, IrlensDocument *document, Arguments *arguments, int *status);
