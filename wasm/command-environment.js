// Emscripten hides the environment from C, and takes every standard stream for a terminal.
Module.preRun = () => Object.assign(ENV, process.env);
Module.onRuntimeInitialized = () => {
  for (const descriptor of [0, 1, 2]) FS.getStream(descriptor).tty = require("node:tty").isatty(descriptor);
};
// A trap is to wasm what a signal is to the native command.
process.on("uncaughtException", (error) => {
  console.error(`irlens: error: LLVM or irlens crashed on this input, or ran out of memory (${error.message})`);
  process.exit(1);
});
