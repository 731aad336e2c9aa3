#include "cli/guard.h"

#include <llvm-c/ErrorHandling.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// A signal handler has no other way to its data.
static LastWords last_words;

static void write_all(int descriptor, const char *text) {
  if (write(descriptor, text, strlen(text)) < 0)
    _exit(STATUS_INPUT_ERRORS);
}

static void say_last_words(void) {
  write_all(STDERR_FILENO, last_words.error);
  write_all(STDOUT_FILENO, last_words.output);
}

static void die(int) {
  say_last_words();
  _exit(STATUS_INPUT_ERRORS);
}

static void on_fatal_error(const char *) { die(0); }

static void catch_crashes(void) {
  LLVMInstallFatalErrorHandler(on_fatal_error);
#if !__has_feature(address_sanitizer)
  static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGFPE, SIGTRAP};
  static char stack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
    sigaction(signals[i], &(struct sigaction){.sa_handler = die, .sa_flags = SA_ONSTACK}, NULL);
#endif
}

// Each file but the last gets a process of its own.
int run_guarded(FileWork *work, const IrlensDocument *options, const Arguments *arguments, int file,
                LastWords words) {
  last_words = words;
  if (file + 1 == arguments->file_count) {
    catch_crashes();
    return work(options, arguments, file);
  }
  int outcome;
  pid_t child = fork();
  if (!child) {
    catch_crashes();
    exit(work(options, arguments, file));
  }
  if (child > 0 && waitpid(child, &outcome, 0) == child && WIFEXITED(outcome))
    return WEXITSTATUS(outcome);
  say_last_words();
  return STATUS_INPUT_ERRORS;
}
