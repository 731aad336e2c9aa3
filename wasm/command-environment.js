// Emscripten hides the environment from C, and takes every standard stream for a terminal.
Module.preRun = () => Object.assign(ENV, process.env);
Module.onRuntimeInitialized = () => {
  for (const descriptor of [0, 1, 2]) FS.getStream(descriptor).tty = require("node:tty").isatty(descriptor);
};
