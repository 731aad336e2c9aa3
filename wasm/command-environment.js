// Emscripten hides the environment from C, and takes every standard stream for a terminal.
Module.preRun = () => Object.assign(ENV, process.env);
Module.onRuntimeInitialized = () => {
  for (const descriptor of [0, 1, 2]) FS.getStream(descriptor).tty = require("node:tty").isatty(descriptor);
};
// A trap is to wasm what a signal is to the native command.
process.on("uncaughtException", (trap) => {
  if (!Module.crash) throw trap;
  const { error, output, status, optionCount, nextFile } = Module.crash;
  const { writeSync } = require("node:fs");
  writeSync(2, error);
  writeSync(1, output);
  const files = Module.words.slice(nextFile);
  const words = [process.argv[1], ...Module.words.slice(0, optionCount), ...files];
  const rest = files.length
    ? require("node:child_process").spawnSync(process.execPath, words, { stdio: "inherit" })
    : {};
  process.exit(Math.max(status, rest.status ?? 0));
});
