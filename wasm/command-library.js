// What guard.c imports.
addToLibrary({
  prepare_for_crash__deps: ["$UTF8ToString"],
  prepare_for_crash: (error, output, status, words, optionCount, nextFile, count) => {
    Module.words ??= Array.from({ length: count }, (_, index) => UTF8ToString(HEAPU32[words / 4 + index]));
    Module.crash = { error: UTF8ToString(error), output: UTF8ToString(output), status, optionCount, nextFile };
  },
});
