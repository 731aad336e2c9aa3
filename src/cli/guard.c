#include "cli/guard.h"

#include <llvm-c/ErrorHandling.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define MESSAGE "LLVM or irlens crashed on this input, or ran out of memory"

// A signal handler has no other way to its data.
static struct {
  char line[1024];
  volatile sig_atomic_t prints_json;
  char stack[1 << 16];
} guard;

static void write_all(int descriptor, const char *text) {
  if (write(descriptor, text, strlen(text)) < 0)
    _exit(1);
}

static void die(int signal_number) {
  (void)signal_number;
  write_all(STDERR_FILENO, guard.line);
  if (guard.prints_json)
    write_all(STDOUT_FILENO,
              "{\"schema\":1,\"functions\":[],\"diagnostics\":[{\"severity\":\"error\",\"line\":1,"
              "\"column\":1,\"message\":\"" MESSAGE "\"}]}\n");
  _exit(1);
}

static void on_fatal_error(const char *reason) {
  (void)reason;
  die(0);
}

void guard_file(const char *name, bool prints_json) {
  snprintf(guard.line, sizeof guard.line, "%.900s:1:1: error: " MESSAGE "\n", name);
  guard.prints_json = prints_json;
  LLVMResetFatalErrorHandler();
  LLVMInstallFatalErrorHandler(on_fatal_error);
#if !defined(__EMSCRIPTEN__) && !__has_feature(address_sanitizer)
  static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGFPE, SIGTRAP};
  sigaltstack(&(stack_t){.ss_sp = guard.stack, .ss_size = sizeof guard.stack}, NULL);
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
    sigaction(signals[i], &(struct sigaction){.sa_handler = die, .sa_flags = SA_ONSTACK}, NULL);
#endif
}
