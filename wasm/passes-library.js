// src/read/llvm/passes/runner.h for an engine. The passes are a module with a memory of its own, so text is copied over.
addToLibrary({
  runner_open: (text, length) => {
    const { passes } = Module;
    if (!passes) return 0;
    const room = passes._malloc(length + 1) || abort("the passes are out of memory");
    passes.HEAPU8.set(HEAPU8.subarray(text, text + length), room);
    const runner = passes._runner_open(room, length);
    passes._free(room);
    return runner;
  },
  runner_close: (runner) => Module.passes._runner_close(runner),
  runner_run: (runner, pass, width) => Module.passes._runner_run(runner, pass, width),
  runner_make: (runner, which) => Module.passes._runner_make(runner, which),
  runner_take: (runner, target, length) => {
    const { passes } = Module;
    const room = passes._malloc(length + 1) || abort("the passes are out of memory");
    passes._runner_take(runner, room, length);
    HEAPU8.set(passes.HEAPU8.subarray(room, room + length), target);
    passes._free(room);
  },
});
