// The command's last guard in Node. After a trap nothing in memory can be trusted, so command-environment.js
// starts the command again for the files that are left.
#include "cli/guard.h"

#include <llvm-c/ErrorHandling.h>
#include <stdlib.h>

// From command-library.js.
void prepare_for_crash(const char *error, const char *output, int status, char *const *words,
                       int option_count, int next_file, int count);

static void on_fatal_error(const char *) { abort(); }

int run_guarded(FileWork *work, const IrlensDocument *options, const Arguments *arguments, int file,
                LastWords words) {
  static int worst_status = STATUS_INPUT_ERRORS;
  LLVMResetFatalErrorHandler();
  LLVMInstallFatalErrorHandler(on_fatal_error);
  int option_count = (int)(arguments->files - arguments->options);
  prepare_for_crash(words.error, words.output, worst_status, arguments->options, option_count,
                    option_count + file + 1, option_count + arguments->file_count);
  int status = work(options, arguments, file);
  worst_status = status > worst_status ? status : worst_status;
  return status;
}
